"""Running a transform written to the OmniPrint paper's contract: (image, mask, ...) -> (image, mask)."""

import random
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from PIL import Image

from glyphmill.stages import Ink, Pixels


def adapt(transform: Callable[..., Any]) -> Callable[..., Ink]:
    def apply(coverage: Pixels, arguments: dict[str, Any]) -> Pixels:
        result = transform(
            Image.fromarray(255 - coverage).convert("RGB"), Image.fromarray(coverage).copy(), **arguments
        )
        if not (isinstance(result, tuple | list) and all(isinstance(r, Image.Image) for r in result[:2])):
            raise TypeError("it must return (image, mask), two PIL images")
        image, mask = (np.asarray(part.convert("L")) for part in result[:2])
        # The picture is painted through the mask, so a change to the image alone is carried over to it.
        return 255 - image if np.array_equal(mask, coverage) else mask

    def on_ink(ink: Ink, **arguments: Any) -> Ink:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        result = apply(ink.coverage, arguments)
        lost_ink = cv2.sumElems(result)[0] < 0.98 * cv2.sumElems(ink.coverage)[0]
        if result.shape == ink.coverage.shape and (_touches_border(result) or lost_ink):
            # Such a file cannot say how far it moves ink, so try it again with room and see.
            random.setstate(python_state)
            np.random.set_state(numpy_state)
            pad = min(max(result.shape) // 2, 2 * min(result.shape))
            roomy = apply(np.pad(ink.coverage, pad), arguments)
            result = _unclipped(roomy, pad, result)
        return ink._replace(coverage=result)

    return on_ink


def _unclipped(roomy: Pixels, pad: int, tight: Pixels) -> Pixels:
    """A window of `tight`'s shape that holds all the ink; or `tight` if it lost none, or is drawn on edge to edge."""
    height, width = tight.shape
    if roomy.shape != (height + 2 * pad, width + 2 * pad) or _touches_border(roomy):
        return tight
    left, top, wide, high = cv2.boundingRect(roomy)
    if not wide or (min(left, top) >= pad and left + wide <= pad + width and top + high <= pad + height):
        return tight
    zoom = max(1, (wide + 2) / width, (high + 2) / height)
    width, height = round(width * zoom), round(height * zoom)
    x, y = max(min(pad, left - 1), left + wide + 1 - width), max(min(pad, top - 1), top + high + 1 - height)
    return np.asarray(Image.fromarray(roomy).crop((x, y, x + width, y + height)))


def _touches_border(coverage: Pixels) -> bool:
    return bool(coverage[[0, -1]].any() or coverage[:, [0, -1]].any())
