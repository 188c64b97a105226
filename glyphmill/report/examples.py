"""Choosing rows so that whatever can be clicked on the page has an image."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any

from glyphmill.dataset.columns import fallback_spans
from glyphmill.dataset.stores.common import Cells
from glyphmill.report.cells import level

# What has to be shown, and a function that tells what a row shows.
Need = tuple[set[Any], Callable[[Cells], Iterable[Any]]]


def needs_of(
    label: str, classes: Collection[str], characters: Collection[str], fonts: Collection[str], charts: Iterable[Any]
) -> list[Need]:
    """`charts` are columns as `Histogram.described` gives them."""
    needs: list[Need] = [
        (set(classes), partial(_value, label)),
        (set(characters), lambda row: row[label]),
        (set(fonts), lambda row: [row.get("font_file", ""), *(span.file for span in fallback_spans(row))]),
    ]
    for chart in charts:
        values = {value for value, _ in chart.get("values", ())} | ({""} if chart["empty"] else set())
        needs.append((values, partial(_value, chart["name"])))
        if bars := chart.get("bars"):
            filled = {at for at, count in enumerate(bars["counts"]) if count}
            needs.append((filled, partial(_bar, chart["name"], bars["edges"])))
    return needs


def examples(needs: list[Need], rows: Iterable[tuple[int, Cells]]) -> Mapping[int, Cells]:
    """The rows that are the first to meet some need. It uses the needs up, and reads no further than it must."""
    found = {}
    for number, row in rows:
        for missing, shown_by in needs:
            if shown := missing.intersection(shown_by(row)):
                missing -= shown
                found[number] = row
        if number in found and not (needs := [need for need in needs if need[0]]):
            break
    return found


def _value(column: str, row: Cells) -> list[str]:
    return [row[column]]


def _bar(column: str, edges: list[float], row: Cells) -> list[int]:
    return [] if (number := level(row[column])) is None else [bisect_right(edges, number) - 1]
