"""Real and synthetic images, described in the same numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphmill.fitting.measures import Plane, Table, has_light_ink, measure_all
from glyphmill.fitting.textures import Shapes, as_read, texture, windows
from glyphmill.fitting.transcriptions import make_up, told_by
from glyphmill.stages import Pixels
from glyphmill.text.unicode import grapheme_count

_MOST_WEIGHT = 16


class Looks(NamedTuple):
    measures: Table
    features: Plane  # a row for each image
    names: list[str]  # of the first features. The rest are textures.
    windows: list[Plane]
    weights: Plane  # about as the letters in each image, since those are what a recognizer gets right or wrong
    lengths: Plane  # of the texts if the crops have any, and else of the ink


class Eye:
    """It sees in synthetic images what can be seen in these crops: of their texts, only what transcriptions tell."""

    def __init__(self, crops: Sequence[Pixels], texts: Sequence[str | None], light_ink: bool | None) -> None:
        self._light_ink, self._told = light_ink, told_by(texts)
        self._shapes = Shapes([windows(self._plane(pixels)) for pixels in crops])
        self.real = self.look_at(crops, texts)

    def look_at(self, images: Sequence[Pixels], texts: Sequence[str | None]) -> Looks:
        measures, planes = measure_all(images, self._light_ink), list(map(self._plane, images))
        placed = [self._shapes.placed(windows(plane)) for plane in planes]
        weights, lengths = measures["aspect"].clip(1, _MOST_WEIGHT), measures["length"]
        named = {name: own for name, own in measures.items() if own.ndim == 1 and name not in ("aspect", "length")}
        if self._told:
            letters = np.array([grapheme_count(text) if text else np.nan for text in texts])
            shares = [make_up(text or "") for text in texts]
            named |= {
                name: _filled(np.array([own.get(name, np.nan) for own in shares]), weights) for name in self._told
            }
            named["letter_width"] = _filled(np.log(lengths / letters), weights)
            lengths = letters[np.isfinite(letters)]
        features = np.column_stack([*named.values(), list(map(texture, planes))])
        return Looks(measures, features, list(named), placed, weights, lengths)

    def _plane(self, pixels: Pixels) -> Plane:
        return as_read(pixels, has_light_ink(pixels) if self._light_ink is None else self._light_ink)


def _filled(column: Plane, weights: Plane) -> Plane:
    """What is not known is taken to be as usual."""
    known = np.isfinite(column)
    return np.where(known, column, np.average(column[known], weights=weights[known]) if known.any() else 0)
