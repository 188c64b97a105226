"""Fonts come as often as their weights say, and no family takes over."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont

from glyphmill import GlyphmillWarning, Synthesizer
from glyphmill.font_library.categories import favours
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.matching.choice import FontChoice
from glyphmill.font_library.recipe_fonts import select_fonts
from tests.support import FONTS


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


def test_styles_weigh_a_face_within_its_family_and_the_family_by_its_faces():
    plain = replace(bundled_fonts()[0], family="One", axes={}, weight=400, style="Regular")
    fonts = [plain, replace(plain, weight=700), replace(plain, weight=700, style="Bold Oblique")]
    fonts += [replace(plain, family="Two", weight=300)]
    favoured = favours(fonts, {"bold": 4, "italic": 0.25, "light": 0.5}, "a")
    assert favoured == [1, 4, 1, 0.5]
    picks = [FontChoice(fonts, None, favoured).pick(15, *own) for own in np.random.default_rng(0).random((2000, 2))]
    assert np.bincount(picks) / 2000 == pytest.approx([0.8 / 6, 0.8 * 4 / 6, 0.8 / 6, 0.2], abs=0.03)


def test_odds_name_families_or_files_and_multiply_a_favour():
    fonts = ["notosans", "sacramento", "comicneue"]
    with pytest.warns(GlyphmillWarning, match="not among this run's fonts: Sacremento. Did you mean Sacramento"):
        odds = {"noto-sans": 3, "sacramento.ttf": 2, "Sacremento": 9}
        samples = Synthesizer(text="a", font=fonts, font_odds=odds, font_favour={"joined": 3}, count=600, random_seed=0)
    found = Counter(sample.row["font_file"].split(".")[0] for sample in samples)
    assert [found[name] / 600 for name in fonts] == pytest.approx([0.3, 0.6, 0.1], abs=0.05)


def test_odds_take_a_path_for_its_file_and_keep_no_folder(run):
    dataset = run(f"--text a -c 20 --font notosans oswald --font_odds {FONTS / 'oswald.ttf'}=999 -rsd 0")
    assert set(dataset.column("font_file")) == {"oswald.ttf"}
    assert str(FONTS) not in (dataset.folder / "manifest.json").read_text()


def test_arabic_ligatures_win_the_favour_for_stacked_faces(tmp_path):
    font = TTFont(FONTS / "notonaskharabic.ttf")
    lam, noon, hah, meem, seen, stroke = map(font.getBestCmap().get, map(ord, "لنحمسـ"))
    rules = f"feature rlig {{ sub [{lam} {noon}] {hah} by {meem}; }} rlig;"
    # Without its own joining forms, it needs some letter that joins along a level stroke.
    rules += "".join(f"feature {form} {{ sub {seen} by {stroke}; }} {form};" for form in ("init", "medi", "fina"))
    addOpenTypeFeaturesFromString(font, f"languagesystem arab dflt; {rules}", tables=["GSUB"])
    font.save(tmp_path / "stacked.ttf")
    fonts = select_fonts({"font": ["notonaskharabic.ttf"]}) + select_fonts({"font": [str(tmp_path / "stacked.ttf")]})
    assert favours(fonts, {"stacked": 8}, "كتاب") == [1, 8]
    assert favours(fonts, {"stacked": 8}, "book") == [1, 1]
