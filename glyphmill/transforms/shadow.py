from typing import Annotated, Any

from glyphmill.options import Flag
from glyphmill.pixels.colours import grey
from glyphmill.pixels.painting import clear_of_the_text, mean_colour, mix
from glyphmill.randomness import Noise
from glyphmill.stages import WHITE, Layers, Lettering, Reach
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._shifts import CANVAS_PIXELS_A_HEIGHT, offset_inside, shifted
from glyphmill.values import Colour

EXAMPLES = ["--shadow 0.07", "--shadow 0.05 --shadow_softness 0.04 --stroke_fill 255,255,255 --background 90,150,210"]
_LEAST_VISIBLE = 16  # grey levels


def transform(
    layers: Layers,
    *,
    shadow: Annotated[float, Flag(least=0, most=0.3)] = 0,
    shadow_angle: Annotated[float, Flag(least=-360, most=360)] = -45,
    shadow_softness: Annotated[float, Flag(least=0, most=0.2)] = 0,
    lettering: Lettering,
    noise: Noise,
) -> Layers:
    """Give the text a shadow. Where a dark one would look too like the text, it is a highlight instead.

    shadow: Give the text a shadow that falls this far, as a fraction of the height of a one-line image.
    shadow_angle: Let --shadow fall in this direction, in degrees counter-clockwise from the right.
    shadow_softness: Blur the edge of --shadow by this sigma, as a fraction of the height of a one-line image.
    """
    ground, (light,) = mean_colour(layers.background, layers.mask), noise.fractions(1)
    colour = clear_of_the_text(Colour(*(round(level * light / 2) for level in ground)), layers)
    if grey(ground) - grey(colour) < _LEAST_VISIBLE:
        colour = clear_of_the_text(WHITE, layers)
    cast = shifted(layers.mask, *offset_inside(layers.mask, shadow * lettering.line_height, shadow_angle))
    layers.background = mix(layers.background, colour, gaussian(cast, shadow_softness * lettering.line_height))
    return layers


def reach(shadow: float = 0, **_: Any) -> Reach:
    return Reach(shadow * CANVAS_PIXELS_A_HEIGHT)
