"""For each script, how many families of each pack draw it. Prints the table of docs/font-downloads.md.

python benchmarks/pack_families.py

A family counts if one of its faces draws 95% of the script's everyday letters, as CLDR lists them for one language.
For a row of digits it must draw all ten.
"""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence

from glyphmill.font_library.downloads.packs import PACK_NAMES, installed_pack
from glyphmill.font_library.families import family_key
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import font_files, load_fonts
from glyphmill.font_library.matching.coverage import Coverage, members
from glyphmill.text.languages import exemplars
from glyphmill.text.list_files import read_list

# A language for its letters, or else a bundled alphabet; and the script's zero.
SCRIPTS = {
    "Latin": ("en", "0"), "Cyrillic": ("ru", ""), "Greek": ("el", ""), "Armenian": ("hy", ""), "Georgian": ("ka", ""),
    "Hebrew": ("he", ""), "Arabic": ("ar", "٠"), "Arabic for Urdu": ("ur", "۰"), "N'Ko": ("n_ko_letters", "߀"),
    "Ethiopic": ("am", ""), "Devanagari": ("hi", "०"), "Bengali": ("bn", "০"), "Gurmukhi": ("pa", "੦"),
    "Gujarati": ("gu", "૦"), "Odia": ("or", "୦"), "Tamil": ("ta", "௦"), "Telugu": ("te", "౦"), "Kannada": ("kn", "೦"),
    "Malayalam": ("ml", "൦"), "Sinhala": ("si", ""), "Thai": ("th", "๐"), "Lao": ("lo", "໐"), "Tibetan": ("bo", "༠"),
    "Myanmar": ("my", "၀"), "Khmer": ("km", "០"), "Mongolian": ("mongolian_basic_letters", "᠐"),
    "Balinese": ("balinese_consonants", "᭐"), "Chinese": ("zh", ""), "Japanese": ("ja", ""), "Korean": ("korean", ""),
}  # fmt: skip
MOST = 0.95


def letters(source: str) -> list[str]:
    if len(source) > 2:
        return [entry.text for entry in read_list(source)]
    return [c for c in exemplars(source) if unicodedata.category(c)[0] == "L"]


def families(fonts: Sequence[Font], characters: list[str], share: float, language: str | None = None) -> set[str]:
    coverage = Coverage(fonts, characters, language)
    drawn = Counter(position for c in characters for position in members(coverage.able(c)))
    return {family_key(fonts[position]) for position, count in drawn.items() if count >= share * len(characters)}


def main() -> None:
    warnings.simplefilter("ignore")
    packs = [load_fonts(font_files(installed_pack(name))) for name in PACK_NAMES]
    print("| Script |", *(f"`{name}` |" for name in PACK_NAMES), "All packs | Its digits, in all packs |")
    print("| --- " * (len(packs) + 3) + "|")
    for script, (source, zero) in SCRIPTS.items():
        found = [families(fonts, letters(source), MOST, source if len(source) == 2 else None) for fonts in packs]
        digits = [chr(ord(zero) + digit) for digit in range(10)] if zero else []
        counting = len(set().union(*(families(fonts, digits, 1) for fonts in packs))) if zero else ""
        print(f"| {script} |", *(f"{len(own)} |" for own in found), f"{len(set().union(*found))} | {counting} |")


if __name__ == "__main__":
    main()
