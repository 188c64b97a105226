"""Planted weaknesses come first, and chance is called chance."""

import math
import random
import shutil

import numpy as np
import pytest
from scipy import stats

from glyphmill import score_predictions
from glyphmill.scoring import evidence as measure
from glyphmill.scoring import gathering
from glyphmill.scoring.gathering import Gathered, anything, colour, number
from tests.support import Dataset, edit_table


def scored(dataset, fails, **options):
    """`fails` gives a row's chance of being misread."""
    chooser = random.Random(0)
    guesses = {row["image_name"]: row["text"] + "#" * (chooser.random() < fails(row)) for row in dataset.rows}
    return score_predictions(dataset.folder, guesses, **options)


def channels(row):
    return [int(part) for part in row["stroke_fill"].strip("()").split(",")]


WEAKNESSES = {
    "rotation": lambda row: abs(float(row["rotation"])) > 14,
    "jpeg": lambda row: bool(row["jpeg"]),
    "label_length": lambda row: len(row["text"]) > 7,
    "font_file": lambda row: row["font_file"] == "inter.ttf",
    "stroke_fill (grey)": lambda row: np.dot(channels(row), [0.299, 0.587, 0.114]) < 70,
    "stroke_fill (hue)": lambda row: channels(row)[2] > 40 + max(channels(row)[:2]),
}


@pytest.mark.parametrize("name", WEAKNESSES)
def test_a_planted_weakness_comes_first(varied, name):
    score = scored(varied, lambda row: 0.8 if WEAKNESSES[name](row) else 0.1)
    assert score.factors[0].name == name and name in score.notes[-1]
    assert {factor.columns[0] for factor in score.factors if factor.matters} == {name.split()[0]}


@pytest.mark.parametrize("rate", [0.005, 0.3])
def test_nothing_stands_out_by_chance(varied, rate):
    score = scored(varied, lambda row: rate)
    assert score.failures and not any(factor.stands_out for factor in score.factors)
    assert "any better than chance" in score.notes[-1]
    clutter = {"noise_seed", "image_name", "family_name", "postscript_name", "font_weight", "offset_vertical", "text"}
    assert clutter.isdisjoint(name for factor in score.factors for name in (factor.name, *factor.same_as))


def test_bins_hold_what_they_say(varied):
    score = scored(varied, WEAKNESSES["jpeg"])
    *bins, off = score.factors[0].groups
    assert (off.name, off.images, off.accuracy) == ("(off)", varied.column("jpeg").count(""), 100)
    values = [int(cell) for cell in varied.column("jpeg") if cell]
    assert [own.images for own in bins] == [sum(own.low <= value <= own.high for value in values) for own in bins]
    assert sum(own.images for own in bins) == len(values) and bins == sorted(bins, key=lambda own: own.low)
    assert 95 < score.factors[0].explains <= 100


def test_the_users_own_columns(varied, tmp_path):
    chooser = random.Random(1)

    def add(row):
        box = chooser.choice("ab")
        row |= {
            "box": box,
            "box_again": box * 2,
            "batch": f"b{chooser.randrange(400)}",
            "id": row["image_name"],
        }

    edit_table(folder := shutil.copytree(varied.folder, tmp_path / "own"), add)
    score = scored(Dataset(folder), lambda row: 0.35 if row["box"] == "a" else 0.15)
    factors = {factor.name: factor for factor in score.factors}
    assert [factor.name for factor in score.factors if factor.stands_out] == ["box"] and "id" not in factors
    assert factors["box"].same_as == ["box_again"] and len(factors["batch"].groups) > 300


def test_where_all_are_wrong_the_size_of_the_errors_tells(varied):
    guesses = {
        row["image_name"]: "" if row["jpeg"] and int(row["jpeg"]) < 60 else row["text"] + "#" for row in varied.rows
    }
    score = score_predictions(varied.folder, guesses)
    assert score.accuracy == 0 and "median" in score.notes[-1]
    assert {factor.name for factor in score.factors if factor.matters} == {"jpeg", "label_length"}


@pytest.mark.parametrize(("groups", "rate"), [(2, 0.5), (10, 0.02), (150, 0.3), (150, 0.01)])
def test_chance_seldom_gives_evidence_however_many_the_groups(groups, rate):
    chooser = np.random.default_rng(0)
    codes = np.arange(300) % groups
    found = [measure.evidence(codes, chooser.random(300) < rate) for _ in range(200)]
    assert np.mean(np.array(found) > math.log(20)) <= 0.05 and np.median(found) <= 0


def test_the_evidence_is_a_ratio_of_scipys_likelihoods(monkeypatch):
    monkeypatch.setattr(measure, "_WEIGHTS", np.array([[8.0]]))
    images, failures, rate = np.array([10, 20, 30]), np.array([9, 2, 4]), 0.25
    failed = np.concatenate([np.arange(n) < k for n, k in zip(images, failures, strict=True)])
    ratios = stats.betabinom.pmf(failures, images, 8 * rate, 8 * (1 - rate)) / stats.binom.pmf(failures, images, rate)
    expected = math.log((ratios.prod() + (2 / 3 + ratios / 3).prod()) / 2)
    assert measure.evidence(np.repeat([0, 1, 2], images), failed) == pytest.approx(expected)


