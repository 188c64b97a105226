"""The rows of a page's texts: the page's own row, with each text's cells laid over it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from glyphmill.easing import AS_ASKED
from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.options import Option
from glyphmill.page import NOT_INHERITED, TEXTS, Block, PageText, PageTexts, as_cell, is_page, page_cells, page_of
from glyphmill.randomness import Noise
from glyphmill.recipes.core_options import CORE_COLUMNS, CORE_INPUTS
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.label_rules import with_text
from glyphmill.values import FONT_DESCRIPTIONS, SPAN_COLUMNS, Row, Span, all_spans

STAGES_OF_A_TEXT = ("layout", "outline", "ink", "paint")
_SLIP = 160  # pixels
_OF_A_FILE = dict.fromkeys(["font_face", "font_axes"])
_OF_A_LABEL = {
    name: Option(name, CORE_INPUTS[name])
    for name in ("font_file", "font_weight", *_OF_A_FILE, "language", *SPAN_COLUMNS)
}


class TextRows:
    """With all that drawing reads."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, options = pipeline, column_options(pipeline)
        drawn = [o.column for transform in pipeline if transform.stage in STAGES_OF_A_TEXT for o in transform.columns]
        self._options = {name: options[name] for name in (*_OF_A_LABEL, "noise_seed", *drawn)}
        self._inherited = {*self._options, AS_ASKED}.difference(NOT_INHERITED)
        # A text may also have columns that decide nothing, such as `family_name`.
        ours = CORE_COLUMNS.union(*(transform.own_columns for transform in pipeline))
        self._allowed = (ours - options.keys()) | self._options.keys()

    def __reduce__(self) -> tuple[Any, ...]:
        return TextRows, (self._pipeline,)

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
        if unknown := sorted(cells.keys() - self._allowed):
            hint = suggestion(unknown[0][:40], self._options)
            raise GlyphmillError(f"{TEXTS}: a text cannot have a cell {unknown[0][:40]!r} of its own.{hint}")
        return _values(cells, self._options)


def _values(cells: Mapping[str, Any], options: Mapping[str, Option]) -> Row:
    """Read from their spelling, even where they are values already, so that a stored page draws the same."""
    values: Row = dict(_OF_A_FILE) if "font_file" in cells else {}
    for name, cell in ((name, as_cell(own)) for name, own in cells.items() if name in options):
        values[name] = None if cell in (None, "") else options[name].read_cell(str(cell), f"{TEXTS}, {name}")
    if empty := [name for name in ("font_file", "font_weight", "noise_seed") if values.get(name, 0) is None]:
        raise GlyphmillError(f"{TEXTS}: a text cannot empty its {empty[0]}.")
    return values


def label_rows(page_row: Mapping[str, Any]) -> list[Row]:
    """With only what says which characters each text shows in which fonts. The page's may be a table's cells."""
    shared = _shared_labels(page_row)
    return [{"text": own.text} | shared | _values(own.cells, _OF_A_LABEL) for own in page_of(page_row).texts]


def _shared_labels(page_row: Mapping[str, Any]) -> Row:
    inherited = {name: page_row[name] for name in _OF_A_LABEL if name in page_row and name not in NOT_INHERITED}
    return dict.fromkeys(_OF_A_LABEL) | _values(inherited, _OF_A_LABEL)


def with_label_rows(page_row: Row, rows: Sequence[Row]) -> Row:
    """The reverse of `label_rows`."""
    shared, texts = _shared_labels(page_row), []
    for text, row in zip(page_of(page_row).texts, rows, strict=True):
        kept = {name: own for name, own in text.cells.items() if name not in (*_OF_A_LABEL, *FONT_DESCRIPTIONS)}
        has_a_file = row["font_file"] != shared["font_file"]
        inherited = shared | _OF_A_FILE if has_a_file else shared
        differing = {
            name: as_cell(row[name]) for name in _OF_A_LABEL if (row[name] or None) != (inherited[name] or None)
        }
        texts.append(text._replace(text=row["text"], cells=differing | kept))
    return page_row | _cells_of(page_row, texts)


def with_cells(page_row: Row, changes: Mapping[int, Row], ignoring: Iterable[int] = ()) -> Row:
    """The cells of the page that change when those of the texts at these positions do, and others are to be ignored."""
    texts = list(page_row[TEXTS])
    for at, own in changes.items():
        cells = {name: as_cell(value) for name, value in own.items() if name != "text"}
        texts[at] = texts[at]._replace(text=own.get("text", texts[at].text), cells={**texts[at].cells, **cells})
    for at in ignoring:
        texts[at] = texts[at]._replace(ignore=True)
    return _cells_of(page_row, texts)


def for_every_text(page_row: Row, names: Collection[str]) -> Row:
    """The page, where the texts that have cells of these names hold the page's values in them."""
    changes = {
        at: {name: page_row.get(name) for name in own.cells if name in names} for at, own in enumerate(page_row[TEXTS])
    }
    return page_row | with_cells(page_row, changes)


def as_a_slip(row: Row) -> Row:
    """For trials of its columns: a page's shortest text alone, on a small sheet. Any other row stays as it is."""
    if not is_page(row):
        return row
    shortest = sorted(page_of(row).texts, key=lambda own: len(own.text))[:1]
    texts = [PageText(own.text, _SLIP / 2, _SLIP / 2, _SLIP / 8, anchor=0.5, cells=own.cells) for own in shortest]
    slip = row | page_cells(_SLIP, _SLIP, texts, [Block("page", (0, 0, _SLIP, _SLIP))])
    return slip | _cells_of(slip, texts)


def _cells_of(page_row: Row, texts: Sequence[PageText]) -> Row:
    labelled = with_text(page_row, "\n".join(own.text for own in texts))
    return {TEXTS: PageTexts(texts)} | {name: labelled[name] for name in ("text", "logical_text") if name in labelled}


def page_spans(page_row: Mapping[str, Any]) -> list[Span]:
    """The parts of its transcription that are not in the page's own font."""
    spans, start, main = [], 0, _shared_labels(page_row)
    for row in label_rows(page_row):
        font = Span(0, 0, row["font_file"], row["font_face"] or 0, row["font_weight"], row["font_axes"] or "")
        is_main = (font.file, font.face) == (main["font_file"], main["font_face"] or 0)
        at, length = 0, len(row["text"])
        others = [own for own in all_spans(row["fallback_fonts"], row["spans"]) if own.file and own.end <= length]
        for other in [*others, Span(length, length)]:
            parts = [font._replace(start=at, end=other.start)] * (not is_main) + [other]
            spans += [
                own._replace(start=start + own.start, end=start + own.end) for own in parts if own.end > own.start
            ]
            at = other.end
        start += length + 1
    return spans
