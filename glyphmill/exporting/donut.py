"""Donut's format: each image with its whole text, or its fields, as JSON."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from glyphmill.errors import GlyphmillError
from glyphmill.exporting.lines import Box, Line, is_ignored, lines_of, shown
from glyphmill.exporting.writer import Item, Writer
from glyphmill.page import is_page
from glyphmill.text.sources.corpus.stretches import UNSPACED
from glyphmill.text.unicode import pattern

_TOKEN = re.compile(r"</?s(_.*)?>|<(sep/|pad|unk|mask)>", re.IGNORECASE)
_TICKED = {"checkbox": "no", "checked_box": "yes"}
Place = tuple[tuple[str, int | None], ...]  # each key, with the row of its list


class Donut(Writer):
    """What cannot be read is painted out, and is not in the JSON."""

    OPTIONS: ClassVar[Mapping[str, Any]] = {"target": "text"}

    _has_fields = False

    def needs_boxes(self, row: Mapping[str, str]) -> bool:
        return is_page(row)

    def refusal(self, item: Item) -> str:
        return "Donut would take a part of its text for one of its own tokens" if _TOKEN.search(item.label) else ""

    def add(self, item: Item, part: str) -> None:
        boxes = item.boxes if is_page(item.row) else None
        lines, blocks = (lines_of(item.row, boxes), boxes["blocks"]) if boxes else ([], [])
        self._has_fields |= any("field" in block for block in blocks)
        words = [word for line in lines for word in line.words]
        hidden = list(filter(is_ignored, words))
        if self.options["target"] == "fields":
            parse, unread = _fields(blocks, lines)
            hidden += [word for line in unread for word in line.words if not is_ignored(word)]
        elif boxes:
            parse = {"text_sequence": " ".join(shown(word) for word in words if not is_ignored(word))}
        else:
            parse = {"text_sequence": " ".join(item.label.replace("\u00ad", "- ").replace("\u200b", " ").split())}
        name, _ = self.save_image(self.painted_out(item, hidden, words), part)
        entry = {"file_name": name, "ground_truth": json.dumps({"gt_parse": parse}, ensure_ascii=False)}
        self.append(f"{part}/metadata.jsonl", f"{json.dumps(entry)}\n")

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        if self.options["target"] == "fields" and not self._has_fields:
            raise GlyphmillError("--target fields: no page has a block with a field. Name some in the template.")
        if self.options["target"] == "text" and self._has_fields:
            self.advice.append("The JSON holds each page's text. For its fields, export with --target fields.")


def _fields(blocks: Sequence[Box], lines: Sequence[Line]) -> tuple[dict[str, Any], list[Line]]:
    """As they are printed; and the lines of those that are left out, since they are partly hidden."""
    values, kinds, unread = dict[Place, Any](), dict[Place, str](), list[Line]()
    for at, own in _lines_of_values(blocks, lines).items():
        place, kind, text = _place(blocks, at), blocks[at]["kind"], blocks[at].get("value") or _joined(own)
        if any(line.is_hidden for line in own):
            unread += own
        elif kind in _TICKED:
            values.setdefault(place, {"text": text, "checked": _TICKED[kind]} if own else _TICKED[kind])
        elif place not in values:  # A field may be printed twice.
            values[place], kinds[place] = text, kind
        elif kinds.get(place) == kind == "paragraph" and text != values[place]:  # in the next column
            values[place] = _glued(values[place], text)
    return _nested(values), unread


def _outward(blocks: Sequence[Box], at: int | None) -> Iterator[int]:
    """The block, and those that hold it."""
    while at is not None:
        yield at
        at = blocks[at].get("parent")


def _lines_of_values(blocks: Sequence[Box], lines: Sequence[Line]) -> dict[int, list[Line]]:
    """By block. One that holds other fields or rows is no value: its own texts are captions."""
    inner = (block for block in blocks if "field" in block or "row" in block)
    holders = {at for block in inner for at in _outward(blocks, block.get("parent"))}
    found = defaultdict[int, list[Line]](list)
    for line in lines:
        at = next((at for at in _outward(blocks, line.block) if "field" in blocks[at]), None)
        if at is not None and at not in holders:
            found[at].append(line)
    ticks = [
        at for at, block in enumerate(blocks) if block["kind"] in _TICKED and "field" in block
    ]  # even with no text
    return {at: found[at] for at in sorted({*found, *ticks})}


def _place(blocks: Sequence[Box], at: int) -> Place:
    """A block with a row is an entry of the list that its table names, or else that it names itself."""
    names, rows, table = blocks[at]["field"].split("."), dict[str, int](), ""
    for own in reversed(list(_outward(blocks, at))):
        field = blocks[own].get("field", "")
        if "row" not in blocks[own]:
            table = field or table
            continue
        is_of_the_table = table and f"{field or table}.".startswith(f"{table}.")
        whole = field if own != at and field else ".".join(names[:-1] or names)
        rows[table if is_of_the_table else whole], table = blocks[own]["row"], ""
    return tuple((name, rows.get(".".join(names[:count]))) for count, name in enumerate(names, 1))


def _nested(values: Mapping[Place, Any]) -> dict[str, Any]:
    by_name = defaultdict[str, dict[int | None, dict[Place, Any]]](dict)
    for ((name, row), *rest), value in values.items():
        by_name[name].setdefault(row, {})[tuple(rest)] = value
    nested = {}
    for name, rows in by_name.items():
        entries = [_entry(own) for own in rows.values()]
        nested[name] = entries[0] if list(rows) == [None] else entries
    return nested


def _entry(values: Mapping[Place, Any]) -> Any:
    """A field that is printed both whole and in parts has the whole under `text`."""
    if list(values) == [()]:
        return values[()]
    return _nested({place or (("text", None),): value for place, value in values.items()})


def _joined(lines: Iterable[Line]) -> str:
    text = ""
    for line in lines:
        text = _glued(text, line.text)
    return text


def _glued(text: str, more: str) -> str:
    """Lines of a script without spaces get none between them."""
    is_unspaced = not text or (pattern(UNSPACED).match(text[-1]) and pattern(UNSPACED).match(more))
    return text + more if is_unspaced else f"{text} {more}"
