"""What one sample costs by `samples[i]`, against a sample of `take`, on the same shuffled indices.

python benchmarks/indexing.py [PRESET ...]
"""

import random
import sys
import time
from collections.abc import Callable

import cv2

import glyphmill

INDICES, RUNS = 2000, 5


def microseconds(draw: Callable[[], object]) -> float:
    """CPU time for each index, in the quickest run. So the glyphs are cached, for both ways alike."""
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        draw()
        times.append(time.process_time() - start)
    return min(times) / INDICES * 1e6


def report(preset: str) -> None:
    samples = glyphmill.Synthesizer(preset=preset, random_seed=0, count=20_000 if "meta" not in preset else 20)
    indices = random.Random(0).sample(range(len(samples)), INDICES)
    together, alone = microseconds(lambda: samples.take(indices)), microseconds(lambda: [samples[i] for i in indices])
    print(f"| `{preset}` | {together:,.0f} | {alone:,.0f} | {alone / together:.1f} |", flush=True)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print("| Preset | `take`, µs | `samples[i]`, µs | Ratio |\n| --- | ---: | ---: | ---: |")
    for name in sys.argv[1:] or ["meta3", "scene"]:
        report(name)
