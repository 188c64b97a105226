"""What a sample costs by `samples[i]` and by `take`, in CPU time, on shuffled indices.

python benchmarks/indexing.py [PRESET ...]
"""

import random
import statistics
import sys
import time
from collections.abc import Callable

import cv2

import glyphmill

INDICES, RUNS = 2000, 5


def microseconds(draw: Callable[[list[int]], object], indices: list[int]) -> float:
    start = time.process_time()
    draw(indices)
    return (time.process_time() - start) / len(indices) * 1e6


def report(preset: str) -> None:
    samples = glyphmill.Synthesizer(preset=preset, random_seed=0, count=20 if "meta" in preset else 30_000)
    order = random.Random(0).sample(range(len(samples)), 2 * RUNS * INDICES)
    new = [order[first : first + INDICES] for first in range(0, len(order), INDICES)]
    ways = [samples.take, lambda indices: [samples[index] for index in indices]]
    # In an epoch no index comes twice. Where they do, every glyph is still in the cache, which favours `take`.
    for name, runs in (("Each once, as in an epoch", new), ("The same again and again", new[-1:] * len(new))):
        times = [microseconds(ways[at % 2], indices) for at, indices in enumerate(runs)]
        together, alone = statistics.median(times[::2]), statistics.median(times[1::2])
        print(f"| `{preset}` | {name} | {together:,.0f} | {alone:,.0f} | {alone / together:.1f} |", flush=True)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print("| Preset | Indices | `take`, µs | `samples[i]`, µs | Ratio |\n| --- | --- | ---: | ---: | ---: |")
    for name in sys.argv[1:] or ["meta3", "scene"]:
        report(name)
