"""Keep only the parts of the text that are thinner than the kernel."""

import cv2

from glyphmill.transforms._morphology import hooks, residue

EXAMPLES = ["--morph_tophat 17"]
sample, transform = hooks("morph_tophat", "-morphtoph", __doc__, cv2.MORPH_TOPHAT, residue)
