from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Lettering, Picture
from glyphmill.transforms._gaussian import gaussian

_SIGN = "--stroke_fill 200,220,255 --background 10,30,90 --soft_focus 0.6"
EXAMPLES = [f"--overexposure 1 {_SIGN}", f"--overexposure 0.5 --bloom 0.8 {_SIGN}"]
_BLOOM_EM = 0.12
_BRIGHTEST_DARK = 225  # grey levels
_MOST_GAIN = 4
_NEIGHBOURS = np.ones((3, 3), np.uint8)

Share = Annotated[float, Flag(least=0, most=1)]


def transform(picture: Picture, *, overexposure: Share = 0, bloom: Share = 0, lettering: Lettering) -> Picture:
    """Give the image too much light, as a lit sign does. After a blur, light strokes swell and dark ones waste away.

    overexposure: Overexpose the image. At 1 it gets the most light that still burns out no dark stroke, and no gap
        between light ones.
    bloom: Let this share of the light of the bright parts spill round them as a glow.
    """
    pixels, ink = picture.pixels, lettering.coverage
    if bloom:
        lights = cv2.subtract(pixels, np.array([cv2.mean(pixels)[:3]]))
        pixels = cv2.addWeighted(pixels, 1, gaussian(lights, _BLOOM_EM * lettering.em), 2 * bloom, 0)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    strokes = cv2.threshold(ink, cv2.minMaxLoc(ink)[1] / 3, 255, cv2.THRESH_BINARY)[1]
    gaps = cv2.subtract(cv2.dilate(strokes, _NEIGHBOURS), strokes)
    darker = min(strokes, gaps, key=lambda where: cv2.mean(grey, where)[0])
    most = _BRIGHTEST_DARK / max(cv2.minMaxLoc(grey, darker)[1], _BRIGHTEST_DARK / _MOST_GAIN)
    return picture.recoloured(cv2.convertScaleAbs(pixels, alpha=max(most, 1) ** overexposure))
