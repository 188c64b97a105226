"""The CPU time from a change in the studio to the first images of the new sheet, for every preset.

python benchmarks/studio.py [PRESET...]

Each preset is drawn once, as when it is chosen. Then --blur takes several values with the seed held. The times are
those of the process that draws, and include the encoding of the answer.
"""

import json
import os
import statistics
import sys
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2

from glyphmill.cli.studio import read_flags
from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.studio.answers import Answers
from glyphmill.studio.draft import Start
from glyphmill.studio.lane import settle

BLURS = ["0.3", "0.4", "0.5", "0.6", "0.7"]


def timed(answers: Answers, changes: dict[str, str]) -> tuple[float, int]:
    began = time.process_time()
    answer = answers("sheet", json.dumps({"changes": changes}).encode())
    json.dumps(answer)
    return time.process_time() - began, len(answer["images"])


def main() -> None:
    cv2.setNumThreads(1)
    settle(is_urgent=True)
    answers = Answers(Start({}, read_flags))
    print("| Preset | First sheet (s) | Redraw, median (s) | Redraw, slowest (s) | Images at first |")
    print("| --- | --- | --- | --- | --- |")
    for preset in sys.argv[1:] or PRESET_NAMES:
        changes = {"preset": preset, "random_seed": "0"}
        first, _ = timed(answers, changes)
        seconds, images = zip(*(timed(answers, changes | {"blur": blur}) for blur in BLURS), strict=True)
        print(f"| {preset} | {first:.2f} | {statistics.median(seconds):.2f} | {max(seconds):.2f} | {min(images)} |")


if __name__ == "__main__":
    main()
