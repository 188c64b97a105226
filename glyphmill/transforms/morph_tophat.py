"""The text minus its opening: what is thinner than the kernel."""

import cv2

from glyphmill.transforms._morphology import hooks, residue

EXAMPLES = ["--morph_tophat 17"]
sample, transform = hooks("morph_tophat", "-morphtoph", cv2.MORPH_TOPHAT, residue)
