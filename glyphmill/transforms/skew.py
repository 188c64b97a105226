import cmath
import math
from typing import Annotated

from glyphmill.options import Flag
from glyphmill.outline import as_complex, as_points
from glyphmill.stages import Sheet
from glyphmill.transforms._laying import lay

EXAMPLES = ["--skew 4 --desk 0.5 --desk_surface black"]


def transform(sheet: Sheet, *, skew: Annotated[float, Flag(least=-180, most=180)] = 0) -> Sheet:
    """Turn a whole page, so that it does not lie straight. The image grows to hold all of it.

    skew: Turn the whole page counter-clockwise by this many degrees. The image grows to hold it. To turn each text by
        itself, use --rotation.
    """
    turn = cmath.rect(1, -math.radians(skew))
    return lay(sheet, lambda points: as_points(as_complex(points) * turn))
