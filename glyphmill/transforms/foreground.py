from typing import Annotated, Any, Literal

from glyphmill.options import Flag
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, Noise
from glyphmill.stages import BLACK, Layers, Record
from glyphmill.transforms._colours import RandomColour
from glyphmill.value_types import Folder
from glyphmill.values import Colour

EXAMPLES = ["--stroke_fill 200,30,30", "--random_stroke_fill", "--foreground_image"]
_FLAGS: dict[str, dict[str, Any]] = {
    "others": {"stroke_fill": BLACK},
    "random_color": {"random_stroke_fill": True},
    "image": {"foreground_image": True},
}


def sample(
    draws: Draws,
    photos: Photos,
    *,
    stroke_fill: Annotated[Colour | None, Flag("-stf")] = None,
    random_stroke_fill: Annotated[bool, Flag("-rstf", beats=["stroke_fill"])] = False,
    foreground_image: Annotated[bool, Flag("-fgdimg", beats=["stroke_fill", "random_stroke_fill"])] = False,
    foreground_image_dir: Annotated[str | None, Folder(), Flag("-fgdid", needs=("foreground_image", None))] = None,
) -> dict[str, Any]:
    """
    stroke_fill: Draw the text in this colour. Without it, the text is black.
    random_stroke_fill: Draw each text in a vivid random colour.
    foreground_image: Fill the text with a crop of a photo.
    foreground_image_dir: Take the photos for --foreground_image from this folder.
    """
    if foreground_image:
        names = draws.among("foreground_image_name", photos.names_in(foreground_image_dir))
        return {"foreground": "image", "foreground_image_name": names}
    if random_stroke_fill:
        return {"foreground": "random_color", "stroke_fill": RandomColour(vivid=True)}
    return {"foreground": "others"} | ({"stroke_fill": stroke_fill} if stroke_fill else {})


def transform(
    layers: Layers,
    *,
    foreground: Annotated[Literal["others", "random_color", "image"], Flag(implies=_FLAGS.__getitem__)],
    stroke_fill: Colour = BLACK,
    foreground_image_name: Annotated[str, Flag(implies=lambda _: _FLAGS["image"])] = "",
    photos: Photos,
    noise: Noise,
    record: Record,
) -> Layers:
    """Fill the text with a colour or a texture."""
    if foreground == "image":
        layers.foreground = photos.crop("foreground", foreground_image_name, layers.mask.shape, noise, record)
    else:
        layers.foreground = stroke_fill
        layers.fixed_text = stroke_fill if foreground == "others" else None
    return layers
