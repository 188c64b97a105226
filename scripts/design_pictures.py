"""Make the three pictures of docs/worked-examples.md. The last needs `tesseract`, and the second PyTorch."""

import re
import runpy
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphmill import Synthesizer, score_predictions
from glyphmill.cli.flags import recipe_parser

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "docs" / "pictures" / "designs"
FONT = ImageFont.truetype(ROOT / "glyphmill/fonts/fonts/notosans.ttf", 15)
GAP = 4


def lines(titled: dict[str, Sequence[Image.Image]]) -> Image.Image:
    """A line of pictures after each title."""
    left = 2 * GAP + round(max(map(FONT.getlength, titled)))
    widths = np.max([[one.width + GAP for one in line] for line in titled.values()], axis=0)
    height = max(one.height for line in titled.values() for one in line) + GAP
    sheet = Image.new("RGB", (left + GAP + int(widths.sum()), GAP + height * len(titled)), (228, 228, 232))
    for number, (title, line) in enumerate(titled.items()):
        top = GAP + number * height
        ImageDraw.Draw(sheet).text((GAP, top + height // 2), title, "black", FONT, "lm")
        for one, start in zip(line, (widths.cumsum() - widths).tolist(), strict=True):
            sheet.paste(one, (left + GAP + start, top))
    return sheet


def sprites() -> Image.Image:
    """Each line changes one factor of the page's first command, and holds the others."""
    page = (ROOT / "docs" / "worked-examples.md").read_text(encoding="utf-8")
    words = shlex.split(re.findall(r"```sh\nglyphmill(.*?)```", page, re.DOTALL)[0].replace("\\\n", ""))
    samples = Synthesizer(**vars(recipe_parser(words, "", "").read(words)))
    sizes = {name: samples[-1].row[f"{name}_level"] + 1 for name in samples.options["grid"]}
    held = dict(zip(sizes, (0, 4, 0, 16, 16), strict=True))

    def traversal(name: str) -> list[Image.Image]:
        levels = held | {name: np.arange(12) * sizes[name] // 12}
        return [one.image for one in samples[np.ravel_multi_index([*levels.values()], [*sizes.values()])]]

    return lines({name: traversal(name) for name in sizes})


def shortcut() -> Image.Image:
    digits = runpy.run_path(str(ROOT / "examples" / "shortcut.py"))["coloured_digits"]

    def some(share: float, seed: int) -> list[Image.Image]:
        samples = list(digits(share, 200, seed))
        of_each = ([one for one in samples if one.row["text"] == digit][:2] for digit in "0123456789")
        return [one.image.resize((42, 42)) for own in of_each for one in own]

    return lines({"Tie of 1": some(1, 0), "Tie of 0": some(0, 1)})


def blur_sweep() -> Image.Image:
    example = runpy.run_path(str(ROOT / "examples" / "blur_sweep.py"))
    samples = example["sweep"](100)
    with tempfile.TemporaryDirectory() as scratch:
        dataset = samples.write(output_dir=scratch)
        score = score_predictions(dataset, example["read"](dataset))
    groups = next(factor for factor in score.factors if factor.name.startswith("blur")).groups
    return lines(
        {
            f"Blur {group.name}: {group.accuracy:.0f}% read": [
                samples[word * len(groups) + level].image for word in range(5)
            ]
            for level, group in enumerate(groups)
        }
    )


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    for make in (sprites, shortcut, blur_sweep):
        make().save(PICTURES / f"{make.__name__.replace('_', '-')}.png", optimize=True)
