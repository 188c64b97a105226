"""A text with its fonts, measured once, so that any part's width is then known."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from glyphmill.drawing.span_setting import set_span
from glyphmill.drawing.steps import through_alone
from glyphmill.drawing.text_setting import choose_glyph_source
from glyphmill.page_layout.draft import Draft
from glyphmill.page_layout.fonts import NAMING
from glyphmill.page_layout.styles import Look
from glyphmill.rows import Rows
from glyphmill.stages import Style
from glyphmill.text.spans import restyled
from glyphmill.text.unicode import script_of
from glyphmill.typesetting.advances import advances_of
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.lending import can_be_written
from glyphmill.typesetting.runs import paragraph_runs
from glyphmill.values import SPAN_COLUMNS, Row, Span, Spans, all_spans

_UPRIGHT = 0.88, 0.14  # the reach of ideographs above and below the line


class Passage(NamedTuple):
    """Lengths are in its own ems."""

    text: str
    cells: Row
    reached: Sequence[float]  # at the start of each character, and at the end
    ascent: float
    descent: float
    is_right_to_left: bool
    is_in_cells: bool  # All its characters have one width.

    @property
    def width(self) -> float:
        return self.reached[-1]

    def cells_of(self, start: int, stop: int) -> Row:
        """For a line that is this part of it."""
        cells = dict(self.cells)
        for name in filter(self.cells.__contains__, SPAN_COLUMNS):
            inside = (own for own in cells.pop(name) if own.start < stop and own.end > start)
            if spans := [o._replace(start=max(o.start, start) - start, end=min(o.end, stop) - start) for o in inside]:
                cells[name] = Spans(spans)
        return cells


def measured(page: Draft, look: Look, text: str, spans: Spans | None = None) -> Passage | None:
    """None if no font draws it. The text has no line break."""
    page.spend(len(text))
    if (fonts := page.fonts.cells(text, look)) is None:
        return None
    cells = look.cells | fonts | _styled(page, look, text, spans, fonts)
    style, scale_x, scale_y = _setting(page, look)
    files = page.workshop.files
    main = files.main(cells)
    if style.glyph_source and (solid := _solid_ideographs(text, main)):
        each = enumerate((cells.get("spans") or Spans()).by_character(len(text)))
        cells["spans"] = Spans.gathered(restyled(own, ["print"]) if text[at] in solid else own for at, own in each)
    own = all_spans(cells.get("fallback_fonts"), cells.get("spans"))
    others = [set_span(span, files.of_span(span) or main, main, bool(style.glyph_source)) for span in own]
    if not (style.hand and style.glyph_source and not (others or style.pitch) and style.hand.writes(text)):
        style = replace(style, hand=None, glyph_source=None) if style.hand or style.glyph_source else style
    runs, level = paragraph_runs(text, 0, len(text), main, others, style.direction)
    widths, ascent, descent, is_in_cells = advances_of(text, runs, style)
    ascent, descent = _UPRIGHT if page.is_vertical else (ascent, descent)
    if all(page.row.get(name) == cells[name] or not (page.row.get(name) or cells[name]) for name in NAMING):
        cells = {name: value for name, value in cells.items() if name not in NAMING}
    cells = {name: value for name, value in cells.items() if value or name not in NAMING}
    reached = list(accumulate(widths if scale_x == 1 else [own * scale_x for own in widths], initial=0.0))
    return Passage(text, cells, reached, ascent * scale_y, descent * scale_y, level == 1, is_in_cells)


def _solid_ideographs(text: str, font: FontAt) -> set[str]:
    """Where many strokes meet, as in 本, there may be no centre line. Set as print, it leaves its line the pen."""
    ideographs = {own for own in set(text) if script_of(own) == "Hani" and font.face.glyph_index(own)}
    solid = {own for own in ideographs if not can_be_written(font, own)}
    return solid if 2 * len(solid) < len(set(text)) else set()


def _styled(page: Draft, look: Look, text: str, spans: Spans | None, fonts: Row) -> Row:
    if whole := [name for name in ("bold", "italic", "underline") if getattr(look, name)]:
        if spans:
            spans = Spans.gathered(restyled(own, whole) for own in spans.by_character(len(text)))
        else:
            spans = Spans([Span(0, len(text), styles=" ".join(whole))])
    if not spans:
        return {}
    if "fallback_fonts" not in fonts:  # Or else the family's own bold might lack some of the text.
        rows = Rows({"text": text, "spans": [spans], **fonts}, page.draws("spans"))
        page.workshop.span_fonts.choose(rows)
        (spans,) = rows.column("spans")
    return {"spans": spans} if spans else {}


def _setting(page: Draft, look: Look) -> tuple[Style, float, float]:
    """What the layout stage makes of the text's row, and how much longer and taller later stages make it."""
    if (key := ("setting", *look.cells.items())) not in page.memo:
        row = page.row | look.cells
        plan = page.workshop.plans[tuple(row)]
        style = through_alone(plan.layout, Style(page.language), row)
        choose_glyph_source(style, row, plan)
        scales = [abs(row.get(name) or 1) for name in ("scale_x", "scale_y")]
        page.memo[key] = style, *(scales[::-1] if page.is_vertical else scales)
    found: tuple[Style, float, float] = page.memo[key]
    return found
