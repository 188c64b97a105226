"""One finished image with its label row and its ground truth."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import cv2

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.boxes import Boxes, GroundTruth, cluster_mask, find_boxes
from glyphmill.pixels.measures import black_and_white
from glyphmill.recipes.output_options import BOX_LEVELS
from glyphmill.stages import Picture, Pixels
from glyphmill.values import Row

if TYPE_CHECKING:
    from PIL.Image import Image


class Sample:
    """One finished image, with its labels. A Synthesizer makes it.

    A notebook shows the image enlarged, with its text and its row.

    Attributes:
        row: This dict is the sample's line of the label table. It holds all that decides the picture.

    Example:
        >>> sample = glyphmill.Synthesizer(text="two words", size=48)[0]
        >>> sample.image.height, [word["text"] for word in sample.boxes["words"]]
        (48, ['two', 'words'])
    """

    def __init__(self, drawing: Drawing, picture: Picture, coverage: Pixels, truth: Callable[[], GroundTruth]) -> None:
        self.row: Row = {**drawing.row, **drawing.record}
        self.measured = drawing.record
        self._rgb, self._mask, self._coverage, self._find_truth = picture.pixels, picture.mask, coverage, truth
        self.redrawn = drawing.attempt > 0  # the first row chosen for it did not fit
        self.eased = tuple(filter(None, drawing.eased))  # transforms that were weakened to keep the label true

    def __repr__(self) -> str:
        return f"<Sample {self.row['text'][:40]!r} in {self.row['font_file']}, {self._rgb.shape[1]} x {len(self._rgb)}>"

    def _repr_html_(self) -> str:
        from glyphmill.drawing.displaying import sample_html

        return sample_html(self)

    def _repr_png_(self) -> bytes:
        from glyphmill.drawing.displaying import sample_png

        return sample_png(self)

    def __getstate__(self) -> dict[str, object]:
        found = {"_mask": self.mask_pixels.view, "boxes": self.boxes, "cluster_mask": self.cluster_mask}
        return self.__dict__ | found | {"_find_truth": None}

    @property
    def pixels(self) -> Pixels:
        """In grey if the image's mode is L, otherwise in RGB."""
        return cv2.cvtColor(self._rgb, cv2.COLOR_RGB2GRAY) if self.row["image_mode"] == "L" else self._rgb

    @property
    def area(self) -> int:
        """In pixels, as its row has it. A sketch has fewer."""
        return int(self.row["image_width_resolution"] * self.row["image_height_resolution"])

    @property
    def mask_pixels(self) -> Pixels:
        return self._mask()

    @cached_property
    def image(self) -> "Image":
        """This Pillow image equals the file that the command writes."""
        from PIL import Image

        if self.row["image_mode"] == "1":
            return Image.fromarray(black_and_white(cv2.cvtColor(self._rgb, cv2.COLOR_RGB2GRAY), self._coverage))
        return Image.fromarray(self.pixels).convert(self.row["image_mode"], palette=Image.Palette.ADAPTIVE)

    @cached_property
    def mask(self) -> "Image":
        """This grey Pillow image is white where the text is, and black elsewhere."""
        from PIL import Image

        return Image.fromarray(self.mask_pixels)

    @cached_property
    def boxes(self) -> Boxes:
        """This dict has the polygons of the `clusters`, `words` and `lines`, as a line of `boxes.jsonl` does."""
        return boxes_of([self])[0]

    @cached_property
    def cluster_mask(self) -> Pixels:
        """This uint16 array is 0 where there is no ink. Elsewhere it is 1 plus the position in `boxes["clusters"]`."""
        return cluster_mask(self._find_truth().texts, self._rgb.shape[1], len(self._rgb))


def boxes_of(samples: Sequence[Sample], levels: Collection[str] = BOX_LEVELS) -> list[Boxes]:
    """Several times as quick as asking each. A level that is not asked for is an empty list."""
    truths = [sample._find_truth() for sample in samples]
    found = iter(find_boxes([text for truth in truths for text in truth.texts], levels))
    return [truth.gather(list(islice(found, len(truth.texts)))) for truth in truths]
