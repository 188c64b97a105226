"""Where a preset's CPU time goes, in microseconds an image, without the time to import.

python benchmarks/stages.py PRESET[:COUNT] ...
"""

import gc
import sys
import tempfile
import time
from collections import Counter
from typing import Any

import cv2

import glyphmill
from glyphmill import data_generator
from glyphmill.dataset import encoding
from glyphmill.dataset.write import appending
from glyphmill.sampling import sampler

PARTS = {
    "rows": (sampler.Sampler, "rows"),
    "outlines": (data_generator, "shaped"),
    "identity": (data_generator, "keeping_identity"),
    "placing": (data_generator, "placed"),
    "ink": (data_generator, "inked"),
    "painting": (data_generator, "picture_of"),
    "legibility": (data_generator, "keeping_visible"),
    "other transforms": (data_generator, "through"),
    "labels": (appending.Saver, "save"),
    "PNG": (encoding, "_pngs"),
    "files": (appending.Saver, "_write"),
}
spent: Counter[str] = Counter()  # nanoseconds, by part
running = ["other"]


def charge_to(part: str, owner: Any, name: str) -> None:
    """Time in a part that this one calls is not this one's."""
    function = getattr(owner, name)

    def timed(*arguments: Any, **named: Any) -> Any:
        running.append(part)
        start = time.process_time_ns()
        try:
            return function(*arguments, **named)
        finally:
            spent[running.pop()] += (taken := time.process_time_ns() - start)
            spent[running[-1]] -= taken

    setattr(owner, name, timed)


def main() -> None:
    cv2.setNumThreads(1)
    gc.set_threshold(50_000)
    for part, (owner, name) in PARTS.items():
        charge_to(part, owner, name)
    print(f"| Preset | {' | '.join([*PARTS, 'other'])} |\n| --- |{' ---: |' * (len(PARTS) + 1)}")
    for preset, _, count in (job.partition(":") for job in sys.argv[1:]):
        spent.clear()
        counted: dict[str, Any] = {"count": int(count)} if count else {}
        with tempfile.TemporaryDirectory() as scratch:
            spent["other"] -= time.process_time_ns()
            samples = glyphmill.Synthesizer(preset=preset, random_seed=0, **counted)
            samples.write(output_dir=scratch, nb_processes=1)
            spent["other"] += time.process_time_ns()
        cells = (f"{spent[part] / len(samples) / 1000:.0f}" for part in [*PARTS, "other"])
        print(f"| `{preset}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
