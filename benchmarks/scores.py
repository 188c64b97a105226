"""Make the dataset behind a score in docs/scores.md, train a judge on it, and print what it scores on real images.

    python benchmarks/scores.py YARDSTICK [NAME ...] [--seed N] [--keep FOLDER]

YARDSTICK is a folder with the three judges and, in real/, the test sets. They are not part of this project, and
docs/scores.md describes both. The judges need PyTorch, and the datasets need the font packs.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from child_cost import run_glyphmill

CHARACTERS, WORDS, LINES, PAGES = ("judge.py", "chars"), ("judge.py", "words"), ("judge_lines.py",), ("judge_pages.py",)
KANNADA_DIGITS = "".join(f"{chr(code)}\n" for code in range(0xCE6, 0xCF0))
FRENCH_LINES = "--preset handwriting --language fr --words_per_line 4 8 --font_pack handwriting --count 10000"
PRINTED_LINES = "--preset document --font_pack print --count 10000"
RECEIPTS = "--preset receipt --font_pack print --output_boxes --count 500"


class Measure(NamedTuple):
    flags: str
    judge: tuple[str, ...]
    real_sets: tuple[str, ...]
    is_cut: bool = False  # into lines, by `export`
    is_fitted: bool = False  # to the real images, by `fit`, which is not given their labels


MEASURES = {
    "mnist": Measure(
        "--preset digits --dict ascii_digits --font_pack handwriting --count 30000", CHARACTERS, ("mnist.npz",)
    ),
    "kannada": Measure(
        "--preset digits --dict {kannada} --font_pack world --count 30000", CHARACTERS, ("kannada.npz",)
    ),
    "scene": Measure("--preset scene --font_pack print --count 20000", WORDS, ("ic15_train.zip", "iiit5k.zip")),
    "copiste": Measure(FRENCH_LINES, LINES, ("copiste.zip",)),
    "washington": Measure("--preset handwriting --font_pack handwriting --count 20000", WORDS, ("gw.zip",)),
    "receipt_lines": Measure(PRINTED_LINES, LINES, ("receipt_lines.zip",)),
    "arabic": Measure("--preset document --language ar --font_pack world --count 10000", LINES, ("arabic.zip",)),
    "receipts": Measure(RECEIPTS, PAGES, ("receipts.zip",)),
    "notes": Measure(
        "--preset notes --language fr --font_pack handwriting --output_boxes --count 500", PAGES, ("copiste_pages.zip",)
    ),
    "cut_receipts": Measure(RECEIPTS, LINES, ("receipt_lines.zip",), is_cut=True),
    "fitted_copiste": Measure(FRENCH_LINES, LINES, ("copiste.zip",), is_fitted=True),
    "fitted_receipt_lines": Measure(PRINTED_LINES, LINES, ("receipt_lines.zip",), is_fitted=True),
}


def dataset_of(measure: Measure, seed: int, folder: Path, yardstick: Path) -> Path:
    folder.mkdir(parents=True)
    (kannada := folder / "kannada.txt").write_text(KANNADA_DIGITS, encoding="utf-8")
    flags = [word.format(kannada=kannada) for word in measure.flags.split()]
    if measure.is_fitted:
        shutil.unpack_archive(yardstick / "real" / measure.real_sets[0], folder / "crops")
        run_glyphmill("fit", folder / "crops", *flags, "--output", folder / "fitted.toml")
        flags = ["--config", str(folder / "fitted.toml")]
    run_glyphmill(*flags, "--random_seed", seed, "--output_dir", folder, "--output_subdir", "set")
    if not measure.is_cut:
        return folder / "set"
    run_glyphmill("export", folder / "set", "--to", "folder", "--output_dir", folder / "lines")
    return folder / "lines" / "train"


def judged(measure: Measure, seed: int, dataset: Path, yardstick: Path) -> dict[str, object]:
    script, *mode = measure.judge
    real_sets = [yardstick / "real" / name for name in measure.real_sets]
    command = [sys.executable, yardstick / script, *mode, dataset, *real_sets, "--seed", seed]
    printed = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(printed.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("yardstick", type=Path, metavar="YARDSTICK")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Default: all, which are {', '.join(MEASURES)}.")
    parser.add_argument("--seed", type=int, default=0, help="of both the images and the training")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the datasets")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in MEASURES]:
        parser.error(f"there is no score {unknown[0]}")
    for name in arguments.names or MEASURES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(arguments.keep or scratch, name)
            dataset = dataset_of(MEASURES[name], arguments.seed, folder, arguments.yardstick)
            print(name, json.dumps(judged(MEASURES[name], arguments.seed, dataset, arguments.yardstick)), flush=True)


if __name__ == "__main__":
    main()
