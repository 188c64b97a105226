"""What kind of font each is: its category where that is known, and whether its letters join."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import open_face
from glyphmill.text.unicode import script_of
from glyphmill.typesetting.line import JOIN_TESTS, is_a_joined_hand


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


def favours(fonts: Sequence[Font], favour: Mapping[str, float], characters: Collection[str]) -> list[float]:
    """Each font's weight under --font_favour, for texts made of these characters."""
    joined = favour.get("joined", 1)
    # That its Latin letters join says nothing of a font's Chinese.
    letters = Counter(script_of(c) for c in sorted(characters) if c.isalpha())
    script = max(letters, key=letters.__getitem__, default="Latn")
    return [
        favour.get(category, 1) * (joined if joined != 1 and _joins(font, script) else 1)
        for font, category in zip(fonts, categories(fonts), strict=True)
    ]


def _joins(font: Font, script: str) -> bool:
    return script in JOIN_TESTS and is_a_joined_hand(open_face(font.file.path, font.file.sha256, font.face), script)
