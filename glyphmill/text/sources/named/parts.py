"""Parts of patterns that choose among words."""

import re
from collections.abc import Callable, Sequence

from glyphmill.text.casing import Casing
from glyphmill.text.sources.common import place_among
from glyphmill.text.sources.pattern_syntax import Fractions, Part
from glyphmill.text.sources.text_list import TextList

# A pattern, which may spell other names, or else what makes the part.
Definitions = dict[str, str | Callable[[], Part]]


def escaped(text: str) -> str:
    return re.sub(r"[][(){}<>|?*+\\]", r"\\\g<0>", text)


def any_of(texts: Sequence[str]) -> Part:
    lengths = list(map(len, texts))
    return Part(
        lambda own: texts[int(next(own) * len(texts))], frozenset("".join(texts)), min(lengths), max(lengths), 1
    )


def listed(texts: str) -> Callable[[], Part]:
    """They are parted by spaces, and _ is a space inside one."""
    return lambda: any_of([text.replace("_", " ") for text in texts.split()])


def by_weight(words: TextList) -> Part:
    def write(fractions: Fractions) -> str:
        return words.texts[place_among(words.running_total, next(fractions))]

    return Part(write, frozenset(words.characters), *words.code_points, 1)


def in_case(part: Part, case: str, language: str | None) -> Part:
    casing = Casing([case], language)
    return part._replace(
        write=lambda fractions: casing.apply(part.write(fractions), case),
        characters=part.characters | casing.characters(part.characters),
        longest=2 * part.longest,  # ß becomes SS
    )
