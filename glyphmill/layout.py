"""Text and font to one outline."""

from functools import lru_cache

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Outline, join
from glyphmill.stroke_width import thickening


def lay_out(face: Face, text: str, weight: float, other_axes: str) -> Outline:
    """`other_axes` is a row's `font_axes`, such as 'opsz=14 wdth=100'."""
    outline = _character(face, text, weight, other_axes) if len(text) == 1 else _line(face, text, weight, other_axes)
    if outline is None:
        raise GlyphmillError(f"{face.path.name} cannot draw this text.")
    return outline


@lru_cache(maxsize=256)
def _character(face: Face, character: str, weight: float, other_axes: str) -> Outline | None:
    """A character alone is its nominal glyph, as code charts show it."""
    index = face.glyph_index(character)
    return _glyph(face, index, weight, other_axes)[0] if index else None


def _line(face: Face, text: str, weight: float, other_axes: str) -> Outline | None:
    from glyphmill.shaping import shape

    glyphs, origins, pen = [], [], 0.0
    for shaped in shape(face, text, _axes(weight, other_axes)):
        if not shaped.glyph:
            return None
        glyph, thickened = _glyph(face, shaped.glyph, weight, other_axes)
        if glyph:
            glyphs.append(glyph)
            origins.append((pen + shaped.x_offset, shaped.y_offset))
        pen += shaped.advance and shaped.advance + thickened
    return join(glyphs, origins) if glyphs else None


@lru_cache(maxsize=2048)
def _glyph(face: Face, index: int, weight: float, other_axes: str) -> tuple[Outline | None, float]:
    """The glyph at this weight, and how much wider that made it than the font's advance allows for."""
    axes = _axes(weight, other_axes) if face.axes else None
    glyph = face.load(index, axes)
    if glyph is None or "wght" in face.axes or weight == face.weight:
        return glyph, 0
    thicken = thickening(glyph, weight - face.weight)
    return face.load(index, axes, thicken), thicken


def _axes(weight: float, other_axes: str) -> dict[str, float]:
    settings = (setting.partition("=") for setting in other_axes.split())
    return {"wght": weight} | {tag.ljust(4): float(value) for tag, _, value in settings}
