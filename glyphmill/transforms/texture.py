from typing import Annotated, Any

import cv2

from glyphmill.options import Flag
from glyphmill.pixels.painting import as_pixels
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, Noise
from glyphmill.stages import Layers, Record
from glyphmill.value_types import Folder

EXAMPLES = ["--texture 0.7 --background 190,170,140"]
_NATIVE_HEIGHT = 64  # of the largest window; a higher image gets the same view, enlarged

Strength = Annotated[float, Flag(least=0, most=2)]


def sample(
    draws: Draws,
    photos: Photos,
    *,
    texture: Strength = 0,
    texture_dir: Annotated[str | None, Folder()] = None,
) -> dict[str, Any]:
    """
    texture: Lay the detail of a photo over the background, which keeps its brightness. At 1 the detail and its colours
        are as strong as in the photo.
    texture_dir: Take the photos for --texture from this folder.
    """
    if not texture:
        return {}
    names = draws.among("texture_image_name", photos.names_in(texture_dir))
    return {"texture": draws.value("texture", texture), "texture_image_name": names}


def transform(layers: Layers, *, texture: Strength, texture_image_name: str, photos: Photos, noise: Noise) -> Layers:
    """Give the background the texture of a photo, such as brick, stone or a poster."""
    height, width = layers.mask.shape
    window = _NATIVE_HEIGHT, max(1, width * _NATIVE_HEIGHT // height)
    detail = cv2.resize(photos.crop("texture", texture_image_name, window, noise, Record()), (width, height))
    mean = sum(cv2.mean(detail)) / 3
    ground = as_pixels(layers.background, (height, width))
    layers.background = cv2.addWeighted(ground, 1, detail, texture, -texture * mean)
    return layers
