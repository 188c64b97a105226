import math
from functools import partial
from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Lettering, Picture
from glyphmill.text.labels import is_uncased
from glyphmill.transforms._gaussian import gaussian
from glyphmill.transforms._lens import fading_blur, pitch

EXAMPLES = ["--soft_focus 0.5", "--soft_focus 1"]
# A Gaussian neither drops strokes between coarse pixels nor doubles them, so text bears more of it than of other blurs.
_OF_THE_PITCH, _OF_THE_FADING = 0.275, 1.3
_OF_IT_UNCASED = 0.6  # Past this, र becomes ट, and two dots become one.
_WIDEST = 0.085  # em; a text such as I has no close strokes to set a limit


def transform(
    picture: Picture, *, soft_focus: Annotated[float, Flag(least=0, most=1)] = 0, lettering: Lettering
) -> Picture:
    """Blur the image as far as its text can bear, so that open letters get more blur than dense ones.

    soft_focus: Blur the image by this share of the most that its text can bear, so that open letters get more blur than
        dense ones. That most is a sigma of about a quarter of the distance between close strokes. Other blurs count
        toward it.
    """
    limits = _OF_THE_PITCH * lettering.measured(pitch), _OF_THE_FADING * lettering.measured(fading_blur)
    wanted = soft_focus * min(*limits, _WIDEST * lettering.em)
    wanted *= _OF_IT_UNCASED if is_uncased(lettering.text) else 1
    sigma = math.sqrt(max(wanted**2 - picture.smear**2, 0))
    return picture.filtered(partial(gaussian, sigma=sigma), sigma)
