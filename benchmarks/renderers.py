"""Other programs' renderings of a text, and how far two renderings agree."""

import csv
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from glyphmill import Synthesizer
from glyphmill.font_library.loading import BUNDLED

WORDS = Path(__file__).resolve().parent.parent / "tests" / "words.tsv"
EM = 200


def sample_words() -> list[dict[str, str]]:
    with WORDS.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def by_glyphmill(text: str, font: str) -> Image.Image:
    return Synthesizer(text=text, font=font, size=EM, margins=0, padding=0.05, random_seed=0)[0].mask


def by_pillow(text: str, font: str, shaped: bool = True, em: int = EM) -> Image.Image:
    """Through raqm, which does its own bidi and runs; unshaped, one glyph a character from left to right."""
    engine = ImageFont.Layout.RAQM if shaped else ImageFont.Layout.BASIC
    pen = ImageFont.truetype(BUNDLED / "fonts" / font, em, layout_engine=engine)
    page = Image.new("L", (round(pen.getlength(text)) + 2 * em, 4 * em))
    ImageDraw.Draw(page).text((em, em), text, 255, pen)
    return page.crop(page.getbbox())


def by_hb_view(text: str, font: str, *more: str) -> Image.Image:
    """One run: hb-view does no bidi."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "text").write_text(text, encoding="utf-8")
        flags = [f"--text-file={scratch}/text", f"--output-file={scratch}/x.png", f"--font-size={EM}", f"--margin={EM}"]
        flags += more
        subprocess.run(["hb-view", BUNDLED / "fonts" / font, *flags], check=True)
        return Image.open(f"{scratch}/x.png").convert("L").point(lambda level: 255 - level)


def agreement(ours: Image.Image, theirs: Image.Image) -> float:
    """Shared ink over all ink, once both are cut to their ink and brought to one size."""
    left, top, right, bottom = _ink_box(ours)
    size = round(64 * (right - left) / (bottom - top)), 64
    first, second = (_levels(image, size) for image in (ours, theirs))
    return float(np.minimum(first, second).sum() / np.maximum(first, second).sum())


def _ink_box(image: Image.Image) -> tuple[int, int, int, int]:
    return image.point(lambda level: level >> 7).getbbox() or (0, 0, 1, 1)


def _levels(image: Image.Image, size: tuple[int, int]) -> NDArray[np.float64]:
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, _ink_box(image)), float)
