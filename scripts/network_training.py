"""Training for the readers of letters and of digits, in NumPy alone."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from glyphmill.font_library.audit.pictures import Floats
from glyphmill.font_library.audit.small_network import softmax

BATCH = 256


def train(
    inputs: NDArray[np.float16],
    labels: NDArray[np.int64],
    groups: NDArray[np.int64],
    width: int,
    epochs: int,
    random: np.random.Generator,
) -> list[Floats]:
    """Adam, with dropout and a falling rate. Each class has a group, and is told only from the others of that."""
    apart = np.where(groups == groups[:, None], np.float32(0), np.float32(-np.inf))
    shapes = (inputs.shape[1], width), (width, len(groups))
    layers = [random.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(epochs)])
    for start in range(0, len(order) - BATCH, BATCH):
        batch = order[start : start + BATCH]
        seen = inputs[batch].astype(np.float32)
        gate = ((scores := seen @ layers[0]) > 0) * (random.random(scores.shape) < 0.9) / np.float32(0.9)
        error = softmax((hidden := scores * gate) @ layers[1] + apart[labels[batch]])
        error[np.arange(BATCH), labels[batch]] -= 1
        rate = 0.002 * (1 - start / len(order))
        slopes = seen.T @ (error @ layers[1].T * gate), hidden.T @ error
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope**2 - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-6) + 0.05 * layer)
    return layers


def save(layers: list[Floats], path: Path) -> None:
    stored = {}
    for name, layer in zip(("hidden", "output"), layers, strict=True):
        stored[f"{name}_scale"] = scale = np.abs(layer).max(0) / 63
        stored[name] = np.round(layer / scale).astype(np.int8)
    np.savez_compressed(path, allow_pickle=False, **stored)
