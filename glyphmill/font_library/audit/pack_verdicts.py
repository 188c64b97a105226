"""What was seen in the specimens of the packs' fonts, where no rule of the audit can tell."""

from functools import cache

from glyphmill.font_library.audit.verdict_files import Ruling, code_points
from glyphmill.system.assets import PACKAGE

VERDICTS = PACKAGE / "font_library" / "downloads" / "data" / "verdicts.tsv"
HASH_DIGITS = 16


def shipped_rulings(sha256: str) -> list[Ruling]:
    """By content, so that they hold wherever the file lies and whatever it is called."""
    return [
        Ruling(verdict == "keep", name, None, frozenset(code_points(characters, VERDICTS)), reason)
        for name, _, verdict, characters, reason in _rows().get(sha256[:HASH_DIGITS], ())
    ]


@cache
def _rows() -> dict[str, list[list[str]]]:
    by_hash: dict[str, list[list[str]]] = {}
    for line in VERDICTS.read_text(encoding="utf-8").splitlines()[1:]:
        cells = line.split("\t")
        by_hash.setdefault(cells[1], []).append(cells)
    return by_hash
