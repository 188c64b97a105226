"""What glyphmill knows about one face of a font file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.files import Asset


@dataclass(frozen=True, eq=False)
class Font:
    file: Asset
    face: int  # position in a collection file
    family: str
    style: str
    postscript_name: str
    weight: int
    axes: dict[str, list[float]]  # tag: least, default, greatest
    layout_scripts: list[str]  # OpenType tags of the scripts that it has shaping rules for
    characters: list[int]  # what it truly draws, as `to_ranges` gives it; a space counts when it is blank

    @classmethod
    def from_facts(cls, file: Asset, facts: dict[str, Any]) -> "Font":
        return cls(file=file, **facts)

    def draws(self, code_points: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.searchsorted(self.characters, code_points, side="right") % 2 == 1


def to_ranges(code_points: Iterable[int]) -> list[int]:
    """Start, stop, start, stop... of the runs of consecutive code points."""
    inside = set(code_points)
    return sorted(inside ^ {code_point + 1 for code_point in inside})
