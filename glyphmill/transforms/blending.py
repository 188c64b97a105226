from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.options import Flag
from glyphmill.pixels.large import LARGE, by_bands
from glyphmill.pixels.painting import as_pixels, paste, surroundings, tones
from glyphmill.stages import Layers, Pixels
from glyphmill.values import Colour

EXAMPLES = ["--background image --stroke_fill 200,30,30 --image_blending_method poisson"]
_LARGEST_MATRIX = 64

Method = Annotated[Literal["trivial", "poisson"], Flag("-blend")]
Field = NDArray[np.float32]


def sample(*, image_blending_method: Method = "trivial") -> dict[str, Any]:
    """
    image_blending_method: Choose how the text is laid on the background. trivial pastes it. poisson blends it in,
        keeping the stronger of the text's and the background's gradients at each point.
    """
    return {"image_blending_method": image_blending_method}


def transform(layers: Layers, *, image_blending_method: Method) -> Layers:
    """Choose how the text is laid on the background."""
    layers.blend = poisson if image_blending_method == "poisson" else None
    return layers


def poisson(layers: Layers) -> Pixels:
    background = as_pixels(layers.background, layers.mask.shape)
    flat = Colour(*map(round, cv2.mean(background, layers.mask)[:3]))
    text, blended = paste(layers, flat), np.empty_like(background)
    for own in (slice(0, 1), slice(1, 2), slice(2, 3)) if layers.mask.size > LARGE else (slice(3),):
        change = solve_poisson(_divergences(text[..., own], list(flat)[own], background[..., own]))
        blended[..., own] = (background[..., own] + change + 0.5).clip(0, 255)
    return _with_the_text_kept(blended, paste(layers, background), layers)


def _divergences(on_flat: Pixels, flat: Sequence[int], background: Pixels) -> Field:
    text = np.pad(on_flat - np.array(flat, np.float32), ((1, 1), (1, 1), (0, 0)))
    ground = np.pad(background, ((1, 1), (1, 1), (0, 0)), "edge").astype(np.float32)
    return _divergence(text[:, 1:-1], ground[:, 1:-1], 0) + _divergence(text[1:-1], ground[1:-1], 1)


def _divergence(text: Field, ground: Field, axis: int) -> Field:
    """Of what must be added to the ground's gradient, where the text's is the stronger."""
    own, under = np.diff(text, axis=axis), np.diff(ground, axis=axis)
    return np.diff((own - under) * (abs(own) > abs(under)), axis=axis)


def _with_the_text_kept(blended: Pixels, pasted: Pixels, layers: Layers) -> Pixels:
    """Strong edges in the ground can wash a stroke out. Then lean toward the pasted text, as little as will do."""
    heart = (layers.coverage > 0.9 * layers.coverage.max()).view(np.uint8)
    ground = surroundings(layers) * (layers.mask == 0)

    def gaps(picture: Pixels) -> tuple[float, float]:
        (text_low, text_high), (low, high) = tones(picture, heart), tones(picture, ground)
        return low - text_high, text_low - high

    plain, got = max(zip(gaps(pasted), gaps(blended), strict=True))
    if plain <= 0 or got >= (wanted := min(plain, layers.least_contrast) * 2 / 3):
        return blended
    share = (wanted - got) / (plain - got)
    return cv2.addWeighted(pasted, share, blended, 1 - share, 0)


def solve_poisson(divergence: Field) -> Field:
    """The u, zero just outside the image, whose five-point Laplacian this is."""
    height, width = divergence.shape[:2]
    spectrum = _sine_transform(_sine_transform(divergence.transpose(2, 0, 1)))
    spectrum /= _eigenvalues(height)[:, None] + _eigenvalues(width)
    return _sine_transform(_sine_transform(spectrum)).transpose(1, 2, 0)


def _sine_transform(planes: Field) -> Field:
    """Orthonormal DST-I along the last axis, which then changes place with the one before."""
    length = planes.shape[-1]
    if length <= _LARGEST_MATRIX and planes.shape[-2] <= _LARGEST_MATRIX:
        return (np.ascontiguousarray(planes) @ _sines(length)).swapaxes(1, 2)

    def band(rows: slice) -> Field:
        spectrum = np.fft.rfft(np.pad(planes[:, rows], ((0, 0), (0, 0), (1, 0))), 2 * length + 2)
        return (spectrum.imag[..., 1:-1] * -((2 / (length + 1)) ** 0.5)).swapaxes(0, 1)

    return by_bands(planes.shape[1:], band).transpose(1, 2, 0)


@lru_cache(maxsize=_LARGEST_MATRIX)
def _sines(length: int) -> Field:
    steps = np.arange(1, length + 1)
    return (np.sin(np.outer(steps, steps) * np.pi / (length + 1)) * (2 / (length + 1)) ** 0.5).astype(np.float32)


def _eigenvalues(length: int) -> Field:
    return (2 * np.cos(np.arange(1, length + 1) * np.pi / (length + 1)) - 2).astype(np.float32)
