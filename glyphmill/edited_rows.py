"""A row that a user has edited: its text must be drawable, and the columns that follow from others must follow."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.choice import describe, weight_at
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching import FontMatcher
from glyphmill.sampler import code_point
from glyphmill.values import Row

_DESCRIPTIONS = ("family_name", "style_name", "postscript_name", "variable_font_weight")


def made_consistent(row: Row, find_font: Callable[[str, int], Font]) -> Row:
    label, font = row["text"], find_font(row["font_file"], row.get("font_face") or 0)
    text = row.get("logical_text") or label
    if _letters(text) != _letters(label):
        raise GlyphmillError(f"The text {label!r} is not its logical_text {text!r} in another order. Edit both.")
    if not row.get("fallback_fonts") and (reason := _why_not(font, text)):
        raise GlyphmillError(f"Cannot draw {text[:40]!r} in {font.name}: {reason}.")
    described = describe(font)
    following = {name: described[name] for name in _DESCRIPTIONS} | {"unicode_code_point": code_point(label)}
    if (weight := weight_at(font, row["font_weight"], 0)) != row["font_weight"]:
        following["font_weight"] = weight
    return row | {name: value for name, value in following.items() if name in row}


def _letters(text: str) -> list[str]:
    """What visual order keeps."""
    return sorted(c for c in text if not unicodedata.mirrored(c) and unicodedata.category(c) != "Cf")


@lru_cache(maxsize=4096)
def _why_not(font: Font, text: str) -> str:
    return FontMatcher([font], set(text), len(text) > 1, {}).why_not(text)
