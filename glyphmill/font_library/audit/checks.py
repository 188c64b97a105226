"""The checks in order. Each sees only the characters that those before it have left."""

import unicodedata

from glyphmill.font_library.audit import characters, trusted
from glyphmill.font_library.audit.borrowed_shapes import borrowed
from glyphmill.font_library.audit.damage import has_broken_shaping, has_wrong_checksum
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.han_design import is_foreign_design
from glyphmill.font_library.audit.impostors import copies, on_one_glyph, swapped
from glyphmill.font_library.audit.latin import Latin
from glyphmill.font_library.audit.letter_case import wrong_case
from glyphmill.font_library.audit.other_scripts import judge_scripts
from glyphmill.font_library.audit.shaped_words import misshapen
from glyphmill.font_library.findings import BROKEN_SHAPING, MISSHAPEN, NOT_SIMPLIFIED
from glyphmill.font_library.matching.han_texts import is_han
from glyphmill.text.unicode import script_of

_LATIN_END = "\u0250"


def audit(subject: Subject) -> tuple[set[str], dict[str, set[str]]]:
    """The characters that the face truly draws, and those of each kind of finding."""
    category = {c: unicodedata.category(c) for c in subject.glyph_of}
    spaces = {c for c in category if category[c] == "Zs"}
    left = {c for c in category if category[c] not in ("Zs", "Zl", "Zp", "Cc", "Cs")}
    findings: dict[str, set[str]] = {}

    def reject(kind: str, found: set[str]) -> None:
        if found := found & left:
            findings.setdefault(kind, set()).update(found)
            left.difference_update(found)

    damaged = has_wrong_checksum(subject)
    coloured = characters.coloured(subject, left)
    reject("unshapable", characters.unshapable(subject, left))
    reject("empty", characters.empty(subject, left))
    left &= {c for c in left if subject.shape(c)}
    reject("box", characters.boxes(subject, left))
    reject("colour", coloured)
    if damaged:
        reject("checksum", left)
    # Shapes are judged with the placeholders in, since a redacted font is made of them.
    latin, scripts = Latin(subject, left), judge_scripts(subject, left)
    whole_font = {
        "symbol": latin.declares_symbols(),
        "icons": latin.spells_icons(),
        "not-letters": latin.has_false_letters(),
    }
    reject("placeholder", characters.placeholders(subject, left))
    for kind in (kind for kind, found in whole_font.items() if found):
        reject(kind, {c for c in left if c < _LATIN_END or not scripts.get(script_of(c))})
    if false_scripts := {script for script, is_true in scripts.items() if not is_true}:
        reject("not-letters", {c for c in left if script_of(c) in false_scripts})
    reject("not-letters", latin.false_cases())
    reject("not-digits", latin.false_digits())
    reject("not-accents", latin.false_accents())
    reject("not-signs", latin.false_signs(left))
    as_capitals, as_small = wrong_case(subject, latin, left)
    reject("capitals", as_capitals)
    reject("lower-case", as_small)
    common = trusted.signatures_of(subject.face, sorted(filter(trusted.is_common, left)))
    reject("borrowed", borrowed(common))
    common = {c: own for c, own in common.items() if c in left}
    reject("impostor", copies(common) | swapped(common) | on_one_glyph(subject, left))
    if is_foreign_design(subject, left):
        findings[NOT_SIMPLIFIED] = set(filter(is_han, left))
    if left and has_broken_shaping(subject):
        findings[BROKEN_SHAPING] = set(left)
    elif in_words := misshapen(subject, left):
        findings[MISSHAPEN] = in_words
    if inked_spaces := {c for c in spaces - {"\u1680"} if subject.shape(c)}:
        findings["inked-space"] = inked_spaces
    return left | (spaces - inked_spaces), findings
