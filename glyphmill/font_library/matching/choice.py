"""Choosing one of the fonts that can draw a text, and its weight, and spelling them as a row's cells."""

import math
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import numpy as np

from glyphmill.distributions import Distribution, Spelled, bounds
from glyphmill.font_library.families import family_key
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.coverage import members
from glyphmill.randomness import Draws

# How far a static font's strokes can be thinned and thickened, in units of weight.
MOST_THINNING, MOST_THICKENING = 300, 500
_LOYAL_TRIES = 100
# Among so many families, a favour gives none a greater share. A fifth keeps it under a quarter in a small run too.
_MANY_FAMILIES, _GREATEST_SHARE = 8, 0.2


# What one image wants, and how far through that if it is a range.
Weight = tuple[Any, float]


class _Families(NamedTuple):
    """Thousands are kept, so they hold arrays, which take a quarter of the room of lists."""

    numbers: Sequence[int]
    reached: Sequence[float]  # the running total of the families' favours, each the mean of its faces'
    ceiling: float  # to which greater favours were cut


class FontChoice:
    def __init__(
        self, fonts: Sequence[Font], weight: float | Distribution | None, favours: Sequence[float] | None = None
    ) -> None:
        self.fonts, self.weight, self._favours = fonts, weight, favours or [1] * len(fonts)
        self._families = lru_cache(maxsize=4096)(self._by_family)
        self._faces = lru_cache(maxsize=4096)(self._weighed)
        _, self._family_of = np.unique(list(map(family_key, fonts)), return_inverse=True)
        self._faces_of = [0] * len(fonts)  # by family, as bits
        for position, family in enumerate(self._family_of):
            self._faces_of[family] |= 1 << position
        self._described = list(map(describe, fonts))

    def __reduce__(self) -> tuple[Any, ...]:
        return FontChoice, (self.fonts, self.weight, self._favours)

    def pick(self, able: int, family: float, face: float) -> int:
        """By two fractions. A family first, so that one of 18 weights does not outweigh one with a single face."""
        families, reached, _ = self._families(able)
        faces, among = self._faces(able & self._faces_of[families[bisect_right(reached, family * reached[-1])]])
        return faces[bisect_right(among, face * among[-1])]

    def pick_loyally(self, able: int, family: float, face: float) -> int:
        """The first able font in a sequence that the fractions fix, so that other texts get the same font."""
        everything, own = (1 << len(self.fonts)) - 1, family
        ceiling, ceiling_of_all = self._families(able).ceiling, self._families(everything).ceiling
        for _ in range(_LOYAL_TRIES):
            font = self.pick(everything, own, face)
            if able >> font & 1 and own * 7919 % 1 * min(self._favours[font], ceiling_of_all) < ceiling:
                return font
            own = (own * 1021 + face) % 1
        return self.pick(able, family, face)

    def pick_in_turn(self, turn: int, able: int, first: float, stride: float) -> int:
        """With the same fractions, no font comes twice before all have come once."""
        fonts, strides = _fonts_and_strides(able)
        return fonts[(int(first * len(fonts)) + turn * strides[int(stride * len(strides))]) % len(fonts)]

    def cells(self, font: int, weight: Weight | None = None) -> dict[str, Any]:
        """Without a weight, at the least that the recipe allows."""
        if self.weight is None:
            return self._described[font]
        return self._described[font] | {"font_weight": weight_at(self.fonts[font], *(weight or (self.weight, 0)))}

    def _weighed(self, fonts: int) -> tuple[list[int], list[float]]:
        """With the running total of their favours."""
        faces = members(fonts)
        return faces, list(accumulate(self._favours[at] for at in faces))

    def _by_family(self, fonts: int) -> _Families:
        """In the order of their first able faces. With a large pack, many texts have a set of fonts of their own."""
        positions = np.array(members(fonts))
        families = self._family_of[positions]
        in_order = families[np.sort(np.unique(families, return_index=True)[1])]
        favours = np.bincount(families, np.take(self._favours, positions))[in_order] / np.bincount(families)[in_order]
        ceiling = _ceiling(favours.tolist())
        reached = np.minimum(favours, ceiling).cumsum()
        return _Families(array("i", in_order.tolist()), array("d", reached.tolist()), ceiling)


def _ceiling(favours: Sequence[float]) -> float:
    """The greatest favour that leaves no family more than its share, once those above it are cut down to it."""
    if len(favours) < _MANY_FAMILIES:
        return math.inf
    falling = sorted(favours, reverse=True)
    return min(sum(falling[cut:]) / (1 / _GREATEST_SHARE - cut) for cut in range(round(1 / _GREATEST_SHARE)))


@lru_cache(maxsize=4096)
def _fonts_and_strides(able: int) -> tuple[Sequence[int], Sequence[int]]:
    fonts = array("i", members(able))
    return fonts, array("i", [stride for stride in range(1, len(fonts) + 1) if math.gcd(stride, len(fonts)) == 1])


def describe(font: Font) -> dict[str, Any]:
    """A row's font columns, at the font's own weight."""
    weight = weight_at(font, 400, 0) if "wght" in font.axes else font.weight
    return {
        "font_file": font.file.name,
        "font_face": font.face,
        "font_weight": int(weight) if weight == int(weight) else weight,
        "font_axes": " ".join(f"{tag.strip()}={axis[1]:g}" for tag, axis in font.axes.items() if tag != "wght"),
        "family_name": font.family,
        "style_name": font.style,
        "postscript_name": font.postscript_name,
        "variable_font_weight": "wght" in font.axes,
    }


def weights_for(wanted: Any, draws: Draws, fractions: Sequence[float]) -> Iterable[Weight]:
    """A range is narrowed for each font. Any other distribution gives its value first."""
    each = draws.value("font_weight", wanted) if isinstance(wanted, Spelled) else repeat(wanted)
    return zip(each, fractions, strict=False)


def weight_at(font: Font, wanted: float | Distribution, fraction: float) -> float:
    """This far through the range, which is first narrowed to what the font can do."""
    if "wght" in font.axes:
        least, _, most = font.axes["wght"]
    else:
        least, most = font.weight - MOST_THINNING, font.weight + MOST_THICKENING
    low, high = (min(max(bound, least), most) for bound in bounds(wanted))
    return float(low + (high - low) * fraction)
