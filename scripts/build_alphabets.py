"""Rebuild glyphmill/alphabets/ from Unicode data. Needs apt-get and dpkg-deb."""

import bz2
import subprocess
import tempfile
from pathlib import Path

OUTPUT = Path(__file__).resolve().parent.parent / "glyphmill" / "alphabets"
UNICODE_PACKAGE = "unicode-data=15.0.0-1"

# The 54 alphabets of the meta sets, in the order that numbers their classes.
META_RANGES = {
    "arabic": "0621 0627-0628 062A-063A 0641-0648 064A",
    "armenian_lowercase": "0561-0587",
    "armenian_uppercase": "0531-0556",
    "ascii_digits": "0030-0039",
    "balinese_consonants": "1B13-1B33 1B45-1B4B",
    "balinese_digits": "1B50-1B59",
    "balinese_independent_vowels": "1B05-1B12",
    "basic_latin_lowercase": "0061-007A",
    "basic_latin_uppercase": "0041-005A",
    "bengali_consonants": "0995-09A8 09AA-09B0 09B2 09B6-09B9",
    "bengali_digits": "09E6-09EF",
    "bengali_independent_vowels": "0985-098C 098F-0990 0993-0994",
    "common_punctuations_symbols": "0021 0023-0026 002A-002B 003F-0040 007E 00A3 00A5 00B6 00D7 00F7",
    "devanagari_consonants": "0915-0939",
    "devanagari_digits": "0966-096F",
    "devanagari_independent_vowels": "0904-0914",
    "ethiopic_digits_numbers": "1369-137C",
    "georgian": "10A0-10C5 10C7 10CD 10D0-10FA 10FD-10FF",
    "greek": "0391-03A1 03A3-03A9 03B1-03C9",
    "gujarati_consonants": "0A95-0AA8 0AAA-0AB0 0AB2-0AB3 0AB5-0AB9",
    "gujarati_digits": "0AE6-0AEF",
    "gujarati_independent_vowels": "0A85-0A8D 0A8F-0A91 0A93-0A94",
    "hebrew": "05D0-05EA",
    "hiragana": "3042 3044 3046 3048 304A-3062 3064-3082 3084 3086 3088-308D 308F-3094",
    "katakana": "30A2 30A4 30A6 30A8 30AA-30C2 30C4-30E2 30E4 30E6 30E8-30ED 30EF-30F4 30F7-30FA",
    "khmer_consonants": "1780-17A2",
    "khmer_digits": "17E0-17E9",
    "khmer_independent_vowels": "17A5-17B3",
    "lao_consonants": (
        "0E81-0E82 0E84 0E87-0E88 0E8A 0E8D 0E94-0E97 0E99-0E9F 0EA1-0EA3 0EA5 0EA7 0EAA-0EAB 0EAD-0EAE"
    ),
    "lao_digits": "0ED0-0ED9",
    "mongolian_basic_letters": "1820-1842",
    "mongolian_digits": "1810-1819",
    "myanmar_consonants": "1000-1020",
    "myanmar_digits": "1040-1049",
    "myanmar_independent_vowels": "1021-102A",
    "n_ko_digits": "07C0-07C9",
    "n_ko_letters": "07CA-07E7",
    "oriya_consonants": "0B15-0B28 0B2A-0B30 0B32-0B33 0B35-0B39",
    "oriya_digits": "0B66-0B6F",
    "oriya_independent_vowels": "0B05-0B0C 0B0F-0B10 0B13-0B14",
    "russian": "0401 0410-044F 0451",
    "sinhala_astrological_digits": "0DE6-0DEF",
    "sinhala_consonants": "0D9A-0DB1 0DB3-0DBB 0DBD 0DC0-0DC6",
    "sinhala_independent_vowels": "0D85-0D96",
    "tamil_consonants": "0B95 0B99-0B9A 0B9C 0B9E-0B9F 0BA3-0BA4 0BA8-0BAA 0BAE-0BB9",
    "tamil_digits": "0BE6-0BF2",
    "tamil_independent_vowels": "0B85-0B8A 0B8E-0B90 0B92-0B94",
    "telugu_consonants": "0C15-0C28 0C2A-0C39",
    "telugu_digits": "0C66-0C6F",
    "telugu_independent_vowels": "0C05-0C0C 0C0E-0C10 0C12-0C14",
    "thai_consonants": "0E01-0E2E",
    "thai_digits": "0E50-0E59",
    "tibetan_consonants": "0F40-0F47 0F49-0F6A",
    "tibetan_digits": "0F20-0F33",
}
OTHER_RANGES = {
    "ethiopic_syllables": (
        "1200-1248 124A-124D 1250-1256 1258 125A-125D 1260-1288 128A-128D 1290-12B0 12B2-12B5 12B8-12BE "
        "12C0 12C2-12C5 12C8-12D6 12D8-1310 1312-1315 1318-135A 1380-138F"
    ),
    "IPA_letters": "0250-02A8",
    "IPA_supplementary": "02A9-02AF",
    "latin1": "00C0-00D6 00D8-00F6 00F8-00FF",
    "latin_extended_A": "0100-0148 014A-017F",
    "latin_extended_B": "0180-024F",
    "mathematical_operators": "2200 2202-2204 221E 222E-2230 2248",
    "musical_symbols": "266B-266C 1D11E-1D124 1D15C-1D164",
    "tamil_calendrical": "0BF3-0BF5",
}
# Positions in the Table of General Standard Chinese Characters, which Unihan calls kTGH.
CHINESE_LEVELS = {"chinese_group1": (1, 3500), "chinese_group2": (3501, 6500), "chinese_group3": (6501, 8105)}

