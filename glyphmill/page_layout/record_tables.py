"""Records from a spreadsheet, in which a record takes one row for each entry of its lists."""

from collections.abc import Collection
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.text.titled_tables import TitledTable


def records_in(table: TitledTable, lists: Collection[str]) -> list[tuple[int, dict[str, Any]]]:
    """Each with the number of its first row. A column such as `items.name` belongs to the list `items`."""
    list_of = {title: next((own for own in lists if f"{title}.".startswith(f"{own}.")), "") for title in table.columns}
    plain = [title for title, own in list_of.items() if not own]
    has_lists = len(plain) < len(list_of)
    records: list[tuple[int, dict[str, Any]]] = []
    for at, number in enumerate(table.numbers):
        cells = {title: own[at].strip() for title, own in table.columns.items() if own[at].strip()}
        key = cells.get(plain[0]) if plain else None
        if not (has_lists and records and (key is None or key == records[-1][1].get(plain[0]))):
            records.append((number, {}))
        first, record = records[-1]
        entries: dict[str, dict[str, str]] = {}
        for title, cell in cells.items():
            if each := list_of[title]:
                entries.setdefault(each, {})[title[len(each) + 1 :]] = cell
            elif record.setdefault(title, cell) != cell:
                raise GlyphmillError(
                    f"{table.where(at, title)} differs from row {first}, but its {plain[0]} makes it a part of the "
                    "same record. Begin the table with a column that tells the records apart, such as their number."
                )
        for each, entry in entries.items():
            record.setdefault(each, []).append(entry.get("", entry))
    return records
