"""The rows that draw a page's texts: the page's own row, with each text's cells laid over it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from glyphmill.easing import AS_ASKED
from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.page import NOT_INHERITED, TEXTS, PageText, as_cell
from glyphmill.randomness import Noise
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.values import SPAN_COLUMNS, Row

_STAGES_OF_A_TEXT = ("layout", "outline", "ink", "paint")
_OF_A_FILE = dict.fromkeys(["font_face", "font_axes"])
_CORE = ("font_file", "font_weight", *_OF_A_FILE, "language", "noise_seed", *SPAN_COLUMNS)


class TextRows:
    def __init__(self, pipeline: Pipeline) -> None:
        options = column_options(pipeline)
        drawn = [o.column for transform in pipeline if transform.stage in _STAGES_OF_A_TEXT for o in transform.columns]
        self._options = {name: options[name] for name in (*_CORE, *drawn)}
        self._inherited = {*self._options, AS_ASKED}.difference(NOT_INHERITED)
        # Such as `family_name`. They decide nothing, and a text may have them.
        self._describing = CORE_COLUMNS.union(*(transform.own_columns for transform in pipeline)) - options.keys()

    def rows(self, page_row: Row, texts: Iterable[tuple[str, Mapping[str, Any]]]) -> list[Row]:
        """For each text with its cells. All have the same columns, so that they are drawn as one batch."""
        own = [(text, self.values(cells)) for text, cells in texts]
        shared = {name: value for name, value in page_row.items() if name in self._inherited}
        shared |= dict.fromkeys(sorted({name for _, values in own for name in values} - shared.keys() - {"noise_seed"}))
        noise = Noise(page_row["noise_seed"], TEXTS)
        return [{"text": text, "noise_seed": noise.seed()} | shared | values for text, values in own]

    def of_page(self, page_row: Row, texts: Sequence[PageText]) -> list[Row]:
        return self.rows(page_row, ((own.text, own.cells) for own in texts))

    def values(self, cells: Mapping[str, Any]) -> Row:
        """Read from their spelling, even where they are values already, so that a stored page draws the same."""
        values: Row = dict(_OF_A_FILE) if "font_file" in cells else {}
        for name, given in cells.items():
            if option := self._options.get(name):
                cell = as_cell(given)
                values[name] = None if cell in (None, "") else option.read_cell(str(cell), f"{TEXTS}, {name}")
            elif name not in self._describing:
                hint = suggestion(name, self._options)
                raise GlyphmillError(f"{TEXTS}: a text cannot have a cell {name[:40]!r} of its own.{hint}")
        if empty := [name for name in ("font_file", "font_weight", "noise_seed") if values.get(name, 0) is None]:
            raise GlyphmillError(f"{TEXTS}: a text cannot empty its {empty[0]}.")
        return values
