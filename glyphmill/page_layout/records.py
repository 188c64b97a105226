"""--records: the user's file, and finding a field in a record."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.page_layout.record_tables import records_in
from glyphmill.system.text_files import read_text
from glyphmill.text.table_files import NOT_TEXT
from glyphmill.text.titled_tables import read_table

MAX_RECORD = 2**20  # characters
MAX_DEPTH = 16
ENTRY = "."
Record = dict[str, Any]
_WHOLE_JSON = re.compile(r"\s*+(\[|\{[ \t]*\n)")  # a list, or an object that is spread over lines


class Records:
    """Of JSON Lines, a JSON list or a table. Each is held as a line of JSON, which takes little room."""

    def __init__(self, path: Path, fields: Collection[str], lists: Collection[str]) -> None:
        """`fields` are the dotted names that the templates ask for, and `lists` those of which they show each entry."""
        self.path = path
        text = "" if path.suffix.lower() in NOT_TEXT else read_text(path)
        if path.suffix.lower() in (".json", ".jsonl") or text.lstrip().startswith(("{", "[")):
            self._unit, self._lines = self._of_json(text)
        else:
            made = records_in(read_table(path, fields), lists)
            self._unit, self._lines = "row", [(number, _as_line(record)) for number, record in made]
        if not self._lines:
            raise GlyphmillError(f"{path} holds no record.")
        self.sha256 = hashlib.sha256("\n".join(line for _, line in self._lines).encode()).hexdigest()

    def _of_json(self, text: str) -> tuple[str, list[tuple[int, str]]]:
        """What the records' numbers count, and the records."""
        if not _WHOLE_JSON.match(text):
            return "line", [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        try:
            whole = _parsed(text)
            return "record", list(enumerate(map(_as_line, whole if isinstance(whole, list) else [whole]), 1))
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at character {error.colno}"
            raise GlyphmillError(f"{self.path}, line {error.lineno} is not JSON ({cause}).") from None
        except RecursionError:
            raise GlyphmillError(f"{self.path} is nested more than the limit of {MAX_DEPTH} deep.") from None

    def __len__(self) -> int:
        return len(self._lines)

    def line(self, at: int) -> int:
        """Its line, its first row or its place in the list: from 1, with blank lines and rows counted."""
        return self._lines[at][0]

    def where(self, at: int) -> str:
        return f"{self.path}, {self._unit} {self.line(at)}"

    def record(self, at: int) -> Record:
        if len(line := self._lines[at][1]) > MAX_RECORD:
            raise GlyphmillError(f"{self.where(at)}: the record is larger than the limit of {MAX_RECORD // 2**20} MB.")
        try:
            record = _parsed(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
            raise GlyphmillError(f"{self.where(at)} is not JSON ({cause}). Each line holds one whole record.") from None
        except RecursionError:
            raise GlyphmillError(f"{self.where(at)} is nested more than the limit of {MAX_DEPTH} deep.") from None
        if not isinstance(record, dict):
            raise GlyphmillError(f"{self.where(at)} is not a record. A record is a JSON object, in braces.")
        return record

    def fields(self, at: int) -> Iterator[tuple[str, Any, int]]:
        """Every value in a record, with its dotted name and how deep it lies."""
        waiting: list[tuple[str, Any, int]] = [(key, own, 1) for key, own in self.record(at).items()]
        while waiting:
            name, value, depth = field = waiting.pop()
            if depth > MAX_DEPTH:
                raise GlyphmillError(f"{self.where(at)} is nested more than the limit of {MAX_DEPTH} deep.")
            if isinstance(value, dict):
                waiting += [(f"{name}.{key}", own, depth + 1) for key, own in value.items()]
            elif isinstance(value, list):
                waiting += [(name, own, depth + 1) for own in value]
            yield field


def _parsed(text: str) -> Any:
    """Numbers stay as they are spelled."""
    return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def _as_line(record: Any) -> str:
    return json.dumps(record, separators=(",", ":"))


class Scope(NamedTuple):
    """A record, or an entry of one of its lists."""

    data: Any
    is_users: bool
    path: str = ""
    position: int | None = None  # in its list
    outer: "Scope | None" = None

    def find(self, name: str) -> "Scope | None":
        """The field, in this entry or else in what holds it."""
        if (value := self.data if name == ENTRY else _reached(self.data, name)) is None:
            return self.outer.find(name) if self.outer and name != ENTRY else None
        return Scope(value, self.is_users, self.named(name))

    def named(self, name: str) -> str:
        return self.path if name == ENTRY else f"{self.path}.{name}" if self.path else name


def _reached(data: Any, name: str) -> Any:
    if not isinstance(data, dict):
        return None
    first, _, rest = name.partition(".")
    return data[name] if name in data else _reached(data.get(first), rest) if rest else None
