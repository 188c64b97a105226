"""Make the letters hollow, by taking their erosion from their dilation."""

import cv2

from glyphmill.transforms._morphology import hooks, residue, spread

EXAMPLES = ["--morph_gradient 5,cross"]
sample, transform = hooks("morph_gradient", "-morphgra", __doc__, cv2.MORPH_GRADIENT, residue)
reach = spread
