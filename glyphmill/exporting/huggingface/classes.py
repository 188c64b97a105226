"""Which class labels a dataset gets. Characters are classes. Words, lines and pages are not, unless the user asks."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from glyphmill.dataset.columns import MAX_CLASSES, in_class_order
from glyphmill.errors import GlyphmillError
from glyphmill.page import is_page
from glyphmill.text.unicode import grapheme_count

Rows = Callable[[], Iterable[Mapping[str, str]]]
_ABOVE_A_CHARACTER = ("alphabet", "text_set")  # The meta sets are one set of texts with many alphabets.


class Classes(NamedTuple):
    of: str  # the column whose values they are
    numbers: dict[str, int]  # by name, in order


def class_columns(rows: Rows, columns: Iterable[str], asked: str | None) -> dict[str, Classes]:
    """By the name of a new column, which none of `columns` has. `asked` is the value of --label_name."""
    if not asked and not all(grapheme_count(row["text"]) == 1 and not is_page(row) for row in rows()):
        return {}
    label, taken = asked or "text", set(columns)
    values: dict[str, set[str]] = {label: set()}
    values |= {name: set() for name in _ABOVE_A_CHARACTER if label == "text" and name in taken}
    for row in rows():
        for name, own in values.items():
            own.add(row[name])
        if len(values[label]) > MAX_CLASSES:
            raise GlyphmillError(f"--label_name: the column {label} makes more than {MAX_CLASSES:,} classes.")
    if not any(values[label]):
        raise GlyphmillError(f"--label_name: the column {label} is empty.")
    chosen = {"label": label}
    if above := next((name for name in _ABOVE_A_CHARACTER if len(values.get(name, set()) - {""}) > 1), None):
        chosen["super_label"] = above
    return {
        free_name(new, taken): Classes(of, {name: at for at, name in enumerate(in_class_order(values[of] - {""}, of))})
        for new, of in chosen.items()
    }


def free_name(name: str, taken: set[str]) -> str:
    """A user's table may have brought a column of this name."""
    return free_name(f"{name}_", taken) if name in taken else name
