"""Which fonts, kinds and texts have letters like those of the crops.

Each window of the crops votes for the synthetic images that hold the nearest ones. Unlike a regression, a vote cannot
run beyond what was drawn, which matters here: no font or kind is ever just like real writing.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from glyphmill.fitting.looks import Looks
from glyphmill.fitting.measures import Plane
from glyphmill.fitting.settings import Step, beyond_luck
from glyphmill.fitting.shots import Key, Shot, choices
from glyphmill.font_library.categories import categories, styles
from glyphmill.font_library.families import family_key
from glyphmill.font_library.font import Font

_MOST_VOTERS, _AT_A_TIME, _VOTES_EACH = 6000, 200, 3
_SHARPER = 2  # Nearness also goes by luck, which flattens the votes.
_MOST_DILUTED = 4
_LEAST_ODDS, _MOST_ODDS = 0.3, 5
_DOUBT_OF_A_GROUP, _DOUBT_OF_A_FILE = 8, 16  # images' worth of votes, at the usual rate, that each begins with


class Ballot:
    def __init__(self, keys: Sequence[Key], real: Looks) -> None:
        self._keys, self._voters = keys, _some(np.concatenate(real.windows))
        self._fonts: list[Font] = []
        self._votes: list[Plane] = []
        self._usual: list[Plane] = []  # what each image would get if its font made no difference

    def steps(self, shots: Sequence[Shot], drawn: Looks) -> dict[Key, Step]:
        """From these images to the crops, for settings that are shares. The votes also count towards `font_odds`."""
        sizes, windows = np.array(list(map(len, drawn.windows))), np.concatenate(drawn.windows)
        owners = np.repeat(np.arange(len(shots)), sizes)
        votes = _votes(self._voters, np.full(len(self._voters), -1), windows, owners)
        self._fonts += [shot.font for shot in shots]
        self._votes.append(votes)
        # A font gets no credit for the kind of image that favours it.
        self._usual.append(sizes * _ratios([shot.kind for shot in shots], votes, sizes, 0))

        # Plain windows are near to everything, so the images' votes for each other are the measure.
        own = _votes(_some(windows), _some(owners), windows, owners)
        more, steps = votes / votes.sum() - own / own.sum(), {}
        for key, (now, centred, share) in choices(shots, self._keys, sizes).items():
            # A window holds a digit or not, but is known only by the share of digits in its whole image.
            gain = _SHARPER * min(now * (1 - now) * share / centred.var(), _MOST_DILUTED) / share
            steps[key] = Step(now, gain * float(beyond_luck(more @ centred, more**2 @ centred**2)))
        return steps

    def font_odds(self) -> dict[str, float]:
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


def _some(rows: Plane) -> Plane:
    return rows[:: len(rows) // _MOST_VOTERS + 1]


def _ratios(groups: Sequence[Hashable], votes: Plane, usual: Plane, doubt: float) -> Plane:
    """For each image, how many times the usual votes its group got."""
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    own = np.array([numbers[group] for group in groups])
    return np.asarray((np.bincount(own, votes) + doubt) / (np.bincount(own, usual) + doubt))[own]


def _votes(voters: Plane, homes: Plane, windows: Plane, owners: Plane) -> Plane:
    """For each image, which `owners` numbers in order. No voter votes for its home."""
    votes = np.zeros(owners[-1] + 1)
    for start in range(0, len(voters), _AT_A_TIME):
        alike = voters[start : start + _AT_A_TIME] @ windows.T
        for row, home in zip(alike, homes[start:], strict=False):
            row[slice(*np.searchsorted(owners, (home, home + 1)))] = -1
        for _ in range(_VOTES_EACH):
            nearest = alike.argmax(axis=1)
            np.add.at(votes, owners[nearest], 1)
            alike[np.arange(len(nearest)), nearest] = -1
    return votes
