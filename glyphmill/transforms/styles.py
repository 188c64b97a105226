"""Set some words of a line in bold, italic or another style, where their script has it. The label stays plain."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, Any

from glyphmill.randomness import Draws
from glyphmill.rows import Rows
from glyphmill.text.own_letters import SLOTS, borrowed_places
from glyphmill.text.spans import STYLES, names_in, restyled, settled, shows_its_case, with_the_rest
from glyphmill.text.unicode import UNSPACED_SCRIPTS, pattern, script_of, scripts, word_spans
from glyphmill.value_types import Choice, Number, Weights
from glyphmill.values import Span, Spans

EXAMPLES = [
    "--styles bold=1 italic=1",
    "--styles size=1 small_caps=1",
    "--styles superscript=1 subscript=1",
    "--styles underline=1 strike=1",
    "--styles hand=1 --pen_width 0.12 --hand_slant 0.3",
    "--styles borrowed=1 --pen_width 0.1 --font kalam.ttf indieflower patrickhand schoolbell",
]
Stretch = tuple[int, int]
_SHARES = Weights(Choice(STYLES), Number(float, 0, 1, "SHARE"), "bold=0.1 underline=0.05")
_MOST_WORDS = 4
_SIZES = (0.7, 0.75, 0.8, 1.2, 1.3, 1.4, 1.5)
_WITH_ITALICS = frozenset(["Armn", "Cyrl", "Grek", "Latn"])
_WORD = r"[\p{L}\p{N}](?:\S*[\p{L}\p{N}\p{M}])?"
_NOT_ZERO = r"[\p{Nd}--\p{Numeric_Value=0}]"  # which, small, is a degree sign or an o
_PATTERNS = {
    # The ending of an ordinal; a power; and the number of a footnote.
    "superscript": (
        rf"(?<=\b\d+)(?:st|nd|rd|th|er|re|e)\b|(?<=\b\p{{L}}+){_NOT_ZERO}\b"
        rf"|(?<=\p{{L}}\p{{M}}*[.,،]? ?)\(\d\d?\)|(?<=\p{{L}}\p{{M}}*[.,،]? ){_NOT_ZERO}\d?(?!\S)"
    ),
    "subscript": rf"(?<=\p{{Lu}}\p{{Ll}}?){_NOT_ZERO}\d?(?!\d)",
}


def _is_alphabetic(word: str) -> bool:
    return _WITH_ITALICS.issuperset(scripts(word))


_SUITS: dict[str, Callable[[str], bool]] = {
    "bold": bool,
    "italic": _is_alphabetic,
    "size": lambda word: shows_its_case(word) or (len(word) > 1 and word.upper() == word.lower()),
    "small_caps": lambda word: len(word) > 1 and word.isalpha() and word.isupper() and shows_its_case(word),
    "underline": lambda word: len(word) > 1 and "_" not in word and script_of(word[0]) != "Mong",
    "strike": lambda word: len(word) > 2 and _is_alphabetic(word) and bool(re.fullmatch(r"(?:[^\W_]|[.,])+", word)),
}


def sample(draws: Draws, *, styles: Annotated[Mapping[str, float] | None, _SHARES] = None) -> dict[str, Any]:
    """
    styles: Set a few words in another style, in this share of the images for each style, as in bold=0.1 underline=0.05.
        A text that has --markup gets none.
    """
    if not styles:
        return {}
    taken = zip(*((draws.uniform(f"style {name}") < share).tolist() for name, share in styles.items()), strict=True)
    return {"styles": [" ".join(name for name, on in zip(styles, own, strict=True) if on) or None for own in taken]}


def row_rule(rows: Rows) -> None:
    """The styles that were chosen are given their places. Where spans were edited, the column follows them."""
    if "styles" in rows.chosen:
        fractions = rows.draws.uniform("spans", len(STYLES), 3)
        alphabets = rows.writers.uniform("alphabet", SLOTS + 1)
        given = zip(rows.column("spans"), rows.column("styles"), rows.texts, fractions, alphabets, strict=True)
        rows.update({"spans": [spans or (names and _placed(text, names, *own)) for spans, names, text, *own in given]})
    elif "styles" in rows.columns and rows.must_check(["spans"]):
        rows.columns["styles"] = [
            own and names_in(with_the_rest(own, len(text)))
            for own, text in zip(rows.column("spans"), rows.texts, strict=True)
        ]


def _placed(text: str, names: str, fractions: Any, alphabet: Any) -> Spans | None:
    each, words = list[Span | None]([None] * len(text)), _words(text)
    for name, (where, length, how) in zip(STYLES, fractions.tolist(), strict=True):
        if name not in names.split():
            continue
        if name == "borrowed":  # Print keeps to its font.
            places = borrowed_places(text, alphabet.tolist(), fractions.ravel().tolist())
            stretches = [(at, at + 1) for at in places if {"print", "hand"}.isdisjoint(names.split())]
        else:
            stretches = list(_stretches(name, text, words, where, length))
        for start, stop in stretches:
            # A capital that stays large shows that the rest are small.
            start += name == "small_caps" and (how < 0.5 or text.isupper())
            for at in range(start, stop):
                own = restyled(each[at], [name])
                each[at] = own._replace(size=_SIZES[int(how * len(_SIZES))]) if own and name == "size" else own
    return settled(text, Spans.gathered(each))


def _words(text: str) -> list[Stretch]:
    """Without the signs round them."""
    if text.isascii() or UNSPACED_SCRIPTS.isdisjoint(map(script_of, text)):
        return [found.span() for found in pattern(_WORD).finditer(text)]
    return [(start, stop) for start, stop in word_spans(text, None) if text[start].isalnum()]


def _stretches(name: str, text: str, words: Sequence[Stretch], where: float, length: float) -> Iterator[Stretch]:
    if name in _PATTERNS:
        if found := [own.span() for own in pattern(_PATTERNS[name]).finditer(text)]:
            yield found[int(where * len(found))]
    elif name not in _SUITS:
        yield from _filled_in(name, text, words, where)
    elif suited := [at for at, (start, stop) in enumerate(words) if _SUITS[name](text[start:stop])]:
        first = suited[int(where * len(suited))]
        # A size shows only beside another.
        most = min(1 + int(length**2 * _MOST_WORDS), len(words) - (name == "size"))
        count = next(own for own in range(most + 1) if own == most or first + own not in suited)
        if taken := words[first : first + count]:
            yield from taken if name == "small_caps" else [(taken[0][0], taken[-1][1])]


def _filled_in(name: str, text: str, words: Sequence[Stretch], where: float) -> Iterator[Stretch]:
    """As on a form, the print comes first, up to a colon if there is one."""
    gaps = [found.span() for found in re.finditer(r"(?<=[:：])\s*(?=\w)(?<!\d:)", text)]
    gaps = gaps or [found.span() for found in re.finditer(r"\s+", text)] or [(start, start) for start, _ in words[1:]]
    if gaps:
        before, after = gaps[int(where**2 * len(gaps))]
        yield (0, before) if name == "print" else (after, len(text))
