"""Set the text and the background by their grey levels.

It only chooses values, for the columns of foreground.py and background.py.
"""

from typing import Annotated, Any

import numpy as np

from glyphmill.distributions import middle
from glyphmill.options import Flag
from glyphmill.pixels.colours import grey
from glyphmill.randomness import Draws, Floats, each_image
from glyphmill.stages import BLACK
from glyphmill.transforms._colours import OfAPair
from glyphmill.values import Colour

PER_WRITER = True
EXAMPLES = ["--ink_tone 20 110 --paper_tone 190 250", "--ink_tone 70 --paper_tone 215 --paper_tint 230,210,160"]
_INK = ["stroke_fill", "random_stroke_fill", "foreground_image"]


def sample(
    draws: Draws,
    *,
    ink_tone: Annotated[float | None, Flag(least=0, most=255, beats=[*_INK, "palette"])] = None,
    paper_tone: Annotated[float | None, Flag(least=0, most=255, beats=["background", "palette"])] = None,
    ink_tint: Annotated[Colour, Flag(needs=("ink_tone", None))] = BLACK,
    paper_tint: Annotated[Colour, Flag(needs=("paper_tone", None))] = BLACK,
) -> dict[str, Any]:
    """
    ink_tone: Give the text this grey level, where 0 is black, in place of --stroke_fill. If it is within --min_contrast
        of --paper_tone, the two are moved apart.
    paper_tone: Give the background this grey level, where 255 is white, in place of --background.
    ink_tint: Tint the text toward this colour, at the grey level of --ink_tone.
    paper_tint: Tint the background toward this colour, at the grey level of --paper_tone.
    """
    columns: dict[str, Any] = {}
    if ink_tone is None and paper_tone is None:
        return columns
    ink = _tinted(draws, "ink_tone", ink_tone or 0, ink_tint)
    paper = _tinted(draws, "paper_tone", 255 if paper_tone is None else paper_tone, paper_tint)
    text: list[Any]
    ground: list[Any]
    if ink_tone is None or paper_tone is None:
        text, ground = _colours(ink), _colours(paper)
    else:
        # For the whole recipe, so that overlapping ranges do not turn some images into negatives.
        light_text = middle(ink_tone) > middle(paper_tone)
        pairs = np.stack([ink, paper] if light_text else [paper, ink], axis=1).tolist()
        text, ground = (
            [OfAPair(light, dark, is_light, 1, True, isinstance(tone, int | float)) for light, dark in pairs]
            for is_light, tone in ((light_text, ink_tone), (not light_text, paper_tone))
        )
    if ink_tone is not None:
        columns |= {"foreground": "random_color", "stroke_fill": text}
    if paper_tone is not None:
        columns |= {"background": "random_plain_color", "background_color": ground}
    return columns | {"tones": True}


def _tinted(draws: Draws, name: str, tone: Any, tint: Colour) -> Floats:
    levels = np.array(each_image(draws.value(name, tone), len(draws)), float)
    return (levels[:, None] + (np.array(tint) - grey(tint))).clip(0, 255)


def _colours(levels: Floats) -> list[Colour]:
    return [Colour(*colour) for colour in np.rint(levels).astype(int).tolist()]
