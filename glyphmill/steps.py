"""The transforms that a row turns on, bound to its columns."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from glyphmill.errors import GlyphmillError
from glyphmill.photos import Photos
from glyphmill.randomness import Noise
from glyphmill.stages import STAGES, Reach, Record, TextLost
from glyphmill.transform_files import Transform
from glyphmill.values import Row

Subject = TypeVar("Subject")


class Eased(Exception):
    """The row must be drawn again with these columns changed. None removes one."""

    def __init__(self, step: "Step", changes: dict[str, Any]) -> None:
        self.step, self.changes = step, changes


class Step:
    def __init__(self, transform: Transform, present: Collection[str]) -> None:
        self.transform = transform
        self.columns = [option.column for option in transform.columns if option.column in present]
        self._call, options = transform.apply.call, transform.apply.options
        self._arguments = [(name, option.column) for name, option in options.items() if option.column in present]
        self._supplied = list(transform.apply.supplied.items())
        if missing := [options[name].column for name in transform.apply.required - dict(self._arguments).keys()]:
            raise GlyphmillError(f"{transform.name} needs the column {missing[0]} too.")

    def arguments(self, rows: Sequence[Row]) -> list[dict[str, Any]]:
        each: list[dict[str, Any]] = [{} for _ in rows]
        for name, column in self._arguments:
            for arguments, row in zip(each, rows, strict=True):
                arguments[name] = row[column]
        return each

    def __call__(self, subjects: list[Subject], batch: "Batch") -> list[Subject]:
        each, call = self.arguments(batch.rows), self._call
        for name, kind in self._supplied:
            for arguments, supply in zip(each, batch.supplies(kind, self.transform.name), strict=False):
                arguments[name] = supply
        try:
            results = [call(subject, **arguments) for subject, arguments in zip(subjects, each, strict=True)]
            if set(map(type, results)) != {type(subjects[0])}:
                raise TypeError(f"it must return the {type(subjects[0]).__name__}")
        except TextLost as lost:  # A batch of several is then drawn row by row, so only the first row matters.
            raise (Eased(self, lost.instead) if lost.instead else self.eased(batch.rows[0])) from None
        except (GlyphmillError, MemoryError):
            raise
        except Exception as error:  # A plug-in may raise anything.
            raise GlyphmillError(f"{self.transform.path.name} failed: {type(error).__name__}: {error}") from error
        return results

    def eased(self, row: Row) -> Eased:
        """Its numbers halfway to their defaults or, when none can move, the step left out."""
        changes = {}
        for name, column in self._arguments:
            value, default = row[column], self.transform.apply.options[name].default
            if type(value) in (int, float) and type(default) in (int, float) and value != default:
                half = (value - default) / 2
                changes[column] = default + (int(half) if type(value) is int else half if abs(half) > 0.01 else 0)
        return Eased(self, changes or dict.fromkeys(self.columns))


class Plan:
    """The steps for rows that have these columns, by stage."""

    def __init__(self, transforms: Sequence[Transform], present: Collection[str]) -> None:
        steps = [Step(t, present) for t in transforms if any(option.column in present for option in t.columns)]
        by_stage = {stage: [step for step in steps if step.transform.stage == stage] for stage in STAGES.values()}
        self.outline, self.frame, self.ink, self.paint, self.image = itemgetter(*STAGES.values())(by_stage)
        self.needs_canvas = any(not step.transform.any_scale for step in self.ink)
        self._reaching = [(step.transform.reach, step) for step in steps if step.transform.reach]
        self._reach_columns = [column for _, step in self._reaching for column in step.columns]

    def reaches(self, rows: Sequence[Row]) -> list[Reach]:
        if not self._reaching:
            return [Reach()] * len(rows)
        if len(rows) > 1 and all(len(set(map(itemgetter(c), rows))) == 1 for c in self._reach_columns):
            return self.reaches(rows[:1]) * len(rows)
        by_step = [[reach(**arguments) for arguments in step.arguments(rows)] for reach, step in self._reaching]
        return list(map(_total, zip(*by_step, strict=True)))


def _total(reaches: Sequence[Reach]) -> Reach:
    canvas, final, canvas_blur, final_blur = zip(*reaches, strict=True)
    return Reach(sum(canvas), sum(final), math.hypot(*canvas_blur), math.hypot(*final_blur))


class Batch(NamedTuple):
    """Rows that have the same columns, on their way through the stages."""

    rows: Sequence[Row]
    records: Sequence[Record]
    photos: Photos

    def through(self, steps: Sequence[Step], subjects: list[Subject]) -> list[Subject]:
        for step in steps:
            subjects = step(subjects, self)
        return subjects

    def only(self, at: int) -> "Batch":
        return Batch([self.rows[at]], [self.records[at]], self.photos)

    def supplies(self, kind: type, transform: str) -> Iterable[Any]:
        if kind is Noise:
            return [Noise(row["noise_seed"], transform) for row in self.rows]
        return self.records if kind is Record else repeat(self.photos)