# The paper cuts at class positions, one class after the alphabet boundaries. That puts U+1000 in
# train and U+0401 in validation, apart from the rest of their alphabets.
SPLITS = ["train"] * 900 + ["validation"] * 149 + ["test"] * 360
META_31 = (
    "0035 03A9 0540 0550 0564 0641 091B 09A6 0A8C 0A8D 0B05 0B2E 0BB7 0E05 0F33 0F58 "
    "0F62 1044 10A0 10DB 178E 183D 1B08 1B31 1B46 3046 304D 3051 305E 3066 3075"
)

# Any other fine alphabet joins the coarse one that the first word of its name spells.
COARSE_BY_PREFIX = {
    "basic_latin": "latin",
    "latin": "latin",
    "IPA": "latin",
    "hiragana": "japanese",
    "katakana": "japanese",
    "n_ko": "n_ko",
    "ascii_digits": "misc",
    "common_punctuations_symbols": "misc",
    "mathematical_operators": "misc",
    "musical_symbols": None,
}


def expand(ranges: str) -> list[str]:
    """The characters of hexadecimal code points and inclusive ranges, such as "0621 0627-0628"."""
    characters: list[str] = []
    for item in ranges.split():
        first, _, last = item.partition("-")
        characters.extend(map(chr, range(int(first, 16), int(last or first, 16) + 1)))
    return characters


def korean_syllables() -> list[str]:
    """The 2,350 syllables of KS X 1001."""
    return [bytes([row, cell]).decode("euc_kr") for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF)]


def chinese_levels(unihan_mappings: Path) -> dict[str, list[str]]:
    table = {}
    with bz2.open(unihan_mappings, "rt", encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("U+") and "\tkTGH\t" in line:
                code_point, _, edition_and_position = line.split("\t")
                table[int(edition_and_position.split(":")[1])] = chr(int(code_point[2:], 16))
    return {
        name: [table[position] for position in range(first, last + 1)] for name, (first, last) in CHINESE_LEVELS.items()
    }


def coarse_name(fine_name: str) -> str | None:
    for prefix, name in COARSE_BY_PREFIX.items():
        if fine_name.startswith(prefix):
            return name
    return fine_name.split("_")[0]


def write_lines(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def write_alphabets(fine: dict[str, list[str]]) -> None:
    coarse: dict[str, list[str]] = {}
    for name, characters in fine.items():
        write_lines(OUTPUT / "fine" / f"{name}.txt", characters)
        if union := coarse_name(name):
            coarse.setdefault(union, []).extend(characters)
    for name, characters in coarse.items():
        write_lines(OUTPUT / "coarse" / f"{name}.txt", sorted(characters))


def write_meta_tables(fine: dict[str, list[str]]) -> None:
    alphabet_of = {text: name for name in META_RANGES for text in fine[name]}
    rows = [f"{text}\t{alphabet_of[text]}\t{split}" for text, split in zip(alphabet_of, SPLITS, strict=True)]
    write_lines(OUTPUT / "meta.tsv", ["text\talphabet\tsplit", *rows])
    rows = [f"{text}\t{alphabet_of[text]}" for text in expand(META_31)]
    write_lines(OUTPUT / "meta-31.tsv", ["text\talphabet", *rows])


def main() -> None:
    fine = {name: expand(ranges) for name, ranges in (META_RANGES | OTHER_RANGES).items()}
    fine["korean"] = korean_syllables()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["apt-get", "download", UNICODE_PACKAGE], cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "-x", next(Path(folder).glob("*.deb")), folder], check=True)
        share = Path(folder) / "usr" / "share"
        fine |= chinese_levels(share / "unicode" / "Unihan_OtherMappings.txt.bz2")
        notice = (share / "doc" / "unicode-data" / "copyright").read_text(encoding="utf-8")
    write_alphabets(fine)
    write_meta_tables(fine)
    write_lines(
        OUTPUT / "LICENSE-UNICODE.txt",
        [
            "The alphabets in this folder are selected and rearranged from the Unicode Character Database",
            "15.0.0 (Copyright 2022 Unicode, Inc.), so they are modified Data Files under this licence.",
            "",
            notice[notice.index("UNICODE, INC. LICENSE AGREEMENT") :].rstrip(),
        ],
    )


if __name__ == "__main__":
    main()
