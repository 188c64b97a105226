"""Blunt tips and serifs, by eroding and then dilating."""

import cv2

from glyphmill.transforms._morphology import hooks, thin

EXAMPLES = ["--morph_opening 13,ellipse"]
sample, transform = hooks("morph_opening", "-morphope", __doc__, cv2.MORPH_OPEN, thin)
