from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Frame

EXAMPLES = ["--line_room 1"]


def transform(frame: Frame, *, line_room: Annotated[float, Flag(least=0, most=1)] = 0) -> Frame:
    """Keep room for the ascenders and descenders that a word lacks, as a crop of a whole line does.

    line_room: Keep this share of the room for ascenders and descenders that a word lacks, as a crop of a whole line
        does. At 0, a word such as "some" fills the image's height.
    """
    frame.line_room = line_room
    return frame
