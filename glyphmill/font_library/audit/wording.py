"""The audit's results in words, for tables, the terminal and the specimen page."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from glyphmill.errors import counted
from glyphmill.font_library.findings import Finding
from glyphmill.font_library.font import Font
from glyphmill.font_library.ranges import size, to_set

LEFT_OUT, PARTLY_USED, USED = "left out", "partly used", "used"
# Most fonts have a few such gaps among their rare characters.
_GAPS = ("empty", "box", "placeholder", "impostor", "inked-space")
_FEW = 10


def verdict(font: Font) -> str:
    if font.is_left_out:
        return LEFT_OUT
    return PARTLY_USED if any(map(_matters, font.findings)) else USED


def _matters(finding: Finding) -> bool:
    if finding.characters and finding.characters[0] < 0x7F:
        return True
    return finding.kind in ("user", "seen") or (finding.kind not in _GAPS and size(finding.characters) > _FEW)


def reasons(font: Font) -> str:
    if font.is_left_out:
        return font.main_reason
    return "; ".join(f"{finding.reason} ({spelled(finding)})" for finding in font.findings)


def examples(finding: Finding, most: int) -> list[str]:
    """Letters and digits first."""
    return sorted(map(chr, to_set(finding.characters)), key=lambda c: (not c.isalnum(), c))[:most]


def spelled(finding: Finding, most: int = 6) -> str:
    shown = [c if unicodedata.category(c)[0] in "LNPS" else f"U+{ord(c):04X}" for c in examples(finding, most)]
    rest = size(finding.characters) - len(shown)
    return " ".join(shown) + (f" and {rest:,} more" if rest else "")


def summary(fonts: Sequence[Font]) -> str:
    counts = Counter(map(verdict, fonts))
    parts = ", ".join(f"{counts[name]:,} {name}" for name in (USED, PARTLY_USED, LEFT_OUT))
    return f"{faces_and_families(fonts)}: {parts}"


def faces_and_families(fonts: Sequence[Font]) -> str:
    families = {font.family.casefold() or font.file.name for font in fonts}
    return f"{counted(len(fonts), 'face')} of {counted(len(families), 'family', 'families')}"
