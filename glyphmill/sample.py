"""One finished image with its mask and its label row."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import cv2
import numpy as np

from glyphmill.stages import Pixels
from glyphmill.values import Row

if TYPE_CHECKING:
    from PIL.Image import Image


class Sample:
    """`image` and `mask` are Pillow images, and `row` is the line of `raw_labels.csv` as a dict."""

    def __init__(self, row: Row, rgb: Pixels, mask: Callable[[], Pixels]) -> None:
        self.row, self._rgb, self._mask = row, rgb, mask
        self.eased: tuple[str, ...] = ()  # transforms that were weakened to keep the label true

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_mask": self.mask_pixels.view}

    @property
    def pixels(self) -> Pixels:
        """In grey if the image's mode is L, otherwise in RGB."""
        if self.row["image_mode"] == "L":
            return np.asarray(cv2.cvtColor(self._rgb, cv2.COLOR_RGB2GRAY))
        return self._rgb

    @property
    def mask_pixels(self) -> Pixels:
        return self._mask()

    @cached_property
    def image(self) -> "Image":
        from PIL import Image

        return Image.fromarray(self.pixels).convert(self.row["image_mode"])

    @cached_property
    def mask(self) -> "Image":
        from PIL import Image

        return Image.fromarray(self.mask_pixels)
