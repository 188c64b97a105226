"""Whether a font joins a letter to its neighbours, in the scripts that are always written so."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import cv2
import numpy as np

from glyphmill.freetype_text_generator import Face, rasterize
from glyphmill.outline import Outline, join
from glyphmill.text.unicode import is_in, script_of
from glyphmill.typesetting.glyphs import cached_glyph, regular
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import shape

# For each script a plain letter that joins on both sides, to try the others against.
NEIGHBOURS = {"Arab": "س", "Mand": "ࡁ", "Nkoo": "ߓ", "Syrc": "ܒ"}
# Other Arabic letters lose their tails before the next one.
_KEEP_THEIR_SHAPE = r"[\p{jg=Tah}\p{jg=Heh}\p{jg=Knotted_Heh}\p{jg=Swash_Kaf}]"
_WIDEST_GAP = 0.07  # em
_PIXELS, _MOST_PIXELS = 64, 640  # in an em, and along a side


def unjoined_letter(text: str, face: Face) -> str:
    """The first that lacks the form that its place in the text needs; or nothing."""
    return next((letter for letter, onward in _joins_needed(text) if not joins(face, letter, onward)), "")


@lru_cache(maxsize=4096)
def _joins_needed(text: str) -> Sequence[tuple[str, bool]]:
    letters = [character for character in text if not is_in(character, r"\p{Joining_Type=Transparent}")]
    pairs = [(first, second) for first, second in pairwise(letters) if True in sides(first) and False in sides(second)]
    return [need for first, second in pairs for need in ((first, True), (second, False))]


@cache
def sides(letter: str) -> tuple[bool, ...]:
    """On which it joins: True for onward, and False for back."""
    if script_of(letter) not in NEIGHBOURS:
        return ()
    if is_in(letter, r"\p{Joining_Type=Dual_Joining}"):
        return (False, True)
    return (False,) if is_in(letter, r"\p{Joining_Type=Right_Joining}") else ()


@lru_cache(maxsize=65_536)
def joins(face: Face, letter: str, onward: bool) -> bool:
    if not face.glyph_index(neighbour := NEIGHBOURS[script := script_of(letter)]):
        return True
    clusters = list(_clusters(face, letter + neighbour if onward else neighbour + letter))
    if len(clusters) != 2:  # A ligature
        return True
    must_change = onward and script == "Arab" and not is_in(letter, _KEEP_THEIR_SHAPE)
    if must_change and [clusters[0][0]] == [glyphs for glyphs, _ in _clusters(face, letter)]:
        return False
    return _gap(clusters[0][1], clusters[1][1]) <= _WIDEST_GAP


def _clusters(face: Face, text: str) -> Iterator[tuple[tuple[int, ...], Outline]]:
    """In logical order the glyphs of each, and its ink as set."""
    inked, pen = [], 0.0
    for own in shape(text, Run(0, len(text), regular(face), script_of(text[0]), 1)):
        if outline := cached_glyph(regular(face), own.glyph)[0]:
            inked.append((own.cluster, own.glyph, outline, (pen + own.x_offset, own.y_offset)))
        pen += own.advance
    for cluster in sorted({own[0] for own in inked}):
        _, glyphs, outlines, origins = zip(*(own for own in inked if own[0] == cluster), strict=True)
        yield glyphs, join(outlines, origins)


def _gap(first: Outline, second: Outline) -> float:
    """Between their inks, in em."""
    points = np.concatenate([first.points, second.points])
    corner, size = points.min(0), np.minimum(np.ptp(points, axis=0) * _PIXELS + 3, _MOST_PIXELS).astype(int).tolist()
    one, other = (rasterize(own.moved((own.points - corner) * _PIXELS + 1), *size) > 40 for own in (first, second))
    return float(cv2.distanceTransform((~one).view(np.uint8), cv2.DIST_L2, 3)[other].min(initial=np.inf)) / _PIXELS
