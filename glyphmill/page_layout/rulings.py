"""The lines that are printed on writing paper."""

from glyphmill.page import Mark
from glyphmill.values import Colour

RULINGS = ("none", "lines", "dotted", "squares", "french")
_THICKNESS, _DOTS = 0.03, (0.05, 0.12)  # in the pitch of the writing
_FINE, _PALER = 4, 0.45  # French ruling has so many spaces to a line, between paler rules.


def ruling(
    name: str, colour: Colour, width: float, height: float, first: float, pitch: float, start: float
) -> list[Mark]:
    """One rule lies on each baseline, from `first` on, and an upright one at `start`."""
    thickness = _THICKNESS * pitch

    def across(top: float, step: float, own: Colour = colour) -> Mark:
        copies = int((height - top - thickness) / step) + 1
        return Mark("line", (0, top, width, top), thickness, own, copies=max(copies, 1), step=(0, step))

    def down(left: float, step: float) -> Mark:
        copies = int((width - left - thickness) / step) + 1
        return Mark("line", (left, 0, left, height), thickness, colour, copies=max(copies, 1), step=(step, 0))

    if name == "squares":
        return [across(first % (pitch / 2), pitch / 2), down(start % (pitch / 2), pitch / 2)]
    if name == "french":
        pale = Colour(*(round(own + _PALER * (255 - own)) for own in colour))
        return [across(max(first - pitch, 0), pitch / _FINE, pale), across(first, pitch), down(start, pitch)]
    if name == "dotted":
        return [across(first, pitch)._replace(dashes=tuple(own * pitch for own in _DOTS))]
    return [across(first, pitch)] if name == "lines" else []


def margin_line(colour: Colour, height: float, x: float, pitch: float) -> Mark:
    return Mark("line", (x, 0, x, height), 1.3 * _THICKNESS * pitch, colour)
