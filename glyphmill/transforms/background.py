import math
import re
from typing import Annotated, Any

import cv2
import numpy as np

from glyphmill.options import Flag
from glyphmill.pixels.large import by_bands
from glyphmill.pixels.painting import as_pixels
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, Noise
from glyphmill.rows import Rows
from glyphmill.stages import WHITE, Layers, Pixels, Record
from glyphmill.transforms._colours import RandomColour, keep_apart
from glyphmill.transforms._gaussian import gaussian
from glyphmill.value_types import Alternatives, Folder, Rgb
from glyphmill.values import Colour, Vector

KINDS = (
    "plain_white",
    "random_plain_color",
    "random_color_composition",
    "gaussian_noise",
    "quasicrystal",
    "image",
)
EXAMPLES = ["--background 250,230,160", *(f"--background {kind}" for kind in KINDS[1:])]
_WHOLE_IMAGE = Vector((0.5, 0.5, 1, 0))
_OF_A_SQUARE = Flag(implies=lambda _: {"background": "random_color_composition"})


def row_rule(rows: Rows) -> None:
    keep_apart(rows)
    if rows.must_check(["background", "background_color"]):
        for kind, colour in set(zip(rows.column("background"), rows.column("background_color"), strict=True)):
            named = WHITE if kind == "plain_white" else tuple(map(int, re.findall(r"\d+", kind or "")))
            if named and named != (colour or WHITE):
                rows.doubts.append(f"The background is {kind}, but background_color decides, and is {colour or WHITE}.")


def sample(
    draws: Draws,
    photos: Photos,
    *,
    background: Annotated[str | Colour, Alternatives(Rgb(*KINDS)), Flag("-b")] = "plain_white",
    image_dir: Annotated[
        str | None, Folder(), Flag("-id", needs=("background", "image"), or_needs=("template", None))
    ] = None,
) -> dict[str, Any]:
    """
    background: Choose what lies behind the text. image is a crop of a photo, and random_color_composition is a colour
        with a turned square on it. If you give several, each image takes one at random.
    image_dir: Take the photos for --background image from this folder. The `street` preset also writes on them.
    """
    if isinstance(background, Colour):
        return {"background": ",".join(map(str, background)), "background_color": background}
    columns: dict[str, Any] = {"background": background}
    if background == "image":
        columns["background_image_name"] = draws.among("background_image_name", photos.names_in(image_dir))
    elif background == "plain_white":
        columns["background_color"] = WHITE
    elif background.startswith("random"):
        columns["background_color"] = RandomColour(vivid=False)
    if background == "random_color_composition":
        name = "background_random_color_composition_params"
        square = np.round((0, 0, 0.5, 0) + draws.uniform(name, 4) * (1.5, 1.5, 0.4, 90), 4)
        columns[name] = list(map(Vector, square.tolist()))
        columns["background_polygon_fill_color"] = RandomColour(vivid=False)
        columns["background_polygon_outline_color"] = RandomColour(vivid=False)
    return columns


def transform(
    layers: Layers,
    *,
    background: str,
    background_color: Annotated[Colour, Flag(implies=lambda colour: {"background": colour})] = WHITE,
    background_image_name: Annotated[str, Flag(implies=lambda _: {"background": "image"})] = "",
    background_polygon_fill_color: Annotated[Colour, _OF_A_SQUARE] = WHITE,
    background_polygon_outline_color: Annotated[Colour, _OF_A_SQUARE] = WHITE,
    background_random_color_composition_params: Annotated[Vector, _OF_A_SQUARE] = _WHOLE_IMAGE,
    photos: Photos,
    noise: Noise,
    record: Record,
) -> Layers:
    """Choose what lies behind the text."""
    shape = layers.mask.shape
    if background == "image":
        layers.background = photos.crop("background", background_image_name, shape, noise, record)
    elif background == "gaussian_noise":
        layers.background = _from_grey(235 + 10 * noise.normal(*shape))
    elif background == "quasicrystal":
        layers.background = _quasicrystal(shape, noise)
    elif background == "random_color_composition":
        ground = as_pixels(background_color, shape).copy()
        corners = [_square(shape, *background_random_color_composition_params)]
        cv2.fillPoly(ground, corners, background_polygon_fill_color)
        cv2.polylines(ground, corners, True, background_polygon_outline_color)
        layers.background = gaussian(ground, 2)
    else:
        layers.background = background_color
        layers.fixed_ground = None if background.startswith("random") else background_color
    return layers


def _from_grey(levels: Any) -> Pixels:
    return np.asarray(cv2.cvtColor((levels + 0.5).clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB))


def _square(shape: tuple[int, ...], x: float, y: float, radius: float, degrees: float) -> Any:
    angles = np.radians(45 - degrees + 90 * np.arange(4))
    around = radius * min(shape) * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.rint(around + np.array([x * shape[1], y * shape[0]])).astype(np.int32)


def _quasicrystal(shape: tuple[int, ...], noise: Noise) -> Pixels:
    """A sum of plane waves at equal angles, which never repeats."""
    folds, period, phase, turn, x, y = noise.fractions(6)
    count = 5 + 2 * int(folds * 4)
    angles = math.pi * (turn + np.arange(count) / count)
    frequency = 2 * math.pi / max(3, shape[0] * (0.12 + 0.25 * period))
    down = np.outer(np.arange(shape[0]) - y * shape[0], frequency * np.sin(angles)) + 2 * math.pi * phase
    across = np.outer(np.arange(shape[1]) - x * shape[1], frequency * np.cos(angles))
    down, across = np.exp(1j * down), np.exp(1j * across)

    def band(rows: slice) -> Pixels:
        waves = np.einsum("yk,xk->yx", down[rows], across).real
        return _from_grey(190 + 65 * np.tanh(waves / math.sqrt(count)))

    return by_bands(shape, band)
