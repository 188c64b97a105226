"""Formats for detectors: an image, and a polygon for each line, word or cluster."""

import hashlib
import json
import re
import shutil
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from typing import Any, ClassVar

import cv2
import numpy as np

from glyphmill.errors import warn
from glyphmill.exporting.lines import FIGURES, Box, is_ignored, regions_of, shown
from glyphmill.exporting.recognisers import mmocr_start, paddle_list
from glyphmill.exporting.shapes import bounds, flat, four_corners, in_whole_pixels, least_rectangle
from glyphmill.exporting.writer import Item, Writer

_IGNORE = "###"  # as the text of a box that is to count neither for nor against a model
_CORNER = {"ignore": True, "polygon": [[0, 0], [4, 0], [4, 4], [0, 4]]}
_COCO_START = '{"info": {}, "licenses": [], "categories": [{"id": 1, "name": "text"}], "images": ['
_QUOTED = re.compile(r'\s*".*"\s*')
# They keep their numbers from one export to the next. The kinds that a template adds follow them.
_KINDS = ("paragraph", "heading", "line", "item", "key", "value", "field", "cell", "page_number", *FIGURES)


class Detector(Writer):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"boxes": "words"}
    IGNORES: ClassVar[Sequence[str]] = ()  # the texts that its reader takes for the mark of a box to ignore

    def needs_boxes(self, row: Mapping[str, str]) -> bool:
        return True

    def refusal(self, item: Item) -> str:
        """A page with no text is a negative."""
        return "" if self.boxes(item) or not item.label else "it has no box"

    def boxes(self, item: Item) -> list[Box]:
        assert item.boxes
        return list(item.boxes[self.options["boxes"]])

    def text(self, box: Box) -> str:
        if is_ignored(box):
            return _IGNORE
        if (text := shown(box)) in self.IGNORES:
            self.counts[text] += 1
        return text

    def without_the_ignored(self, item: Item) -> tuple[Item, list[Box]]:
        """For a format that cannot mark them."""
        boxes = self.boxes(item)
        return self.painted_out(item, list(filter(is_ignored, boxes)), boxes), list(filterfalse(is_ignored, boxes))

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        if texts := [text for text in self.IGNORES if self.counts[text]]:
            warn(
                f"The reader of {self.format} takes the text {' or '.join(texts)} for a region to ignore, "
                f"and {self.counts.total():,} boxes have it."
            )


class PaddleOCRDetection(Detector):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"boxes": "lines"}
    IGNORES = (_IGNORE, "*")

    def add(self, item: Item, part: str) -> None:
        name, _ = self.save_image(item, part)
        boxes = self.boxes(item) or [_CORNER]  # Its loader drops an image that has none.
        entries = [{"transcription": self.text(box), "points": box["polygon"]} for box in boxes]
        self.append(paddle_list(part), f"{part}/{name}\t{json.dumps(entries)}\n")


class DocTRDetection(Detector):
    def refusal(self, item: Item) -> str:
        return "it has no box, and docTR's reader needs one" if all(map(is_ignored, self.boxes(item))) else ""

    def add(self, item: Item, part: str) -> None:
        item, boxes = self.without_the_ignored(item)
        name, image = self.save_image(item, f"{part}/images")
        entry = {
            "img_dimensions": [image.height, image.width],
            "img_hash": hashlib.sha256(image.data).hexdigest(),
            "polygons": [four_corners(box["polygon"]) for box in boxes],
        }
        self.append_json(f"{part}/labels.json", entry, "{", "}", key=name)


class MMOCRDetection(Detector):
    def add(self, item: Item, part: str) -> None:
        name, image = self.save_image(item, part)
        instances = [
            {"polygon": flat(box["polygon"]), "bbox": bounds(box["polygon"]), "bbox_label": 0}
            | {"ignore": is_ignored(box), "text": self.text(box)}
            for box in self.boxes(item)
        ]
        entry = {"img_path": f"{part}/{name}", "height": image.height, "width": image.width, "instances": instances}
        about = {"dataset_type": "TextDetDataset", "task_name": "textdet", "category": [{"id": 0, "name": "text"}]}
        self.append_json(f"textdet_{part}.json", entry, mmocr_start(about), "]}")


