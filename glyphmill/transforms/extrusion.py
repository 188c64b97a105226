from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.pixels.colours import grey
from glyphmill.pixels.painting import clear_of_the_text, mean_colour, mix
from glyphmill.stages import BLACK, WHITE, Layers, Lettering, Reach
from glyphmill.transforms._shifts import CANVAS_PIXELS_A_HEIGHT, offset_inside, shifted

EXAMPLES = ["--extrusion 0.1 --stroke_fill 255,210,60 --background 30,40,90", "--extrusion 0.08 --extrusion_angle 150"]
_LEAST_VISIBLE = 24  # grey levels


def transform(
    layers: Layers,
    *,
    extrusion: Annotated[float, Flag(least=0, most=0.3)] = 0,
    extrusion_angle: Annotated[float, Flag(least=-360, most=360)] = -45,
    lettering: Lettering,
) -> Layers:
    """Make the letters solid, with sides that show in a shade of their own colour.

    extrusion: Make the letters solid, with sides of this depth, as a fraction of the height of a one-line image.
    extrusion_angle: Let the sides of --extrusion run in this direction, in degrees counter-clockwise from the right.
    """
    right, down = offset_inside(layers.mask, extrusion * lettering.line_height, extrusion_angle)
    sides, depth, swept = layers.mask, max(abs(right), abs(down)), 0.0
    while swept < depth:
        step = min(swept + 1, depth - swept)  # Each pass doubles the pixels swept.
        sides = cv2.max(sides, shifted(sides, right * step / depth, down * step / depth))
        swept += step
    face, ground = (mean_colour(fill, layers.coverage) for fill in (layers.foreground, layers.background))
    colour = clear_of_the_text(face, layers)
    if abs(grey(colour) - grey(ground)) < _LEAST_VISIBLE:
        colour = BLACK if grey(ground) < grey(face) else WHITE
    layers.background = mix(layers.background, colour, sides)
    return layers


def reach(extrusion: float = 0, **_: Any) -> Reach:
    return Reach(extrusion * CANVAS_PIXELS_A_HEIGHT)
