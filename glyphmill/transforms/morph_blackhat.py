"""Draw only the gaps in the text that are narrower than the kernel."""

import cv2

from glyphmill.transforms._morphology import hooks, residue

EXAMPLES = ["--morph_blackhat 55,ellipse"]
sample, transform = hooks("morph_blackhat", "-morphblah", __doc__, cv2.MORPH_BLACKHAT, residue)
