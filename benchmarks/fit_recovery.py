"""How well `glyphmill fit` recovers known settings from glyphmill's own images.

    python benchmarks/fit_recovery.py [FONT_PACK]

The fit sees only the image files, whose texts, fonts and writers come from another seed than its own.
"""

import sys
import tempfile
import time
import warnings
from typing import Any

import numpy as np

from glyphmill import GlyphmillWarning, Synthesizer
from glyphmill.fitting.fit import fit_recipe

CROPS = 150


def case(preset: str, **truth: Any) -> tuple[str, dict[str, Any]]:
    return preset, truth


CASES: list[tuple[str, dict[str, Any]]] = [
    case("handwriting", size=48, ink_tone=30, paper_tone=200, pen_width=0.3, hand_slant=0.8, hand_width=1.6,
         padding=0.15, side_padding=0.5, blur=1.1, sensor_noise=2),
    case("handwriting", size=64, ink_tone=90, paper_tone=240, pen_width=0.15, hand_slant=-0.3, hand_width=0.9,
         padding=0.05, side_padding=0.1, blur=0.5, sensor_noise=6),
    case("handwriting", size=40, ink_tone=[180, 240], paper_tone=[20, 90], pen_width=[0.14, 0.34],
         hand_slant=[-0.3, 0.7], padding=[0.02, 0.2], blur=[0.3, 1.0], words_per_line=[3, 5]),
    case("iiit-hws", size=64, ink_tone=60, ink_noise=12, paper_tone=210, paper_noise=14, stroke_gain=0.09, shear_x=0.3,
         padding=0.1, blur=0.6),
    case("iiit-hws", size=48, ink_tone=110, ink_noise=28, paper_tone=235, paper_noise=4, stroke_gain=0.03,
         shear_x=-0.2, padding=0.2, blur=0.8),
    case("digits", size=28, ink_tone=220, paper_tone=30, pen_width=0.12, hand_slant=0.5, padding=0.08, blur=0.4,
         sensor_noise=5),
    case("digits", size=40, ink_tone=40, paper_tone=220, pen_width=0.26, hand_slant=-0.2, padding=0.2, blur=1.2),
    case("document", size=32, ink_tone=50, paper_tone=190, stroke_gain=0.05, shear_x=0.2, padding=0.18, blur=0.7,
         sensor_noise=8),
    case("scene", size=40, stroke_gain=0.06, shear_x=0.25, padding=0.2, side_padding=0.4, blur=1.0, sensor_noise=4),
]  # fmt: skip


def main() -> None:
    warnings.simplefilter("ignore", GlyphmillWarning)
    fonts: dict[str, Any] = {"font_pack": sys.argv[1:]} if sys.argv[1:] else {}
    for preset, truth in CASES:
        with tempfile.TemporaryDirectory() as folder:
            samples = Synthesizer(preset=preset, random_seed=1, count=CROPS, **fonts, **truth)
            dataset = samples.write(output_dir=folder, nb_processes=1)
            start = time.process_time()
            fit = fit_recipe(dataset / "data", preset=preset, **fonts)
        print(f"\n{preset}, {time.process_time() - start:.0f} CPU seconds\n{'':16}{'true':>14}{'middle':>9}  range")
        for name, true in truth.items():
            found = fit.fitted.get(name, np.nan)
            print(f"{name:16}{true!s:>14}{np.mean(found):9.3g}  {found}")
        print(*fit.notes, sep="\n", end="\n" * bool(fit.notes), flush=True)


if __name__ == "__main__":
    main()
