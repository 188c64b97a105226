from functools import cache
from typing import Annotated, Any

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, Noise
from glyphmill.stages import Layers, Pixels, Reach, Record
from glyphmill.transforms._colours import RandomColour
from glyphmill.value_types import Folder, Rgb
from glyphmill.values import Colour

EXAMPLES = [
    "--outline 250,180,0",
    "--outline random_color --outline_size 9",
    "--outline image --outline_size 7",
]

Kind = Annotated[str | Colour | None, Rgb("image", "random_color"), Flag("-otln")]
Size = Annotated[int, Flag("-otlnsz", 1, 255, needs=("outline", None))]


def sample(
    draws: Draws,
    photos: Photos,
    *,
    outline: Kind = None,
    outline_size: Size = 5,
    outline_image_dir: Annotated[str | None, Folder(), Flag("-otlnid", needs=("outline", "image"))] = None,
) -> dict[str, Any]:
    """
    outline: Paint a ring round the text, in a colour or with a crop of a photo.
    outline_size: Set the thickness of --outline, as the side of a square in pixels of the image. About half of it shows
        outside the ink.
    outline_image_dir: Take the photos for --outline image from this folder.
    """
    if outline is None:
        return {}
    columns = {"outline": outline, "outline_size": draws.value("outline_size", outline_size)}
    if outline == "image":
        return columns | {"outline_image_name": draws.among("outline_image_name", photos.names_in(outline_image_dir))}
    return columns | {"outline_color": RandomColour(vivid=True) if outline == "random_color" else outline}


def transform(
    layers: Layers,
    *,
    outline: Kind,
    outline_size: Size,
    outline_color: Annotated[Colour | None, Flag(implies=lambda colour: {"outline": colour})] = None,
    outline_image_name: Annotated[str, Flag(implies=lambda _: {"outline": "image"})] = "",
    photos: Photos,
    noise: Noise,
    record: Record,
) -> Layers:
    """Draw a ring round the text, in a colour or a texture."""
    layers.mask = cv2.dilate(layers.coverage, _square(outline_size))
    if outline == "image":
        layers.outline = photos.crop("outline", outline_image_name, layers.mask.shape, noise, record)
    else:
        layers.outline = outline_color
    return layers


@cache
def _square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def reach(outline_size: int, **_: Any) -> Reach:
    return Reach(0, outline_size // 2)
