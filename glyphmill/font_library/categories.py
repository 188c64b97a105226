"""What kind of font each is: its category where that is known, its style, and whether its letters join."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from glyphmill.errors import some, suggestion, warn
from glyphmill.font_library.families import family_key, folded_family
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import open_face
from glyphmill.text.unicode import pattern, script_of
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.kashida import tatweel_length
from glyphmill.typesetting.line import JOIN_TESTS, is_a_joined_hand
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import shape

_BOLD_FROM, _LIGHT_UP_TO = 600, 300
_SLOPED = re.compile("italic|oblique|slanted", re.IGNORECASE)


def categories(fonts: Sequence[Font]) -> list[str]:
    """Empty for a font that was neither bundled nor downloaded."""
    from glyphmill.font_library.downloads.sources import read_sources

    known = {
        folder / "fonts" / row.font_file: row.category
        for folder in {font.file.path.parent.parent for font in fonts}
        for rows in read_sources(folder).values()
        for row in rows
    }
    return [known.get(font.file.path, "") for font in fonts]


def styles(font: Font) -> tuple[str, ...]:
    """A variable font is drawn at the regular weight, whatever its default."""
    weight = 400 if "wght" in font.axes else font.weight
    found = {"bold": weight >= _BOLD_FROM, "light": weight <= _LIGHT_UP_TO, "italic": _SLOPED.search(font.style)}
    return tuple(name for name in found if found[name])


def odds(fonts: Sequence[Font], named: Mapping[str, float]) -> list[float]:
    """Each font's weight under --font_odds. A recipe may be run with other fonts than it was written for."""
    files, families = {font.file.name for font in fonts}, set(map(family_key, fonts))
    if unknown := [name for name in named if name not in files and folded_family(name) not in families]:
        hint = suggestion(unknown[0], (font.family for font in fonts)) if len(unknown) == 1 else ""
        warn(f"--font_odds names what is not among this run's fonts: {some(unknown, 3)}.{hint}")
    of_families = {folded_family(name): weight for name, weight in named.items() if name not in files}
    return [of_families.get(family_key(font), 1) * named.get(font.file.name, 1) for font in fonts]


def favours(fonts: Sequence[Font], favour: Mapping[str, float], characters: Collection[str]) -> list[float]:
    """Each font's weight under --font_favour, for texts made of these characters."""
    joined, stacked = favour.get("joined", 1), favour.get("stacked", 1)
    # That its Latin letters join says nothing of a font's Chinese.
    letters = Counter(script_of(c) for c in sorted(characters) if c.isalpha())
    script = max(letters, key=letters.__getitem__, default="Latn")
    return [
        math.prod(favour.get(kind, 1) for kind in (category, *styles(font)))
        * (joined if joined != 1 and joins(font, script) else 1)
        * (stacked if stacked != 1 and "Arab" in letters and stacks(font) else 1)
        for font, category in zip(fonts, categories(fonts), strict=True)
    ]


def capitals_in_a_row(text: str) -> str:
    """Their script, or empty. A writer prints them, since a joined hand's are made to begin a word and tangle."""
    capitals = pattern(r"\p{Lu}{2}").search(text)
    return script_of(capitals[0][0]) if capitals else ""


def joins(font: Font, script: str) -> bool:
    return script in JOIN_TESTS and is_a_joined_hand(open_face(font.file.path, font.file.sha256, font.face), script)


def stacks(font: Font) -> bool:
    """Whether it sets some Arabic letters on top of the next, as metal type did. In Nastaliq, whole words slope."""
    face = open_face(font.file.path, font.file.sha256, font.face)

    def first_glyph(word: str) -> int:
        return shape(word, Run(0, len(word), regular(face), "Arab", 1))[-1].glyph

    return all(first_glyph(f"{first}حل") != first_glyph(f"{first}عل") for first in "لن") and tatweel_length(face) > 0
