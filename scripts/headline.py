"""The README's picture: what each family of presets draws. Its texts are given, since random words may be grim."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image, ImageDraw

from glyphmill import Synthesizer

_WIDTH, _LEFT, _GAP, _TITLE = 1100, 596, 4, 26
_PROSE = [
    "The mill stands where the river leaves the wood, and its wheel turns by day and by night.",
    "In spring the water is high, and the stones hum from dawn until the lamps are lit.",
    "Carts bring wheat and barley from the farms, and take home flour for the week.",
    "The baker comes first, with a basket of warm rolls for whoever is at the door.",
    "Children sit on the bridge and count the boats that pass on their way to the sea.",
    "A garden of apples and plums lies behind the house, with a bench in the sun.",
    "Visitors are welcome on every market day, and the kettle is always on.",
]
# For each title, its lines. Each is a preset, and for each text which of its images is shown.
_BANDS = {
    "Characters": [("meta3", dict.fromkeys("Aぬณकծ7ခஇжሕغខδא", 0)), ("meta4", dict.fromkeys("あกजgঙшבქஆعሐRཀΩ", 1))],
    "Scene words": [
        ("scene", {"Bakery": 1, "مكتبة": 4, "RIVERSIDE": 3, "बाज़ार": 5, "Café": 0}),
        ("scene", {"Музей": 3, "Garden": 2, "こんにちは": 0, "OPEN": 5, "ตลาด": 2}),
    ],
    "Handwriting": [
        ("handwriting", {"good morning": 1, "добрый день": 4, "صباح الخير": 3}),
        ("handwriting", {"apples and plums": 4, "नमस्ते": 2, "see you soon": 5}),
    ],
    "Printed lines": [
        ("document", {"The wheel turns by day and by night.": 3, "Large coffee 3.60": 3}),
        ("document", {"Ο μύλος γυρίζει μέρα και νύχτα.": 1, "تدور الطاحونة ليلا ونهارا": 3}),
    ],
}


def headline() -> Image.Image:
    picture, top = Image.new("RGB", (_WIDTH, _WIDTH), "white"), 0
    for title, lines in _BANDS.items():
        top = _titled(picture, title, _GAP, top)
        for preset, shown in lines:
            samples = Synthesizer(preset=preset, text=list(shown), equal_char=False, size=96, count=999, random_seed=0)
            images = [samples[at + turn * len(shown)].image for at, turn in enumerate(shown.values())]
            top = _side_by_side(picture, images, _GAP, _LEFT, top)
    pages = [_page(6, preset="receipt", kind_shares={"thermal": 1}), _page(1, preset="page")]
    left = _LEFT + 3 * _GAP
    bottom = _side_by_side(picture, pages, left, _WIDTH, _titled(picture, "Whole pages", left, 0))
    # Fewer levels make the file a third smaller. A palette would show bands, and JPEG would blur the strokes.
    return picture.crop((0, 0, _WIDTH, max(top, bottom))).point(lambda level: min(255, round(level / 5) * 5))


def _page(index: int, **options: Any) -> Image.Image:
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "prose.txt")
        corpus.write_text("\n\n".join(" ".join(_PROSE[at:] + _PROSE[:at]) for at in range(len(_PROSE))), "utf-8")
        return Synthesizer(corpus=corpus, random_seed=0, **options)[index].image


def _titled(picture: Image.Image, title: str, left: int, top: int) -> int:
    ImageDraw.Draw(picture).text((left, top + _TITLE - 6), title, (60, 60, 75), anchor="ls", font_size=15)
    return top + _TITLE


def _side_by_side(picture: Image.Image, images: Sequence[Image.Image], left: float, right: int, top: int) -> int:
    """Pastes them at the one height at which they fill the width, and gives the next free top."""
    aspects = [image.width / image.height for image in images]
    height = (right - left - _GAP * len(images)) / sum(aspects)
    for image, aspect in zip(images, aspects, strict=True):
        size = round(left + aspect * height) - round(left), round(height)
        picture.paste(image.convert("RGB").resize(size, Image.Resampling.LANCZOS), (round(left), top))
        left += aspect * height + _GAP
    return top + round(height) + _GAP
