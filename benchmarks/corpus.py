"""The start-up time and peak memory of --corpus, at 20 and 200 MB. Linux only.

python benchmarks/corpus.py [SHAPE...]

Each figure is that of a whole run that writes one image in one process, with the files in the system's cache.
"""

import argparse
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from child_cost import run_glyphmill

MEGABYTES = (20, 200)
MOST_SECONDS, MOST_MB = 2, 300
_BLOCK = 10**6  # bytes of made-up words, which are written again and again


class Shape(NamedTuple):
    letters: str
    space: str = " "
    line_end: str = "\n"
    file_bytes: int = 10**9
    flag: str = "--corpus"


_LATIN = "etaoinshrdlcumwfgypbvk"
SHAPES = {
    "english": Shape(_LATIN),
    "one-line": Shape(_LATIN, line_end=" "),
    "russian": Shape("оеаинтсрвлкмдпуяыьгзбч", line_end="\r\n"),
    "chinese": Shape("的一是不了人我在有他中大上，。", space="", line_end=""),
    "10kB-files": Shape(_LATIN, file_bytes=10_000),
    "2kB-files": Shape(_LATIN, file_bytes=2_000),
    "list": Shape(_LATIN, flag="--textfile"),
}
NO_CORPUS = ("list",)  # which is measured only when it is named, and has no limits


def write(folder: Path, shape: Shape, megabytes: int) -> None:
    chance, size = random.Random(0), min(_BLOCK, shape.file_bytes)
    words = ["".join(chance.choices(shape.letters, k=chance.randint(1, 9))) for _ in range(5000)]
    lines = (shape.space.join(chance.choices(words, k=12)) + shape.line_end for _ in range(size // 40))
    block = "".join(lines).encode()[:size].decode(errors="ignore").encode()
    for number in range(megabytes * 10**6 // size):
        with open(folder / f"{number * size // shape.file_bytes}.txt", "ab") as file:
            file.write(b"%d%s" % (number, block))  # The number keeps the files from being copies.


def measure(name: str, megabytes: int) -> bool:
    shape = SHAPES[name]
    with tempfile.TemporaryDirectory() as texts, tempfile.TemporaryDirectory() as out:
        with ProcessPoolExecutor(1) as aside:  # A child's peak starts from its parent's size.
            aside.submit(write, Path(texts), shape, megabytes).result()
        given = Path(texts, "0.txt") if name in NO_CORPUS else texts
        cost = run_glyphmill(shape.flag, given, "--count", 1, "-p", 1, "-rsd", 0, "--silent", "--output_dir", out)
    print(f"{name}, {megabytes} MB: {cost.wall:.2f} s, {cost.cpu:.2f} CPU s, {cost.megabytes:.0f} MB", flush=True)
    return name in NO_CORPUS or (cost.wall <= MOST_SECONDS and cost.megabytes < MOST_MB)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = [name for name in SHAPES if name not in NO_CORPUS]
    parser.add_argument("shapes", nargs="*", default=usual, metavar="SHAPE", help=", ".join(SHAPES))
    return [measure(name, size) for name in parser.parse_args().shapes for size in MEGABYTES].count(False)


if __name__ == "__main__":
    sys.exit(main())
