"""Whether time and memory follow the pixels: each transform's examples at two sizes, and whole runs of large images."""

import argparse
import importlib
import shlex
import tempfile
import time
import tracemalloc
from collections.abc import Iterator

from child_cost import run_glyphmill

WORD = "--text Mill --font notoserif.ttf --padding 0.12 --count 1 --random_seed 0"
STAGES = ("ink", "paint", "image")  # The others have no pixels.
A4 = "--preset document --size 3508 --width 2480 --wrap 24 --em_size 60 --words_per_line 50"
RUNS = {
    "`scene` at 512": "--preset scene --text Mill --size 512",
    "`scene` at 2,048": "--preset scene --text Mill --size 2048",
    "`scene` at 4,096": "--preset scene --text Mill --size 4096",
    "`document` on A4 at 300 dpi": A4,
}


def examples(names: list[str]) -> Iterator[str]:
    from glyphmill.recipes.transform_files import load_pipeline

    for transform in load_pipeline():
        if transform.name in names or (not names and transform.stage in STAGES):
            yield from getattr(importlib.import_module(f"glyphmill.transforms.{transform.path.stem}"), "EXAMPLES", ())


def cost_a_pixel(flags: str, size: int) -> tuple[float, float]:
    """Nanoseconds, and bytes of arrays, for the row that is left after any easing."""
    from glyphmill import Synthesizer
    from glyphmill.cli.flags import recipe_parser

    words = shlex.split(f"{WORD} {flags} --size {size}")
    source = Synthesizer(**vars(recipe_parser(words, "", "").read(words))).source
    source.samples([0]) if size <= 256 else None
    tracemalloc.start()
    start = time.process_time()
    (sample,) = source.samples([0])
    pixels = sample.mask_pixels.size
    seconds, (_, peak) = time.process_time() - start, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return 1e9 * seconds / pixels, peak / pixels


def sweep(names: list[str], small: int, large: int) -> None:
    print(f"| Flags | ns a pixel at {small} | at {large} | Bytes a pixel at {large} |\n| --- | ---: | ---: | ---: |")
    for flags in ["", *examples(names)]:
        (before, _), (after, size) = cost_a_pixel(flags, small), cost_a_pixel(flags, large)
        print(f"| `{flags}` | {before:.0f} | {after:.0f} | {size:.0f} |", flush=True)


def runs(count: int) -> None:
    print("| Run | CPU seconds an image | Peak MB |\n| --- | ---: | ---: |")
    for name, flags in RUNS.items():
        with tempfile.TemporaryDirectory() as folder:
            cost = run_glyphmill(*flags.split(), "-c", count, "--random_seed", 0, "-p", 1, "--output_dir", folder)
        print(f"| {name} | {cost.cpu / count:.2f} | {cost.megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["transforms", "runs"])
    parser.add_argument("names", nargs="*", help="Only these transforms.")
    parser.add_argument("--sizes", nargs=2, type=int, default=[256, 2048])
    parser.add_argument("--count", type=int, default=5, help="Images in a run.")
    given = parser.parse_args()
    sweep(given.names, *given.sizes) if given.what == "transforms" else runs(given.count)


if __name__ == "__main__":
    main()
