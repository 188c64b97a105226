"""Dilation minus erosion: hollow letters."""

import cv2

from glyphmill.transforms._morphology import hooks, residue, spread

EXAMPLES = ["--morph_gradient 5,cross"]
sample, transform = hooks("morph_gradient", "-morphgra", cv2.MORPH_GRADIENT, residue)
reach = spread
