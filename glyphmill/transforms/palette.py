"""Choose colours of text and background that go together in real life.

It only chooses values, for the columns of foreground.py and background.py.
"""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.colours import from_hsv
from glyphmill.randomness import Draws, Floats
from glyphmill.transforms._colours import OfAPair

PER_WRITER = True
EXAMPLES = ["--palette signs", "--palette paper"]

Name = Annotated[
    Literal["signs", "paper"] | None,
    Flag(beats=["stroke_fill", "random_stroke_fill", "foreground_image", "background"]),
]
_SPARE = 16  # grey levels past the floor, so that texture and blur have something to take


class _Palette(NamedTuple):
    """Each family of colours is a weight, then the bounds of hue (in degrees), saturation and value."""

    light: list[tuple[float, ...]]
    dark: list[tuple[float, ...]]
    light_text: float  # the share of images in which the text has the light colour


_PALETTES = {
    "signs": _Palette(
        light=[
            (47, 0, 360, 0, 0.06, 0.9, 1),  # white
            (21, 0, 360, 0, 0.1, 0.65, 0.9),  # light grey
            (13, 25, 55, 0.12, 0.4, 0.7, 1),  # cream, stone, wood
            (10, 35, 56, 0.55, 0.95, 0.8, 1),  # yellow, gold
            (6, 0, 360, 0.12, 0.35, 0.7, 1),  # pastels
            (3, 0, 220, 0.45, 0.85, 0.75, 1),  # bright
        ],
        dark=[
            (32, 0, 360, 0, 0.3, 0, 0.17),  # black
            (14, 0, 360, 0, 0.2, 0.17, 0.5),  # dark grey
            (17, -10, 14, 0.6, 0.92, 0.5, 0.92),  # red
            (17, 200, 232, 0.4, 0.9, 0.3, 0.8),  # blue
            (9, 110, 185, 0.35, 0.85, 0.25, 0.6),  # green
            (7, 10, 40, 0.3, 0.75, 0.2, 0.55),  # brown
            (4, 0, 360, 0.3, 0.8, 0.3, 0.8),
        ],
        light_text=0.48,
    ),
    "paper": _Palette(
        light=[
            (50, 0, 360, 0, 0.025, 0.92, 1),  # office white
            (25, 35, 55, 0.04, 0.14, 0.88, 0.99),  # book paper
            (10, 32, 48, 0.14, 0.3, 0.8, 0.95),  # yellowed
            (11, 30, 230, 0, 0.06, 0.76, 0.9),  # newsprint, or dim light
            (4, 0, 360, 0.06, 0.18, 0.9, 1),  # coloured forms
        ],
        dark=[
            (65, 0, 360, 0, 0.15, 0.02, 0.18),  # black
            (24, 15, 45, 0, 0.3, 0.18, 0.34),  # faded
            (8, 210, 250, 0.5, 0.85, 0.3, 0.55),  # blue
            (3, -10, 10, 0.65, 0.9, 0.45, 0.7),  # red
        ],
        light_text=0,
    ),
}


def sample(draws: Draws, *, palette: Name = None) -> dict[str, Any]:
    """
    palette: Choose the colours of text and background as a realistic pair, in place of --stroke_fill and --background.
        signs are light on dark or dark on light, most often with white, black or grey. paper is white to yellowed, with
        mostly black ink.
    """
    if palette is None:
        return {}
    families = _PALETTES[palette]
    light, dark = _colours(draws, "light", families.light), _colours(draws, "dark", families.dark)
    inverse = draws.uniform("palette light text", 1)[:, 0] < families.light_text
    text, ground = (
        [OfAPair(*own, _SPARE) for own in zip(light.tolist(), dark.tolist(), is_light.tolist(), strict=True)]
        for is_light in (inverse, ~inverse)
    )
    return {
        "palette": palette,
        "foreground": "random_color",
        "stroke_fill": text,
        "background": "random_plain_color",
        "background_color": ground,
    }


def _colours(draws: Draws, name: str, families: list[tuple[float, ...]]) -> Floats:
    table, uniform = np.array(families), draws.uniform(f"palette {name}", 4)
    limits = np.cumsum(table[:, 0])
    chosen = table[np.searchsorted(limits, uniform[:, 0] * limits[-1], "right")]
    low, high = chosen[:, 1::2], chosen[:, 2::2]
    hue, saturation, value = (low + (high - low) * uniform[:, 1:]).T[..., None]
    return 255 * from_hsv(hue / 360, saturation, value)
