"""The settings that a fit turns, each with the measure that answers to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from glyphmill.fitting.measures import Plane, Table


@dataclass(frozen=True)
class Knob:
    """A flag's range, as its middle and its half width."""

    name: str
    measure: str
    least: float
    most: float
    step: float  # a change that is plain to see
    spread: tuple[float, float]  # the least and the most half width
    tolerance: float  # a difference in the measure that is hard to see
    digits: int = 2

    def bounds(self, middle: float, half: float) -> float | list[float]:
        """Narrower near a limit, so that the middle stays. Only plain paper gets no range at all there."""
        room = min(middle - self.least, self.most - middle, middle / 2 if self.name == "pen_width" else half)
        half = min(half, room if self.measure in ("paper", "noise") else max(room, self.spread[0]))
        bounds = np.clip([middle - half, middle + half], self.least, self.most).tolist()
        low, high = (round(bound, self.digits or None) + 0 for bound in bounds)
        return low if low == high else [low, high]


# Preset effects whose chances rise and fall together, by the knob `marks`.
MARKS = (
    "paper_grain", "paper_fibres", "paper_stains", "show_through", "uneven_light", "texture", "ground_shading", "glare",
    "plaque",
)  # fmt: skip
CHANCES = ("marks", "ruled_lines", "neighbours")
_RARE = ("blotches", "ruled", "slivers")  # What few crops show must not be trimmed away.
JUMPY = (*_RARE, "slant", "room")  # In a few images, other knobs than their own move these mostly by accident.

KNOBS = {
    knob.name: knob
    for knob in [
        Knob("paper_tone", "paper", 0, 255, 12, (10, 60), 2, digits=0),
        Knob("ink_tone", "ink", 0, 255, 20, (15, 70), 4, digits=0),
        Knob("pen_width", "stroke", 0.03, 0.5, 0.04, (0.06, 0.15), 0.025, digits=3),
        Knob("stroke_gain", "stroke", 0, 0.12, 0.04, (0.02, 0.06), 0.025, digits=3),
        Knob("hand_slant", "slant", -1.5, 1.5, 0.2, (0.2, 0.7), 0.03),
        Knob("shear_x", "slant", -1.5, 1.5, 0.2, (0.05, 0.6), 0.03),
        Knob("hand_width", "pitch", 0.55, 2.3, 0.25, (0.25, 0.4), 0.03),
        Knob("padding", "above_and_below", 0, 0.36, 0.04, (0.03, 0.12), 0.006, digits=3),
        Knob("side_padding", "beside", 0, 4, 0.12, (0.08, 1.5), 0.02),
        Knob("line_room", "room", 0, 1, 0.35, (0.3, 0.3), 0.1),
        Knob("blur", "softness", 0, 4, 0.25, (0.2, 0.6), 0.008),
        Knob("sensor_noise", "noise", 0, 40, 2, (1.5, 8), 0.25, digits=1),
        Knob("paper_noise", "noise", 0, 32, 4, (1, 6), 0.2, digits=1),
        Knob("ink_noise", "ink_noise", 0, 32, 8, (3, 3), 0.6, digits=1),
        # A clean folder keeps a few marked and ruled images: the next page may not be clean.
        Knob("marks", "blotches", 0.2, 2, 0.9, (0, 0), 0.3),
        Knob("ruled_lines", "ruled", 0.02, 1, 0.4, (0, 0), 0.05),
        Knob("neighbours", "slivers", 0.03, 1, 0.4, (0, 0), 0.05),
    ]
}


def knobs_for(values: Mapping[str, Any]) -> list[Knob]:
    """Those that suit a recipe: of two ways to the same end, the one that it already takes."""
    names = ["paper_tone", "ink_tone", "padding", "blur"]
    names += ["pen_width" if "pen_width" in values else "stroke_gain"]
    names += ["hand_slant" if "hand_slant" in values else "shear_x"]
    names += ["paper_noise" if "paper_noise" in values else "sensor_noise"]
    names += [name for name in ("ink_noise", "ruled_lines", "neighbours") if name in values]
    names += ["marks"] * any(name in values.get("chance", ()) for name in MARKS)
    if not (values.get("ensure_square_layout") or "width" in values):
        names += ["side_padding", *(name for name in ("hand_width", "line_room") if name in values)]
    return [knob for name, knob in KNOBS.items() if name in names]


def typical(table: Table, measure: str) -> float:
    if measure == "room":
        # Where crops are cut to the line and not to the word, words without ascenders have wider margins.
        fullness, filled = np.log(_tamed(table["fullness"])), np.log(1 - 2 * _tamed(table["above_and_below"]))
        return float(np.mean((fullness.mean() - fullness) * filled) / (fullness.var() + 1e-3))
    return float((table[measure] if measure in _RARE else _tamed(table[measure])).mean())


def variance(table: Table, measure: str) -> float:
    return float(_tamed(table[measure]).var())


def _tamed(values: Plane) -> Plane:
    """Stray crops count as the nearest ordinary ones."""
    return np.clip(values, *np.quantile(values, [0.06, 0.94], method="nearest"))
