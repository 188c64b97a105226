"""Crops to fit to."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from glyphmill import Synthesizer


def bars(slope=0.0, thick=4, ink=40, paper=220, height=48):
    """Five strokes whose slant, width and margins are known without any font."""
    large = np.full((48 * 4, 160 * 4), paper, np.uint8)
    for x in range(40, 121, 20):
        corners = [(x + dx - slope * dy, 24 + dy) for dx, dy in ((0, -12), (thick, -12), (thick, 12), (0, 12))]
        cv2.fillPoly(large, [np.rint(4 * np.array(corners)).astype(np.int32)], ink)
    return np.asarray(Image.fromarray(large).resize((height * 10 // 3, height), Image.Resampling.BOX).convert("RGB"))


def saved(folder, images):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, image in enumerate(images):
        (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(Path(folder, f"{number}.png"))
    return Path(folder)


def drawn(count, **options):
    return [sample.image for sample in Synthesizer(random_seed=1, count=count, **options)]
