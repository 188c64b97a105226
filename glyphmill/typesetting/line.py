"""Setting one line: its glyphs in a row along x, on a baseline at y = 0."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import zip_longest
from typing import Any

import cv2
import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import join
from glyphmill.stages import Style
from glyphmill.text import unicode
from glyphmill.text.bidi import visual_order
from glyphmill.typesetting.cells import CELL_SCRIPTS, in_cells
from glyphmill.typesetting.closing_up import closed_up
from glyphmill.typesetting.glyphs import Glyph, cached_glyph, regular
from glyphmill.typesetting.looks import PLAIN
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import Shaped, shape

# Their letters join or hang from one line, which spacing would cut.
_JOINED_SCRIPTS = frozenset([
    "Adlm", "Arab", "Beng", "Deva", "Guru", "Mand", "Mong", "Nkoo", "Phag", "Rohg", "Sylo", "Syrc",
])  # fmt: skip
# Words that a joined hand writes without lifting the pen.
JOIN_TESTS = {"Latn": "manual", "Cyrl": "машина", "Grek": "αμαλια"}
LETTER_AND_STOP = re.compile(r"[^\W\d][.,:;!?]")
_PIXELS = 48  # in an em, to count the separate blots of such a word
_NO_LIGATURES = (("liga", 0), ("clig", 0))
# Elsewhere, as in Myanmar, some fonts use those features for forms that spelling needs.
_FREE_LIGATURES = frozenset(["Armn", "Cyrl", "Geor", "Grek", "Latn"])
# A vertical line is set lying on its side, with ideographs centred this far above the baseline.
MIDDLE = 0.38
_QUARTER_TURN = np.array([[0.0, 1.0], [-1.0, 0.0]])
_CORNER_MARKS, _TO_UPPER_RIGHT = "、。，．", 0.55
_as_glyph: Any = partial(tuple.__new__, Glyph)


def set_line(text: str, runs: Sequence[Run], style: Style, widen_spaces: float = 0) -> list[Glyph]:
    if style.hand and runs:
        gaps = style.letter_spacing, style.word_spacing + widen_spaces
        return list(style.hand.glyphs(text, runs[0].start, runs[-1].stop, *gaps))
    glyphs, pen = [], 0.0
    for position in visual_order([run.level for run in runs]):
        run = runs[position]
        look, is_plain = run.look, run.look == PLAIN
        load = style.glyph_source.load if style.glyph_source and look.made_by != "print" else cached_glyph
        # In a column, large and small letters keep to one middle.
        rise = look.rise + MIDDLE * (1 - look.size) * (style.direction == "vertical")
        run, shaped, factors, spacing = shaped_run(text, run, style)
        celled = bool(factors)
        font, script, upright = run.font, run.script, run.upright
        for (index, cluster, x, y, advance), following, factor in zip_longest(shaped, shaped[1:], factors):
            if not index:
                raise GlyphmillError(f"{font.face.path.name} cannot draw {text[cluster]!r}.")
            if not advance and index == font.face.space:  # HarfBuzz hides ZWNJ and the like as such a space.
                glyphs.append(Glyph(None, pen, 0, cluster, 0, look=look))
                continue
            outline, thickened = load(font, index)
            if celled:
                outline, thickened = outline and outline.moved(outline.points * (factor, 1)), 0
            if upright and text[cluster] in _CORNER_MARKS and index == font.face.glyph_index(text[cluster]):
                x, y = x + _TO_UPPER_RIGHT, y + _TO_UPPER_RIGHT
            advance += thickened if advance else 0
            if not is_plain:
                outline, advance = outline and look.of_glyph(outline), advance * look.size
                x, y = (x * look.size, y * look.size) if upright else look.of_offset(x, y)
            if upright:
                outline, x, y = outline and outline.moved(outline.points @ _QUARTER_TURN), -y, x + MIDDLE * look.size
            if last := following is None or following.cluster != cluster:
                advance += spacing + (style.word_spacing + widen_spaces if text[cluster].isspace() else 0)
                if style.stop_spacing and not run.level % 2 and LETTER_AND_STOP.match(text, cluster):
                    advance += style.stop_spacing
            spaced = last and spacing != 0
            source = font, index
            glyphs.append(
                _as_glyph((outline, pen + x, y + rise, cluster, advance, source, script, spaced, celled, look))
            )
            pen += advance
    return closed_up(text, glyphs, style.letter_spacing) if any(run.look.borrowed for run in runs) else glyphs


def shaped_run(text: str, run: Run, style: Style) -> tuple[Run, Sequence[Shaped], list[float], float]:
    """With the factors that fit its glyphs to a fixed pitch, if they take one, and its letter spacing."""
    spacing = style.letter_spacing if style.letter_spacing and not _is_joined(text, run) else 0
    celled = bool(style.pitch) and _takes_cells(text, run)
    run, shaped = _shape(text, run, style, spaced=bool(spacing) or celled)
    shaped, factors = in_cells(shaped, text, style.pitch) if celled else (shaped, [])
    return run, shaped, factors, spacing


def width_of(glyphs: Sequence[Glyph]) -> float:
    return sum(glyph.advance for glyph in glyphs)


def _shape(text: str, run: Run, style: Style, spaced: bool) -> tuple[Run, Sequence[Shaped]]:
    features = (*_NO_LIGATURES, *style.features) if spaced and run.script in _FREE_LIGATURES else style.features
    shaped = shape(text, run, style.language, features)
    # A bracket or a long vowel mark with no vertical form in the font is turned instead.
    if run.orientation == unicode.FORM_OR_SIDEWAYS and shaped[0].glyph == run.font.face.glyph_index(text[run.start]):
        return _shape(text, run._replace(orientation=unicode.SIDEWAYS), style, spaced)
    return run, shaped


def _takes_cells(text: str, run: Run) -> bool:
    return run.script in CELL_SCRIPTS and not (run.upright or run.look.made_by == "hand" or _is_joined(text, run))


def _is_joined(text: str, run: Run) -> bool:
    """Digits and signs stand apart in every script and hand."""
    if not any(map(str.isalpha, text[run.start : run.stop])):
        return False
    return run.script in _JOINED_SCRIPTS or (run.script in JOIN_TESTS and is_a_joined_hand(run.font.face, run.script))


@lru_cache(maxsize=4096)
def is_a_joined_hand(face: Face, script: str) -> bool:
    word = JOIN_TESTS[script]
    if not all(map(face.glyph_index, word)):
        return False
    glyphs = set_line(word, [Run(0, len(word), regular(face), script, 0)], Style())
    if not (inked := [(glyph.outline, (glyph.x, glyph.y)) for glyph in glyphs if glyph.outline]):
        return False
    left, low, right, high = bounds(outline := join(*zip(*inked, strict=True)))
    width, height = (min(int(side * _PIXELS) + 3, 2000) for side in (right - left, high - low))
    coverage = rasterize(outline.moved((outline.points - (left, low)) * _PIXELS + 1), width, height)
    return int(cv2.connectedComponents(coverage >> 6)[0]) - 1 <= len(word) // 2
