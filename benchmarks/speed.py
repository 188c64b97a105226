"""Time presets against the floor: the CPU time that cv2.imwrite needs merely to save the same pictures.

python benchmarks/speed.py [PRESET[:COUNT] ...]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2

RUNS, FLOOR_IMAGES = 3, 4000
DEFAULT = ("meta3", "meta5", "scene:20000", "document:5000")


def floor_seconds(paths: list[Path], scratch: Path) -> float:
    """A few pictures at a time, since the next child would be charged with whatever memory this process holds."""
    seconds, chosen = 0.0, paths[:: max(1, len(paths) // FLOOR_IMAGES)]
    for first in range(0, len(chosen), 100):
        images = [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in chosen[first : first + 100]]
        start = time.process_time()
        for index, image in enumerate(images, first):
            assert image is not None
            cv2.imwrite(f"{scratch}/{index}.png", image)
        seconds += time.process_time() - start
    return seconds / len(chosen)


def measure(job: str) -> tuple[float, float, float]:
    """Images a CPU second, times the floor, and peak megabytes; start-up included."""
    preset, _, count = job.partition(":")
    with tempfile.TemporaryDirectory() as scratch:
        flags = ["--preset", preset, "-p", "1", "--silent", "--output_dir", scratch, "--output_subdir", "set"]
        process = subprocess.Popen([sys.executable, "-m", "glyphmill", *flags, *(["-c", count] if count else [])])
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{job} failed.")
        paths = sorted(Path(scratch, "set", "data").iterdir())
        each = (usage.ru_utime + usage.ru_stime) / len(paths)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return 1 / each, each / floor_seconds(paths, Path(scratch)), megabytes


def main() -> None:
    cv2.setNumThreads(1)
    print("| Preset | Images a CPU second | Times the floor | Peak MB |\n| --- | ---: | ---: | ---: |")
    for job in sys.argv[1:] or DEFAULT:
        rate, ratio, megabytes = map(statistics.median, zip(*(measure(job) for _ in range(RUNS)), strict=True))
        print(f"| `{job.partition(':')[0]}` | {rate:,.0f} | {ratio:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
