"""The transforms that a row turns on, bound to its columns."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.photos import Photos
from glyphmill.randomness import Noise
from glyphmill.stages import STAGES, Reach, Record, TextLost
from glyphmill.transform_files import Transform
from glyphmill.values import Row


class Eased(Exception):
    """The row must be drawn again with these columns changed. None removes one."""

    def __init__(self, step: "Step", changes: dict[str, Any]) -> None:
        self.step, self.changes = step, changes


class Step:
    def __init__(self, transform: Transform, present: Collection[str]) -> None:
        self.transform = transform
        self.columns = [option.column for option in transform.columns if option.column in present]
        self._call, options = transform.apply.call, transform.apply.options
        self._arguments = [
            (name, option.column) for name, option in options.items() if option.column in present
        ]
        self._supplied = list(transform.apply.supplied.items())
        if missing := [
            options[name].column for name in transform.apply.required - dict(self._arguments).keys()
        ]:
            raise GlyphmillError(f"{transform.name} needs the column {missing[0]} too.")

    def arguments(self, row: Row) -> dict[str, Any]:
        return {name: row[column] for name, column in self._arguments}

    def __call__(self, subject: Any, row: Row, photos: Photos, record: Record) -> Any:
        arguments = {name: row[column] for name, column in self._arguments}
        for name, kind in self._supplied:
            if kind is Noise:
                arguments[name] = Noise(row["noise_seed"], self.transform.name)
            else:
                arguments[name] = photos if kind is Photos else record
        try:
            result = self._call(subject, **arguments)
            if type(result) is not type(subject):
                raise TypeError(f"it must return {type(subject).__name__}, not {type(result).__name__}")
        except TextLost as lost:
            raise (Eased(self, lost.instead) if lost.instead else self.eased(row)) from None
        except (GlyphmillError, OSError, MemoryError):
            raise
        except Exception as error:  # A plug-in may raise anything.
            raise GlyphmillError(
                f"{self.transform.path.name} failed: {type(error).__name__}: {error}"
            ) from error
        return result

    def eased(self, row: Row) -> Eased:
        """Its numbers halfway to their defaults or, when none can move, the step left out."""
        changes = {}
        for name, column in self._arguments:
            value, default = row[column], self.transform.apply.options[name].default
            if type(value) in (int, float) and type(default) in (int, float) and value != default:
                half = (value - default) / 2
                changes[column] = default + (
                    int(half) if type(value) is int else half if abs(half) > 0.01 else 0
                )
        return Eased(self, changes or dict.fromkeys(self.columns))


class Plan:
    """The steps for rows that have these columns, by stage."""

    def __init__(self, transforms: Sequence[Transform], present: Collection[str]) -> None:
        steps = [
            Step(t, present) for t in transforms if any(option.column in present for option in t.columns)
        ]
        by_stage = {
            stage: [step for step in steps if step.transform.stage == stage] for stage in STAGES.values()
        }
        self.outline, self.frame, self.ink, self.paint, self.image = itemgetter(*STAGES.values())(by_stage)
        self.needs_canvas = any(not step.transform.any_scale for step in self.ink)
        self._reaching = [(step.transform.reach, step) for step in steps if step.transform.reach]

    def reach(self, row: Row) -> Reach:
        canvas = final = canvas_variance = final_variance = 0.0
        for reach, step in self._reaching:
            own = reach(**step.arguments(row))
            canvas += own[0]
            final += own[1]
            canvas_variance += own[2] ** 2
            final_variance += own[3] ** 2
        return Reach(canvas, final, canvas_variance**0.5, final_variance**0.5)
