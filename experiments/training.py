"""What every training loop needs: tensors on the device, batches, and a checkpoint to resume from."""

import copy
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

SECONDS_BETWEEN_SAVES = 30.0


def on_device(array: NDArray[Any], device: str) -> Tensor:
    """Copies to a GPU without waiting for the work that it has queued."""
    tensor = torch.from_numpy(np.array(array, order="C"))
    return tensor if device == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


def as_images(pixels: NDArray[np.uint8], device: str) -> Tensor:
    """Bytes (..., height, width, channels) as values in [0, 1] (..., channels, height, width)."""
    return on_device(pixels, device).movedim(-1, -3) / 255


def resized(images: Tensor, size: int) -> Tensor:
    return nn.functional.interpolate(images, size, mode="bilinear")


def shuffled_batches(count: int, size: int, steps: int, random: np.random.Generator) -> NDArray[np.int64]:
    """(steps, size) positions below `count`, taken from one shuffled pass after another."""
    passes = [random.permutation(count) for _ in range(-(-steps * size // count))]
    return np.concatenate(passes)[: steps * size].reshape(steps, size)


class Checkpoint:
    """The state of a run between two stages. A stage's randomness must follow from the seed and its number alone."""

    def __init__(self, path: Path, model: nn.Module, *others: Any) -> None:
        """`others` are optimizers and the like: anything with a `state_dict`."""
        self._path, self._model, self._parts = path, model, (model, *others)
        self._state: dict[str, Any] = {"done": 0, "log": [], "score": None, "best": None}
        if path.exists():
            self._state, saved = torch.load(path, map_location="cpu", weights_only=True)
            for part, state in zip(self._parts, saved, strict=True):
                part.load_state_dict(state)
            print(f"Resuming after stage {self._state['done']}.", file=sys.stderr)

    @property
    def log(self) -> list[dict[str, Any]]:
        return self._state["log"]

    def remaining(self, stages: int) -> Iterator[int]:
        saved = time.monotonic()
        for stage in range(self._state["done"], stages):
            yield stage
            self._state["done"] = stage + 1
            if time.monotonic() - saved >= SECONDS_BETWEEN_SAVES:
                partial = self._path.with_suffix(".partial")
                torch.save((self._state, [part.state_dict() for part in self._parts]), partial)
                partial.replace(self._path)
                saved = time.monotonic()

    def note(self, **figures: float) -> None:
        self.log.append({name: round(value, 4) for name, value in figures.items()})
        print(", ".join(f"{name} {value:g}" for name, value in self.log[-1].items()), file=sys.stderr)

    def keep_if_best(self, validation_score: float) -> None:
        if self._state["score"] is None or validation_score > self._state["score"]:
            self._state |= {"score": validation_score, "best": copy.deepcopy(self._model.state_dict())}

    def best_model(self) -> nn.Module:
        model = copy.deepcopy(self._model)
        model.load_state_dict(self._state["best"])
        return model
