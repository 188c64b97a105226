"""For each --format: the CPU time and peak memory of writing and verifying, the size, and the time of a random read.

python benchmarks/storage.py [--count 100000]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from child_cost import run_glyphmill

from glyphmill.dataset.reading import open_dataset
from glyphmill.recipes.output_options import FORMATS

FLAGS = "--preset meta3 --dict greek --no_equal_char --random_seed 0 -p 1 --silent"
_READS = 2000


def read_seconds(folder: Path, count: int) -> float:
    """Once each file has been opened."""
    dataset, chance = open_dataset(folder), random.Random(0)
    rows = [{"image_name": f"set_{chance.randrange(count)}.png"} for _ in range(2 * _READS)]
    for half in (rows[:_READS], rows[_READS:]):
        started = time.process_time()
        for row in half:
            dataset.file(row)
    return (time.process_time() - started) / _READS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--read", type=Path, help=argparse.SUPPRESS)
    count, folder = (arguments := parser.parse_args()).count, arguments.read
    if folder:  # In a process of its own, since a child's peak memory starts from its parent's.
        print(f"{1e6 * read_seconds(folder, count):.0f} |")
        return
    print(f"| Format | Write, µs | Peak MB at 1,000 | at {count:,} | data/, MB | Verify, µs | Random read, µs |")
    for format in FORMATS:
        with tempfile.TemporaryDirectory() as scratch:
            flags = f"{FLAGS} --format {format} --output_dir {scratch} --output_subdir"
            small = run_glyphmill(*flags.split(), "small", "--count", 1000)
            large = run_glyphmill(*flags.split(), "set", "--count", count)
            size = sum(entry.stat().st_size for entry in os.scandir(Path(scratch, "set/data"))) / 1e6
            write = (large.cpu - small.cpu) / (count - 1000)
            verify = run_glyphmill("verify", f"{scratch}/set").cpu / count
            cells = [1e6 * write, small.megabytes, large.megabytes, size, 1e6 * verify]
            print(f"| {format} | {' | '.join(f'{cell:.0f}' for cell in cells)} | ", end="", flush=True)
            subprocess.run([sys.executable, __file__, f"--count={count}", f"--read={scratch}/set"], check=True)


if __name__ == "__main__":
    main()
