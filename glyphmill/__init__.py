"""Labelled images of characters and words, synthesized from fonts in any script."""

import importlib
from typing import TYPE_CHECKING, Any

from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.version import __version__

if TYPE_CHECKING:
    from glyphmill.dataset.columns import read_labels
    from glyphmill.drawing.sample import Sample
    from glyphmill.episodes.arrays import Arrays, load_arrays
    from glyphmill.episodes.episode import Episode
    from glyphmill.episodes.finite import Episodes
    from glyphmill.episodes.fresh import FreshEpisodes
    from glyphmill.exporting.export import export_dataset
    from glyphmill.fitting.fit import Fit, fit_recipe
    from glyphmill.synthesizer import Synthesizer, render_dataset

__all__ = [
    "Arrays",
    "Episode",
    "Episodes",
    "Fit",
    "FreshEpisodes",
    "GlyphmillError",
    "GlyphmillWarning",
    "Sample",
    "Synthesizer",
    "__version__",
    "export_dataset",
    "fit_recipe",
    "load_arrays",
    "read_labels",
    "render_dataset",
]
_HOMES = {
    "Arrays": "episodes.arrays",
    "Episode": "episodes.episode",
    "Episodes": "episodes.finite",
    "Fit": "fitting.fit",
    "FreshEpisodes": "episodes.fresh",
    "Sample": "drawing.sample",
    "Synthesizer": "synthesizer",
    "export_dataset": "exporting.export",
    "fit_recipe": "fitting.fit",
    "load_arrays": "episodes.arrays",
    "read_labels": "dataset.columns",
    "render_dataset": "synthesizer",
}


def __getattr__(name: str) -> Any:
    """NumPy and OpenCV load on first use, after the command line has had the chance to limit their threads."""
    if name not in _HOMES:
        raise AttributeError(f"module 'glyphmill' has no attribute {name!r}")
    return getattr(importlib.import_module(f"glyphmill.{_HOMES[name]}"), name)
