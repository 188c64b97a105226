import math
from collections.abc import Callable
from functools import partial
from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.colours import grey
from glyphmill.pixels.measures import stroke_width
from glyphmill.pixels.painting import as_pixels, mean_colour, paste
from glyphmill.stages import Layers, Pixels
from glyphmill.transforms._fields import MIDDLE, added
from glyphmill.transforms._gaussian import gaussian

_STONE = "--background 170,160,145"
EXAMPLES = [
    f"--relief 0.8 --relief_paint 0 {_STONE}",
    f"--relief -0.8 --relief_paint 0.2 {_STONE} --texture 0.3",
    "--relief 0.7 --stroke_fill 210,170,70 --background 20,40,90",
]
_BEVEL, _FINEST_BEVEL = 0.3, 0.6  # as a sigma: in stroke widths, and in pixels
_SHADE = 100  # grey levels on the steepest slope
# A stroke that runs toward the light has no lit or shaded side, and shows by this alone.
_LEAST_TONE = 36  # grey levels
_TONE_A_DEVIATION = 2.5  # On a rough ground, that tone must also stand out from the ground's own variation.
_NARROWEST_CARVED = 3  # pixels. A narrower stroke has no room for two slopes, and needs more tone.


def transform(
    layers: Layers,
    *,
    relief: Annotated[float, Flag(least=-1, most=1)] = 0,
    relief_light: Annotated[float, Flag(least=-360, most=360, dropped_by=["relief=off"])] = 120,
    relief_paint: Annotated[float, Flag(least=0, most=1, dropped_by=["relief=off"])] = 1,
) -> Layers:
    """Emboss or engrave the letters and light them from one side, as on cards, plates and stone.

    relief: Emboss the letters or, with a negative value, engrave them. The further it is from 0, the more their slopes
        catch the light.
    relief_light: Light --relief from this direction, in degrees counter-clockwise from the right.
    relief_paint: Let the letters of --relief keep this share of their own colour. At 0 they look like the background,
        and are only 36 grey levels darker or lighter, or more if the background is rough or the strokes are thin.
    """
    stroke = stroke_width(layers.coverage)
    bevel, angle = max(_BEVEL * stroke, _FINEST_BEVEL), math.radians(relief_light)
    heights = gaussian(layers.coverage.astype(np.float32), bevel)
    toward_the_light = math.cos(angle) * _slope(heights, 1, 0) - math.sin(angle) * _slope(heights, 0, 1)
    # A slope that falls toward the light faces it.
    gain = -relief * _SHADE / max(float(abs(toward_the_light).max()), 1)
    shade = cv2.convertScaleAbs(toward_the_light, alpha=gain, beta=MIDDLE)
    layers.blend = partial(_carved, layers.blend, shade, relief_paint, stroke)
    return layers


def _slope(heights: Pixels, right: int, down: int) -> Pixels:
    return cv2.Sobel(heights, cv2.CV_32F, right, down)


def _carved(
    blend: Callable[[Layers], Pixels] | None, shade: Pixels, paint: float, stroke: float, layers: Layers
) -> Pixels:
    painted = blend(layers) if blend else paste(layers, layers.background)
    text, ground = (grey(mean_colour(fill, layers.coverage)) for fill in (layers.foreground, layers.background))
    bare = as_pixels(layers.background, shade.shape)
    roughness = cv2.meanStdDev(cv2.cvtColor(bare, cv2.COLOR_RGB2GRAY), mask=layers.coverage)[1].item()
    tone = max(_LEAST_TONE, _TONE_A_DEVIATION * roughness) * _NARROWEST_CARVED / min(max(stroke, 1), _NARROWEST_CARVED)
    least = tone / max(abs(text - ground), tone)
    kept = least + (1 - least) * paint
    return added(cv2.addWeighted(painted, kept, bare, 1 - kept, 0), shade, 1)