class Coco(Detector):
    def add(self, item: Item, part: str) -> None:
        name, image = self.save_image(item, part)
        entry = {"id": item.number + 1, "file_name": name, "width": image.width, "height": image.height}
        self.append_json(f"instances_{part}.json", entry, _COCO_START, "],")
        for box in self.boxes(item):
            self.counts["annotations"] += 1  # from 1, since the evaluator takes 0 for "unmatched"
            left, top, right, bottom = bounds(polygon := box["polygon"])
            annotation = {
                "id": self.counts["annotations"],
                "image_id": entry["id"],
                "category_id": 1,
                "bbox": [left, top, round(right - left, 2), round(bottom - top, 2)],
                "segmentation": [flat(polygon)],
                "area": round(cv2.contourArea(np.array(polygon, np.float32)), 2),
                "iscrowd": int(is_ignored(box)),
                "text": self.text(box),
            }
            self.append_json(f"{part}.annotations", annotation, '"annotations": [', "]}")

    def finish(self, parts: Sequence[str]) -> None:
        """The two lists grew side by side, and one now follows the other."""
        super().finish(parts)
        self.files.close()
        for part in parts:
            if not (second := self.folder / f"{part}.annotations").exists():
                second.write_bytes(b'"annotations": []}\n')
            with (self.folder / f"instances_{part}.json").open("ab") as whole, second.open("rb") as annotations:
                shutil.copyfileobj(annotations, whole)
            second.unlink()


class Icdar(Detector):
    """As in the Robust Reading Competition of 2015."""

    IGNORES = (_IGNORE,)

    def add(self, item: Item, part: str) -> None:
        image, name, lines = self.image_file(item), f"img_{item.number + 1}", []
        for box in self.boxes(item):
            corners = in_whole_pixels(four_corners(box["polygon"]), (image.width, image.height))
            # The text is all that follows the eighth comma, but the competition's reader takes quotes off it.
            text = json.dumps(own, ensure_ascii=False) if _QUOTED.fullmatch(own := self.text(box)) else own
            lines.append(f"{','.join(map(str, flat(corners)))},{text}\n")
        self.write(f"{part}/images/{name}.{image.extension}", image.data)
        self.write(f"{part}/gt/gt_{name}.txt", "".join(lines).encode())


class Yolo(Detector):
    """Ultralytics' oriented boxes."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._has_kinds = self.options["boxes"] == "blocks"
        self._classes = {name: number for number, name in enumerate(_KINDS if self._has_kinds else ["text"])}

    def boxes(self, item: Item) -> list[Box]:
        assert item.boxes
        if not self._has_kinds:
            return super().boxes(item)
        regions = regions_of(item.row, item.boxes)
        return [{"kind": own.block["kind"], "polygon": least_rectangle(own.polygon)} for own in regions]

    def add(self, item: Item, part: str) -> None:
        item, boxes = self.without_the_ignored(item)
        (name, image), lines = self.save_image(item, f"images/{part}"), []
        for box in boxes:
            number = self._classes.setdefault(box.get("kind", "text"), len(self._classes))
            shares = np.divide(four_corners(box["polygon"]), (image.width, image.height)).clip(0, 1)
            lines.append(f"{number} {' '.join(f'{share:.6f}' for share in shares.flat)}\n")
        self.write(f"labels/{part}/{name.rpartition('.')[0]}.txt", "".join(lines).encode())

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        # It needs both train and val. With no path, they are found beside this file.
        folders = {"train": parts[0], "val": parts[0]} | {part.replace("validation", "val"): part for part in parts}
        lines = [f"{key}: images/{part}" for key, part in folders.items()]
        lines += ["names:", *(f"  {number}: {json.dumps(name)}" for name, number in self._classes.items())]
        self.write("data.yaml", "".join(f"{line}\n" for line in lines).encode())
        if "validation" not in parts:
            self.advice.append(f"YOLO needs images to validate on, so data.yaml names those of {parts[0]}.")
