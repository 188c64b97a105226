"""Breaking text into lines, and stacking them into a block."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from glyphmill.stages import Style
from glyphmill.text import unicode
from glyphmill.text.labels import SOFT_HYPHEN
from glyphmill.typesetting.glyphs import RULE, FontAt, Glyph
from glyphmill.typesetting.justifying import justified
from glyphmill.typesetting.line import set_line, width_of
from glyphmill.typesetting.rules import with_rules
from glyphmill.typesetting.runs import Run, SetSpan, paragraph_runs

_USUAL_LEADING, _LEAST_GAP = 1.2, 0.08


class Line(NamedTuple):
    start: int
    stop: int
    glyphs: list[Glyph]
    right_to_left: bool
    runs: Sequence[Run]
    is_wrapped: bool  # its paragraph goes on
    is_justified: bool = False
    has_kashida: bool = False
    x: float = 0
    y: float = 0  # of its baseline

    @property
    def width(self) -> float:
        return width_of(self.glyphs)


def set_block(text: str, font: FontAt, others: Sequence[SetSpan], style: Style) -> list[Line]:
    lines, start = [], 0
    for paragraph in text.split("\n"):
        stop = start + len(paragraph)
        runs, level = paragraph_runs(text, start, stop, font, others, style.direction)
        for first, last in _wrapped(text, start, stop, runs, style) if style.wrap and runs else [(start, stop)]:
            own = [r._replace(start=max(r.start, first), stop=min(r.stop, last)) for r in runs] if style.wrap else runs
            own = [run for run in own if run.start < run.stop]
            lines.append(Line(first, last, set_line(_hyphenated(text, last), own, style), level == 1, own, last < stop))
        start = stop + 1
    if style.justify is not None or (style.wrap and style.align == "justify"):
        length = (style.wrap or max(line.width for line in lines)) * (1 + (style.justify or 0))
        lines = [_filled(own, text, length, style) if own.is_wrapped or not style.wrap else own for own in lines]
    if any(span.look.underline or span.look.strike for span in others):
        lines = [line._replace(glyphs=with_rules(text, line.glyphs, style)) for line in lines]
    return _stacked(lines, text, style) if len(lines) > 1 else lines


def _filled(line: Line, text: str, length: float, style: Style) -> Line:
    if not (line.runs and (longer := justified(_hyphenated(text, line.stop), line.runs, line.glyphs, length, style))):
        return line
    return line._replace(glyphs=longer.glyphs, is_justified=True, has_kashida=longer.has_kashida)


def _hyphenated(text: str, end: int) -> str:
    """With a hyphen for a soft one at which a line is broken."""
    return f"{text[: end - 1]}-{text[end:]}" if end < len(text) and text.endswith(SOFT_HYPHEN, 0, end) else text


def _hyphen_width(text: str, end: int, runs: Sequence[Run], style: Style) -> float:
    if (shown := _hyphenated(text, end)) is text:
        return 0
    own = [run._replace(start=end - 1, stop=end) for run in runs if run.start < end <= run.stop]
    return width_of(set_line(shown, own, style))


def _wrapped(text: str, start: int, stop: int, runs: Sequence[Run], style: Style) -> Iterator[tuple[int, int]]:
    """As many words as fit, without the spaces at the break. A word longer than the line stands alone."""
    advances = [0.0] * (stop - start)
    for glyph in set_line(text, runs, style):
        if glyph.cluster != RULE:
            advances[glyph.cluster - start] += glyph.advance
    reached = list(accumulate(advances, initial=0.0))
    paragraph, first, end, after = text[start:stop], 0, 0, 0
    for position in unicode.line_breaks(paragraph, style.language):
        inked = after + len(paragraph[after:position].rstrip())
        width = reached[inked] - reached[first] + _hyphen_width(text, start + inked, runs, style)
        if end > first and inked > after and width > (style.wrap or 0):
            yield start + first, start + end
            first = after
        end, after = inked if inked > after else end, position
    yield start + first, stop


def _stacked(lines: list[Line], text: str, style: Style) -> list[Line]:
    # Once the block is turned, lines that follow downward here follow to the left. Mongolian ones go right.
    onward = 1 if style.direction == "vertical" and "Mong" in unicode.scripts(text) else -1
    widest = max(line.width for line in lines)
    stacked, y, reach = [], 0.0, None
    for line in lines:
        ys = [g.y + corner.item(1) for g in line.glyphs if g.outline for corner in g.outline.glyph_corners]
        heights = [onward * own for own in ys] or [0]
        if reach is not None:
            y += onward * (style.leading or max(_USUAL_LEADING, reach - min(heights) + _LEAST_GAP))
        reach = max(heights)
        share = {"left": 0, "center": 0.5, "right": 1}.get(style.align, line.right_to_left)
        stacked.append(line._replace(x=share * (widest - line.width), y=y))
    return stacked
