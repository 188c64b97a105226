"""Text to glyphs in visual order: ICU finds the runs of one direction and script, HarfBuzz shapes each."""

import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import icu
import uharfbuzz as hb

from glyphmill.freetype_text_generator import Face

_NEUTRAL_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")
_FLAGS = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES | hb.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
_LOCK = threading.Lock()


class Shaped(NamedTuple):
    """In em."""

    glyph: int
    x_offset: float
    y_offset: float
    advance: float


class Run(NamedTuple):
    start: int
    stop: int
    script: str
    right_to_left: bool


def shape(face: Face, text: str, axes: dict[str, float]) -> list[Shaped]:
    """From left to right."""
    font, unit = _font(face), face.metrics.font_unit
    code_points = list(map(ord, text))
    glyphs = []
    for run in visual_runs(text):
        buffer = hb.Buffer()
        buffer.add_codepoints(code_points, run.start, run.stop - run.start)
        buffer.script, buffer.direction, buffer.flags = (
            run.script,
            "rtl" if run.right_to_left else "ltr",
            _FLAGS,
        )
        with _LOCK:
            font.set_variations(axes)
            hb.shape(font, buffer)
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append(Shaped(info.codepoint, at.x_offset * unit, at.y_offset * unit, at.x_advance * unit))
    return glyphs


def visual_runs(text: str) -> Iterator[Run]:
    scripts = _scripts(text)
    # ICU counts in UTF-16 units.
    positions = {unit: at for at, unit in enumerate(accumulate((1 + (c > "\uffff") for c in text), initial=0))}
    bidi = icu.Bidi()
    bidi.setPara(icu.UnicodeString(text), icu.Bidi.DEFAULT_LTR)
    for number in range(bidi.countRuns()):
        first, length, direction = bidi.getVisualRun(number)
        runs = []
        for script, group in groupby(range(positions[first], positions[first + length]), scripts.__getitem__):
            inside = list(group)
            runs.append(Run(inside[0], inside[-1] + 1, script, direction == icu.UBiDiDirection.RTL))
        yield from reversed(runs) if direction == icu.UBiDiDirection.RTL else runs


def _scripts(text: str) -> list[str]:
    """Spaces, digits and marks take the script of the letter before them, or else of the first letter."""
    own = list(map(_script, text))
    current = next((script for script in own if script not in _NEUTRAL_SCRIPTS), "Latn")
    return [current := current if script in _NEUTRAL_SCRIPTS else script for script in own]


@cache
def _script(character: str) -> str:
    return str(icu.Script.getScript(ord(character)).getShortName())


@lru_cache(maxsize=2048)
def _font(face: Face) -> Any:
    return hb.Font(hb.Face(hb.Blob.from_file_path(face.path), face.index))
