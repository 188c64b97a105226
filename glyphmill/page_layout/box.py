"""What laying out a block gives.

Lengths are in ems of the page's body text. x runs along the lines from the side on which they start, and y across them,
so that no block needs to know that its page is mirrored or turned.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glyphmill.page import Mark
from glyphmill.values import Row

SLACK = 1e-6


class Room(NamedTuple):
    width: float
    height: float = math.inf
    is_snug: bool = False  # The box is to be no wider than its content.
    may_split: bool = False  # What does not fit can go on in another column.
    is_sized: bool = False  # The height is the block's own, and no mere limit.


@dataclass
class Set:
    """One text, in its box."""

    text: str
    x: float  # where it starts
    y: float  # of its baseline
    size: float
    width: float
    room: float  # the length that it may take, if it turns out longer than it was measured
    cells: Row
    anchor: float = 0  # the share of its length that lies before the point that stays where it is
    angle: float = 0
    needed_by: str = ""  # the block, if the page is no good without this text


@dataclass
class Box:
    kind: str  # in the ground truth. One with none only groups others.
    width: float
    height: float
    x: float = 0  # in its parent
    y: float = 0
    angle: float = 0  # about its centre, with all that it holds
    children: list["Box"] = field(default_factory=list)
    texts: list[Set] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    field_name: str = ""
    field_value: str = ""  # where its texts hold more than the field
    row: int | None = None
    column: int | None = None
    baseline: float | None = None  # of its first line, by which boxes side by side are aligned
    after: float = 0  # the space that it wants below it
    needed_by: str = ""  # as of a text, where its marks show a field
    is_overlaid: bool = False  # Its marks may cross any text.
    rest: Any = None  # a `Block` with what did not fit, for the next column

    @property
    def foot(self) -> float:
        return self.y + self.height + self.after

    def walk(self) -> Iterator["Box"]:
        """Itself and all inside it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def check_height(self, most: float) -> None:
        if self.y + self.height > most + SLACK:
            raise self.no_room()

    def no_room(self) -> "NoRoom":
        needs = (need for box in self.walk() for need in (box.needed_by, *(own.needed_by for own in box.texts)))
        return NoRoom(next(filter(None, needs), ""))


class NoRoom(Exception):
    """A block does not fit. It is left out, unless the page needs it."""

    def __init__(self, needed_by: str = "") -> None:
        self.needed_by = needed_by


def if_it_fits(lay_out: Callable[..., Box | None], *arguments: Any) -> Box | None:
    """None for what has no room and can be done without."""
    try:
        return lay_out(*arguments)
    except NoRoom as lack:
        if lack.needed_by:
            raise
        return None
