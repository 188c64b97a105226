"""Which text a block shows: a record's field, the template's own, or the recipe's."""

import re
from enum import IntEnum
from typing import NamedTuple

from glyphmill.page import MAX_CHARACTERS
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.keys import spelled
from glyphmill.page_layout.phrases import Phrase
from glyphmill.page_layout.records import Scope
from glyphmill.text.casing import Casing
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import SOFT_HYPHEN, has_ink, normal_form
from glyphmill.text.syllables import flaw
from glyphmill.values import Spans

_SOURCE_KEYS = ("field", "text", "pattern", "source", "words")
_BREAKS, _GAPS = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]"), re.compile(r"[^\S\n]+")
_LABELLER = Labeller({})
_TRIES = 8


class Origin(IntEnum):
    CHOSEN = 0
    MADE = 1  # by a maker of records, or written in a bundled template
    USERS = 2


class Content(NamedTuple):
    text: str
    origin: Origin = Origin.CHOSEN
    spans: Spans | None = None
    value: str = ""  # that of the block's field, in a text that is put together


def content_of(block: Block, words: tuple[int, int] = (1, 3)) -> Content | None:
    """The same at each call. `words` is how many a block takes that does not say."""
    if "content" not in block.memo:
        block.memo["content"] = _given(block) or _chosen(block, words)
    found: Content | None = block.memo["content"]
    return found


def names_its_text(block: Block) -> bool:
    return any(key in block for key in _SOURCE_KEYS)


def tidied(text: str) -> str:
    """With one space for each gap, no empty line, and nothing that the picture would not show."""
    if not (text.isascii() and text.isprintable()):
        text = _GAPS.sub(" ", _BREAKS.sub("\n", normal_form(text.replace(SOFT_HYPHEN, ""))))
        text = "\n".join(filter(has_ink, map(_LABELLER.shown, text.split("\n"))))
    return "\n".join(" ".join(line.split()) for line in text.split("\n"))


def cased(text: str, block: Block) -> str:
    case = block.look.case
    return text if case == "keep" else Casing([case], block.page.language).apply(text, case)


def _given(block: Block) -> Content | None:
    page = block.page
    if "field" in block and (found := block.scope.find(block["field"])):
        is_composed = "text" in block and any(len(phrase) > 1 for phrase in block["text"])
        if not is_composed:
            text = tidied(_field_text(found, block) if found.is_users else cased(_field_text(found, block), block))
            return Content(text, Origin.USERS if found.is_users else Origin.MADE) if text else None
    if "text" not in block:
        return None
    phrase: Phrase = page.dice.one_of(block["text"])
    fields = [block.find(name) for name in phrase[1::2]]
    parts, length = [cased(phrase[0], block)], 0
    for found, fixed in zip(fields, phrase[2::2], strict=True):
        if not (found and (text := _field_text(found, block))):
            return None
        if (length := length + len(text)) > MAX_CHARACTERS:
            raise page.mistake(
                block.node.place, f"its fields have more than the limit of {MAX_CHARACTERS:,} characters"
            )
        parts += [text if found.is_users else cased(text, block), cased(fixed, block)]
    is_users = not page.workshop.template.is_bundled or any(own and own.is_users for own in fields)
    value = tidied(dict(zip(phrase[1::2], parts[1::2], strict=True)).get(block["field"], ""))
    origin = Origin.USERS if is_users else Origin.MADE
    return Content(text, origin, value=value.replace("\n", " ")) if (text := tidied("".join(parts))) else None


def _field_text(found: Scope, block: Block) -> str:
    """A list gives a line for each entry."""
    entries = found.data if isinstance(found.data, list) else [found.data]
    if any(isinstance(own, dict | list) for own in entries):
        advice = 'Name one of its fields, or use each = "..." for a list of them'
        raise block.page.mistake(block.node.place, f"{found.path} is not a text. {advice}")
    return "\n".join(spelled(own) for own in entries if own is not None)


def _chosen(block: Block, words: tuple[int, int]) -> Content | None:
    page = block.page
    if not any(key in block for key in _SOURCE_KEYS[2:]) and ("field" in block or "text" in block):
        return None
    for _ in range(_TRIES):
        if "pattern" in block:
            text = page.workshop.patterns.text(block["pattern"], page.dice)
        elif "source" in block:
            text = page.from_source(block["source"])
        else:
            text = page.words.take(block.anew("words") or page.dice.between(*words))
        if (text := tidied(cased(text, block))) and page.workshop.library.draws(text) and not flaw(text):
            return Content(text)
    return None
