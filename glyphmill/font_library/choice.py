"""Drawing a font, and its weight, for each image."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from glyphmill.font_library.coverage import members
from glyphmill.font_library.font import Font
from glyphmill.randomness import Draws
from glyphmill.values import Range

# How far a static font's strokes can be thinned and thickened, in units of weight.
MOST_THINNING, MOST_THICKENING = 300, 500


class FontChoice:
    def __init__(self, fonts: Sequence[Font], weight: Range | None, used: Sequence[int]) -> None:
        self.fonts, self.weight, self.used = fonts, weight, used
        self._families = lru_cache(maxsize=4096)(self._by_family)
        self._family_keys = list(map(family_key, fonts))
        self._described = [describe(font) for font in fonts]
        needless = [c for c in ("font_face", "font_axes") if not any(self._described[font][c] for font in used)]
        self._columns = [column for column in self._described[0] if column not in needless]

    def __reduce__(self) -> tuple[Any, ...]:
        return FontChoice, (self.fonts, self.weight, self.used)

    def draw_columns(self, able: Sequence[int], draw: Draws) -> dict[str, Any]:
        """A family first, so that one of 18 weights does not outweigh one with a single face."""
        chosen = []
        for fonts, (family, face) in zip(able, draw.uniform("font_file", 2).tolist(), strict=True):
            families = self._families(fonts)
            faces = families[int(family * len(families))]
            chosen.append(faces[int(face * len(faces))])
        columns = {name: [self._described[font][name] for font in chosen] for name in self._columns}
        if self.weight is not None:
            columns["font_weight"] = draw_weights([self.fonts[font] for font in chosen], self.weight, draw)
        return columns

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
    variable = "wght" in font.axes
    least, most = _weight_limits(font)
    weight = min(max(400, least), most) if variable else font.weight
    return {
        "font_file": font.file.name,
        "font_face": font.face,
        "font_axes": " ".join(f"{t.strip()}={axis[1]:g}" for t, axis in font.axes.items() if t != "wght"),
        "font_weight": int(weight) if weight == int(weight) else weight,
        "family_name": font.family,
        "style_name": font.style,
        "postscript_name": font.postscript_name,
        "variable_font_weight": variable,
    }


def draw_weights(fonts: Sequence[Font], wanted: Range | None, draw: Draws) -> list[float]:
    """The range is first narrowed to what each font can do. With none, each font has its own weight."""
    if wanted is None:
        return [describe(font)["font_weight"] for font in fonts]
    bounds = wanted if isinstance(wanted, tuple) else (wanted, wanted)
    weights = []
    for font, fraction in zip(fonts, draw.uniform("font_weight").tolist(), strict=True):
        least, most = _weight_limits(font)
        low, high = (min(max(bound, least), most) for bound in bounds)
        weights.append(low + (high - low) * fraction)
    return weights


def _weight_limits(font: Font) -> tuple[float, float]:
    if "wght" in font.axes:
        return font.axes["wght"][0], font.axes["wght"][2]
    return font.weight - MOST_THINNING, font.weight + MOST_THICKENING
