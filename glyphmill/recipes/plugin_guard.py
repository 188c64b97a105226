"""Calling users' transform files, which may draw from the global generators and may return anything."""

import random
import threading
import traceback
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.outline import Outline
from glyphmill.pixels.corners import convex
from glyphmill.randomness import Noise
from glyphmill.stages import Frame, Ink, Layers, Picture, Sheet

_GENERATORS = threading.RLock()  # All threads share them.


def guarded(transform: Callable[..., Any], path: Path) -> Callable[..., Any]:
    """The global generators are seeded for each image, so that it can be drawn again, and then put back."""

    def call(subject: Any, *, _noise: Noise, **arguments: Any) -> Any:
        if isinstance(subject, Outline):  # Its points may be those of a cached glyph.
            subject = subject.moved(subject.points.copy())
        # What it adds to a sheet is called later.
        later: list[list[Any]] = [subject.maps, subject.finishes] if isinstance(subject, Sheet) else []
        before = list(map(len, later))
        with _GENERATORS:
            python_state, numpy_state = random.getstate(), np.random.get_state()
            random.seed(seed := _noise.seed())
            np.random.seed(seed)
            try:
                return _checked(subject, transform(subject, **arguments))
            finally:
                random.setstate(python_state)
                np.random.set_state(numpy_state)
                for own, count in zip(later, before, strict=True):
                    own[count:] = [naming_failures(added, path) for added in own[count:]]

    return call


def naming_failures(hook: Callable[..., Any], path: Path) -> Callable[..., Any]:
    """What goes wrong in it becomes a message with its file and line."""

    @wraps(hook)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return hook(*arguments, **keywords)
        except MemoryError:
            raise
        except Exception as error:
            raise GlyphmillError(failure(path, error)) from error

    return call


def failure(path: Path, error: Exception) -> str:
    if isinstance(error, GlyphmillError):
        return str(error)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) == path]
    return f"{path.name}{f', line {lines[-1]},' if lines else ''} failed: {type(error).__name__}: {error}"


def _checked(given: Any, result: Any) -> Any:
    if type(result) is not type(given):
        raise TypeError(f"it must return the {type(given).__name__}")
    if isinstance(result, Picture):
        if np.shape(result.pixels) != given.pixels.shape:
            raise ValueError(f"its pixels must keep the shape {given.pixels.shape}")
        return result.recoloured(_as_bytes(result.pixels))
    if isinstance(result, Ink):
        if np.ndim(result.coverage) != 2 or not np.size(result.coverage):
            raise ValueError("its coverage must have two dimensions")
        return result._replace(coverage=_as_bytes(result.coverage))
    if isinstance(result, Outline):
        if np.shape(result.points) != given.points.shape or not (abs(result.points) < 1e4).all():
            raise ValueError("it must return as many points as it was given, all finite and in em")
        return result.moved(np.asarray(result.points, float))
    if isinstance(result, Frame):
        _check_frame(result)
    if isinstance(result, Layers):
        fills = ("foreground", "background", "outline")
        textured = [name for name in fills if isinstance(getattr(result, name), np.ndarray)]
        # Textures are mixed by a coverage of any type, and rounding it would change the pictures of stored datasets.
        for name in ("mask", *(textured or ["coverage"])):
            setattr(result, name, _as_bytes(getattr(result, name)))
    return result


def _check_frame(frame: Frame) -> None:
    frame.margins, frame.padding = _numbers(frame.margins, 4, "margins"), _numbers(frame.padding, 4, "padding")
    frame.corners = None if frame.corners is None else convex(_numbers(frame.corners, 8, "corners"))
    for field in fields(frame):
        if not np.isfinite(getattr(frame, field.name) or 0).all():
            raise ValueError(f"its {field.name} must be a finite number")
    if min(frame.height, frame.font_size, 1 - sum(frame.margins[1::2])) <= 0:
        raise ValueError("its height, font_size and margins must leave room for the text")


def _numbers(given: Any, count: int, name: str) -> tuple[Any, ...]:
    if np.shape(given) != (count,) or not np.isfinite(given).all():
        raise ValueError(f"its {name} must be {count} finite numbers")
    return tuple(given)


def _as_bytes(levels: Any) -> Any:
    return np.ascontiguousarray(levels if levels.dtype == np.uint8 else np.rint(levels.clip(0, 255)), np.uint8)
