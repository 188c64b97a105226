"""The transforms that rows turn on, bound to their columns."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

import numpy as np

from glyphmill.drawing.attempts import Drawing, Easing
from glyphmill.drawing.handwritten import on_the_handwriting
from glyphmill.options import Harm
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Noise
from glyphmill.recipes.plugin_guard import failure
from glyphmill.recipes.transform_files import Transform
from glyphmill.stages import STAGES, Guard, Idle, Lettering, Reach, Record, TextLost
from glyphmill.values import Row

Subject = TypeVar("Subject")


class Step:
    def __init__(self, transform: Transform, present: Collection[str], photos: Photos) -> None:
        self.transform, self._photos = transform, photos
        self.columns = [option.column for option in transform.columns if option.column in present]
        options = transform.apply.options
        self._arguments = [(name, option.column) for name, option in options.items() if option.column in present]
        self._supplied = list(transform.apply.supplied.items())
        self.risks = [(o.column, o.flag.risk) for o in options.values() if o.column in present and o.flag.risk]
        self._call = transform.apply.call
        if "spans" in present and (transform.centre_lines or any(o.flag.risk for o in options.values())):
            self._call = partial(on_the_handwriting, self._call, not transform.centre_lines)

    def arguments(self, row: Row) -> dict[str, Any] | None:
        """None where the row leaves this step off, by having no value in any of its columns."""
        arguments = {}
        for name, column in self._arguments:
            if (value := row[column]) is not None:
                arguments[name] = value
        return arguments if arguments or row[self.columns[0]] else None

    def is_on(self, row: Row) -> bool:
        return self.arguments(row) is not None

    def run_all(self, subjects: dict[Drawing, Subject]) -> dict[Drawing, Subject]:
        """Without those whose text it would lose, which are to be eased."""
        results, call, name = {}, self._call, self.transform.name
        for drawing, subject in subjects.items():
            if (arguments := self.arguments(drawing.row)) is None:
                results[drawing] = subject
                continue
            for parameter, kind in self._supplied:
                if kind is Noise:
                    arguments[parameter] = Noise(drawing.row["noise_seed"], name)
                elif kind is Guard:
                    arguments[parameter] = Guard(drawing.is_guarded, drawing.minds_marks)
                elif kind is Photos:
                    arguments[parameter] = self._photos
                else:
                    arguments[parameter] = drawing.record if kind is Record else drawing.lettering
            try:
                results[drawing] = call(subject, **arguments)
            except TextLost as lost:
                self.ease(drawing, lost.instead, isinstance(lost, Idle))
            except MemoryError:
                raise
            except Exception as error:  # A plug-in may raise anything.
                raise drawing.failure(failure(self.transform.path, error)) from error
        return results

    def run(self, subject: Subject, drawing: Drawing) -> Subject:
        """Where the text would be lost, the subject comes back as it was."""
        return self.run_all({drawing: subject}).get(drawing, subject)

    def ease(self, drawing: Drawing, instead: Row | None = None, is_idle: bool = False) -> None:
        """With nothing better: its numbers halfway to their defaults or, when none can move, the step left out."""
        changes = {name: value for name, value in (instead or {}).items() if value is not None or name in self.columns}
        changes = changes or self.weakened(drawing.row, 0.5) or dict.fromkeys(self.columns)
        drawing.outcome = drawing.outcome or Easing("" if is_idle else self.transform.name, changes)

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

    def milder(self, row: Row, share: float, harm: Harm | None, on_a_page: bool) -> Row:
        """The values that risk this harm, or any, moved by this share of their way to safety."""
        changes = {}
        for column, (low, high, harms, only_on_pages) in self.risks:
            yields = (harm is None or harm in harms) and (on_a_page or not only_on_pages)
            if yields and (value := row[column]) is not None and not low <= value <= high:
                safe = min(max(value, low), high)
                changes[column] = safe + (value - safe) * max(1 - share, 0)
        return changes


def through(steps: Sequence[Step], subjects: dict[Drawing, Subject]) -> dict[Drawing, Subject]:
    """One step over all rows before the next, which keeps each step's code in the processor's caches."""
    for step in steps:
        subjects = step.run_all(subjects)
    return subjects


def still_going(subjects: dict[Drawing, Subject]) -> dict[Drawing, Subject]:
    return {drawing: own for drawing, own in subjects.items() if not drawing.outcome}


def guarded(subjects: dict[Drawing, Subject]) -> dict[Drawing, Subject]:
    return {drawing: own for drawing, own in subjects.items() if drawing.is_guarded}


def through_alone(steps: Sequence[Step], subject: Subject, row: Row) -> Subject:
    """For something other than the row's own text, which no step can ease."""
    for step in steps:
        subject = step.run(subject, Drawing(row))
    return subject


class Plan:
    """The steps for rows that have these columns, by stage."""

    def __init__(self, transforms: Sequence[Transform], present: Collection[str], photos: Photos) -> None:
        steps = [Step(t, present, photos) for t in transforms if any(o.column in present for o in t.columns)]
        by_stage = [[step for step in steps if step.transform.stage == stage] for stage in STAGES.values()]
        self.layout, self.outline, self.sheet, self.frame, self.ink, self.paint, self.image = by_stage
        self.idle_columns = [step.transform.idle_columns for step in self.layout if step.transform.idle_columns]
        self.risky = [step for step in self.outline if step.risks]
        self.on_centre_lines = [step for step in self.outline if step.transform.centre_lines]
        self.on_canvas = [step for step in self.ink if not step.transform.any_scale]
        self.needs_lettering = any(Lettering in step.transform.apply.supplied.values() for step in steps)
        self._reaching = [(step.transform.reach, step) for step in steps if step.transform.reach]
        self._reach_columns = [column for _, step in self._reaching for column in step.columns]

    def reaches(self, drawings: Iterable[Drawing]) -> list[Reach]:
        """Of all steps together. Most often one row after another has the same."""
        reaches: list[Reach] = []
        for _, alike in groupby(drawings, lambda drawing: list(map(drawing.row.get, self._reach_columns))):
            first, *others = alike
            reaches += [self._reach(first.row)] * (1 + len(others))
        return reaches

    def _reach(self, row: Row) -> Reach:
        """Distances add up, and so do variances."""
        canvas = final = canvas_blur = final_blur = em = 0.0
        for reach, step in self._reaching:
            if (arguments := step.arguments(row)) is not None:
                own = Reach(*reach(**arguments))
                canvas, final, em = canvas + own[0], final + own[1], em + own.em
                canvas_blur, final_blur = _together(canvas_blur, own[2]), _together(final_blur, own[3])
        return Reach(canvas, final, canvas_blur, final_blur, em)


class Plans(dict[tuple[str, ...], Plan]):
    """By the columns of a row. Each is made once."""

    def __init__(self, transforms: Sequence[Transform], photos: Photos) -> None:
        self._transforms, self._photos = transforms, photos

    def __missing__(self, columns: tuple[str, ...]) -> Plan:
        return self.setdefault(columns, Plan(self._transforms, set(columns), self._photos))

    def __reduce__(self) -> tuple[Any, ...]:
        return Plans, (self._transforms, self._photos)


def _together(first: float, second: float) -> float:
    return float(np.hypot(first, second) if first and second else first or second)
