"""What glyphmill knows about one face of a font file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.font_library.findings import NOT_IN_WORDS, NOT_SIMPLIFIED, Finding
from glyphmill.font_library.ranges import size, to_set, unpacked
from glyphmill.system.assets import Asset

_MOST_SPACES = 17  # in Unicode


@dataclass(frozen=True, eq=False)
class Font:
    file: Asset
    face: int  # position in a collection file
    family: str  # the same for all its weights, widths and italics
    style: str
    postscript_name: str
    weight: int
    axes: dict[str, list[float]]  # tag: least, default, greatest
    layout_scripts: list[str]  # OpenType tags of the scripts that it has shaping rules for
    characters: list[int]  # what it truly draws, as `to_ranges` gives it; a space counts when it is blank
    findings: tuple[Finding, ...] = ()  # why other characters of its map are not among them
    design: str = ""  # the same for duplicates
    overruled: bool = False

    @classmethod
    def from_facts(cls, file: Asset, facts: dict[str, Any]) -> "Font":
        findings = tuple(Finding(kind, unpacked(steps)) for kind, steps in facts["findings"].items())
        facts = facts | {"characters": unpacked(facts["characters"]), "findings": findings}
        return cls(file, **facts)

    @property
    def name(self) -> str:
        """As messages and verdict files spell it."""
        return f"{self.file.name}#{self.face}" if self.face else self.file.name

    @property
    def is_noto_sans(self) -> bool:
        """Of the bundled fonts, these are the plainest, and between them they have the most scripts."""
        return self.file.name.startswith("notosans")

    @property
    def is_left_out(self) -> bool:
        return size(self.characters) <= _MOST_SPACES and all(chr(c).isspace() for c in to_set(self.characters))

    @property
    def main_reason(self) -> str:
        """Why it is left out."""
        if not self.findings:
            return "it maps no Unicode character"
        return max(self.findings, key=lambda f: (f.kind not in ("empty", "inked-space"), size(f.characters))).reason

    def draws(self, code_points: NDArray[np.int64]) -> NDArray[np.bool_]:
        return _inside(self.characters, code_points)

    def suits_simplified(self, code_points: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Whether it draws them, and in a form that is right in Simplified Chinese."""
        return self.draws(code_points) & ~self._withheld(code_points, NOT_SIMPLIFIED)

    def suits_words(self, code_points: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Whether it draws them, and nothing is known against the way that it sets them in words."""
        return self.draws(code_points) & ~self._withheld(code_points, *NOT_IN_WORDS)

    def _withheld(self, code_points: NDArray[np.int64], *kinds: str) -> NDArray[np.bool_]:
        found = (_inside(finding.characters, code_points) for finding in self.findings if finding.kind in kinds)
        return sum(found, np.zeros(len(code_points), np.bool_))


def _inside(ranges: list[int], code_points: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.searchsorted(ranges, code_points, side="right") % 2 == 1
