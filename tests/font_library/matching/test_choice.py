"""A favour never lets one family take over."""

from dataclasses import replace

import numpy as np
import pytest

from glyphmill.font_library.categories import favours
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.matching.choice import FontChoice


def shares(favoured, able, pick):
    fonts = [replace(bundled_fonts()[0], family=f"Family {at}") for at in range(len(favoured))]
    choice = FontChoice(fonts, None, favoured)
    picks = [getattr(choice, pick)((1 << able) - 1, *own) for own in np.random.default_rng(0).random((4000, 2))]
    return np.bincount(picks, minlength=able) / len(picks)


@pytest.mark.parametrize("pick", ["pick", "pick_loyally"])
def test_of_eight_or_more_families_none_gets_over_a_quarter(pick):
    random = np.random.default_rng(1)
    for _ in range(8):
        favoured = random.choice([0.3, 1, 6, 84], 30, p=[0.3, 0.5, 0.1, 0.1]).tolist()
        assert shares(favoured, int(random.integers(8, 16)), pick).max() < 0.25


@pytest.mark.parametrize("pick", ["pick", "pick_loyally"])
def test_the_other_families_keep_their_proportions(pick):
    found = shares([84, 2, 2, 1, 1, 1, 1, 2] + [6] * 40, 8, pick)
    assert found == pytest.approx([0.2, 0.16, 0.16, 0.08, 0.08, 0.08, 0.08, 0.16], abs=0.025)


def test_joined_latin_letters_win_no_favour_for_another_script():
    fonts = [font for font in bundled_fonts() if font.file.name in ("notosans.ttf", "sacramento.ttf")]
    assert favours(fonts, {"joined": 14}, "mill 25") == [1, 14]
    assert favours(fonts, {"joined": 14}, "水车 a") == [1, 1]
