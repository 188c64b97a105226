"""A colour that the user fixed is used exactly, whatever is painted on or beside it."""

import numpy as np
import pytest

from tests.support import grey, ink, one

PAIRS = [
    ((200,) * 3, (150,) * 3),
    ((60, 70, 80), (140, 110, 120)),
    ((0,) * 3, (80,) * 3),
    ((200, 60, 60), (40, 140, 60)),
]
LOCAL = [
    {"shadow": 0.04},
    {"shadow": 0.06, "shadow_softness": 0.02},
    {"extrusion": 0.05},
    {"ruled_lines": 0.5},
    {"show_through": 0.25},
    {"neighbours": 1},
    {"sign_edge": 0.5},
    {"paper_fibres": 8},
    {"shadow": 0.04, "outline": "255,0,0"},
]
pytestmark = pytest.mark.filterwarnings("ignore:.*little contrast")


def word(text, ground, **options):
    colours = {"stroke_fill": ",".join(map(str, text)), "background": ",".join(map(str, ground))}
    return one("Mill", size=64, margins=0.15, **colours | options)


def commonest(sample, where):
    colours, counts = np.unique(np.asarray(sample.image)[where], axis=0, return_counts=True)
    return tuple(colours[counts.argmax()])


@pytest.mark.parametrize("effect", LOCAL, ids=" ".join)
def test_text_and_ground_keep_their_colours(effect):
    for text, ground in PAIRS:
        sample = word(text, ground, **effect)
        assert commonest(sample, ink(sample) == 0) == ground
        assert (np.asarray(sample.image)[ink(sample) == 1] == text).all(1).sum() > 200


@pytest.mark.parametrize(
    "effect", [{"paper_grain": 30}, {"texture": 2}, {"ground_shading": 128}, {"paper_stains": 0.4}]
)
def test_an_effect_all_over_the_ground_fades_and_the_ground_stays(effect):
    for level, under in ((200, 150), (70, 120), (0, 90)):
        sample = word((level,) * 3, (under,) * 3, **effect)
        # Text of the ground's own grey has no gap to keep, so there the effect is whole.
        whole = grey(word((under + 10, under - 5, under), (under,) * 3, **effect).image)
        ground, gain = ink(sample) == 0, sample.row["background_tone"][0]
        assert gain > 0 and abs(grey(sample.image) - under - gain * (whole - under))[ground].max() <= 1.5
        near = ground & (np.roll(ink(sample), 1, 0) > 0)
        assert abs(grey(sample.image)[near] - level).min() >= abs(level - under) * 2 / 3 - 1.5


def test_a_photo_gives_way_to_a_fixed_colour_under_an_effect():
    sample = one("Mill", foreground_image=True, background="150,150,150", shadow=0.04)
    assert commonest(sample, ink(sample) == 0) == (150, 150, 150)
    assert abs(grey(sample.image)[ink(sample) == 1] - 150).min() >= 71


@pytest.mark.parametrize("ground", ["150,150,150", "image"])
def test_shading_varies_about_the_fixed_colour_of_the_text(ground):
    for seed in range(6):
        sample = one("Mill", stroke_fill="110,110,110", text_shading=128, background=ground, random_seed=seed)
        gain, bias = sample.row["foreground_tone"]
        assert 110 * gain + bias == pytest.approx(110)
        levels, around = (
            grey(sample.image)[where]
            for where in (ink(sample) == 1, (ink(sample) == 0) & (np.roll(ink(sample), 1, 0) > 0))
        )
        assert max(levels.min() - around.max(), around.min() - levels.max()) >= 25


@pytest.mark.parametrize("effect", ["shadow", "extrusion"])
def test_a_cast_goes_by_a_line_and_not_by_the_paragraph(effect):
    """Straight down from twelve lines, it must not reach the next line."""
    cast = {effect: 0.08, f"{effect}_angle": -90}
    sample = one("\n".join(["mmm"] * 12), size=700, margins=0.1, stroke_fill="0,0,0", background="255,255,255", **cast)
    rows = (grey(sample.image) < 250).any(1)
    assert np.count_nonzero(np.diff(rows.astype(int)) == 1) == 12
    assert rows.sum() > (ink(sample) > 0).any(1).sum() + 12


def test_any_mix_of_fixed_colours_textures_and_shading_draws():
    random = np.random.default_rng(0)
    for seed in range(60):
        text, ground, ring = (",".join(map(str, colour)) for colour in random.integers(0, 256, (3, 3)))
        fills = {"background": random.choice([ground, "image"]), "outline": [None, ring, "image"][seed % 3]}
        sample = one("H", size=48, stroke_fill=text, text_shading=128, paper_grain=20, random_seed=seed, **fills)
        assert 0 < sample.row["foreground_tone"][0] <= 1
