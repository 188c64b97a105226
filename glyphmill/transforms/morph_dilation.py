"""Thicken the strokes by dilation."""

import cv2

from glyphmill.transforms._morphology import hooks, spread

EXAMPLES = ["--morph_dilation 7,2,ellipse"]
sample, transform = hooks("morph_dilation", "-morphdil", __doc__, cv2.MORPH_DILATE)
reach = spread
