"""How long and how high texts will be on a page, for a layout that has yet to place them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.pages.placing import ShapedText, in_ems, moved_by_matrix
from glyphmill.drawing.shaping import shaped
from glyphmill.drawing.steps import Plans
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.easing import AS_ASKED
from glyphmill.outline import corners
from glyphmill.pixels.photos import Photos
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.page_rows import TextRows
from glyphmill.system.assets import Asset
from glyphmill.values import Row


class Extent(NamedTuple):
    """In em. The box is that of the ink, y down, from the place of a text whose anchor is 0."""

    length: float  # what `room` and `anchor` go by
    left: float
    top: float
    right: float
    bottom: float


class Measurer:
    def __init__(self, pipeline: Pipeline, fonts: Iterable[Asset]) -> None:
        self._plans, self._rows = Plans(pipeline, Photos()), TextRows(pipeline)
        self._fonts = FontFiles({font.name: font for font in fonts})

    def extents(self, page_row: Row, texts: Iterable[tuple[str, Mapping[str, Any]]]) -> list[Extent]:
        """For each text with its cells. A hand's depend on the `noise_seed`, and on any easing."""
        drawings = [Drawing(row) for row in self._rows.rows(page_row | {AS_ASKED: True}, texts)]
        if not drawings:
            return []
        typesets, outlines = shaped(drawings, self._plans[tuple(drawings[0].row)], self._fonts)
        extents = []
        for d in drawings:
            # A step that eases even a row that is drawn as asked has left no outline.
            text = ShapedText(d.row, typesets[d], outlines.get(d, typesets[d].outline))
            matrix, length = in_ems(text)
            low, high = corners(moved_by_matrix(text.outline.ink_points, matrix))
            extents.append(Extent(length, *low.tolist(), *high.tolist()))
        return extents
