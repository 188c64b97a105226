"""One run to positioned glyphs, by HarfBuzz."""

import threading
from functools import lru_cache, partial
from typing import Any, NamedTuple

import uharfbuzz as hb

from glyphmill.errors import GlyphmillError
from glyphmill.freetype_text_generator import Face
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.runs import Run

_FLAGS = hb.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
_CONTEXT = 5  # characters on each side that HarfBuzz looks at for joining
_LOCK = threading.Lock()
Features = tuple[tuple[str, int], ...]


class ShapingFails(GlyphmillError):
    pass


class Shaped(NamedTuple):
    """In em. For upright glyphs the offsets are from the top centre, and the advance is downward."""

    glyph: int
    cluster: int  # where its characters start in the text
    x_offset: float
    y_offset: float
    advance: float


_as_shaped: Any = partial(tuple.__new__, Shaped)  # Several times as quick as calling the class.


@lru_cache(maxsize=1024)
def shape(
    text: str, run: Run, language: str | None = None, features: Features = (), by_character: bool = False
) -> tuple[Shaped, ...]:
    """From left to right, or from the top down. With `by_character`, each character is a cluster of its own."""
    buffer, first = _shaped(text, run, language, features, _FLAGS, by_character)
    unit = run.font.face.metrics.font_unit
    fields = [
        (info.codepoint, first + info.cluster, x * unit, y * unit, (across - up) * unit)
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
        for x, y, across, up in [at.position]
    ]
    return tuple(map(_as_shaped, fields))


def tatweel_places(text: str, run: Run, language: str | None, features: Features) -> set[int]:
    """The positions before which a tatweel breaks no ligature or other rule of the font."""
    buffer, first = _shaped(text, run, language, features, _FLAGS | hb.BufferFlags.PRODUCE_SAFE_TO_INSERT_TATWEEL)
    return {first + info.cluster for info in buffer.glyph_infos if info.flags & hb.GlyphFlags.SAFE_TO_INSERT_TATWEEL}


def _shaped(
    text: str, run: Run, language: str | None, features: Features, flags: int, by_character: bool = False
) -> tuple[Any, int]:
    """HarfBuzz's buffer, and the position from which it counts its clusters."""
    first = max(0, run.start - _CONTEXT)
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text[first : run.stop + _CONTEXT])), run.start - first, run.stop - run.start)
    buffer.script, buffer.flags = run.script, flags
    buffer.direction = "ttb" if run.upright else "rtl" if run.level % 2 else "ltr"
    if by_character:
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
    if language:  # Left unset, HarfBuzz takes the font's default forms and never the machine's locale.
        buffer.language = language
    _apply(run.font, buffer, dict(features))
    return buffer, first


def glyphs_alone(character: str, font: FontAt, script: str) -> list[int]:
    """Those that `shape` gives for it, in less than half the time."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character)])
    buffer.script, buffer.flags, buffer.direction = script, _FLAGS, "ltr"
    _apply(font, buffer, None)
    return [info.codepoint for info in buffer.glyph_infos]


def _apply(at: FontAt, buffer: Any, features: dict[str, int] | None) -> None:
    with _LOCK:
        font = _font(at.face)
        if at.face.axes:
            font.set_variations(at.axes)
        try:
            hb.shape(font, buffer, features)
        except (MemoryError, RuntimeError):  # uharfbuzz has no error of its own for a shaping that fails.
            raise ShapingFails("HarfBuzz gives up on the font's rules") from None


def has_variant(face: Face, character: str, selector: str) -> bool:
    with _LOCK:
        return bool(_font(face).get_variation_glyph(ord(character), ord(selector)))


# Fewer than FreeType keeps open: each maps its file a second time.
@lru_cache(maxsize=1024)
def _font(face: Face) -> Any:
    return hb.Font(hb.Face(hb.Blob.from_file_path(face.path), face.index))
