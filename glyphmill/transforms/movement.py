from functools import partial
from typing import Annotated

from glyphmill.options import Flag
from glyphmill.randomness import Noise
from glyphmill.stages import Style
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import FONT_DESCRIPTIONS, Row

PER_WRITER = True
EXAMPLES = [
    "--movement_cursive 0 --pen_width 0.12",
    "--movement_cursive 1 --pen_width 0.12",
    "--movement_haste 0.2 --movement_scatter 0.14 --movement_habits 0 999 --pen_width 0.12",
]
# Whoever names fonts, or holds some out, wants to see their letters.
_OF_FONTS = ["font", "font_dir", "font_index", "font_split", "fonts_per_text"]
_Setting = partial(Flag, dropped_by=[*_OF_FONTS, "pen_width=off", "movement_cursive=off"], needs=("pen_width", None))


def transform(
    style: Style,
    *,
    movement_cursive: Annotated[float, _Setting(least=0, most=1)] = 0.5,
    movement_habits: Annotated[int, _Setting(least=0)] = 0,
    movement_haste: Annotated[float, _Setting(least=0, most=0.25)] = 0,
    movement_scatter: Annotated[float, _Setting(least=0, most=0.18)] = 0,
    movement_corrections: Annotated[float, _Setting(least=0, most=1)] = 0,
    noise: Noise,
) -> Style:
    """Write Latin text by a model of the pen's movement, in place of the font's letters. It needs --pen_width.

    movement_cursive: Write Latin text by a model of the pen's movement, in place of the font. At 0 the letters stand
        apart, and at 1 they run together. It needs --pen_width, and `off` keeps to the fonts.
    movement_habits: Choose the modelled writer's habits by this number. Each number gives other forms of letters,
        hooks, tails and spacing.
    movement_haste: Make the modelled writer hurry. The larger the value, the earlier the pen turns toward its next
        target, so that bends flatten and small loops close.
    movement_scatter: Let the modelled pen miss its targets by this much, in heights of the small letters.
    movement_corrections: Give this share of the modelled words a correction, which is a letter gone over again or a
        false start. A false start is scribbled out, and is no part of the label.
    """
    from glyphmill.typesetting.movement.hand import Hand

    style.hand = Hand(
        movement_habits, movement_cursive, movement_haste, movement_scatter, movement_corrections, noise.seed()
    )
    return style


def idle_columns(text: Typeset) -> Row:
    """A picture shows either the movement or the font."""
    own = (f"movement_{name}" for name in ("cursive", "habits", "haste", "scatter", "corrections"))
    return dict.fromkeys(FONT_DESCRIPTIONS if text.is_by_hand else own)
