"""Formats for detectors: an image, and a polygon for each line, word or cluster."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import cv2
import numpy as np

from glyphmill.errors import warn
from glyphmill.exporting.recognisers import mmocr_start, paddle_list
from glyphmill.exporting.writer import Item, Writer

Polygon = list[list[float]]
_IGNORED_BY_PADDLE = ("*", "###")
_COCO_START = '{"info": {}, "licenses": [], "categories": [{"id": 1, "name": "text"}], "images": ['


class Detector(Writer):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"boxes": "words"}
    needs_boxes = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.counts = Counter[str]()

    def refusal(self, item: Item) -> str:
        return "" if self.boxes(item) else "it has no box"

    def boxes(self, item: Item) -> list[tuple[str, Polygon]]:
        return [(box["text"], box["polygon"]) for box in (item.boxes or {}).get(self.options["boxes"], ())]


class PaddleOCRDetection(Detector):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"boxes": "lines"}

    def add(self, item: Item, part: str) -> None:
        name, _ = self.save_image(item, part)
        entries = [{"transcription": text, "points": polygon} for text, polygon in self.boxes(item)]
        self.counts.update(text for text, _ in self.boxes(item) if text in _IGNORED_BY_PADDLE)
        self.append(paddle_list(part), f"{part}/{name}\t{json.dumps(entries)}\n")

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        if self.counts:
            texts = " or ".join(sorted(self.counts))
            warn(f"PaddleOCR takes the text {texts} for a region to ignore, and {self.counts.total():,} boxes have it.")


class DocTRDetection(Detector):
    def add(self, item: Item, part: str) -> None:
        name, image = self.save_image(item, f"{part}/images")
        entry = {
            "img_dimensions": [image.height, image.width],
            "img_hash": hashlib.sha256(image.data).hexdigest(),
            "polygons": [four_corners(polygon) for _, polygon in self.boxes(item)],
        }
        self.append_json(f"{part}/labels.json", entry, "{", "}", key=name)


class MMOCRDetection(Detector):
    def add(self, item: Item, part: str) -> None:
        name, image = self.save_image(item, part)
        instances = [
            {"polygon": _flat(polygon), "bbox": _bounds(polygon), "bbox_label": 0, "ignore": False, "text": text}
            for text, polygon in self.boxes(item)
        ]
        entry = {"img_path": f"{part}/{name}", "height": image.height, "width": image.width, "instances": instances}
        about = {"dataset_type": "TextDetDataset", "task_name": "textdet", "category": [{"id": 0, "name": "text"}]}
        self.append_json(f"textdet_{part}.json", entry, mmocr_start(about), "]}")


class Coco(Detector):
    def add(self, item: Item, part: str) -> None:
        name, image = self.save_image(item, part)
        entry = {"id": item.number + 1, "file_name": name, "width": image.width, "height": image.height}
        self.append_json(f"instances_{part}.json", entry, _COCO_START, "],")
        for text, polygon in self.boxes(item):
            self.counts["annotations"] += 1  # from 1, since the evaluator takes 0 for "unmatched"
            left, top, right, bottom = _bounds(polygon)
            annotation = {
                "id": self.counts["annotations"],
                "image_id": entry["id"],
                "category_id": 1,
                "bbox": [left, top, round(right - left, 2), round(bottom - top, 2)],
                "segmentation": [_flat(polygon)],
                "area": round(cv2.contourArea(np.array(polygon, np.float32)), 2),
                "iscrowd": 0,
                "text": text,
            }
            self.append_json(f"{part}.annotations", annotation, '"annotations": [', "]}")

    def finish(self, parts: Sequence[str]) -> None:
        """The two lists grew side by side, and one now follows the other."""
        super().finish(parts)
        self.files.close()
        for part in parts:
            second = self.folder / f"{part}.annotations"
            with (self.folder / f"instances_{part}.json").open("ab") as whole, second.open("rb") as annotations:
                shutil.copyfileobj(annotations, whole)
            second.unlink()


def four_corners(polygon: Polygon) -> Polygon:
    """Itself or, if it is curved or cut by the image's edge, the least rectangle round it, clockwise from its start."""
    if len(polygon) == 4:
        return polygon
    points = np.array(polygon, np.float32)
    corners = cv2.boxPoints(cv2.minAreaRect(points))
    first = np.linalg.norm(corners - points[0], axis=1).argmin()
    return list(np.roll(corners, -first, axis=0).astype(float).round(2).tolist())


def _flat(polygon: Polygon) -> list[float]:
    return [value for point in polygon for value in point]


def _bounds(polygon: Polygon) -> list[float]:
    across, down = zip(*polygon, strict=True)
    return [min(across), min(down), max(across), max(down)]
