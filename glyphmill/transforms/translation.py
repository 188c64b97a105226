from typing import Annotated, Any

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Frame

EXAMPLES = [
    "--margins 0.25 --random_translation_x --random_translation_y",
    "--margins 0.25 --translation_x 0 --translation_y 1",
]

Position = Annotated[float | None, Flag(least=0, most=1)]


def sample(
    draws: Draws,
    *,
    translation_x: Annotated[float | None, Flag(least=0, most=1, beats=["random_translation_x"])] = None,
    translation_y: Annotated[float | None, Flag(least=0, most=1, beats=["random_translation_y"])] = None,
    random_translation_x: Annotated[bool, Flag("-rtslnx", dropped_by=["translation_x=off"])] = False,
    random_translation_y: Annotated[bool, Flag("-rtslny", dropped_by=["translation_y=off"])] = False,
) -> dict[str, Any]:
    """
    translation_x: Move the text across the free room, which is the margins and any padding to a square. 0 is far left,
        and 1 is far right. For a place that does not depend on the text's size, see --position_x.
    translation_y: Move the text up or down in the free room. 0 is the top, and 1 is the bottom.
    random_translation_x: Put the text at a random place between the left and right of the free room.
    random_translation_y: Put the text at a random place between the top and bottom of the free room.
    """
    at_random = {"translation_x": random_translation_x, "translation_y": random_translation_y}
    given = {"translation_x": translation_x, "translation_y": translation_y}
    columns = {column: draws.below(column, 1001) / 1000 for column, on in at_random.items() if on}
    return columns | {column: draws.value(column, wanted) for column, wanted in given.items() if wanted is not None}


def transform(frame: Frame, *, translation_x: Position = None, translation_y: Position = None) -> Frame:
    """Move the text within the free room of its image."""
    frame.translation_x, frame.translation_y = translation_x, translation_y
    return frame
