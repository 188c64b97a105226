"""Blur the same words more and more, have Tesseract read them, and score its guesses. Needs `tesseract`.

python examples/blur_sweep.py [WORDS]
"""

import subprocess
import sys
from pathlib import Path

import glyphmill


def sweep(words: int) -> glyphmill.Synthesizer:
    return glyphmill.Synthesizer(
        words="english",
        length=(4, 8),
        font_category=["serif", "sans-serif"],
        size=56,
        em_size=28,
        padding=0.15,
        grid="blur=steps(0,4,9)",
        count=words,
        as_asked=True,
        random_seed=0,
    )


def read(dataset: Path) -> Path:
    """The file of Tesseract's guesses, beside the dataset."""
    images, guesses = dataset.with_suffix(".images.txt"), dataset.with_suffix(".guesses.tsv")
    paths = sorted(map(str, dataset.glob("data/**/*.png")))
    images.write_text("\n".join(paths), encoding="utf-8")
    pages = subprocess.run(["tesseract", images, "-", "--psm", "7"], check=True, capture_output=True, encoding="utf-8")
    lines = (f"{path}\t{' '.join(page.split())}\n" for path, page in zip(paths, pages.stdout.split("\f"), strict=True))
    guesses.write_text("image_name\tguess\n" + "".join(lines), encoding="utf-8")
    return guesses


def main(words: int = 100) -> None:
    dataset = sweep(words).write()
    subprocess.run([sys.executable, "-m", "glyphmill", "score", dataset, read(dataset)], check=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
