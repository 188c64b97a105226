"""Rows that are drawn as asked, and their legibility."""

import warnings

import numpy as np
import pytest

from glyphmill import GlyphmillError, Synthesizer
from tests.support import grey, one
from tests.test_docs import blocks

THRESHOLD = 0.6  # as docs/hard-images.md gives it
WORD = {"text": "minimum 68", "font": "notoserif.ttf", "size": 40, "margins": 0.1, "random_seed": 0}
TOO_STRONG = [
    {"blur": 5},
    {"defocus": 0.2},
    {"motion_blur": 0.4},
    {"low_resolution": 0.1},
    {"gaussian_prior_resizing": 60},
    {"contrast": 0.01},
    {"morph_erosion": "25,2"},
    {"morph_opening": 40},
    {"morph_tophat": 1},
    {"scale_x": 0.02},
    {"stretch_ascender": -500},
    {"thermal": 0.11, "text": "بيت", "font": None},
    {"dot_matrix": 0.11, "text": "警察", "font": None},
    {"photocopy": 1, "photocopy_toner": -1},
    {"letterpress": 1, "letterpress_ink": -1},
    {"hand_warp": 0.2, "pen_width": 0.5, "font": "notosans.ttf"},
    {"neighbours": 1, "text": "a"},
    {"size": 5},
    {"em_size": 0.5},
]


@pytest.mark.parametrize("values", TOO_STRONG, ids=lambda values: next(iter(values)))
def test_what_would_be_eased_or_refused_is_drawn_from_the_row_as_it_was_chosen(values):
    samples = Synthesizer(**WORD | values, as_asked=True)
    (asked,), sample = samples.source.sampler.rows([0]), samples[0]
    assert asked.items() <= sample.row.items()
    assert 0 <= sample.row["legibility"] <= 1
    assert samples.render(sample.row).pixels.tobytes() == sample.pixels.tobytes()
    try:
        guarded = samples.render(sample.row | {"as_asked": False})
    except GlyphmillError as error:
        refusal = str(error)
    else:
        refusal = ""
        assert guarded.eased
        assert guarded.row["legibility"] is None
    assert not refusal or "too small" in refusal


def test_a_mild_row_is_the_picture_that_it_would_be_otherwise():
    asked, guarded = (one("mill", blur=1, sensor_noise=5, as_asked=own) for own in (True, False))
    assert asked.pixels.tobytes() == guarded.pixels.tobytes()
    assert asked.row.keys() - guarded.row.keys() == {"as_asked", "legibility"}


@pytest.mark.parametrize("preset", ["scene", "document", "handwriting", "meta5"])
def test_the_presets_bear_a_text_of_which_nothing_is_left(preset):
    for sample in Synthesizer(preset=preset, morph_erosion="60,3", as_asked=True, ink_box=True, random_seed=0)[:12]:
        assert sample.mask.getbbox() or (sample.row["legibility"], sample.row["ink_left"]) == (0, None)
        assert sample.boxes


@pytest.mark.parametrize("colours", [{"stroke_fill": "255,255,255"}, {"ink_tone": 130, "paper_tone": 130}])
def test_text_in_the_colour_of_its_ground_is_a_blank_image(colours):
    sample = one(as_asked=True, **colours)
    assert np.ptp(grey(sample.image)) == sample.row["legibility"] == 0


def test_hue_counts_only_where_the_image_keeps_it():
    colours = {"stroke_fill": "255,0,0", "background": "0,130,0", "as_asked": True}
    assert one(**colours).row["legibility"] > 0.9
    assert one(**colours, image_mode="L").row["legibility"] < 0.01


def test_text_that_cannot_lie_in_its_image_is_refused_and_not_swapped():
    with pytest.raises(GlyphmillError, match="It would fit at --em_size"):
        Synthesizer(text="R", em_size=(10, 100), as_asked=True, random_seed=0)[:20]


@pytest.mark.parametrize(
    ("name", "levels", "more"),
    [
        ("blur", [0, 1.5, 2, 3, 5], {}),
        ("low_resolution", [1, 0.4, 0.3, 0.2, 0.1], {}),
        ("contrast", [1, 0.2, 0.1, 0.04, 0.015], {}),
        ("sensor_noise", [0, 5, 10, 20, 40], {"contrast": 0.15, "size": 24}),
        ("morph_erosion", ["1,1", "4,1", "7,1", "11,1", "19,1"], {}),
        ("em_size", [40, 20, 12, 7, 3], {"size": 64}),
    ],
)
def test_legibility_falls_steadily_and_passes_the_threshold_about_where_easing_begins(name, levels, more):
    samples = [Synthesizer(**WORD | more | {name: level}, as_asked=True) for level in levels]
    found = [own[0].row["legibility"] for own in samples]
    assert (np.diff(found) < 0).all()
    assert found[0] > THRESHOLD > 2 * found[-1]
    for own, legibility in zip(samples, found, strict=True):
        try:
            is_eased = bool(own.render(own[0].row | {"as_asked": False}).eased)
        except GlyphmillError:
            is_eased = True
        assert is_eased == (legibility < THRESHOLD) or abs(legibility - THRESHOLD) < 0.2


def test_render_keeps_it_and_can_set_it(run):
    flags = "--text minimum -c 3 -rsd 0"
    asked = run(f"{flags} --blur 6 --as_asked", "asked")
    assert asked.column("blur_radius") == ["6"] * 3
    again = run("render out/asked")
    assert (again.image_bytes(), again.column("legibility")) == (asked.image_bytes(), asked.column("legibility"))
    run(flags, "sharp")
    changed = run("render out/sharp --set as_asked=true blur=6")
    assert (changed.image_bytes(), changed.column("legibility")) == (asked.image_bytes(), asked.column("legibility"))
    assert max(map(float, run("render out/asked --set as_asked=false").column("blur_radius"))) < 6


def test_a_grid_that_is_drawn_as_asked_has_nothing_to_warn_of():
    with warnings.catch_warnings(action="error"):
        samples = list(Synthesizer(text="minimum", grid="blur=0,9", count=1, as_asked=True))
    assert [(own.row["blur_radius"], own.row["eased"]) for own in samples] == [(0, None), (9, None)]


PLUGIN = """
from glyphmill.stages import Guard, Picture, TextLost

def transform(picture: Picture, *, dim: float = 0.0, guard: Guard) -> Picture:
    if dim > 0.5:
        {}
    return picture.recoloured(picture.pixels * (1 - dim))
"""


@pytest.mark.parametrize(("line", "dim"), [("guard.text_lost(dim=0.5)", 1), ("raise TextLost(dim=0.5)", 0.5)])
def test_a_plugin_goes_on_if_it_asks_the_guard(tmp_path, line, dim):
    (path := tmp_path / "dimming.py").write_text(PLUGIN.format(line))
    assert one(plugin=path, dim=1, as_asked=True).row["dim"] == dim
    assert one(plugin=path, dim=1).row["dim"] == 0.5


def test_the_commands_in_the_docs_run(run):
    for line in "".join(blocks("docs/hard-images.md", "sh")).splitlines():
        assert len(run(line.split("  #")[0].removeprefix("glyphmill ")).rows) >= 12
