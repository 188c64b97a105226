"""The closing minus the text: the gaps narrower than the kernel."""

import cv2

from glyphmill.transforms._morphology import hooks, residue

EXAMPLES = ["--morph_blackhat 55,ellipse"]
sample, transform = hooks("morph_blackhat", "-morphblah", cv2.MORPH_BLACKHAT, residue)
