"""How far a line reaches, found several times as quickly as by setting it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import FontAt, cached_glyph
from glyphmill.typesetting.line import LETTER_AND_STOP, set_line, shaped_run
from glyphmill.typesetting.runs import Run


class Advances(NamedTuple):
    """In em."""

    each: list[float]  # A cluster's is at its first character.
    ascent: float  # of the ink above the baseline, in a line that runs across
    descent: float
    is_in_cells: bool  # Each character has a cell of the fixed pitch.


def advances_of(text: str, runs: Sequence[Run], style: Style) -> Advances:
    if style.hand or any(run.look.borrowed for run in runs):  # These go by their ink.
        return _as_set(text, runs, style)
    each, ascent, descent, in_cells = [0.0] * len(text), 0.0, 0.0, 0
    for run in runs:
        run, shaped, factors, spacing = shaped_run(text, run, style)
        size, known, thickened = run.look.size, _glyphs_of(run.font), {}
        for index, y in {(glyph[0], glyph[3]) for glyph in shaped}:
            high, low, thickened[index] = known[index]
            ascent = max(ascent, (y + high) * size + run.look.rise)
            descent = max(descent, -(y + low) * size - run.look.rise)
        for index, cluster, _, _, advance in shaped:
            if advance:
                each[cluster] += (advance if factors else advance + thickened[index]) * size
        if spacing:
            for cluster in {glyph[1] for glyph in shaped}:
                each[cluster] += spacing
        if style.stop_spacing and not run.level % 2:
            for found in LETTER_AND_STOP.finditer(text, run.start, run.stop + 1):
                each[found.start()] += style.stop_spacing
        in_cells += len(factors)
    if style.word_spacing:
        each = [own + style.word_spacing if one.isspace() else own for one, own in zip(text, each, strict=True)]
    return Advances(each, ascent, descent, in_cells == len(text) and all(each))


def _as_set(text: str, runs: Sequence[Run], style: Style) -> Advances:
    each, heights = [0.0] * len(text), [0.0]
    for glyph in set_line(text, runs, style):
        each[glyph.cluster] += glyph.advance
        if glyph.outline:
            own = glyph.outline.points[:, 1]
            heights += [glyph.y + float(own.max()), glyph.y + float(own.min())]
    return Advances(each, max(heights), -min(heights), False)


class _Glyphs(dict[int, tuple[float, float, float]]):
    """The top and the foot of each glyph of a font, and what emboldening adds to its advance."""

    def __init__(self, font: FontAt) -> None:
        self._font = font

    def __missing__(self, index: int) -> tuple[float, float, float]:
        outline, thickened = cached_glyph(self._font, index)
        heights = outline.points[:, 1].tolist() if outline else [0.0]
        return self.setdefault(index, (max(heights), min(heights), thickened))


_glyphs_of = lru_cache(maxsize=256)(_Glyphs)
