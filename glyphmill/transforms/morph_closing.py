"""Dilate, then erode: this fills nooks and narrow gaps."""

import cv2

from glyphmill.transforms._morphology import hooks

EXAMPLES = ["--morph_closing 25,ellipse"]
sample, transform = hooks("morph_closing", "-morphclo", cv2.MORPH_CLOSE)
