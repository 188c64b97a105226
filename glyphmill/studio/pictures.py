"""The pictures that the page shows, each as a data URL with its size."""

import base64
import io
import math
import shlex
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from glyphmill.dataset.encoding import encode_images
from glyphmill.dataset.sources.synthesis import Synthesis, synthesis_of
from glyphmill.drawing.enlarging import zoom_of
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.stage_pictures import StagePictures
from glyphmill.fitting.crops import some_crops
from glyphmill.page import is_page
from glyphmill.recipes.kinds import flags_of
from glyphmill.recipes.page_options import TEMPLATE
from glyphmill.recipes.recipe import build_recipe
from glyphmill.showing.contact_sheet import contact_sheet, spread
from glyphmill.studio.controls import gallery_flags, owner_of
from glyphmill.studio.draft import Given, Start
from glyphmill.values import drawn_text

MOST_IMAGES, MOST_PAGES, MOST_CROPS = 96, 6, 48
MOST_PIXELS = 8_000_000  # A larger image is shrunk for the page.
_SECONDS_A_PART, _PIXELS_A_PART = 0.1, 2_000_000
_TALLEST_CROP, _IN_A_THUMBNAIL, _LONGEST_CELL = 1400, 3, 2000
_BROWSERS_SHOW = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "webp": "webp", "gif": "gif", "bmp": "bmp"}
Shown = dict[str, Any]


def part_of_sheet(source: Synthesis, first: int) -> tuple[list[Shown], bool]:
    """As many images as a moment allows, from this position on, and whether the sheet has more."""
    has_pages = TEMPLATE in flags_of(source.recipe.values)
    left = spread(source.count, min(MOST_PAGES if has_pages else MOST_IMAGES, source.count))[first:]
    indices = left[:1] if has_pages else left
    began, pixels, images = time.process_time(), 0, list[Shown]()
    while len(images) < len(indices) and time.process_time() - began < _SECONDS_A_PART and pixels < _PIXELS_A_PART:
        batch = indices[len(images) :][: 1 + len(images) // 2]  # Batches are quicker, but the first may be slow.
        for index, sample in zip(batch, source.samples(batch), strict=True):
            images.append(_saved(sample, source) | {"index": index, "zoom": zoom_of(sample)})
            pixels += sample.area
    return images, len(images) < len(left)


def close_look(source: Synthesis, index: int) -> Shown:
    stages = StagePictures()
    with source.generator.watched(stages):
        (sample,) = source.samples([index])
    return {
        "image": _saved(sample, source),
        "mask": _shown(sample.mask),
        "stages": [{"name": name} | _shown(Image.fromarray(pixels)) for name, pixels in stages.items()],
        "boxes": {
            level: [{key: box[key] for key in ("polygon", "baseline", "text", "ignore") if key in box} for box in boxes]
            for level, boxes in sample.boxes.items()
        },
        "row": [[name, str(value)[:_LONGEST_CELL]] for name, value in sample.row.items() if value is not None],
    }


def thumbnail(start: Start, name: str) -> Shown | None:
    """An option's example in the gallery: a few characters or pages, or one line."""
    if not ((option := start.options.get(name)) and (layers := gallery_flags(option, start.transforms))):
        return None
    owner, given = owner_of(option, start.transforms), Given()
    plugin = ["--plugin", str(owner.path)] if owner and owner.plugin else []
    for flags in layers:
        given |= start.read_flags([*plugin, *shlex.split(flags)])
    source = synthesis_of(build_recipe(given))
    images = [sample.image.convert("RGB") for sample in source.samples(range(min(source.count, _IN_A_THUMBNAIL)))]
    images = images if images[0].width <= images[0].height else images[:1]
    return _shown(contact_sheet([(image, None) for image in images])) | {"flags": layers[-1]}


def crops_in(folder: Path) -> Sequence[Shown]:
    crops = some_crops(folder, MOST_CROPS, MOST_PIXELS, _TALLEST_CROP)
    return [_shown(Image.fromarray(crop.pixels)) | {"label": name} for name, crop in crops.items()]


def _saved(sample: Sample, source: Synthesis) -> Shown:
    """Where a browser can show it, the very file that the command writes."""
    extension, about = (
        source.recipe.values["extension"],
        {"label": drawn_text(sample.row), "isPage": is_page(sample.row)},
    )
    (file,) = encode_images([sample], extension)  # It refuses a mode that the file type cannot hold.
    if extension not in _BROWSERS_SHOW or sample.area > MOST_PIXELS:
        return _shown(sample.image.convert("RGB")) | about
    return _as_url(file, _BROWSERS_SHOW[extension], sample.image.size) | about


def _shown(image: Image.Image) -> Shown:
    file, shrinking = io.BytesIO(), math.ceil(math.sqrt(math.prod(image.size) / MOST_PIXELS))
    image.reduce(shrinking).save(file, "PNG", compress_level=1)
    return _as_url(file.getvalue(), "png", image.size)


def _as_url(file: bytes, kind: str, size: tuple[int, int]) -> Shown:
    return {"url": f"data:image/{kind};base64,{base64.b64encode(file).decode()}", "width": size[0], "height": size[1]}
