"""The columns that say which class a text is, and so must follow a text that is changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from glyphmill.system.assets import BUNDLED_PREFIX
from glyphmill.text import look_alikes
from glyphmill.text.list_files import bundled_list, read_list
from glyphmill.values import Row, drawn_text

COLUMNS = ("text_set", "alphabet", "split", look_alikes.COLUMN)
_NO_CLASS = dict.fromkeys(COLUMNS) | {"text_set": "text"}


class Classes:
    def __init__(self, find: Callable[[], Iterable[Row]]) -> None:
        """`find` gives rows that are right about their texts. It is called when they are first needed."""
        self._find = find

    @cached_property
    def _known(self) -> dict[str, dict[Any, Row]]:
        """By text and set. The first row of each counts."""
        known: dict[str, dict[Any, Row]] = {}
        for row in self._find():
            cells = {name: row.get(name) or None for name in COLUMNS}
            known.setdefault(drawn_text(row), {}).setdefault(cells["text_set"], cells)
        return known

    def cells_of(self, text: str, row: Row) -> Row:
        """For a row that may have been another text's. A text that is in several sets stays in the row's own."""
        if sets := self._known.get(text):
            return sets.get(row.get("text_set")) or next(iter(sets.values()))
        return {} if was_of(text, row) and not row.get("alphabet") else _NO_CLASS


def was_of(text: str, row: Row) -> bool:
    """Whether the row was made for this text, as far as its code point tells."""
    return str(row.get("unicode_code_point")).removesuffix(".0") == str(code_point(text))


def bundled_classes(recipes: Iterable[Mapping[str, Any]]) -> Iterator[Row]:
    """Those of the bundled alphabets that these recipes name. No file of the user's is read."""
    for recipe in recipes:
        paths = filter(
            None, (bundled_list(str(name).removeprefix(BUNDLED_PREFIX)) for name in recipe.get("dict") or ())
        )
        entries = [entry for path in paths for entry in read_list(str(path))]
        groups = look_alikes.groups_among(entry.text for entry in entries)
        yield from (entry._asdict() | {look_alikes.COLUMN: groups.get(entry.text)} for entry in entries)


def classes_of_a_run(shown: Iterable[str], text_sets: Iterable[str | None]) -> str:
    """Those that the stored rows of these characters were told from: their whole alphabets, where those are bundled."""
    rows = bundled_classes([{"dict": set(filter(None, text_sets))}])
    return "".join(sorted({*shown, *(row["text"] for row in rows if len(row["text"]) == 1)}))


def code_point(text: str) -> int | None:
    return ord(text) if len(text) == 1 else None
