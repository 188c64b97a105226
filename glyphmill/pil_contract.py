"""Running a transform written to the OmniPrint paper's contract: (image, mask, ...) -> (image, mask)."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import Image

from glyphmill.randomness import Noise
from glyphmill.stages import Ink


def adapt(transform: Callable[..., Any]) -> Callable[..., Ink]:
    def on_ink(ink: Ink, *, _noise: Noise, **arguments: Any) -> Ink:
        paper = 255 - ink.coverage
        with _seeded_globals(_noise.seed()):
            result = transform(Image.fromarray(paper).convert("RGB"), Image.fromarray(ink.coverage).copy(), **arguments)
        if not (isinstance(result, tuple | list) and all(isinstance(r, Image.Image) for r in result[:2])):
            raise TypeError("it must return (image, mask), two PIL images")
        image, mask = (np.asarray(part.convert("L")) for part in result[:2])
        # The picture is painted through the mask, so a change to the image alone is carried over to it.
        return ink._replace(coverage=255 - image if np.array_equal(mask, ink.coverage) else mask)

    return on_ink


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """Such files draw from the global generators. Seeding them for each image keeps it repeatable."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
