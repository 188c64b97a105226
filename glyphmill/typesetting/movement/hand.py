"""A hand that writes a line in place of a font."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glyphmill.outline import Metrics, Outline, as_points
from glyphmill.randomness import Noise
from glyphmill.typesetting.centre_lines.nibs import is_a_dot
from glyphmill.typesetting.glyphs import RULE, Glyph
from glyphmill.typesetting.movement.habits import Habits
from glyphmill.typesetting.movement.page import Manner, Page
from glyphmill.typesetting.movement.paths import Contours, followed
from glyphmill.typesetting.movement.plans import plans_of

_X_HEIGHT = 0.45  # em
_METRICS = Metrics(_X_HEIGHT, 0.0, 1e-3, _X_HEIGHT, 0.0)
_ROOM, _DOT_ROOM = 0.23 * _X_HEIGHT, 0.16 * _X_HEIGHT  # A wider pen would close the loops.
_DOT_WIDTH = 0.24 * _X_HEIGHT
_LONGEST_FALSE_START = 5  # letters


class Hand(NamedTuple):
    habits: int
    cursive: float
    haste: float
    scatter: float
    corrections: float  # the share of the words that have one
    seed: int  # of this text

    def writes(self, text: str) -> bool:
        return all(plans_of(character) or character in " \n" for character in set(text))

    def glyphs(self, text: str, start: int, stop: int, letter_spacing: float, word_spacing: float) -> list[Glyph]:
        """One for each character, and one for all that is crossed out. A join belongs to the letter it reaches."""
        line, habits, noise = text[start:stop], Habits(self.habits), Noise(self.seed, f"line at {start}")
        spacing = letter_spacing / _X_HEIGHT, word_spacing / _X_HEIGHT
        page, edges = Page(habits, Manner(self.cursive, self.scatter, *spacing), noise), [0.0]
        for word in line.split(" "):
            chance, place = noise.fractions(2) if self.corrections and word[1:].isalpha() else (1, 0)
            # Between two words, so that the image still begins and ends with its label.
            if chance < self.corrections / 2 and edges[1:]:
                page.cross_out(word[: 2 + int(place * (_LONGEST_FALSE_START - 1))], len(line))
                edges[-1] = page.space()
            overwritten = int(place * len(word)) if self.corrections / 2 <= chance < self.corrections else -1
            edges += page.write(word, range(len(edges) - 1, len(edges) - 1 + len(word)), overwritten)
            edges.append(page.space())
        xs = [_X_HEIGHT * edge for edge in edges[: len(line) + 1]]
        outlines = _by_owner(followed(page.targets(), self.haste, habits.roundness), xs) if line.strip() else {}
        glyphs = [
            Glyph(outlines.get(at), xs[at], 0, start + at, xs[at + 1] - xs[at], spaced=bool(letter_spacing))
            for at in range(len(line))
        ]
        return [*glyphs, Glyph(outlines[len(line)], xs[-1], 0, RULE, 0)] if len(line) in outlines else glyphs


def _by_owner(contours: Contours, origins: list[float]) -> dict[int, Outline]:
    points, ends, nibs, owners = contours
    nibs["room"] = np.where(is_a_dot(nibs), _DOT_ROOM, _ROOM)
    nibs["knot"] = is_a_dot(nibs) * _DOT_WIDTH
    starts = np.append(0, ends + 1)
    in_em = as_points(points * _X_HEIGHT - np.array(origins)[owners].repeat(starts[1:] - starts[:-1]))
    firsts = np.flatnonzero(np.append(True, owners[1:] != owners[:-1]))
    limits, cuts = [*firsts.tolist(), len(ends)], [*starts[firsts].tolist(), len(points)]
    ends = ends - starts[firsts].repeat(np.diff(limits))
    places = zip(owners[firsts].tolist(), pairwise(limits), pairwise(cuts), strict=True)
    return {
        owner: Outline(
            in_em[start:stop], bytes(stop - start), ends[first:last], (0,), _X_HEIGHT, _METRICS,
            traced=True, notes={"nibs": nibs[start:stop]},
        )
        for owner, (first, last), (start, stop) in places
    }  # fmt: skip
