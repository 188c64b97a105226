"""The values that label cells hold, each spelled as the table has it, and the row that they make."""

import json
import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import repeat
from operator import is_
from typing import Any, NamedTuple

Row = dict[str, Any]
SPLITS = ("train", "validation", "test")


class Colour(NamedTuple):
    red: int
    green: int
    blue: int

    def __repr__(self) -> str:
        return f"({self.red}, {self.green}, {self.blue})"


class Numbers(tuple[float, ...]):
    """Numbers in one cell, spelled like a list."""

    def __repr__(self) -> str:
        return repr(list(self))


class Span(NamedTuple):
    """Code points of a text that are not in the row's own font."""

    start: int
    end: int
    file: str
    face: int
    weight: float
    axes: str


class FallbackFonts(tuple[Span, ...]):
    def __repr__(self) -> str:
        return json.dumps([span._asdict() for span in self], ensure_ascii=False)


class Vector(tuple[float, ...]):
    """Numbers of up to ten digits in one cell, spelled like a NumPy array but always on one line."""

    def __repr__(self) -> str:
        return _vector_format(len(self)) % self

    @classmethod
    def rounded(cls, numbers: Iterable[float]) -> "Vector":
        return cls(float(f"{number:.10g}") for number in numbers)


@cache
def _vector_format(length: int) -> str:
    return f"[{' '.join(['%.10g'] * length)}]"


def is_one_object(column: Sequence[Any]) -> bool:
    """By identity, which is quick, and does not take 1 for 1.0 or True."""
    return column[0] is column[-1] and all(map(is_, column, repeat(column[0])))


def drawn_text(row: Row) -> str:
    """In logical order, whichever order the label is in."""
    return str(row.get("logical_text") or row["text"])


def filled(row: Mapping[str, Any]) -> Row:
    """Without its empty cells: a transform is on when the row has one of its columns."""
    return {name: value for name, value in row.items() if value is not None}


class Function:
    """A user's function in a recipe. It reaches other processes even if it is a lambda, or was typed in a notebook."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.plain = function
        self.name: str = getattr(function, "__name__", type(function).__name__)

    def __call__(self, *arguments: Any) -> Any:
        return self.plain(*arguments)

    def __getstate__(self) -> bytes:
        import cloudpickle

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))
