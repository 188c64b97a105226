"""The column `legibility` against Tesseract, and against the guards of a default run.

Needs `tesseract` with English, and wordfreq.
"""

import itertools
from typing import Any

import numpy as np
from tesseract import lines_in, readings

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.drawing.sample import Sample

IMAGES_A_SWEEP, THRESHOLD, BANDS = 200, 0.6, (0, 0.2, 0.4, 0.6, 0.8, 1)
FONTS = ["notosans.ttf", "notoserif.ttf", "comicneue"]
SWEEPS: dict[str, dict[str, Any]] = {
    "Blur": {"blur": (0.0, 6.0)},
    "Motion blur": {"motion_blur": (0, 0.4), "motion_angle": (0, 180)},
    "Low resolution": {"low_resolution": (0.08, 0.5)},
    "Small text": {"em_size": (3, 20)},
    "Erosion": {"morph_erosion": "20,1", "random_morph_erosion": True},
    "Noise": {"sensor_noise": (0, 40), "contrast": 0.15, "em_size": 24},
    "Low contrast": {"contrast": (0.005, 0.15), "sensor_noise": 1},
}


def would_be_eased(samples: Synthesizer, sample: Sample) -> bool:
    try:
        return bool(samples.render(sample.row | {"as_asked": False}).eased)
    except GlyphmillError:  # A run would have drawn another row.
        return True


def main() -> None:
    words = [word for line in lines_in("en", FONTS[0]) for word in line.split() if len(word) > 3]
    bands = [f"{low} to {high}" for low, high in itertools.pairwise(BANDS)]
    print(f"| Sweep | {' | '.join(bands)} | Eased under {THRESHOLD} | Eased over it |\n| --- |{' ---: |' * 7}")
    found = {}
    for name, values in SWEEPS.items():
        samples = Synthesizer(
            text=words, font=FONTS, size=40, margins=0.12, count=IMAGES_A_SWEEP, random_seed=0, as_asked=True, **values
        )
        drawn = list(samples)
        guesses = readings([own.image for own in drawn], "eng")
        found[name] = [
            (own.row["legibility"], guess == own.row["text"], would_be_eased(samples, own))
            for own, guess in zip(drawn, guesses, strict=True)
        ]
    found["All"] = [image for own in found.values() for image in own]
    for name, own in found.items():
        legibility, is_read, is_eased = np.array(own).T
        band, is_under = np.digitize(legibility, BANDS[1:-1]), legibility < THRESHOLD
        groups = [is_read[band == at] for at in range(len(bands))] + [is_eased[is_under], is_eased[~is_under]]
        print(f"| {name} | {' | '.join(f'{own.mean():.0%}' if len(own) >= 5 else '-' for own in groups)} |")


if __name__ == "__main__":
    main()
