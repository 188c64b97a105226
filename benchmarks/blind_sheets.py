"""Sheets of a preset's images without their labels, to be read first and compared afterwards.

python benchmarks/blind_sheets.py draw FOLDER SEED THAI_WORDS  # writes NAME-N.png, and the labels in key.json
python benchmarks/blind_sheets.py compare FOLDER               # with NAME-N.txt: a reading a line, ? if illegible
"""

import json
import sys
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from glyphmill import GlyphmillWarning, Synthesizer

WIDTH, GAP, CAPTION = 1200, 8, 12
DIGITS_A_ROW = 15


def recipes(thai_words: str) -> Iterator[tuple[str, int, int, dict[str, Any]]]:
    """Names, images in all and on a sheet, and options."""
    for script, pack in (("ascii", "handwriting"), ("bengali", "world"), ("devanagari", "world")):
        yield f"digits-{script}", 300, 150, {"preset": "digits", "dict": f"{script}_digits", "font_pack": pack}
    for preset, pack, on_a_sheet in (
        ("handwriting", "handwriting", 50),
        ("scene", "print", 50),
        ("document", "print", 20),
    ):
        for language in ("en", "ar", "hi", "th", "zh"):
            options: dict[str, Any] = {"preset": preset, "language": language}
            options["font_pack"] = [pack] if language == "en" else [pack, "world"]
            yield f"{preset}-{language}", 100, on_a_sheet, options | ({"words": thai_words} if language == "th" else {})


def sheet(images: Sequence[Image.Image], height: int) -> Image.Image:
    page = Image.new("RGB", (WIDTH, len(images) * (height + CAPTION + GAP)), (70, 70, 100))
    x = y = 0
    for number, image in enumerate(images, 1):
        width = min(image.width * height // image.height, WIDTH)
        if x + width > WIDTH:
            x, y = 0, y + height + CAPTION + GAP
        page.paste(image.resize((width, height), Image.Resampling.BICUBIC), (x, y + CAPTION))
        ImageDraw.Draw(page).text((x, y), str(number), fill="yellow")
        x += width + GAP
    return page.crop((0, 0, WIDTH, y + height + CAPTION))


def draw(folder: Path, seed: int, thai_words: str) -> None:
    warnings.simplefilter("ignore", GlyphmillWarning)
    folder.mkdir(parents=True, exist_ok=True)
    key = {}
    for name, count, on_a_sheet, options in recipes(thai_words):
        samples = Synthesizer(random_seed=seed, **options).take(range(count))
        for first in range(0, count, on_a_sheet):
            own, title = samples[first : first + on_a_sheet], f"{name}-{first // on_a_sheet + 1}"
            sheet([sample.image for sample in own], WIDTH // DIGITS_A_ROW - GAP).save(folder / f"{title}.png")
            key[title] = [[sample.row["text"], sample.row["font_file"]] for sample in own]
    (folder / "key.json").write_text(json.dumps(key), "utf-8")


def compare(folder: Path) -> None:
    """Lists the readings that differ. Letter case, spaces, the script of digits and the style of signs do not count."""

    def folded(text: str) -> str:
        plain = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("“”‘’،؟。–", "\"\"'',?.-", " "))
        return "".join(str(unicodedata.digit(character, character)) for character in plain)

    for title, rows in json.loads((folder / "key.json").read_text("utf-8")).items():
        if not (path := folder / f"{title}.txt").exists():
            continue
        readings = path.read_text("utf-8").splitlines()
        wrong = [
            f"  {number}: {text} read as {reading} ({font})"
            for number, ((text, font), reading) in enumerate(zip(rows, readings, strict=True), 1)
            if folded(text) != folded(reading)
        ]
        print(f"{title}: {len(wrong)} of {len(rows)} differ, {readings.count('?')} as illegible", *wrong, sep="\n")


if __name__ == "__main__":
    if sys.argv[1] == "draw":
        draw(Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
    else:
        compare(Path(sys.argv[2]))
