from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Layers, Lettering

EXAMPLES = ["--background image --image_dir glyphmill:surfaces --random_stroke_fill --margins 0.25 --toning_reach 0.2"]


def transform(
    layers: Layers, *, toning_reach: Annotated[float, Flag(least=0, most=10)], lettering: Lettering
) -> Layers:
    """Dim or lighten a photo only around the text. Otherwise the whole photo is changed to make the text stand out.

    toning_reach: Dim or lighten a photo only near the text, fading out over this many em. Without it, the whole photo
        is changed to make the text stand out.
    """
    layers.toning_reach = toning_reach * lettering.em
    return layers
