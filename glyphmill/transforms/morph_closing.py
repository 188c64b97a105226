"""Fill nooks and narrow gaps, by dilating and then eroding."""

import cv2

from glyphmill.transforms._morphology import hooks

EXAMPLES = ["--morph_closing 25,ellipse"]
sample, transform = hooks("morph_closing", "-morphclo", __doc__, cv2.MORPH_CLOSE)
