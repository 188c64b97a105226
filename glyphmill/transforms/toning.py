from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Layers, Lettering

EXAMPLES = ["--background image --image_dir glyphmill:surfaces --random_stroke_fill --margins 0.25 --toning_reach 0.2"]


def transform(
    layers: Layers, *, toning_reach: Annotated[float, Flag(least=0, most=10)], lettering: Lettering
) -> Layers:
    """A textured ground is dimmed or veiled until the text stands out. This does so only around the text.

    toning_reach: The ems over which that fades out, beyond which a photo is as it was taken.
    """
    layers.toning_reach = toning_reach * lettering.em
    return layers
