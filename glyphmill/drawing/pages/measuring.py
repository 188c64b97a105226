"""How long and how high texts will be on a page, for a layout that has yet to place them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.pages.inked import changed_cells, settled_texts
from glyphmill.drawing.pages.placing import in_ems, moved_by_matrix
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plans
from glyphmill.drawing.text_setting import FontFiles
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
    eased: Row  # the cells that had to change for it to stay legible


class Measurer:
    def __init__(self, pipeline: Pipeline, fonts: Iterable[Asset]) -> None:
        self._plans, self._rows = Plans(pipeline, Photos()), TextRows(pipeline)
        self._fonts = FontFiles({font.name: font for font in fonts})

    def extents(self, page_row: Row, texts: Iterable[tuple[str, Mapping[str, Any]]]) -> list[Extent]:
        """For each text with its cells. A hand's depend on the `noise_seed`."""
        if not (rows := self._rows.rows(page_row, texts)):
            return []
        done = settled_texts(Drawing(page_row, True), rows, self._plans[tuple(rows[0])], self._fonts, Standards())
        extents = []
        for row, d in zip(rows, done, strict=True):
            matrix, length = in_ems(d.outcome)
            low, high = corners(moved_by_matrix(d.outcome.outline.ink_points, matrix))
            (left, top), (right, bottom) = low.tolist(), high.tolist()
            extents.append(Extent(length, left, top, right, bottom, changed_cells(row, d.outcome)))
        return extents
