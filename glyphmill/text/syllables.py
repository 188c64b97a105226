"""Ill-formed syllables: they look like another spelling, or hide a sign under another."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any

import uharfbuzz as hb

from glyphmill.text.unicode import is_in, is_mark, script_of, scripts, scripts_using

_DOTTED_CIRCLE = "\u25cc"
_GENERAL_ACCENTS, _ACCENTED_SCRIPTS = range(0x300, 0x370), frozenset(["Latn", "Grek", "Cyrl"])
# HarfBuzz lets several vowel signs share a letter in these, and finds no syllables at all in the last two.
_ONE_VOWEL_SIGN = {"Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Mlym", "Orya", "Sinh", "Taml", "Telu"}
_STACKING = {"Laoo", "Thai"}
# Over the letters that `_role` gives.
_FAULTS = {
    "has a combining mark with no letter before it": r"(?:^| )[VTBSM]",
    "has two vowel signs on one letter": r"V[MJ]*V",
    "has its signs out of order": r"T[VTB]|[LR][VTB]",
    "spells the vowel am, which is U+0E33 in Thai and U+0EB3 in Lao, as a ring and a stroke": r"BT?R",
    "stacks no letter under a letter": r"S(?!J*C)",
}
_ANY_FAULT = re.compile("|".join(f"({fault})" for fault in _FAULTS.values()))


def flaw(text: str) -> str:
    """Why it is ill-formed; empty if it is not. A mark alone is a class of some alphabets, and has no flaw."""
    if len(text) < 2 or text.isascii() or not any(map(is_sign, set(text))):
        return ""
    if found := _ANY_FAULT.search("".join(map(_role, text))):
        return _worded(text, found.end() - 1, list(_FAULTS)[(found.lastindex or 1) - 1])
    if doubled := [sign for sign in re.findall(r"(.)\1", unicodedata.normalize("NFD", text)) if is_sign(sign)]:
        return f"it has U+{ord(doubled[0]):04X} twice over"
    if strays := [text.index(a + b) + 1 for a, b in set(pairwise(text)) if _is_stray(a, b)]:
        return _worded(text, min(strays), "has a mark on a letter or digit of another script")
    return "" if (at := _broken_cluster(text)) is None else _worded(text, at, "has signs that make no syllable")


def flaws(texts: Sequence[str]) -> dict[str, str]:
    """The ill-formed ones of many texts, each with its flaw. A long list has few distinct syllables to look at."""
    characters = set("".join(texts))
    if not (signs := "".join(filter(is_sign, characters))):
        return {}
    binding = signs + "".join(character for character in characters if _role(character) == "J")
    open_ended = "".join(character for character in binding if _role(character) in "SMJ") or signs
    syllables = re.compile(f"(?s).(?:[{binding}]|(?<=[{open_ended}])[^ ])*").findall
    if not (ill := {own for own in set(syllables(" ".join(["", *texts]))) if flaw(f" {own}")}):
        return {}
    return {text: why for text in texts if not ill.isdisjoint(syllables(f" {text}")) and (why := flaw(text))}


def is_sign(character: str) -> bool:
    """Whether it depends on a letter beside it. A text without such characters is well-formed."""
    return _role(character) in "VTBSMLR"


@cache
def belongs_on(mark: str, letter: str) -> bool:
    """Whether the letter is of a script that the mark is written with."""
    return letter.isalpha() and not (scripts_using(mark) or _ACCENTED_SCRIPTS).isdisjoint(scripts_using(letter))


@cache
def _role(character: str) -> str:
    """C: a letter. V, T, B: a vowel sign, tone mark or nasal ring that has a fixed place. S: a sign that stacks the
    next letter. M: another mark. L, R: a vowel that is a letter of its own, to the left or right. J: invisible."""
    if character.isascii():
        return "C" if character.isalpha() else " " if character.isspace() else "."
    if is_in(character, r"\p{DI}"):
        return "J"
    script, is_vowel = script_of(character), is_in(character, r"\p{InSC=Vowel_Dependent}")
    if not is_mark(character):
        if is_vowel and script in _STACKING:
            return "L" if is_in(character, r"\p{Logical_Order_Exception}") else "R"
        return "C" if character.isalpha() else "."
    if is_vowel and script in _STACKING | _ONE_VOWEL_SIGN:
        return "V"
    roles = {"Tone_Mark": "T", "Bindu": "B"} if script in _STACKING else {"Invisible_Stacker": "S"}
    return next((role for kind, role in roles.items() if is_in(character, rf"\p{{InSC={kind}}}")), "M")


def _is_stray(before: str, mark: str) -> bool:
    if not is_mark(mark) or not before.isalnum() or ord(mark) in _GENERAL_ACCENTS:
        return False
    return bool(scripts_using(mark)) and scripts_using(mark).isdisjoint(scripts_using(before))


def _broken_cluster(text: str) -> int | None:
    """Where HarfBuzz would show a dotted circle that the text does not hold."""
    # A no-break space carries marks just as a dotted circle does.
    codes, start = list(map(ord, text.replace(_DOTTED_CIRCLE, "\xa0"))), 0
    for script, run in groupby(scripts(text)):
        buffer, length = hb.Buffer(), len(list(run))
        buffer.add_codepoints(codes, start, length)
        buffer.script, buffer.direction = script, "ltr"
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        hb.shape(_font_of_everything(), buffer)
        for glyph in buffer.glyph_infos:
            if glyph.codepoint == ord(_DOTTED_CIRCLE):
                return int(glyph.cluster)
        start += length
    return None


@cache
def _font_of_everything() -> Any:
    """Each character is its own glyph and there are no rules, so what HarfBuzz finds holds for every font."""
    font, functions = hb.Font(hb.Face(b"")), hb.FontFuncs()
    functions.set_nominal_glyph_func(lambda _font, code, _data: code)
    font.funcs = functions
    return font


def _worded(text: str, at: int, fault: str) -> str:
    near = " ".join(f"U+{ord(character):04X}" for character in text[max(0, at - 1) : at + 1])
    zawgyi = ", as Zawgyi text does, which must be converted to Unicode" if "Mymr" in scripts_using(text[at]) else ""
    return f"it {fault} at {near}{zawgyi}"
