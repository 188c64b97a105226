"""What a row asked for that did nothing to its text, once that was set."""

from collections.abc import Callable, Iterable
from itertools import compress

from glyphmill.text.labels import BREAK_HINTS
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import SPAN_COLUMNS, Row, Spans

_HINTS = frozenset(BREAK_HINTS)


def without_idle_parts(row: Row, typeset: Typeset, idle_columns: Iterable[Callable[[Typeset], Row]]) -> Row:
    """The changes that leave the row with only what the picture shows. Another `text` must be set again."""
    text, changes = typeset.text, Row()
    if not _HINTS.isdisjoint(text) and not row.get("logical_text"):
        hints = {at for at, character in enumerate(text) if character in _HINTS}
        if unbroken := hints - {line.stop - 1 for line in typeset.lines[:-1]}:
            return _without(row, unbroken)
    for find in idle_columns:
        changes |= {name: value for name, value in find(typeset).items() if row.get(name) not in (None, value)}
    return changes


def _without(row: Row, positions: set[int]) -> Row:
    kept = [at not in positions for at in range(len(row["text"]))]
    changes: Row = {"text": "".join(c for c, stays in zip(row["text"], kept, strict=True) if stays)}
    for column in filter(row.get, SPAN_COLUMNS):
        changes[column] = Spans.gathered(compress(row[column].by_character(len(kept)), kept)) or None
    return changes
