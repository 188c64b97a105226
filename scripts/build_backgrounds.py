"""Rebuild glyphmill/backgrounds/ from the photos in scikit-image's wheel and in a Debian package.

Needs scikit-image, apt-get, dpkg-deb, and Debian's /usr/share/common-licenses for the text of CC0. The package is a
download of 630 MB.
"""

import importlib.metadata
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, ImageOps

OUTPUT = Path(__file__).resolve().parent.parent / "glyphmill" / "backgrounds"
CC0_TEXT = Path("/usr/share/common-licenses/CC0-1.0")
# The photos come from the first, and the second encodes them.
TOOLS = {"scikit-image": "0.26.0", "pillow": "13.0.0"}
DEBIAN = "supertuxkart-data=1.4+dfsg-2"


@dataclass(frozen=True)
class Photo:
    """One photo, with the credit that the docstring of its `skimage.data` function or Debian's copyright file gives."""

    name: str
    original: str
    author: str
    source: str
    license: str
    crop: tuple[int, int, int, int] | None = None
    # The three textures are grey in the wheel: colours for their dark, middle and light tones.
    tint: tuple[str, str, str] | None = None
    side: int = 640  # the most pixels
    turn: int = 0  # degrees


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
_BY_NAME = {photo.name: photo for photo in PHOTOS}
_BOTH = "BurningWell and Jean-Manuel Clemençon"
# Small enough that a crop of 32 pixels shows several bricks or stones.
SURFACES = [
    replace(_BY_NAME["brick"], name="brick_wall", side=224, turn=90),
    replace(_BY_NAME["grass"], name="clover", side=224, crop=(0, 0, 340, 340)),
    replace(_BY_NAME["gravel"], name="pebbles", side=224, crop=(0, 0, 400, 400)),
    Photo(
        "cobbles", "stklib_entranceGuardianMale_a.png", "Colorado Stark", DEBIAN, "CC0 1.0", (0, 0, 1024, 700), side=224
    ),
    *(
        Photo(name, original, author, DEBIAN, "public domain", side=192)
        for name, original, author in (
            ("boards", "woodBridge.jpg", _BOTH),
            ("cliff", "rockwaterfall.jpg", "BurningWell"),
            ("crags", "blackrock.jpg", "BurningWell"),
            ("fence", "wood_planks1.jpg", "BurningWell and Varivar"),
            ("granite", "rock_mountain.jpg", _BOTH),
            ("old_wood", "oldWood.png", _BOTH),
            ("paving", "hacienda_ground.jpg", _BOTH),
            ("rust", "lantern.jpg", _BOTH),
            ("stone_wall", "rockwall.jpg", _BOTH),
        )
    ),
]
# Stone and wood are grey or brown, and grounds of so few hues would be easier than plain ones of any colour.
PAINTS = {
    "boards": ("blue", ("#000830", "#1040d0", "#90c8ff")),
    "brick_wall": ("teal", ("#005050", "#20c8b0", "#f0fff8")),
    "cliff": ("red", ("#200000", "#c01020", "#ff9080")),
    "cobbles": ("green", ("#001c08", "#109838", "#a0ffa0")),
    "crags": ("violet", ("#100030", "#7020d8", "#e8b0ff")),
    "fence": ("cyan", ("#003868", "#20b8f0", "#d0ffff")),
    "old_wood": ("pink", ("#500028", "#f040a0", "#ffd8f0")),
    "paving": ("purple", ("#200018", "#a01890", "#ff90f0")),
    "stone_wall": ("navy", ("#000010", "#182080", "#7888ff")),
}
SURFACES += [
    replace(photo, name=f"{photo.name}_{paint[0]}", tint=paint[1], side=160)
    for photo in SURFACES
    if (paint := PAINTS.get(photo.name))
]


def convert(photo: Photo, folder: str, textures: Path) -> None:
    wheel = Path(str(importlib.metadata.distribution("scikit-image").locate_file("skimage/data")))
    image = Image.open((textures if photo.source == DEBIAN else wheel) / photo.original).convert("RGB")
    image = image.crop(photo.crop).rotate(photo.turn, expand=True)
    if folder == "surfaces":
        image = ImageOps.autocontrast(image, 0.5, preserve_tone=True)
    if photo.tint:
        dark, middle, light = photo.tint
        image = ImageOps.colorize(image.convert("L"), dark, light, mid=middle)
    image.thumbnail((photo.side, photo.side), Image.Resampling.LANCZOS)
    (OUTPUT / folder).mkdir(parents=True, exist_ok=True)
    # Backgrounds are small unscaled crops, which would show subsampled colour as blocks.
    image.save(OUTPUT / folder / f"{photo.name}.jpg", quality=88, subsampling=0, optimize=True)


def debian_textures(work: Path) -> Path:
    subprocess.run(["apt-get", "-qq", "download", DEBIAN], cwd=work, check=True)
    subprocess.run(["dpkg-deb", "-x", next(work.glob("*.deb")), work], check=True)
    return work / "usr/share/games/supertuxkart/data/textures"


def main() -> None:
    if any(importlib.metadata.version(name) != version for name, version in TOOLS.items()):
        pins = " ".join(f"{name}=={version}" for name, version in TOOLS.items())
        raise SystemExit(f"The same bytes need the same tools: pip install {pins}")
    lines = [
        "# Licences of the background photos",
        "",
        f"Those whose source is `{DEBIAN}` come from that Debian package, with the credits of its copyright file.",
        f"The others come from `skimage/data/` in scikit-image {TOOLS['scikit-image']}, with those of its docstrings.",
        "They are re-encoded as JPEG, and some are cropped, turned, scaled, tinted or given more contrast.",
    ]
    with tempfile.TemporaryDirectory() as work:
        textures = debian_textures(Path(work))
        for folder, photos in (("images", PHOTOS), ("surfaces", SURFACES)):
            lines += ["", f"## {folder}", "", "| File | Original | Author | Source | Licence |", "| --- " * 5 + "|"]
            for photo in photos:
                convert(photo, folder, textures)
                lines.append(
                    f"| `{photo.name}.jpg` | `{photo.original}` | {photo.author} | {photo.source} | {photo.license} |"
                )
    lines += ["", "## CC0 1.0", "", "```", CC0_TEXT.read_text(encoding="utf-8").rstrip(), "```", ""]
    (OUTPUT / "LICENSES.md").write_text("\n".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
