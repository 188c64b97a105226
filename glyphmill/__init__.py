"""Labelled images of characters and words, synthesized from fonts in any script."""

import importlib
from typing import TYPE_CHECKING, Any

from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.version import __version__

if TYPE_CHECKING:
    from glyphmill.sample import Sample
    from glyphmill.synthesizer import Synthesizer, render_dataset

__all__ = ["GlyphmillError", "GlyphmillWarning", "Sample", "Synthesizer", "__version__", "render_dataset"]
_HOMES = {"Sample": "sample", "Synthesizer": "synthesizer", "render_dataset": "synthesizer"}


def __getattr__(name: str) -> Any:
    """NumPy and OpenCV load on first use, after the command line has had the chance to limit their threads."""
    if name not in _HOMES:
        raise AttributeError(f"module 'glyphmill' has no attribute {name!r}")
    return getattr(importlib.import_module(f"glyphmill.{_HOMES[name]}"), name)
