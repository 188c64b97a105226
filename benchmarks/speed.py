"""Time presets against the floor: the CPU time that cv2.imwrite needs merely to save the same pictures.

    python benchmarks/speed.py ['PRESET[:COUNT] [FLAGS]' ...] [--peers FOLDER]

Without presets it also times two workers and start-up. The peers run if FOLDER has their venvs, each made as in

    python3 -m venv peers/trdg && peers/trdg/bin/pip install trdg 'numpy==1.23.*' 'pillow==9.5.*' 'opencv-python<4.9'
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
from child_cost import run

import glyphmill

FLOOR_IMAGES = 4000
PRESETS = (
    "meta3", "meta5", "scene:20000", "document:10000", "handwriting:20000", "iiit-hws:20000", "digits:20000",
    "receipt:200 --output_boxes", "page:100 --output_boxes", "page:10 --output_boxes --width 2480 --size 3508",
)  # fmt: skip
Command = Callable[[Path], list[Any]]  # given a scratch folder, under which it saves its images in data/


def floor_seconds(paths: list[Path], scratch: Path) -> float:
    """A few pictures at a time, since the next child would be charged with whatever memory this process holds."""
    seconds, chosen = 0.0, paths[:: max(1, len(paths) // FLOOR_IMAGES)]
    step = min(100, max(1, 2**21 // chosen[0].stat().st_size))
    for first in range(0, len(chosen), step):
        images = [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in chosen[first : first + step]]
        start = time.process_time()
        for index, image in enumerate(images, first):
            assert image is not None
            cv2.imwrite(f"{scratch}/{index}.png", image)
        seconds += time.process_time() - start
    return seconds / len(chosen)


def against_the_floor(command: Command) -> tuple[float, float, float]:
    """Images a CPU second, times the floor, and peak megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        cost, paths = run(command(Path(scratch))), sorted(Path(scratch).glob("**/data/*.png"))
        return len(paths) / cost.cpu, cost.cpu / len(paths) / floor_seconds(paths, Path(scratch)), cost.megabytes


def wall_seconds(command: Command) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        return run(command(Path(scratch))).wall


def ours(*flags: Any) -> Command:
    return lambda scratch: [sys.executable, "-m", "glyphmill", *flags, "--silent", "--output_dir", scratch]


def preset(job: str, workers: int = 1) -> Command:
    first, *flags = job.split()
    name, _, count = first.partition(":")
    return ours("--preset", name, "--nb_processes", workers, *(["--count", count] if count else []), *flags)


def peers(folder: Path) -> Iterator[tuple[str, Command]]:
    """Those that are installed, with words about as high as `scene` and the same photos."""
    package = Path(glyphmill.__file__).parent
    photos, trdg, tiger = package / "backgrounds/images", folder / "trdg/bin/trdg", folder / "synthtiger/bin/synthtiger"

    def trdg_with(*flags: Any) -> Command:
        return lambda scratch: [trdg, "-e", "png", "-na", 2, "--output_dir", scratch / "data", *flags]

    def tiger_words(scratch: Path) -> list[Any]:
        (scratch / "words.txt").write_text("river\nMill\nSTATION\nopen\nBakery\n")
        (scratch / "fonts").mkdir()
        shutil.copy(package / "fonts/fonts/notosans.ttf", scratch / "fonts")
        config = {"words": scratch / "words.txt", "fonts": scratch / "fonts", "photos": photos}
        (scratch / "config.yaml").write_text(json.dumps(config, default=str))
        template = Path(__file__).with_name("synthtiger_template.py")
        return [tiger, "-v", "-c", 300, "-o", scratch / "data", template, "Words", scratch / "config.yaml"]

    if trdg.exists():
        yield "TextRecognitionDataGenerator, defaults", trdg_with("-c", 2000)
        effects = ("-b", 3, "-id", photos, "-k", 9, "-rk", "-bl", 1, "-rbl", "-d", 3)
        yield "TextRecognitionDataGenerator, photos and warps", trdg_with("-c", 500, *effects)
    if tiger.exists():
        yield "SynthTIGER, a light template", tiger_words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("presets", nargs="*", metavar="PRESET[:COUNT]")
    parser.add_argument("--peers", type=Path, default=Path("peers"), metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=3, help="each figure is their median")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    runs = range(options.runs)
    print("| Generator | Images a CPU second | Times the floor | Peak MB |\n| --- | ---: | ---: | ---: |")
    jobs = [(f"`{job}`", preset(job)) for job in options.presets or PRESETS]
    for name, command in [*jobs, *peers(options.peers)]:
        rate, ratio, megabytes = map(statistics.median, zip(*(against_the_floor(command) for _ in runs), strict=True))
        print(f"| {name} | {rate:,.{0 if rate >= 100 else 1}f} | {ratio:.1f} | {megabytes:.0f} |", flush=True)
    if not options.presets:
        gain = statistics.median(wall_seconds(preset("meta3:60")) / wall_seconds(preset("meta3:60", 2)) for _ in runs)
        print(f"\nTwo workers are {gain:.2f} times as fast as one.")
        for name, command in (("--help", ours("--help")), ("Ten images", ours("--count", 10))):
            print(f"{name}: {statistics.median(wall_seconds(command) for _ in range(3 * options.runs)):.2f} s")


if __name__ == "__main__":
    main()
