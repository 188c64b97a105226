"""Text and fonts to one outline, with what is needed to find each cluster in it again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Outline, join
from glyphmill.stages import Style
from glyphmill.text.unicode import scripts
from glyphmill.typesetting.glyphs import RULE, FontAt, Glyph, GlyphSource, load_glyph, regular
from glyphmill.typesetting.line import MIDDLE
from glyphmill.typesetting.paragraphs import Line, set_block
from glyphmill.typesetting.runs import SetSpan
from glyphmill.typesetting.shaping import glyphs_alone

CLOCKWISE = np.array([[0.0, -1.0], [1.0, 0.0]])  # for rows of points
PIECES = "pieces"  # the note of an outline that has printed spans: its pieces, in the order of their glyphs


class LineSpan(NamedTuple):
    start: int
    stop: int
    baseline: float  # its y; in vertical text, the x of the line's middle


class Piece(NamedTuple):
    """A stretch of one line that is all print or all handwriting."""

    outline: Outline  # with its own notes, and starting at 0, 0
    glyphs: Sequence[Glyph]
    is_printed: bool
    start: float  # along its line
    baseline: float


class Typeset(NamedTuple):
    outline: Outline
    text: str
    glyphs: Sequence[Glyph]  # one for each glyph of the outline, placed within its line
    cluster_starts: Sequence[int]  # those of spaces too
    lines: Sequence[LineSpan]
    spaced: bool = False  # letter spacing has moved something
    is_justified: bool = False  # some line was drawn out
    has_kashida: bool = False
    is_by_hand: bool = False  # A model of movement wrote it, and no font.
    length: float = 0  # of its longest line, in em; a character alone is not set on one


def lay_out(text: str, font: FontAt, others: Sequence[SetSpan], style: Style) -> Typeset:
    if style.hand:
        is_plain = style.glyph_source and style.direction in ("auto", "ltr") and not (others or style.pitch)
        if is_plain and style.hand.writes(text):
            return _set(text, font, (), style)._replace(is_by_hand=True)
        style = replace(style, hand=None)
    if len(text) == 1 and style.direction != "vertical" and not (others or style.features or style.language):
        return _character(text, font, style.glyph_source)
    return _set(text, font, others, style)


def _set(text: str, font: FontAt, others: Sequence[SetSpan], style: Style) -> Typeset:
    lines = set_block(text, font, others, style)
    spaced = [glyph for line in lines for glyph in line.glyphs if glyph.spaced] if style.letter_spacing else []
    if len(spaced) == len(lines) == 1 and spaced[0] is lines[0].glyphs[-1]:  # Nothing follows for it to move.
        return _set(text, font, others, replace(style, letter_spacing=0))
    vertical = style.direction == "vertical"
    if any(span.look.made_by == "print" for span in others):
        outline, glyphs = _in_pieces(text, lines, style.glyph_source, vertical)
    else:
        outline, glyphs = _written(text, lines, style.glyph_source, vertical)
    starts = sorted({glyph.cluster for line in lines for glyph in line.glyphs} - {RULE})
    spans = [LineSpan(line.start, line.stop, line.y + MIDDLE * vertical) for line in lines]
    is_justified, has_kashida = any(line.is_justified for line in lines), any(line.has_kashida for line in lines)
    length = max(line.width for line in lines)
    return Typeset(outline, text, glyphs, starts, spans, bool(spaced), is_justified, has_kashida, length=length)


def _written(
    text: str, lines: Sequence[Line], source: GlyphSource | None, vertical: bool
) -> tuple[Outline, Sequence[Glyph]]:
    """With the strokes that the source adds, and its notes."""
    if source and not vertical:
        for line in lines:
            line.glyphs.extend(list(source.links(text, line.glyphs)))
    inked = [(g.outline, g.x + line.x, g.y + line.y, g, line.y) for line in lines for g in line.glyphs if g.outline]
    if not inked:
        raise GlyphmillError("the font draws nothing for it.")
    outlines, xs, ys, glyphs, baselines = zip(*inked, strict=True)
    outline = join(outlines, np.array([xs, ys]).T)
    if len(lines) > 1:
        outline = outline._replace(baseline=np.repeat(baselines, [len(own.tags) for own in outlines]))
    if vertical:
        outline = outline._replace(points=outline.points @ CLOCKWISE, vertical=True)
    return source.noted(outline, [line.glyphs for line in lines]) if source else outline, glyphs


def _in_pieces(
    text: str, lines: Sequence[Line], source: GlyphSource | None, vertical: bool
) -> tuple[Outline, Sequence[Glyph]]:
    pieces, whole = [], []
    for line in lines:
        pen = 0.0
        for is_printed, alike in groupby(line.glyphs, lambda glyph: glyph.look.made_by == "print"):
            alone = line._replace(glyphs=[glyph._replace(x=glyph.x - pen) for glyph in alike], x=0, y=0)
            if any(glyph.outline for glyph in alone.glyphs):
                written = _written(text, [alone], None if is_printed else source, vertical)
                pieces.append(Piece(*written, is_printed, line.x + pen, line.y))
                whole.append(alone._replace(x=line.x + pen, y=line.y))
            pen += alone.width
    outline, glyphs = _written(text, whole, None, vertical)
    return outline._replace(traced=any(piece.outline.traced for piece in pieces), notes={PIECES: pieces}), glyphs


@lru_cache(maxsize=65_536)
def _is_its_mapped_glyph(character: str, face: Face) -> bool:
    """Or else shaping makes it of others, as in Nastaliq, or of a letter and its marks."""
    script, mapped = scripts(character)[0], face.glyph_index(character)
    # Several Mongolian letters are alike in isolation, and only their forms in the code charts tell them apart.
    if mapped and script == "Mong":
        return True
    glyphs = glyphs_alone(character, regular(face), script)
    return glyphs in ([mapped], [face.space], [])  # Shaping hides a joiner that has no letter.


@lru_cache(maxsize=2048)
def _character(character: str, font: FontAt, source: GlyphSource | None) -> Typeset:
    """One glyph, even if the font makes it of several, so that it is sized and warped as any character is."""
    if not _is_its_mapped_glyph(character, font.face):
        parts = _set(character, font, (), Style(glyph_source=source))
        if len(parts.glyphs) == 1:
            return parts
        whole = parts.outline._replace(glyph_starts=(0,))
        return parts._replace(outline=whole, glyphs=(Glyph(whole, 0, 0, 0, 0, (font, 0)),))
    index = font.face.glyph_index(character)
    if not index or (outline := (source.load if source else load_glyph)(font, index)[0]) is None:
        raise GlyphmillError("the font draws nothing for it.")
    glyph = Glyph(outline, 0, 0, 0, 0, (font, index))
    return Typeset(outline, character, (glyph,), (0,), (LineSpan(0, 1, 0),))
