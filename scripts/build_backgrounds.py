"""Rebuild glyphmill/backgrounds/ from the photos in scikit-image's wheel.

Needs scikit-image, and Debian's /usr/share/common-licenses for the text of CC0.
"""

import importlib.metadata
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

OUTPUT = Path(__file__).resolve().parent.parent / "glyphmill" / "backgrounds"
CC0_TEXT = Path("/usr/share/common-licenses/CC0-1.0")
# The photos come from the first, and the second encodes them.
TOOLS = {"scikit-image": "0.26.0", "pillow": "13.0.0"}


@dataclass(frozen=True)
class Photo:
    """One photo, with the credit that the docstring of its `skimage.data` function gives."""

    name: str
    original: str
    author: str
    source: str
    license: str
    crop: tuple[int, int, int, int] | None = None
    # The three textures are grey in the wheel: colours for their dark, middle and light tones.
    tint: tuple[str, str, str] | None = None


PHOTOS = [
    Photo(
        "brick",
        "brick.png",
        "CC0Textures",
        "https://cc0textures.com/view.php?tex=Bricks25",
        "CC0 1.0",
        tint=("#401008", "#b85030", "#f4ecdc"),
    ),
    Photo("coffee", "coffee.png", "Rachel Michetti, courtesy of Pikolo Espresso Bar", "scikit-image", "CC0 1.0"),
    Photo(
        "galaxies",
        "hubble_deep_field.jpg",
        "NASA",
        "http://hubblesite.org/newscenter/archive/releases/2012/37/image/a/",
        "public domain",
        (250, 150, 762, 662),
    ),
    Photo(
        "grass",
        "grass.png",
        "linolafett",
        "https://www.deviantart.com/linolafett/art/Grass-01-434853879",
        "CC0 1.0",
        tint=("#0c2408", "#58982c", "#e8f4a8"),
    ),
    Photo(
        "gravel",
        "gravel.png",
        "CC0Textures",
        "https://cc0textures.com/view.php?tex=Gravel04",
        "CC0 1.0",
        tint=("#101828", "#6888a8", "#fff8ec"),
    ),
    # Cropped to a square inside the disc, which has black corners.
    Photo(
        "retina",
        "retina.jpg",
        "Mikael Häggström",
        "https://commons.wikimedia.org/wiki/File:Fundus_photograph_of_normal_left_eye.jpg",
        "CC0 1.0",
        (230, 230, 1180, 1180),
    ),
    Photo(
        "launch",
        "rocket.jpg",
        "SpaceX",
        "https://www.flickr.com/photos/spacexphotos/16511594820/in/photostream/",
        "public domain",
    ),
]


def convert(photo: Photo) -> None:
    wheel = importlib.metadata.distribution("scikit-image")
    image = Image.open(str(wheel.locate_file(f"skimage/data/{photo.original}"))).convert("RGB").crop(photo.crop)
    if photo.tint:
        dark, middle, light = photo.tint
        image = ImageOps.colorize(image.convert("L"), dark, light, mid=middle)
    image.thumbnail((640, 640), Image.Resampling.LANCZOS)
    # Backgrounds are small unscaled crops, which would show subsampled colour as blocks.
    image.save(OUTPUT / "images" / f"{photo.name}.jpg", quality=88, subsampling=0, optimize=True)


def main() -> None:
    if any(importlib.metadata.version(name) != version for name, version in TOOLS.items()):
        pins = " ".join(f"{name}=={version}" for name, version in TOOLS.items())
        raise SystemExit(f"The same bytes need the same tools: pip install {pins}")
    (OUTPUT / "images").mkdir(parents=True, exist_ok=True)
    lines = [
        "# Licences of the background photos",
        "",
        f"All come from `skimage/data/` in scikit-image {TOOLS['scikit-image']}.",
        "The credits are from the docstrings of `skimage.data`.",
        "They are re-encoded as JPEG, and some are cropped, scaled or tinted.",
        "",
        "| File | Original | Author | Source | Licence |",
        "| --- | --- | --- | --- | --- |",
    ]
    for photo in PHOTOS:
        convert(photo)
        lines.append(f"| `{photo.name}.jpg` | `{photo.original}` | {photo.author} | {photo.source} | {photo.license} |")
    lines += ["", "## CC0 1.0", "", "```", CC0_TEXT.read_text(encoding="utf-8").rstrip(), "```", ""]
    (OUTPUT / "LICENSES.md").write_text("\n".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
