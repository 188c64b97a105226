"""The transforms that rows turn on, bound to their columns."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, repeat
from operator import attrgetter, is_not, itemgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import GlyphmillError
from glyphmill.options import Harm
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Noise
from glyphmill.recipes.plugin_guard import failure
from glyphmill.recipes.transform_files import Transform
from glyphmill.stages import STAGES, Lettering, Record, TextLost
from glyphmill.values import Row, is_one_object

Subject = TypeVar("Subject")
_ROW = attrgetter("row")


class Easing(NamedTuple):
    transform: str
    changes: Row  # None empties a cell


@dataclass(slots=True, eq=False)
class Drawing:
    """One row on its way through the stages."""

    row: Row
    is_fresh: bool = False  # Nobody has seen it yet, so its noise may be drawn again.
    record: Record = field(default_factory=Record)
    easing: Easing | None = None  # once set, this picture is void and the row is drawn again
    eased: tuple[str, ...] = ()  # the transforms that have been, so far
    lettering: Lettering | None = None  # once it is inked

    def begin_again(self, easing: Easing) -> None:
        self.row, self.record, self.easing = self.row | easing.changes, Record(), None
        self.eased += (easing.transform,)


class Step:
    def __init__(self, transform: Transform, present: Collection[str], photos: Photos) -> None:
        self.transform, self._photos = transform, photos
        self.columns = [option.column for option in transform.columns if option.column in present]
        options = transform.apply.options
        self._arguments = [(name, option.column) for name, option in options.items() if option.column in present]
        self.risks = [(o.column, o.flag.risk) for o in options.values() if o.column in present and o.flag.risk]

    def arguments(self, drawings: Sequence[Drawing]) -> dict[int, dict[str, Any]]:
        """By position, for the rows that turn this step on: those with a value in any of its columns."""
        if self.transform.switch:
            return {at: {} for at, drawing in enumerate(drawings) if drawing.row[self.columns[0]]}
        rows, shared, varying = list(map(_ROW, drawings)), {}, {}
        for name, column in self._arguments:
            values = list(map(itemgetter(column), rows))
            if not is_one_object(values):
                varying[name] = values
            elif values[0] is not None:
                shared[name] = values[0]
        each = dict(enumerate(map(dict.copy, repeat(shared, len(rows))))) if shared else defaultdict(dict)
        for name, values in varying.items():
            for at, value in compress(enumerate(values), map(is_not, values, repeat(None))):
                each[at][name] = value
        return each

    def __call__(self, subjects: list[Subject], drawings: Sequence[Drawing]) -> list[Subject]:
        each, call, results = self.arguments(drawings), self.transform.apply.call, list(subjects)
        for name, kind in self.transform.apply.supplied.items():
            for arguments, value in zip(each.values(), self._supply(kind, [drawings[at] for at in each]), strict=True):
                arguments[name] = value
        for at, arguments in each.items():
            try:
                results[at] = call(subjects[at], **arguments)
            except TextLost as lost:
                self.ease(drawings[at], lost.instead)
            except (GlyphmillError, MemoryError):
                raise
            except Exception as error:  # A plug-in may raise anything.
                raise GlyphmillError(failure(self.transform.path, error)) from error
        if set(map(type, results)) != {type(subjects[0])}:
            raise GlyphmillError(f"{self.transform.path.name} must return the {type(subjects[0]).__name__}.")
        return results

    def ease(self, drawing: Drawing, instead: Row | None = None) -> None:
        """With nothing better: its numbers halfway to their defaults or, when none can move, the step left out."""
        if drawing.easing is None:
            changes = {
                name: value for name, value in (instead or {}).items() if value is not None or name in self.columns
            }
            changes = changes or self.weakened(drawing.row, 0.5) or dict.fromkeys(self.columns)
            drawing.easing = Easing(self.transform.name, changes)

    def weakened(self, row: Row, share: float) -> Row:
        """Its numbers, at this share of the way from their defaults."""
        changes = {}
        for name, column in self._arguments:
            value, default = row[column], self.transform.apply.options[name].default
            if type(value) in (int, float) and type(default) in (int, float):
                # A mirror stays one, since halfway from -1 to 1 there is no text at all.
                aim = -default if value * default < 0 else default
                left = (value - aim) * share
                if value != aim:
                    changes[column] = aim + (int(left) if type(value) is int else left if abs(left) > 0.01 else 0.0)
        return changes

    def milder(self, row: Row, share: float, harm: Harm | None = None) -> Row:
        """The values that risk this harm, or any, moved by this share of their way to safety."""
        changes = {}
        for column, (low, high, harms) in self.risks:
            if (value := row[column]) is not None and not low <= value <= high and (harm is None or harm in harms):
                safe = min(max(value, low), high)
                changes[column] = safe + (value - safe) * max(1 - share, 0)
        return changes

    def _supply(self, kind: type, drawings: Sequence[Drawing]) -> list[Any]:
        if kind is Noise:
            return [Noise(drawing.row["noise_seed"], self.transform.name) for drawing in drawings]
        if kind is Photos:
            return [self._photos] * len(drawings)
        return [drawing.record if kind is Record else drawing.lettering for drawing in drawings]


def through(steps: Sequence[Step], subjects: list[Subject], drawings: Sequence[Drawing]) -> list[Subject]:
    """One step over all rows before the next, which keeps each step's code in the processor's caches."""
    for step in steps:
        subjects = step(subjects, drawings)
    return subjects


class Plan:
    """The steps for rows that have these columns, by stage."""

    def __init__(self, transforms: Sequence[Transform], present: Collection[str], photos: Photos) -> None:
        steps = [Step(t, present, photos) for t in transforms if any(o.column in present for o in t.columns)]
        by_stage = [[step for step in steps if step.transform.stage == stage] for stage in STAGES.values()]
        self.layout, self.outline, self.frame, self.ink, self.paint, self.image = by_stage
        self.risky = [step for step in self.outline if step.risks]
        self.needs_lettering = any(Lettering in step.transform.apply.supplied.values() for step in steps)
        self._reaching = [(step.transform.reach, step) for step in steps if step.transform.reach]
        self._reach_columns = [column for _, step in self._reaching for column in step.columns]

    def needing_canvas(self, drawings: Sequence[Drawing]) -> set[int]:
        return {at for step in self.ink if not step.transform.any_scale for at in step.arguments(drawings)}

    def needing_centre_lines(self, drawings: Sequence[Drawing]) -> set[int]:
        return {at for step in self.outline if step.transform.centre_lines for at in step.arguments(drawings)}

    def reaches(self, drawings: Sequence[Drawing]) -> NDArray[np.float64]:
        """The fields of Reach for all steps together, shaped (4, rows). Distances add up, and so do variances."""
        if len(drawings) > 1 and all(len({d.row[column] for d in drawings}) == 1 for column in self._reach_columns):
            return self.reaches(drawings[:1]).repeat(len(drawings), axis=1)
        total = np.zeros((4, len(drawings)))
        for reach, step in self._reaching:
            if each := step.arguments(drawings):
                own = np.fromiter(chain.from_iterable([reach(**arguments) for arguments in each.values()]), float)
                own, positions = own.reshape(-1, 4).T, list(each)
                total[:2, positions] += own[:2]
                total[2:, positions] = np.hypot(total[2:, positions], own[2:])
        return total
