"""What boxes add to the CPU time of a whole run, with one worker and the bundled fonts."""

import argparse
import tempfile

from child_cost import run_glyphmill

COUNTS = {"scene": 3000, "document": 1000, "handwriting": 2000, "receipt": 40, "page": 30}
WAYS = {"All levels": "--output_boxes", "Lines alone": "--output_boxes --box_levels lines"}


def seconds(preset: str, count: int, flags: str = "") -> float:
    with tempfile.TemporaryDirectory() as folder:
        fixed = "--random_seed", 0, "--nb_processes", 1, "--output_dir", folder
        return run_glyphmill("--preset", preset, "--count", count, *fixed, *flags.split()).cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=list(COUNTS))
    print(f"| Preset | Images | CPU seconds without boxes | {' | '.join(WAYS)} |\n| --- |{' ---: |' * (2 + len(WAYS))}")
    for preset in parser.parse_args().presets:
        seconds(preset, 1)  # It fills the caches.
        plain = seconds(preset, count := COUNTS[preset])
        ratios = " | ".join(f"{seconds(preset, count, flags) / plain:.2f} times" for flags in WAYS.values())
        print(f"| `{preset}` | {count:,} | {plain:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
