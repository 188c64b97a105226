"""The text in a control's field, to and from the words of a command."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from glyphmill.distribution_syntax import FORMS, OFF, call_in
from glyphmill.errors import GlyphmillError
from glyphmill.options import Option
from glyphmill.recipes.spelling import words_of

CHANCE = "chance"
CHANCE_OF = f"{CHANCE}."  # before a name, the key of the field that holds its chance
_POINT_ZERO = re.compile(r"(?<=\d)\.0(?![\d.])")
_UNTYPABLE = re.compile("[\0\ud800-\udfff]")


class Refused(GlyphmillError):
    """Of the value in one field."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


def words_in(text: str) -> list[str]:
    """As a shell parts them, but a backslash is plain, and a distribution or JSON needs no quotes round it."""
    if _UNTYPABLE.search(text):
        raise ValueError("it holds a character that no command can")
    if ((call := call_in(text)) and call.name in FORMS) or text.lstrip().startswith("{"):
        return [text.strip()]
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise ValueError('a quote is not closed. A text that holds \' goes in "double quotes"') from None


def text_of(option: Option, value: Any) -> str:
    """For a value as a recipe holds it."""
    if value is None or isinstance(value, bool):
        return OFF if value is None else str(value).lower()
    words = words_of(value)
    if (shorter := [_POINT_ZERO.sub("", word) for word in words]) != words:
        with suppress(GlyphmillError):
            words = shorter if repr(option.read(shorter, "")) == repr(value) else words
    return joined(words)


def chance_texts(chances: Mapping[str, float]) -> dict[str, str]:
    return {CHANCE_OF + name: repr(float(share)).removesuffix(".0") for name, share in chances.items()}


def joined(words: Sequence[str]) -> str:
    with suppress(ValueError):
        if words_in(plain := " ".join(words)) == list(words):
            return plain
    return shlex.join(words)
