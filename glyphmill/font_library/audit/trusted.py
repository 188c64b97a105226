"""What characters should look like, as the bundled fonts draw them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import uharfbuzz as hb

from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.audit.pictures import Floats, pictures, signatures
from glyphmill.font_library.audit.verdict_files import VERDICT_FILE, read_rulings
from glyphmill.freetype_text_generator import Face
from glyphmill.system.assets import PACKAGE
from glyphmill.system.text_files import read_text
from glyphmill.text.list_files import ALPHABETS
from glyphmill.text.unicode import script_of, skeleton

_FOLDER = PACKAGE / "fonts" / "fonts"
# By how much a glyph is more like another character's pictures than like its own.
SLIGHTLY, CLEARLY, BY_FAR = 0.08, 0.19, 0.34
PLAIN = 0.88  # the likeness of a text face's glyph to the nearest picture of its character
_SHARED_SHAPE = 0.95
_MOST_DESIGNS, _LARGEST_ALPHABET = 10, 100
# Italic and handwritten letters take these shapes, which neither Unicode's data nor a bundled font shows.
_CURSIVE = {"f": "ƒ", "д": "gDΔ", "и": "uU", "л": "Λ", "п": "n", "т": "m"}

Signatures = dict[str, Floats]


def signatures_of(face: Face, characters: Iterable[str]) -> Signatures:
    glyphs = outlines(face, characters)
    return dict(zip(glyphs, signatures(pictures(glyphs.values())), strict=True))


def fit(signature: Floats, characters: str) -> float:
    """Its likeness to the nearest trusted picture of any of them."""
    return max(float((looks(c) @ signature).max(initial=0)) for c in characters)


@cache
def forms(character: str) -> str:
    """The characters whose shapes it may truly have. Pictures have no size, so the other case is among them."""
    alike = character + (prototype if len(prototype := skeleton(character)) == 1 else "")
    return "".join(sorted({*alike, *alike.swapcase(), *with_cursive(character.lower())}))


def with_cursive(character: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", character))
    shapes = (unicodedata.normalize("NFC", "".join([form, *marks]))[0] for form in _CURSIVE.get(base, ""))
    return character + "".join(shapes)


def share_a_shape(first: str, second: str) -> bool:
    return skeleton(first).lower() == skeleton(second).lower() or likeness(first, second) > _SHARED_SHAPE


def likeness(first: str, second: str) -> float:
    """Of their nearest pictures."""
    return float((looks(first) @ looks(second).T).max(initial=0))


def has(character: str) -> bool:
    return len(looks(character)) > 0


def fonts_with(characters: str, most: int) -> list[Face]:
    """Spread evenly over those that have them all."""
    able = [path for path, own in _characters().items() if own.issuperset(characters)]
    return [_face(path) for path in able[:: max(1, len(able) // most)][-most:]]


@lru_cache(maxsize=20_000)
def looks(character: str, most: int = _MOST_DESIGNS) -> Floats:
    """Its signature in each of several fonts, or in none."""
    glyphs = [glyph for face in fonts_with(character, most) for glyph in outlines(face, character).values()]
    return signatures(pictures(glyphs))


@cache
def common_letters() -> dict[str, list[str]]:
    """By script: the letters of the bundled alphabets or, where there is none, those of the bundled fonts."""
    by_script = defaultdict(list)
    for path in sorted((ALPHABETS / "fine").glob("*.txt")):
        if not any(part in path.stem for part in ("latin1", "extended", "IPA", "digits", "vowels", "group2", "group3")):
            for letter in read_text(path).split()[:600]:
                if letter.isalpha() and not "\u10a0" <= letter < "\u10d0":  # The old Georgian capitals are rare.
                    by_script[script_of(letter)].append(letter)
    listed = set(by_script)
    for letter in sorted(set().union(*_characters().values())):
        if unicodedata.category(letter) == "Lo" and script_of(letter) not in listed:
            by_script[script_of(letter)].append(letter)
    return {script: letters for script, letters in by_script.items() if len(letters) >= 12 and script != "Zyyy"}


@cache
def alphabetic() -> frozenset[str]:
    """The common letters of the scripts that have few enough to compare each with each."""
    return frozenset().union(*(own for own in common_letters().values() if len(own) <= _LARGEST_ALPHABET))


@cache
def digit_sets() -> list[str]:
    zeros = sorted(c for c in set().union(*_characters().values()) if _is_digit(c) and int(c) == 0)
    return ["".join(chr(ord(zero) + value) for value in range(10)) for zero in zeros]


def is_common(character: str) -> bool:
    """Whether it is among those that are compared with each other in every font."""
    return character in alphabetic() or _is_digit(character)


def _is_digit(character: str) -> bool:
    """Of a script, and no styled form of another digit."""
    return character.isdecimal() and not unicodedata.decomposition(character)


@cache
def _characters() -> dict[Path, set[str]]:
    """Without the few that were seen to be wrong."""
    mapped = {path: hb.Face(hb.Blob.from_file_path(path)).unicodes for path in sorted(_FOLDER.iterdir())}
    found = {path: set(map(chr, own)) for path, own in mapped.items()}
    for ruling in read_rulings(_FOLDER.with_name("metadata") / VERDICT_FILE):
        if not ruling.keep:
            found[_FOLDER / ruling.file_name].difference_update(map(chr, ruling.characters or ()))
    return found


_face = cache(Face)
