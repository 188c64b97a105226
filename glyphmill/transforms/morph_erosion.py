"""Thin the strokes by erosion."""

import cv2

from glyphmill.transforms._morphology import hooks, thin

EXAMPLES = ["--morph_erosion 5,2"]
sample, transform = hooks("morph_erosion", "-morphero", __doc__, cv2.MORPH_ERODE, thin)
