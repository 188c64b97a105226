"""Where an Arabic word may be drawn out, and in which faces. The long stroke is made of the font's own tatweels."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2

from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import join
from glyphmill.stages import Style
from glyphmill.text.unicode import is_in
from glyphmill.typesetting.glyphs import cached_glyph, regular
from glyphmill.typesetting.joining import sides
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import shape, tatweel_places

TATWEEL = "\u0640"
_ANY = r"\p{L}"
# The letter before a join and the one after it, the best place first. All but the first are before a final form.
_PREFERRED = [
    (r"[\p{jg=Seen}\p{jg=Sad}]", _ANY),
    (_ANY, r"[\p{jg=Teh_Marbuta}\p{jg=Heh}\p{jg=Dal}]"),
    (_ANY, r"[\p{jg=Alef}\p{jg=Tah}\p{jg=Lam}\p{jg=Kaf}\p{jg=Gaf}]"),
    (_ANY, r"[\p{jg=Waw}\p{jg=Ain}\p{jg=Qaf}\p{jg=Feh}]"),
    (_ANY, _ANY),
]
_NEVER_AFTER = r"\p{jg=Lam}"  # which also keeps lam-alef and the name of God whole
_NEVER_BEFORE_FINAL = r"[\p{jg=Yeh}\p{jg=Farsi_Yeh}\p{jg=Yeh_Barree}]"  # It hangs under the letter before it.
_PIXELS = 64  # in an em


class Place(NamedTuple):
    rank: int  # 0 is the best
    before: int  # the position of the letter that the tatweels go before
    unit: float  # the length of one, in em


def kashida_places(text: str, runs: Sequence[Run], style: Style) -> list[Place]:
    """The best of each word that has one, the best first."""
    places = []
    for run in runs:
        if run.script == "Arab" and not run.upright and (unit := tatweel_length(run.font.face)):
            safe = tatweel_places(text, run, style.language, style.features)
            for word in re.compile(r"\S+").finditer(text, run.start, run.stop):
                # Beside a tatweel of the text's own, nobody could tell how many the label has.
                joins = [] if TATWEEL in word[0] else [own for own in _joins(text, *word.span()) if own[1] in safe]
                if joins:
                    places.append(Place(*min(joins, key=lambda own: (own[0], -own[1])), unit))
    return sorted(places)


def _joins(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The rank and position of each at which a typographer may put a kashida."""
    places = [at for at in range(start, stop) if not is_in(text[at], r"\p{Joining_Type=Transparent}")]
    letters = [*(text[at] for at in places), " "]
    for at, first, second, third in zip(places[1:], letters, letters[1:], letters[2:], strict=False):
        if _are_joined(first, second) and not is_in(first, _NEVER_AFTER):
            is_final = not _are_joined(second, third)
            if not (is_final and is_in(second, _NEVER_BEFORE_FINAL)):
                for rank, (before, after) in enumerate(_PREFERRED if is_final else _PREFERRED[:1]):
                    if is_in(first, before) and is_in(second, after):
                        yield rank, at


def _are_joined(first: str, second: str) -> bool:
    return True in sides(first) and False in sides(second)


@lru_cache(maxsize=4096)
def tatweel_length(face: Face) -> float:
    """In em. 0 for a face whose words slope, as in Nastaliq and Ruqaa, or whose tatweels make no plain stroke."""
    font, word, long_word = regular(face), "سسسس", f"س{TATWEEL * 3}س"
    plain, long = (shape(own, Run(0, len(own), font, "Arab", 1)) for own in (word, long_word))
    if any(not own.glyph or abs(own.y_offset) > 0.05 for own in (*plain, *long)):
        return 0
    inked, added, pen = [], [], 0.0
    for own in long:
        if outline := cached_glyph(font, own.glyph)[0]:
            inked.append((outline, (pen + own.x_offset, own.y_offset)))
            added += [(pen, own.advance)] * (long_word[own.cluster] == TATWEEL)
        pen += own.advance
    length = sum(advance for _, advance in added)
    if not 0.15 < length < 3:
        return 0
    left, low, _, high = bounds(whole := join(*zip(*inked, strict=True)))
    size = (min(int(side * _PIXELS) + 3, 1000) for side in (pen - left, high - low))
    ink = rasterize(whole.moved((whole.points - (left, low)) * _PIXELS + 1), *size) >> 6
    first = int((added[0][0] - left) * _PIXELS) + 1
    stroke = ink[:, first : first + int(length * _PIXELS)] > 0
    is_flat = stroke.any(axis=1).sum() < 0.3 * _PIXELS
    return length / 3 if is_flat and stroke.any(axis=0).all() and cv2.connectedComponents(ink)[0] == 2 else 0
