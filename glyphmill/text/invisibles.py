"""Unicode's default-ignorable characters. One stays in a label only where it changes the picture."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Any

import uharfbuzz as hb

from glyphmill.system.assets import PACKAGE
from glyphmill.text.bidi import bidi_levels, visual_order
from glyphmill.text.labels import BREAK_HINTS, SOFT_HYPHEN
from glyphmill.text.unicode import is_in, is_mark, pattern, script_name, script_of

DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_JOINERS = "\u034f\u200c\u200d"
_NO_BREAK_SPACE = "\xa0"
_VIRAMA = 9  # its combining class
_WORD_WITH_JOINER = re.compile(rf"(?<!\S)\S*[{_JOINERS}]\S*")
_INVISIBLE = rf"[\p{{DI}}{_NO_BREAK_SPACE}]"
# What each kind of selector or filler selects from or fills. The last three may be several in a row.
_FOLLOWS = {
    r"\ufe0f": r"\p{Emoji}",
    r"[\ufe00-\ufe0d]": r"[^\p{White_Space}\p{DI}\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}]",
    r"[\U000e0100-\U000e01ef]": r"\p{Ideographic}",
    r"[\u180b-\u180f]": r"[[\p{sc=Mong}&&\p{L}]\u180b-\u180d]",
    r"[\U000e0020-\U000e007f]": r"[\U0001f3f4\U000e0020-\U000e007e]",
    r"\u1160": r"[\p{hst=L}--\p{DI}]",
}


def without_idle(text: str, wraps: bool, directions: Sequence[str]) -> str:
    """Also without spaces at the ends of its lines.

    Where lines wrap, the hints for breaking them stay: layout takes out those that it does not use.
    """
    if text.isascii() or not pattern(_INVISIBLE).search(text):
        return "\n".join(map(str.strip, text.strip().split("\n"))) if "\n" in text else text.strip()
    lines = text.split("\n")
    lines = [_line(line, wraps, directions, at == len(lines)) for at, line in enumerate(lines, 1)]
    kept = "\n".join(lines).strip()
    # What has gone may have hidden a space at the end, or parted a selector from its letter.
    return kept if kept == text else without_idle(kept, wraps, directions)


def invisible_in(text: str) -> list[str]:
    """With the no-break space, which looks like any other."""
    return [] if text.isascii() else pattern(_INVISIBLE).findall(text)


def _line(line: str, wraps: bool, directions: Sequence[str], is_last: bool) -> str:
    def decided(found: re.Match[str]) -> str:
        own, before, after = found[0], line[: found.start()][-1:], line[found.end() :][:1]
        if own == _NO_BREAK_SPACE:
            return own if wraps or is_mark(after or " ") else " "
        if own in BREAK_HINTS:
            stays = before.strip() and (wraps if after else own == SOFT_HYPHEN and not is_last)
            return own if stays and before != own else ""
        if own == "\u115f":  # It stands for the missing consonant of a Hangul syllable.
            return own if is_in(after, r"[\p{hst=V}--\p{DI}]") else ""
        selects = any(is_in(own, kind) and is_in(before, base) for kind, base in _FOLLOWS.items())
        return own if selects or own in _JOINERS + DIRECTION_MARKS else ""

    line = _without_end_spaces(line)
    kept = _WORD_WITH_JOINER.sub(lambda word: _with_needed_joiners(word[0]), pattern(_INVISIBLE).sub(decided, line))
    for direction in directions:
        kept = _needed_only(kept, DIRECTION_MARKS, partial(_order, direction=direction))
    return kept


def _without_end_spaces(line: str) -> str:
    """Also those behind an invisible character."""
    blanked = pattern(_INVISIBLE).sub(" ", line)
    start, stop = len(line) - len(blanked.lstrip()), len(blanked.rstrip())
    return "".join([*line[:start].split(), line[start:stop], *line[max(start, stop) :].split()])


def _needed_only(text: str, suspects: str, look: Callable[[str], Any]) -> str:
    """Without those of the suspects whose going leaves its look as it is."""
    bare = text.translate(dict.fromkeys(map(ord, suspects)))
    if bare == text or look(bare) == (whole := look(text)):
        return bare
    for at in reversed(range(len(text))):
        if text[at] in suspects and look(shorter := text[:at] + text[at + 1 :]) == whole:
            text = shorter
    return text


def _order(line: str, direction: str) -> list[tuple[str, bool]]:
    """The visible characters from left to right, and whether each is mirrored."""
    levels = bidi_levels(line, direction)[0]
    shown = (at for at in visual_order(levels) if line[at] not in DIRECTION_MARKS)
    return [(line[at], bool(levels[at] % 2 and unicodedata.mirrored(line[at]))) for at in shown]


@lru_cache(maxsize=4096)
def _with_needed_joiners(word: str) -> str:
    return _needed_only(word, _JOINERS, lambda own: (_cursive_forms(own), _syllable_forms(own), _emoji_joins(own)))


def _cursive_forms(word: str) -> list[tuple[bool, bool]]:
    """Whether each letter of a script such as Arabic joins the one before it, and the one after."""
    # By their letters: Dual, Left, Right, Join-causing, and Unjoined. Transparent ones are left out.
    kinds = [kind for character in word for kind in "DLRCU" if is_in(character, rf"\p{{Joining_Type={kind}}}")]
    links = [before in "DLC" and after in "DRC" for before, after in pairwise(["U", *kinds, "U"])]
    return [form for kind, form in zip(kinds, pairwise(links), strict=True) if kind in "DLR"]


def _syllable_forms(word: str) -> list[int]:
    """Its glyphs in the bundled font of its script. For other scripts, the joiners that stand beside a virama."""
    if not any(is_mark(character) and character not in _JOINERS for character in word):
        return []
    buffer = hb.Buffer()
    buffer.add_str(word)
    if (font := next(filter(None, map(_font_for, word)), None)) is None:
        pairs = (pair for a, b in pairwise(word) for pair in ((a, b), (b, a)))
        return [ord(own) for own, other in pairs if own in _JOINERS and unicodedata.combining(other) == _VIRAMA]
    buffer.script, buffer.direction, buffer.flags = font[0], "ltr", hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    hb.shape(font[1], buffer)
    return [glyph.codepoint for glyph in buffer.glyph_infos]


def _emoji_joins(word: str) -> int:
    pictures = "".join("P" if is_in(c, r"\p{ExtPict}") else c for c in word if not is_in(c, r"[\ufe0f\p{EMod}P]"))
    return len(re.findall("P\u200d(?=P)", pictures))


@cache
def _font_for(character: str) -> tuple[str, Any] | None:
    font = _noto(script_name(script_of(character)).lower())
    return font and (script_of(character), font)


@cache
def _noto(script: str) -> Any:
    files = (PACKAGE / "fonts" / "fonts" / f"noto{style}{script}.ttf" for style in ("sans", "serif"))
    return next((hb.Font(hb.Face(file.read_bytes())) for file in files if file.exists()), None)