@pytest.mark.parametrize(("last", "kind"), [("0.5", number), ("(1, 2, 3)", anything), ("n/a", anything)])
def test_a_long_column_keeps_its_amounts(last, kind):
    column = Gathered(is_text=False)
    for block in ([""], [str(n) for n in range(3000)], ["", last]):
        column.add(block)
    assert column.cells is None and column.kind is kind
    assert np.flatnonzero(np.isnan(column.amounts())).tolist() == [0, 3001]
    assert kind is anything or column.amounts()[[3000, -1]].tolist() == [2999, 0.5]


def test_colours_after_empty_cells():
    column = Gathered(is_text=False)
    column.add([""])
    column.add(["(1, 2, 3)"])
    assert column.kind is colour and column.amounts()[1] == 0x010203


def test_an_effect_goes_before_its_angle(run):
    dataset = run("-c 400 -rsd 0 --shadow 0.02 0.06 --shadow_angle 0 360 --chance shadow=0.5")
    first, *others = scored(dataset, lambda row: 0.7 if row["shadow"] else 0.1).factors
    assert first.name == "shadow" and not any(other.matters for other in others)
    assert next(other for other in others if other.name == "shadow_angle").follows == "shadow"


def test_a_grids_levels_are_shown_by_value_and_in_order(run):
    grid = "text rotation=steps(28,0,15) background=yellow,white margins=0.2,0.1"
    dataset = run(f"--text b a --grid {grid} -rsd 0")
    score = scored(dataset, lambda row: float(row["rotation"] or 0) > 15)
    names = {factor.name: [own.name for own in factor.groups] for factor in score.factors if factor.is_designed}
    assert names == {
        "rotation": [str(angle) for angle in range(0, 30, 2)],
        "text": ["b", "a"],
        "background": ["255,255,0", "255,255,255"],
        "margins": ["(0.2,0.2,0.2,0.2)", "(0.1,0.1,0.1,0.1)"],
    }
    assert [own.accuracy for own in score.factors[0].groups] == [100] * 8 + [0] * 7
    assert not [n for factor in score.factors for n in (factor.name, *factor.same_as) if "level" in n or "grid" in n]


def test_what_a_grids_siblings_share_does_not_stand_out_with_them(run):
    dataset = run("--text a --grid rotation=steps(0,19,20) --shear_x -0.3 0.3 --scale_x 0.8 1.2 -c 40 -rsd 0")
    score = scored(dataset, lambda row: int(row["noise_seed"]) % 3 == 0)
    assert len(score.factors) > 3 and not any(factor.stands_out for factor in score.factors)


def test_a_tie_gives_the_worst_group(run):
    dataset = run("--text 0 1 --stroke_fill choice(red,blue) --tie stroke_fill=text:0.8 -c 200 -rsd 0")
    group = [row["text"] == "1" and row["stroke_fill_tie_held"] == "False" for row in dataset.rows]
    lost = [row for row, is_in in zip(dataset.rows, group, strict=True) if is_in][3:]
    score = scored(dataset, lost.__contains__)
    (tie,) = score.ties
    assert (tie.source, tie.worst_group.name, tie.worst_group.images) == ("text", "1, broken", sum(group))
    assert score.totals()["worst_group_accuracy"] == pytest.approx(300 / sum(group), abs=1e-4)
    assert [own.name for own in tie.groups] == ["broken", "held"] and tie.groups[1].accuracy == 100


def test_eased_images_stay_with_their_level(run):
    dataset = run("--words english --size 40 --grid blur=steps(0,4,7) -c 5 -rsd 0")
    score = scored(dataset, lambda row: int(row["blur_level"]) > 4)
    expected = zip(["0", "0.667", "1.33", "2", "2.67", "3.33", "4"], [100] * 5 + [0] * 2, strict=True)
    assert [(own.name, own.accuracy) for own in score.factors[0].groups] == list(expected)
    assert score.notes[1].startswith(f"{sum(map(bool, dataset.column('eased')))} of the images were eased")


TIE = "--rotation choice(0,20) --tie rotation=text:0.8 --size 12 -rsd 0"


def test_a_tie_of_many_classes_gives_the_worst_group(run, monkeypatch):
    monkeypatch.setattr(gathering, "_MOST_SPELLED", 3)
    score = scored(run(f"--text a b c d e {TIE} -c 40"), lambda row: row["text"] == "c")
    assert score.totals()["worst_group_accuracy"] == 0 and score.ties[0].worst_group.name.startswith("c, ")


def test_images_without_the_tie_are_in_none_of_its_groups(run):
    tied, plain = run(f"--text a b {TIE} -c 20"), run("--text a b --size 12 -c 4")
    assert run.status(f"merge {tied.folder} {plain.folder} --output_subdir both") == 0
    score = scored(Dataset(tied.folder.with_name("both")), lambda row: not row["rotation_tie_held"])
    assert score.accuracy < score.totals()["worst_group_accuracy"] == 100
    assert not scored(run(f"render {tied.folder} --set rotation=5"), lambda row: False).ties


def test_the_swept_factor_comes_before_the_contrast_that_follows_from_it(run):
    made = run("--grid 'paper_tone=steps(110,250,8)' --ink_tone 60 100 --as_asked --size 16 --count 20 -rsd 0", "set")
    greys = (
        [int(cell[1:].split(",")[0]) for cell in made.column(name)] for name in ("stroke_fill", "background_color")
    )
    is_read = [ground - text > 90 for text, ground in zip(*greys, strict=True)]
    guesses = {row["image_name"]: row["text"] * own for row, own in zip(made.rows, is_read, strict=True)}
    assert score_predictions(made.folder, guesses).factors[0].name == "paper_tone"
