from typing import Annotated, Any

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Frame

EXAMPLES = ["--margins 0.25 --random_translation_x --random_translation_y"]

Position = Annotated[float | None, Flag(least=0, most=1)]


def sample(
    draws: Draws,
    *,
    random_translation_x: Annotated[bool, Flag("-rtslnx")] = False,
    random_translation_y: Annotated[bool, Flag("-rtslny")] = False,
) -> dict[str, Any]:
    """
    random_translation_x: Put the text anywhere across the free room: the margins and any square padding.
    random_translation_y: The same, up and down.
    """
    wanted = {"translation_x": random_translation_x, "translation_y": random_translation_y}
    return {column: draws.below(column, 1001) / 1000 for column, on in wanted.items() if on}


def transform(frame: Frame, *, translation_x: Position = None, translation_y: Position = None) -> Frame:
    """Move the text through the free room: 0 is far left or top, 1 far right or bottom."""
    frame.translation_x, frame.translation_y = translation_x, translation_y
    return frame
