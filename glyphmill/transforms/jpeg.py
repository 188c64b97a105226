from typing import Annotated

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.stages import Picture

EXAMPLES = ["--jpeg 15"]


def transform(picture: Picture, *, jpeg: Annotated[int, Flag(least=1, most=100)] = 100) -> Picture:
    """Add the blocks and ringing of JPEG compression, whatever type of file is saved.

    jpeg: Add the blocks and ringing of JPEG compression at this quality, whatever type of file is saved. A lower
        quality does more damage.
    """
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, jpeg])
    return picture.recoloured(cv2.cvtColor(np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR)), cv2.COLOR_BGR2RGB))
