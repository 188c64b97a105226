"""Odds for the fonts whose letters are like those of the crops."""

from collections.abc import Hashable, Sequence

import numpy as np

from glyphmill.fitting.measures import Plane
from glyphmill.fitting.studio import Shot
from glyphmill.font_library.categories import categories, styles
from glyphmill.font_library.families import family_key
from glyphmill.font_library.font import Font

_MOST_VOTERS, _AT_A_TIME, _VOTES_EACH = 6000, 200, 3
_SHARPER = 2  # Nearness also goes by the text and by luck, which flattens the votes.
_LEAST_ODDS, _MOST_ODDS = 0.3, 5
_DOUBT_OF_A_GROUP, _DOUBT_OF_A_FILE = 8, 16  # images' worth of votes, at the usual rate, that each begins with


class Ballot:
    """Each window of the crops votes for the synthetic images that hold the nearest ones."""

    def __init__(self, real: Sequence[Plane]) -> None:
        every = np.concatenate(real)
        self._voters = every[:: len(every) // _MOST_VOTERS + 1]
        self._fonts: list[Font] = []
        self._votes: list[Plane] = []
        self._usual: list[Plane] = []  # what each image would get if its font made no difference

    def add(self, shots: Sequence[Shot], windows: Sequence[Plane]) -> None:
        sizes = np.array(list(map(len, windows)), float)
        votes = _votes(self._voters, np.concatenate(windows), np.repeat(np.arange(len(shots)), sizes.astype(int)))
        # A font gets no credit for the kind of image that favours it.
        self._usual.append(sizes * _ratios([shot.kind for shot in shots], votes, sizes, 0))
        self._votes.append(votes)
        self._fonts += [shot.font for shot in shots]

    def odds(self) -> dict[str, float]:
        """A font has few images, so it begins with the odds of its style, its category and its family."""
        fonts, votes, usual = self._fonts, np.concatenate(self._votes), np.concatenate(self._usual)
        distinct = list(dict.fromkeys(fonts))
        category_of = dict(zip(distinct, categories(distinct), strict=True))
        names, worth, ratios = [font.file.name for font in fonts], max(usual.mean(), _VOTES_EACH), np.ones(len(fonts))
        for grouping in (styles, category_of.get, family_key):
            ratios *= _ratios(list(map(grouping, fonts)), votes, usual * ratios, _DOUBT_OF_A_GROUP * worth)
        ratios *= _ratios(names, votes, usual * ratios, _DOUBT_OF_A_FILE * worth)
        odds = (ratios**_SHARPER / np.mean(ratios**_SHARPER)).clip(_LEAST_ODDS, _MOST_ODDS)
        return {name: round(own, 1) for name, own in zip(names, odds.tolist(), strict=True)}


def _ratios(groups: Sequence[Hashable], votes: Plane, usual: Plane, doubt: float) -> Plane:
    """For each image, how many times the usual votes its group got."""
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    own = np.array([numbers[group] for group in groups])
    return np.asarray((np.bincount(own, votes) + doubt) / (np.bincount(own, usual) + doubt))[own]


def _votes(voters: Plane, drawn: Plane, owners: Plane) -> Plane:
    votes = np.zeros(owners[-1] + 1)
    for start in range(0, len(voters), _AT_A_TIME):
        alike = voters[start : start + _AT_A_TIME] @ drawn.T
        for _ in range(_VOTES_EACH):
            nearest = alike.argmax(axis=1)
            np.add.at(votes, owners[nearest], 1)
            alike[np.arange(len(nearest)), nearest] = -1
    return votes
