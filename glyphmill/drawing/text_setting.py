"""A row's text, set in the fonts that the row names."""

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.span_setting import set_span, size_of
from glyphmill.drawing.standards import SMALLEST
from glyphmill.drawing.steps import Plan
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.opening import font_at
from glyphmill.stages import Style
from glyphmill.system.assets import Asset
from glyphmill.text.spans import with_the_rest
from glyphmill.typesetting.centre_lines.source import CENTRE_LINES
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.idle import without_idle_parts
from glyphmill.typesetting.layout import Typeset, lay_out
from glyphmill.values import Row, Span, all_spans, drawn_text


class FontFiles(dict[str, Asset]):
    """By the names that rows give them."""

    def main(self, row: Row) -> FontAt:
        return self.at(row["font_file"], row.get("font_face"), row["font_weight"], row.get("font_axes"))

    def of_span(self, span: Span) -> FontAt | None:
        return self.at(span.file, span.face, span.weight, span.axes) if span.file else None

    def at(self, name: str, face: int | None, weight: float, axes: str | None) -> FontAt:
        if (file := self.get(name)) is None:
            raise GlyphmillError(f"{name} is not one of this dataset's fonts.")
        return font_at(file, face, weight, axes)


def choose_glyph_source(style: Style, row: Row, plan: Plan) -> None:
    for step in plan.on_centre_lines:
        if step.is_on(row):
            style.glyph_source = CENTRE_LINES


def set_text(drawing: Drawing, style: Style, plan: Plan, fonts: FontFiles) -> Typeset:
    """The drawing's row loses what did nothing to its text."""
    row = drawing.row
    choose_glyph_source(style, row, plan)
    try:
        text, main, spans = drawn_text(row), fonts.main(row), row.get("fallback_fonts") or ()
        if styled := row.get("spans"):
            spans = all_spans(row.get("fallback_fonts"), with_the_rest(styled, len(text)))
        others = [set_span(own, fonts.of_span(own) or main, main, bool(style.glyph_source)) for own in spans]
        typeset = lay_out(text, main, others, style)
    except GlyphmillError as error:
        raise drawing.failure(error) from error
    if styled and (smallest := min(map(size_of, spans))) < 1:
        typeset = typeset._replace(
            outline=typeset.outline._replace(notes={**typeset.outline.notes, SMALLEST: smallest})
        )
    if changes := without_idle_parts(row, typeset, plan.idle_columns):
        drawing.row = row | changes
    return set_text(drawing, style, plan, fonts) if "text" in changes else typeset
