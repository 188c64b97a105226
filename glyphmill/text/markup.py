"""--markup: tags in a text, such as <b>, become the styles of its spans, and the label is what is left."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, NoReturn

from glyphmill.errors import GlyphmillError
from glyphmill.text.case_rules import upper
from glyphmill.text.labels import normal_form
from glyphmill.text.languages import primary
from glyphmill.text.spans import LEAST_SIZE, MOST_SIZE, moved, restyled, shows_its_case
from glyphmill.values import Span, Spans

_STYLE_OF = {
    "b": "bold", "i": "italic", "u": "underline", "s": "strike", "sup": "superscript", "sub": "subscript",
    "sc": "small_caps", "size": "size", "print": "print", "hand": "hand",
}  # fmt: skip
_TAG = r"<(?P<closes>/?)(?P<name>[A-Za-z]+)(?:=(?P<value>[^<>\s]{0,20}))?>"
_ESCAPES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_BROKEN_TAG = r"</?[A-Za-z][^<>\n]{0,20}>?"
PARAGRAPH_END = re.compile(r"\n\s*\n|[\f\u2029]")
_TOKEN = re.compile("|".join([_TAG, _BROKEN_TAG, *_ESCAPES, f"(?P<paragraph>{PARAGRAPH_END.pattern})"]))
_DEEPEST = 10


class Marked(NamedTuple):
    text: str
    spans: Spans | None


class Character(NamedTuple):
    shown: str
    span: Span | None
    at: int  # in the text with its tags


def parsed(marked: str, source: str, language: str | None) -> Marked:
    if "<" not in marked and "&" not in marked:
        return Marked(marked, None)
    characters = read_markup(marked, source, language)
    text, spans = "".join(own.shown for own in characters), Spans.gathered(own.span for own in characters)
    return Marked(label := normal_form(text), moved(spans, text, label))


def read_markup(marked: str, source: str, language: str | None, is_whole: bool = True) -> list[Character]:
    """Where it is not whole but cut from running text, a tag may lack its other half, and ends with its paragraph."""

    def refuse(mistake: str, at: int) -> NoReturn:
        raise GlyphmillError(f"{source}: in the markup of {marked[max(at - 30, 0) : at + 30]!r}, {mistake}.")

    characters, opened, span, done = list[Character](), list[tuple[str, float, int]](), None, 0
    for token in _TOKEN.finditer(marked):
        tag, at = (token["name"] or "").lower(), token.start()
        characters += [Character(marked[own], span, own) for own in range(done, at)]
        done, tags = token.end(), [own[0] for own in opened]
        if token[0] in _ESCAPES:
            characters.append(Character(_ESCAPES[token[0]], span, at))
        elif token["paragraph"]:
            opened, done = opened if is_whole else [], at
        elif tag not in _STYLE_OF or (token["value"] is not None and (token["closes"] or tag != "size")):
            refuse(f"{token[0]} is no tag. The tags are {', '.join(_STYLE_OF)}. Write &lt; to draw a <", at)
        elif not token["closes"]:
            if not (size := _size(token["value"]) if tag == "size" else 1):
                refuse(f"size takes a factor from {LEAST_SIZE} to {MOST_SIZE} other than 1, as in <size=1.5>", at)
            if len(opened) == _DEEPEST:
                refuse(f"more than {_DEEPEST} tags are open at once", at)
            opened.append((tag, size, at))
        elif tag in tags:
            del opened[~tags[::-1].index(tag)]
        elif is_whole:
            refuse(f"{token[0]} closes nothing", at)
        span = _span_of(opened)
    if opened and is_whole:
        refuse(f"<{opened[-1][0]}> is never closed by </{opened[-1][0]}>", opened[-1][2])
    characters += [Character(marked[own], span, own) for own in range(done, len(marked))]
    return list(_in_capitals(characters, primary(language))) if "<sc>" in marked.lower() else characters


def _size(value: str | None) -> float:
    """0 if it is none."""
    size = float(value) if value and re.fullmatch(r"[0-9]*\.?[0-9]+", value) else 0
    return size if LEAST_SIZE <= size <= MOST_SIZE and size != 1 else 0


def _span_of(opened: Sequence[tuple[str, float, int]]) -> Span | None:
    """An inner size takes the place of an outer one."""
    span = None
    for tag, size, _ in opened:
        span = restyled(span, [_STYLE_OF[tag]])
        span = span._replace(size=size) if span and tag == "size" else span
    return span


def _in_capitals(characters: Iterable[Character], language: str) -> Iterator[Character]:
    """Small capitals are capitals, so the label has those. A word such as "cow" looks the same either way."""

    def is_asked(own: Character) -> bool:
        return bool(own.span and "small_caps" in own.span.styles) and not own.shown.isspace()

    for asked, alike in groupby(characters, is_asked):
        word = list(alike)
        text = "".join(own.shown for own in word)
        is_small = asked and shows_its_case(text)
        for own in word:
            if is_small and (own.shown.islower() or text.isupper()):
                yield from (own._replace(shown=capital) for capital in upper(own.shown, language))
            else:
                yield own._replace(span=restyled(own.span, remove=["small_caps"]))
