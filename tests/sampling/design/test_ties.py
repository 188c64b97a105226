import warnings
from collections import Counter

import pytest
from scipy import stats

from glyphmill import Synthesizer
from glyphmill.recipes.recipe import build_recipe
from tests.sampling.design.test_grid import rows_of

ANGLES = {"text": list("abc"), "rotation": "choice(-30,0,30)", "count": 6000}


def assignment(rows, source, target):
    """Where the tie held. Each level of the source must have one level of the target."""
    pairs = {(row[source], row[target]) for row in rows if any(row[name] for name in row if name.endswith("_held"))}
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


@pytest.mark.parametrize("share", [0, 0.1, 0.95, 1])
def test_a_tie_holds_at_its_rate_and_the_other_levels_share_the_rest(share):
    rows, own = rows_of(tie=f"rotation=text:{share}", **ANGLES), {"a": -30, "b": 0, "c": 30}
    assert [row["rotation_tie_held"] for row in rows] == [row["rotation"] == own[row["text"]] for row in rows]
    for text in own:
        seen = Counter(row["rotation"] for row in rows if row["text"] == text)
        assert stats.binomtest(seen[own[text]], 2000, share).pvalue > 0.001
        one, other = (seen[angle] for angle in own.values() if angle != own[text])
        assert share == 1 or stats.binomtest(one, one + other).pvalue > 0.001


def test_the_other_levels_keep_their_weights():
    rows = rows_of(tie="rotation=text:0", **ANGLES | {"rotation": "choice(-30:1,0:2,30:6,45:0)"})
    for text, (angle, share) in {"a": (0, 2 / 8), "b": (-30, 1 / 7), "c": (-30, 1 / 3)}.items():
        angles = [row["rotation"] for row in rows if row["text"] == text]
        assert len(set(angles)) == 2 and stats.binomtest(angles.count(angle), 2000, share).pvalue > 0.001


def test_sets_of_other_strengths_seeds_and_sizes_share_their_assignment():
    options = {"dict": "ascii_digits", "stroke_fill": "choice(red,green,blue)"}
    train = rows_of(tie="stroke_fill=text:0.95", count=300, **options)
    test = rows_of(tie={"stroke_fill": "text:0.2"}, count=60, equal_char=True, random_seed=1, **options)
    expected = {str(digit): [(255, 0, 0), (0, 128, 0), (0, 0, 255)][digit % 3] for digit in range(10)}
    assert assignment(train, "text", "stroke_fill") == assignment(test, "text", "stroke_fill") == expected


def test_a_tie_changes_nothing_else():
    options = {"preset": "meta3", "dict": "ascii_digits", "equal_char": False, "rotation": "choice(0,9)", "count": 50}
    for plain, tied in zip(rows_of(**options), rows_of(tie="rotation=text:0.9", **options), strict=True):
        assert plain | {"rotation": 0} == {name: tied[name] for name in plain} | {"rotation": 0}


@pytest.mark.parametrize(
    ("options", "source", "target", "expected"),
    [
        ({"tie": "font=text", "font": ["oswald", "inter"]}, "text", "font_file", {"a": "oswald.ttf", "b": "inter.ttf"}),
        ({"tie": "text=font", "font": ["oswald", "inter"]}, "font_file", "text", {"oswald.ttf": "a", "inter.ttf": "b"}),
        (
            {"tie": "background=text:0.8", "background": ["image", "quasicrystal"]},
            *("text", "background", {"a": "image", "b": "quasicrystal"}),
        ),
        (
            {"tie": "background_image_name=text:0.8", "background": "image"},
            *("text", "background_image_name", {"a": "brick.jpg", "b": "coffee.jpg"}),
        ),
        (
            {"tie": "blur=rotation:0.8", "blur": "choice(off,1)", "rotation": "choice(5:3,9)"},
            *("rotation", "blur_radius", {5: None, 9: 1}),
        ),
        ({"tie": "kind=text", "kinds": {"x": {}, "y": {"blur": 1}}}, "text", "recipe_kind", {"a": "x", "b": "y"}),
        ({"tie": "rotation=writer", "rotation": "choice(1,2)", "writers": 3}, "writer", "rotation", {0: 1, 1: 2, 2: 1}),
        (
            {"tie": ["shear_x=rotation", "rotation=text"], "rotation": "choice(1,2)", "shear_x": "choice(0,0.1)"},
            *("text", "shear_x", {"a": 0, "b": 0.1}),
        ),
        (
            {
                "tie": "stroke_fill=background",
                "stroke_fill": "choice(white,black)",
                "background": "choice(black,white)",
            },
            *("background_color", "stroke_fill", {(0, 0, 0): (255, 255, 255), (255, 255, 255): (0, 0, 0)}),
        ),
    ],
)
def test_any_two_factors_can_be_tied(options, source, target, expected):
    assert assignment(rows_of(text=["a", "b"], count=60, **options), source, target) == expected


def test_a_tied_set_is_drawn_again_from_its_rows(run):
    made = run("--text a b --background image quasicrystal white --tie background=text:0.5 -c 24 -rsd 0", "set")
    assert set(made.column("background_tie_held")) == {"True", "False"}
    assert run("render out/set").image_bytes() == made.image_bytes()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--rotation -30 30 --tie rotation=text:0.9", "rotation is continuous"),
        ("--blur 'normal(1,1)' --tie font=blur", "blur is continuous"),
        ("--tie rotation=text", "rotation has no levels"),
        ("--rotation 5 --tie rotation=text", "two levels or more of rotation"),
        ("--text a --tie font=text", "two levels or more of text"),
        ("--tie font=text:95", "95 is not between 0 and 1"),
        ("--tie font", "such as rotation=text:0.95"),
        ("--tie font=txet", "Did you mean text?"),
        ("--tie font=text text=font", "circle"),
        ("--tie font=font", "circle"),
        ("--tie font=text --grid font", "--grid or --equal_char does"),
        ("--tie text=font --equal_char", "--grid or --equal_char does"),
    ],
)
def test_a_bad_tie_gets_one_line(run, line, said):
    assert said in run.refused(line)


TIED = {"preset": "digits", "stroke_fill": "choice(red,lime)", "tie": "stroke_fill=text"}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (TIED, []),
        (TIED | {"image_mode": "L", "binarize": 0.5}, ["--image_mode RGB.", "--binarize off."]),
        (TIED | {"preset": "meta3", "equal_char": False, "image_mode": "L"}, ["--image_mode RGB."]),
        (TIED | {"stroke_fill": "choice(white,gray)", "binarize": None}, []),
        ({"preset": "digits", "background": "navy"}, ["--image_mode RGB."]),
        ({"stroke_fill": "red", "image_mode": "L"}, []),
        ({"preset": "digits"}, []),
    ],
)
def test_colours_that_would_not_show_are_warned_of(options, advice):
    with warnings.catch_warnings(record=True, action="always") as said:
        build_recipe(options)
    assert [str(own.message).partition("Add ")[2] for own in said] == advice


def test_tied_colours_show_in_every_image_of_a_grey_preset():
    for sample in Synthesizer(**TIED, count=40, random_seed=0):
        red, green, _ = sample.pixels.sum(axis=(0, 1)).tolist()
        assert (red > 2 * green) if sample.row["stroke_fill"] == (255, 0, 0) else (green > 2 * red)
