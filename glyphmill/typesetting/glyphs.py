"""Glyph outlines at a weight, cached."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Outline
from glyphmill.typesetting.stroke_width import thickening


class FontAt(NamedTuple):
    face: Face
    weight: float
    other_axes: str  # a row's `font_axes`, such as 'opsz=14 wdth=100'

    @property
    def axes(self) -> dict[str, float]:
        if not self.face.axes:
            return {}
        settings = (setting.partition("=") for setting in self.other_axes.split())
        return {"wght": self.weight} | {tag.ljust(4): float(value) for tag, _, value in settings}


class Glyph(NamedTuple):
    outline: Outline | None
    x: float
    y: float
    cluster: int
    advance: float  # spacing included
    source: tuple[FontAt, int] | None = None  # its font and index; none for a connecting stroke, or several in one
    script: str = ""
    spaced: bool = False  # letter spacing follows it


class GlyphSource(NamedTuple):
    """Other shapes for layout to set than the font's outlines."""

    load: Callable[[FontAt, int], tuple[Outline | None, float]]  # as `load_glyph`
    links: Callable[[str, Sequence[Glyph]], Iterable[Glyph]]  # from the text, more glyphs for a line that runs across
    noted: Callable[[Outline, Sequence[Sequence[Glyph]]], Outline]  # from its lines, the whole outline with its notes


def regular(face: Face) -> FontAt:
    return FontAt(face, 400 if "wght" in face.axes else face.weight, "")


def load_glyph(font: FontAt, index: int) -> tuple[Outline | None, float]:
    """The glyph, and how much wider emboldening made it than the font's advance allows for."""
    face, axes = font.face, font.axes
    if "wght" in face.axes or font.weight == face.weight:
        return face.load(index, axes), 0
    thicken = thickening(face, index, font.weight - face.weight)
    return face.load(index, axes, thicken), thicken


cached_glyph = lru_cache(maxsize=6000)(load_glyph)
