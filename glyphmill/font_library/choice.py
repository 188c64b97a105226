"""Drawing a font, and its weight, for each image."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from glyphmill.font_library.coverage import members
from glyphmill.font_library.font import Font
from glyphmill.values import Range

# How far a static font's strokes can be thinned and thickened, in units of weight.
MOST_THINNING, MOST_THICKENING = 300, 500


class FontChoice:
    def __init__(self, fonts: Sequence[Font], weight: Range | None) -> None:
        self.fonts, self.weight = fonts, weight
        self._families = lru_cache(maxsize=4096)(self._by_family)
        self._family_keys = list(map(family_key, fonts))
        self._described = list(map(describe, fonts))

    def __reduce__(self) -> tuple[Any, ...]:
        return FontChoice, (self.fonts, self.weight)

    def pick(self, able: int, family: float, face: float) -> int:
        """By two fractions. A family first, so that one of 18 weights does not outweigh one with a single face."""
        families = self._families(able)
        faces = families[int(family * len(families))]
        return faces[int(face * len(faces))]

    def cells(self, font: int, fraction: float) -> dict[str, Any]:
        if self.weight is None:
            return self._described[font]
        return self._described[font] | {"font_weight": weight_at(self.fonts[font], self.weight, fraction)}

    def _by_family(self, fonts: int) -> list[list[int]]:
        families: dict[str, list[int]] = {}
        for position in members(fonts):
            families.setdefault(self._family_keys[position], []).append(position)
        return list(families.values())


def family_key(font: Font) -> str:
    """The same however a font spells its family: Open Sans, OpenSans, open-sans."""
    return "".join(filter(str.isalnum, font.family.casefold())) or font.file.name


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


def weight_at(font: Font, wanted: Range, fraction: float) -> float:
    """This far through the range, which is first narrowed to what the font can do."""
    if "wght" in font.axes:
        least, _, most = font.axes["wght"]
    else:
        least, most = font.weight - MOST_THINNING, font.weight + MOST_THICKENING
    low, high = (min(max(bound, least), most) for bound in (wanted if isinstance(wanted, tuple) else [wanted] * 2))
    return float(low + (high - low) * fraction)
