"""Whether a font's Han characters have the forms of mainland China."""

import re
from functools import cache

import numpy as np

from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.lone import outlines, shaped
from glyphmill.font_library.audit.pictures import Floats, edges, pictures
from glyphmill.font_library.matching.han_texts import is_han, is_only_simplified
from glyphmill.freetype_text_generator import Face
from glyphmill.system.assets import PACKAGE

# Characters that every region uses, and that Japan and China draw differently.
_REGIONAL = "直真置植値骨角画今令冷化花包所写浅残将海每毎反派"
_TRADITIONAL = dict(zip("这们说书东车长门", "這們說書東車長門", strict=True))
_OTHER_REGIONS = re.compile(r"\b(JP|KR|TC|TW|HK|HC|Big5)\b|\b(Hant|Jpan|Kore)\b")
_MAINLAND = re.compile(r"\b(SC|CN|GB|Hans)\b")


def is_foreign_design(subject: Subject, left: set[str]) -> bool:
    han = set(filter(is_han, left))
    return bool(han) and (
        _declares_another_region(subject)
        or _lacks_simplified_characters(han)
        or sum(c in han and subject.shape(c) == subject.shape(t) for c, t in _TRADITIONAL.items()) >= 4
        or _has_other_forms_for_china(subject, han)
        or _looks_japanese(subject, han)
    )


def _declares_another_region(subject: Subject) -> bool:
    name = (subject.face.freetype.family_name or b"").decode(errors="replace")
    return bool(_OTHER_REGIONS.search(name) and not _MAINLAND.search(name))


def _lacks_simplified_characters(han: set[str]) -> bool:
    """A third of the common characters exist only in Simplified Chinese, so a subset has its share too."""
    simplified = sum(map(is_only_simplified, han))
    return len(han) >= 50 and simplified < min(0.05 * len(han), 600)


def _has_other_forms_for_china(subject: Subject, han: set[str]) -> bool:
    """A font for several regions swaps glyphs when told that a text is Chinese, unless it is so already."""
    probes = [c for c in _REGIONAL if c in han]
    glyphs = shaped(subject.face, "".join(probes), "zh-Hans") if probes else None
    return sum(own.glyph != subject.glyph_of[probes[own.cluster]] for own in glyphs or ()) >= 3


def _looks_japanese(subject: Subject, han: set[str]) -> bool:
    differences = _japanese_less_chinese()
    glyphs = outlines(subject.face, (c for c in differences if c in han))
    if len(glyphs) < 8:
        return False
    own = dict(zip(glyphs, edges(pictures(glyphs.values()), cells=8), strict=True))
    return bool(np.mean([own[c] @ differences[c] / (differences[c] @ differences[c] / 2) for c in own]) > 0.15)


@cache
def _japanese_less_chinese() -> dict[str, Floats]:
    """The two references are one design, so all that differs between them is regional."""
    japanese, chinese = (
        outlines(Face(PACKAGE / "fonts" / "fonts" / name), _REGIONAL) for name in ("notosansjp.otf", "notosanssc.otf")
    )
    both = [c for c in japanese if c in chinese]
    first, second = (edges(pictures(font[c] for c in both), cells=8) for font in (japanese, chinese))
    return {c: difference for c, difference in zip(both, first - second, strict=True) if difference @ difference > 0.01}
