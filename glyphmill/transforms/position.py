from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Frame

EXAMPLES = ["--em_size 12 --width 128 --position_x 0.3 --position_y 0.7"]


def transform(
    frame: Frame,
    *,
    position_x: Annotated[float | None, Flag(least=0, most=1, beats=["translation_x", "random_translation_x"])] = None,
    position_y: Annotated[float | None, Flag(least=0, most=1, beats=["translation_y", "random_translation_y"])] = None,
) -> Frame:
    """Put the text's centre at a place that does not move with its size or rotation. --em_size leaves room for that.

    position_x: Put the middle of the text's box at this fraction of the image's width, from the left. With
        --centre_of_mass, it places the middle of the strokes.
    position_y: Put the middle of the text's box at this fraction of the image's height, from the top.
    """
    frame.position_x, frame.position_y = position_x, position_y
    return frame
