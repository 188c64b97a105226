"""One finished image with its label row and its ground truth."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import cv2

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.boxes import GroundTruth
from glyphmill.pixels.measures import black_and_white
from glyphmill.stages import Picture, Pixels
from glyphmill.values import Row

if TYPE_CHECKING:
    from PIL.Image import Image


class Sample:
    """`image` and `mask` are Pillow images, and `row` is the line of `raw_labels.csv` as a dict."""

    def __init__(self, drawing: Drawing, picture: Picture, coverage: Pixels, truth: Callable[[], GroundTruth]) -> None:
        self.row: Row = {**drawing.row, **drawing.record}
        self.measured = drawing.record
        self._rgb, self._mask, self._coverage, self._find_truth = picture.pixels, picture.mask, coverage, truth
        self.redrawn = drawing.attempt > 0  # the first row chosen for it did not fit
        self.eased = drawing.eased  # transforms that were weakened to keep the label true

    def __repr__(self) -> str:
        return f"<Sample {self.row['text'][:40]!r} in {self.row['font_file']}, {self._rgb.shape[1]} x {len(self._rgb)}>"

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_mask": self.mask_pixels.view, "_truth": self._truth, "_find_truth": None}

    @property
    def pixels(self) -> Pixels:
        """In grey if the image's mode is L, otherwise in RGB."""
        return cv2.cvtColor(self._rgb, cv2.COLOR_RGB2GRAY) if self.row["image_mode"] == "L" else self._rgb

    @property
    def mask_pixels(self) -> Pixels:
        return self._mask()

    @cached_property
    def image(self) -> "Image":
        from PIL import Image

        if self.row["image_mode"] == "1":
            return Image.fromarray(black_and_white(cv2.cvtColor(self._rgb, cv2.COLOR_RGB2GRAY), self._coverage))
        return Image.fromarray(self.pixels).convert(self.row["image_mode"], palette=Image.Palette.ADAPTIVE)

    @cached_property
    def mask(self) -> "Image":
        from PIL import Image

        return Image.fromarray(self.mask_pixels)

    @property
    def boxes(self) -> dict[str, list[dict[str, Any]]]:
        """`clusters`, `words` and `lines`, as in `boxes.jsonl`."""
        return self._truth.boxes

    @property
    def cluster_mask(self) -> Pixels:
        """A uint16 array: 0 where there is no ink, else 1 + the position in `boxes["clusters"]`."""
        return self._truth.cluster_mask

    @cached_property
    def _truth(self) -> GroundTruth:
        return self._find_truth()
