from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import GREY_FLOOR, Layers

EXAMPLES = [
    "--min_contrast 0 --min_delta_e 10 --random_stroke_fill --background random_plain_color",
    "--min_contrast 20 --ink_tone 150 --paper_tone 160",
    "--min_contrast 120 --random_stroke_fill --background image",
]


def transform(
    layers: Layers,
    *,
    # A middle grey is no further than this from black or white.
    min_contrast: Annotated[float, Flag(least=0, most=127)] = GREY_FLOOR,
    min_delta_e: Annotated[float | None, Flag(least=0, most=40)] = None,  # It is for the rule in _colours.py.
) -> Layers:
    """Set how far the text must stand out from random colours, photos and effects.

    min_contrast: Keep the text at least this many grey levels, of 255, from random colours and photos behind it. A
        lower value also allows stronger blur and noise. At 0, photos are never dimmed or lightened.
    min_delta_e: Also keep random colours at least this far from the text's colour, by the measure CIEDE2000. Without it
        that is 20, or less in proportion where --min_contrast is under 72. OmniPrint's rule is --min_contrast 0
        --min_delta_e 10.
    """
    layers.least_contrast = min_contrast
    return layers
