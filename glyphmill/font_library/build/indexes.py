"""index/: for each alphabet, the fonts that draw all of it."""

from collections.abc import Sequence

from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.coverage import drawing_all
from glyphmill.text.list_files import bundled_alphabets, read_list


def fonts_by_alphabet(fonts: Sequence[Font]) -> dict[str, list[Font]]:
    return {
        name: drawing_all(fonts, [entry.text for entry in read_list(str(path))])
        for name, path in bundled_alphabets().items()
        if path.suffix == ".txt"
    }


def index_files(by_alphabet: dict[str, list[Font]]) -> dict[str, bytes]:
    files = {}
    for alphabet, fonts in by_alphabet.items():
        files[f"index/{alphabet}.txt"] = listing(fonts)
        plainest = sorted(fonts, key=_plainness)[:1]
        parts = {
            "REPRESENTATIVE_": plainest,
            "OTHERS_": [font for font in fonts if font.file != plainest[0].file],
            "variable_weight_": [font for font in fonts if "wght" in font.axes],
        }
        files |= {f"index/{prefix}{alphabet}.txt": listing(part) for prefix, part in parts.items() if part}
    return files


def listing(fonts: Sequence[Font]) -> bytes:
    """OmniPrint would read a final newline as a font with no name."""
    return "\n".join(dict.fromkeys(font.file.name for font in fonts)).encode()


def _plainness(font: Font) -> tuple[bool, bool, int]:
    return not font.family.startswith("Noto Sans"), font.style != "Regular", abs(font.weight - 400)
