import cmath
import math
from functools import partial
from typing import Annotated

import numpy as np

from glyphmill.options import Flag, Risk
from glyphmill.outline import Outline, as_complex, as_points
from glyphmill.randomness import Noise
from glyphmill.stages import TextLost
from glyphmill.transforms import _hand
from glyphmill.transforms._contours import chords, unit
from glyphmill.typesetting.centre_lines.nibs import JOIN_POINTS, is_a_dot

CENTRE_LINES = PER_WRITER = True
EXAMPLES = [
    "--pen_width 0.07",
    "--pen_width 0.26",
    "--pen_width 0.26 --pen_nib 0.75",
    "--pen_pressure 0.4 --pen_taper 0.7",
    "--pen_drift 0.12",
    "--pen_loops 0.2 --text 2022 --font notosans",
    "--pen_skips 0.25",
    "--pen_width 0.07 --pen_knots 0.9 --text jiffy. --font notoserif.ttf",
    "--pen_joins 1 --letter_spacing 0.08",
]
_SKIPPED, _FINEST = 0.3, 0.3  # the width that is left in a skip, and the least under any pressure and taper
_BOLD = 1.5  # times as broad
_Setting = partial(Flag, dropped_by=["pen_width=off"])


def transform(
    outline: Outline,
    *,
    pen_width: Annotated[float, Flag(least=0.02, most=0.5, risk=Risk(0, 0.07, ("gaps",)))] = 0.15,
    pen_nib: Annotated[float, _Setting(least=0, most=0.85, risk=Risk(0, 0.3, ("gaps",)))] = 0,
    pen_angle: Annotated[float, _Setting(least=-180, most=180, needs=("pen_nib", None))] = 35,
    pen_pressure: Annotated[float, _Setting(least=0, most=0.5, risk=Risk(0, 0.15, ("gaps",)))] = 0,
    pen_taper: Annotated[float, _Setting(least=0, most=0.8)] = 0,
    pen_drift: Annotated[float, _Setting(least=0, most=0.15, risk=Risk(0, 0, ("gaps", "height", "form")))] = 0,
    pen_loops: Annotated[float, _Setting(least=0, most=0.3, risk=Risk(0, 0, ()))] = 0,
    pen_skips: Annotated[float, _Setting(least=0, most=0.3)] = 0,
    pen_joins: Annotated[float, _Setting(least=0, most=1)] = 0,
    pen_knots: Annotated[float, _Setting(least=0, most=1, risk=Risk(0, 0.7, ("gaps",)))] = 0,
    noise: Noise,
) -> Outline:
    """Write the text with a pen, along the centre line of each glyph. A text with a solid or very heavy glyph keeps
    its outlines.

    pen_width: Write the text with a pen of this width, in heights of the small letters. A dense or tiny glyph gets a
        finer line if it needs one. `off` turns off all the pen's flags.
    pen_nib: Flatten the pen's nib. At 0 it is round, and at 0.8 it is five times as broad as it is thick.
    pen_angle: Hold the edge of a flat nib at this angle, in degrees counter-clockwise. Strokes in this direction are
        the thinnest.
    pen_pressure: Vary the pen's width along the strokes by this share.
    pen_taper: Let the pen's strokes lose this share of their width toward a loose end.
    pen_drift: Let the loose ends of the pen's strokes overshoot, fall short or swerve by this much, in heights of the
        small letters.
    pen_loops: Swing the two strokes at the foot of a handwritten 2 toward each other, by this share of its height. From
        about 0.12 they cross in a loop.
    pen_skips: Let the pen run almost dry on this share of its path.
    pen_joins: Connect this share of the pairs of small Latin, Greek or Cyrillic letters with a stroke of the pen. A
        font whose letters join keeps its own strokes.
    pen_knots: Keep this share of the width of the font's dots and filled loops when the pen is finer than they are.
    """
    if not outline.traced:
        raise TextLost(**dict.fromkeys(transform.__kwdefaults__ or ()))
    nibs, body, points = outline.notes["nibs"], outline.body, as_complex(outline.points.copy())
    line = points[: len(nibs)]
    pressure, wetness, across, up = _hand.fields(outline.ink_points, 1.3 * body, 4, noise).T
    if pen_loops:
        line += unit(chords(line, outline.contour_ends)) * nibs["curl"] * (1j * pen_loops)
    line += (across + 1j * up) * (nibs["loose"] * (pen_drift * body))

    share = (1 + pen_pressure * pressure) * (1 - pen_taper * abs(nibs["loose"]))
    share[nibs["bold"]] *= _BOLD
    if pen_skips:
        share *= np.clip(3 * (wetness - _below(pen_skips)) + 0.65, _SKIPPED, 1)
    # A dot has no length to make up for a fine pen.
    least = np.maximum(is_a_dot(nibs) * nibs["room"] / 2, _FINEST * pen_width * body)
    radius = np.minimum(np.maximum(share * (pen_width * body), least), nibs["room"] / (1 - 0.2 * pen_nib)) / 2
    if pen_knots:
        radius = np.maximum(radius, nibs["knot"] * (pen_knots / 2) / nibs["arm"].imag)

    if len(lifted := np.flatnonzero(nibs["join"]).reshape(-1, JOIN_POINTS)):
        lifted = lifted[abs(noise.signed(len(lifted))) >= pen_joins + (pen_joins == 1)]
        line[lifted], radius[lifted] = line[lifted[:, :1]], 0

    heading = chords(line, outline.contour_ends)
    if pen_nib:
        # An oval nib is a round one in a plane that is stretched across its edge.
        mean, flat = 1 - pen_nib / 2, pen_nib / 2 * cmath.exp(2j * math.radians(pen_angle))
        arms = unit(mean * heading - flat * heading.conj()) * nibs["arm"]
        line += (mean * arms + flat * arms.conj()) * radius
    else:
        line += unit(heading) * nibs["arm"] * radius
    return outline.moved(as_points(points))


def _below(share: float) -> float:
    """About the value that this share of a normal field lies under."""
    return math.log(share / (1 - share)) / 1.7
