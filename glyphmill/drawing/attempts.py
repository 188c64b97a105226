"""The one loop that draws rows again. Each try at a row comes back done, to be eased, or unfit."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from glyphmill.easing import AS_ASKED, EASED, REDRAWN, with_names
from glyphmill.errors import GlyphmillError
from glyphmill.stages import Lettering, Record
from glyphmill.text.labels import has_small_marks
from glyphmill.values import Row

if TYPE_CHECKING:
    from glyphmill.drawing.sample import Sample

MAX_EASINGS = 100
# Given a position and the number of the attempt, a row in place of one that is unfit; or None.
Another = Callable[[int, int], Row | None]


class Easing(NamedTuple):
    """The row would lose its text. It is tried again with these changes, so that the stored row needs none."""

    cause: str  # Without one, it is not reported.
    changes: Row  # None empties a cell


class Unfit(NamedTuple):
    """The text cannot be shown legibly in its image. Another row of the same recipe may do."""

    reason: str


@dataclass(slots=True, eq=False)
class Drawing:
    """One try at a row, on its way through the stages. It goes no further once it has an outcome."""

    row: Row
    is_new: bool = False  # Nobody has seen the row yet.
    attempt: int = 0  # the unfit rows that it stands in for
    eased: tuple[str, ...] = ()  # the causes, so far
    shares_noise: bool = False  # with other rows, as in a grid, or it has been given its noise
    record: Record = field(default_factory=Record)
    lettering: Lettering | None = None  # once it is inked
    outcome: Any = None  # an `Easing`, an `Unfit`, or what was to be made of it: in the end a `Sample`

    @property
    def is_guarded(self) -> bool:
        """Or else it is drawn as asked, however little of its text is left."""
        return not self.row.get(AS_ASKED)

    @property
    def is_fresh(self) -> bool:
        """It is new, and no other row shares its noise, which may be chosen again."""
        return self.is_new and not self.shares_noise

    @property
    def is_strict(self) -> bool:
        """Some limits hold only for new rows, so that every stored row draws as it did."""
        return self.is_new and self.is_guarded

    @property
    def minds_marks(self) -> bool:
        return self.is_strict and has_small_marks(self.row["text"])

    def failure(self, reason: object) -> GlyphmillError:
        return GlyphmillError(f"Cannot draw {self.row['text'][:40]!r} in {self.row['font_file']}: {reason}")


def until_done(
    draw: Callable[[Iterable[Drawing]], None], rows: Sequence[Row], another: Another | None
) -> list["Sample"]:
    """`draw` gives each drawing an outcome. Only rows that are fresh from a recipe have `another`."""
    return samples_of(draw, [Drawing(row, bool(another), shares_noise=EASED in row) for row in rows], another)


def samples_of(
    draw: Callable[[Iterable[Drawing]], None], drawings: Sequence[Drawing], another: Another | None
) -> list["Sample"]:
    """`until_done`, for rows of which some are new and some are not."""
    return [done.outcome for done in settled(draw, drawings, another)]


def settled(
    draw: Callable[[Iterable[Drawing]], None], drawings: Sequence[Drawing], another: Another | None = None
) -> list[Drawing]:
    """The last try at each. A page also settles single stages in this way."""
    pending, done = dict(enumerate(drawings)), {}
    while pending:
        # A try empties the cells that did nothing, and they may do something in the next.
        given = {at: drawing.row for at, drawing in pending.items()}
        draw(pending.values())
        tried, pending = pending, {}
        for at, drawing in tried.items():
            match drawing.outcome:
                case Easing(cause, changes):
                    if len(eased := (*drawing.eased, cause)) >= MAX_EASINGS:
                        raise drawing.failure(f"{cause} leaves too little of the text at any value.")
                    changed = (name for name, value in changes.items() if value != given[at].get(name))
                    row = marked(given[at] | changes, changed)
                    pending[at] = Drawing(row, drawing.is_new, drawing.attempt, eased, drawing.shares_noise)
                case Unfit(reason):
                    if not (other := drawing.is_guarded and another and another(at, drawing.attempt + 1)):
                        raise drawing.failure(reason)
                    row = marked(other, [REDRAWN])
                    pending[at] = Drawing(row, drawing.is_new, drawing.attempt + 1, (), drawing.shares_noise)
                case made:
                    assert made
                    done[at] = drawing
    return [done[at] for at in range(len(drawings))]


def marked(row: Row, names: Iterable[str]) -> Row:
    return row | {EASED: with_names(row[EASED], names)} if EASED in row else row
