"""--records: the user's JSON Lines, and finding a field in a record."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.system.text_files import read_text

MAX_RECORD = 2**20  # characters
MAX_DEPTH = 16
ENTRY = "."
Record = dict[str, Any]


class Records:
    def __init__(self, path: Path) -> None:
        self.path, lines = path, read_text(path).split("\n")
        self._lines = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
        if not self._lines:
            raise GlyphmillError(f"{path} holds no record.")
        if not (first := self._lines[0][1]).startswith("{") or first == "{":
            kind = {"[": "is a JSON list", "{": "spreads a record over several lines"}.get(first[0], "is not JSON")
            raise GlyphmillError(
                f"{path} {kind}, but records are JSON Lines: one whole object, in braces, on each line. "
                'pandas writes them with to_json(orient="records", lines=True).'
            )
        self.sha256 = hashlib.sha256("\n".join(line for _, line in self._lines).encode()).hexdigest()

    def __len__(self) -> int:
        return len(self._lines)

    def line(self, at: int) -> int:
        """From 1, blank lines included."""
        return self._lines[at][0]

    def where(self, at: int) -> str:
        return f"{self.path}, line {self.line(at)}"

    def record(self, at: int) -> Record:
        """Numbers stay as they are spelled."""
        if len(line := self._lines[at][1]) > MAX_RECORD:
            raise GlyphmillError(f"{self.where(at)}: the record is larger than the limit of {MAX_RECORD // 2**20} MB.")
        try:
            record = json.loads(line, parse_int=str, parse_float=str, parse_constant=lambda _: None)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
            raise GlyphmillError(f"{self.where(at)} is not JSON ({cause}). Each line holds one whole record.") from None
        except RecursionError:
            raise GlyphmillError(f"{self.where(at)} is nested more than the limit of {MAX_DEPTH} deep.") from None
        if not isinstance(record, dict):
            raise GlyphmillError(f"{self.where(at)} is not a record. Each line holds one JSON object, in braces.")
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
