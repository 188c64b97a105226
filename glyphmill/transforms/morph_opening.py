"""Erode, then dilate: this blunts tips and serifs."""

import cv2

from glyphmill.transforms._morphology import hooks, thin

EXAMPLES = ["--morph_opening 13,ellipse"]
sample, transform = hooks("morph_opening", "-morphope", cv2.MORPH_OPEN, thin)
