"""`glyphmill fit`: known settings come back from glyphmill's own images."""

import os
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import tomlkit
from PIL import Image

from glyphmill import Synthesizer
from glyphmill.fitting.crops import Crop
from glyphmill.fitting.draft import Draft
from glyphmill.fitting.fit import Fit, _under_proper_names, fit_recipe
from glyphmill.fitting.plan import Plan
from glyphmill.fitting.recipe_file import as_toml
from glyphmill.fitting.settings import Step
from glyphmill.recipes.recipe import build_recipe
from tests.fitting.support import bars, drawn, saved
from tests.support import own_font, tree

pytestmark = pytest.mark.filterwarnings("ignore:--fonts_per_text")

# Recipes of their own, so that these tests do not change with the presets.
WORDS = """
words = "common"
length = [4, 8]
size = 28
font = ["notosans", "comicneue"]
"""
HAND = WORDS + "pen_width = [0.13, 0.38]\nhand_slant = [-0.1, 1.2]\n"
KINDS = (
    WORDS
    + """
uneven_light = [0.3, 0.4]
ruled_lines = [0.3, 0.45]
case = ["keep", "keep", "keep", "upper"]
chance = { ruled_lines = 0.2, uneven_light = 0.3 }
[kinds.plain]
[kinds.dotted]
dot_matrix = [0.09, 0.1]
"""
)


def recipe(folder, text):
    (path := Path(folder, "recipe.toml")).write_text(text)
    return str(path)


def fitted_to(folder, text, count, truth, **given):
    config = recipe(folder, text)
    return fit_recipe(saved(folder / "crops", drawn(count, config=config, **truth)), config=config, **given)


def planned(images, **given):
    return Plan([Crop(np.asarray(image), len(image)) for image in images], given)


# Each is the true value and how far off the middle of the fitted range may be.
@pytest.mark.parametrize(
    ("text", "truth"),
    [
        (HAND, {
            "ink_tone": (70, 25), "paper_tone": (190, 4), "pen_width": (0.17, 0.04), "hand_slant": (-0.4, 0.15),
            "padding": (0.05, 0.03), "side_padding": (0.8, 0.1), "sensor_noise": (6, 1.5),
        }),
        (WORDS + "paper_noise = 4\nink_noise = 4", {
            "ink_tone": (210, 15), "paper_tone": (50, 4), "paper_noise": (14, 2.5), "stroke_gain": (0.08, 0.03),
            "shear_x": (0.35, 0.1), "padding": (0.14, 0.025), "blur": (0.5, 0.1),
        }),
    ],
    ids=["hand", "print"],
)  # fmt: skip
def test_known_settings_come_back(tmp_path, text, truth):
    fitted = fitted_to(tmp_path, text, 50, {name: value for name, (value, _) in truth.items()}).fitted
    assert (fitted["size"], fitted["image_mode"]) == (28, "L")
    assert "words_per_line" not in fitted
    middles = {name: np.mean(fitted[name]) for name in truth}
    assert middles == {name: pytest.approx(value, abs=off) for name, (value, off) in truth.items()}


def test_kinds_chances_and_case_move_to_the_crops_and_keep_some_breadth(tmp_path):
    truth = {"kind_shares": {"dotted": 1}, "chance": {"ruled_lines": 0.9, "uneven_light": 0}, "case": "upper"}
    fit = fitted_to(tmp_path, KINDS, 70, truth)
    fit.save(tmp_path / "fitted.toml")
    values = build_recipe({"config": tmp_path / "fitted.toml"}).values
    assert 0.7 < values["kind_shares"]["dotted"] / sum(values["kind_shares"].values()) < 0.95
    assert values["chance"]["ruled_lines"] > 0.5
    assert 0.12 < values["chance"]["uneven_light"] < 0.3
    assert 0.6 < values["case"].count("upper") / len(values["case"]) < 1
    assert values["kinds"]["dotted"]["dot_matrix"] == (0.09, 0.1)


def test_the_fonts_of_the_crops_get_the_best_odds(tmp_path):
    config = recipe(tmp_path, WORDS.replace('"comicneue"', '"comicneue", "sacramento", "notoserif"'))
    crops = saved(tmp_path / "crops", drawn(30, config=config, font=["sacramento", "notoserif"]))
    options = fit_recipe(crops, config=config).options
    found = Counter(sample.row["font_file"] for sample in Synthesizer(**options, count=200, random_seed=0))
    assert min(found["sacramento.ttf"], found["notoserif.ttf"]) > 2 * max(found["notosans.ttf"], found["comicneue.otf"])
    assert len(found) == 4


def test_faint_crops_give_faint_images(tmp_path):
    def gap(images):
        return np.median([np.ptp(np.quantile(image.convert("L"), [0.02, 0.5])) for image in images])

    crops = drawn(25, config=(config := recipe(tmp_path, WORDS)), stroke_fill="180,180,180", background="220,220,220")
    fit = fit_recipe(saved(tmp_path / "crops", crops), config=config)
    assert gap(drawn(40, **fit.options)) == pytest.approx(gap(crops), abs=7)
    assert gap(crops) <= 40 and not fit.notes


def test_ranges_and_tints_follow_the_crops(tmp_path):
    truth = {"ink_tone": 40, "paper_tone": (150, 220), "paper_tint": "225,200,150"}
    fitted = fitted_to(tmp_path, WORDS, 40, truth).fitted
    low, high = fitted["paper_tone"]
    assert 130 < low < 158 and 212 < high < 240
    red, green, blue = fitted["paper_tint"]
    assert (red - green, green - blue) == pytest.approx((25, 50), abs=4)
    assert np.ptp(fitted["ink_tint"]) < 12


def test_transcriptions_give_the_make_up_of_the_texts_and_none_of_their_words(tmp_path):
    config = recipe(tmp_path, WORDS + """
pattern = '\\d{4}'
mix = { words = 9, pattern = 1 }
case = ["keep", "keep", "title"]
punctuation = 0.2
""")  # fmt: skip
    texts = ["Zebrafish Quokka 4096", "Quokka 1729 Narwhal", "Narwhal Axolotl Quokka 2718"] * 8
    crops = saved(tmp_path / "crops", drawn(len(texts), config=config, text=texts))
    (tmp_path / "labels.txt").write_text("".join(f"{at}.png {text}\n" for at, text in enumerate(texts[:9])))
    fit = fit_recipe(crops, config=config, labels=tmp_path / "labels.txt", length=False, size=24)
    made = [sample.row["text"] for sample in Synthesizer(**fit.options, count=150, random_seed=0)]
    whole = "".join(made).replace(" ", "")
    assert np.mean(list(map(len, made))) == pytest.approx(22, abs=6)
    assert sum(map(str.isdigit, whole)) / len(whole) == pytest.approx(0.2, abs=0.07)
    assert sum(not c.isalnum() for c in whole) / len(whole) < 0.025
    assert np.mean([word.istitle() for text in made for word in text.split() if word.isalpha()]) > 0.7
    fit.save(tmp_path / "fitted.toml")
    assert not [
        word for word in " ".join([*texts, "labels.txt"]).split() if word in (tmp_path / "fitted.toml").read_text()
    ]


def test_sizes_follow_the_crops_within_limits():
    assert planned([bars(height=height) for height in range(30, 51, 2)], preset="iiit-hws").read["size"] == [32, 48]
    large = planned([bars(height=180)] * 5, preset="iiit-hws")
    assert large.read["size"] == len(large.images[0]) == 96 and "180 pixels high" in large.notes[0]
    assert len(planned([bars()] * 5, preset="iiit-hws", size=24).images[0]) == 24


def test_padding_is_not_fitted_round_text_of_a_given_size():
    free, given = (planned([bars()] * 5, preset="iiit-hws", em_size=size).ranges.keys() for size in (False, 20))
    assert free - given == {"padding"}


def test_crops_of_both_polarities():
    images = [bars()] * 6 + [255 - bars()] * 4
    hand, scene = planned(images, preset="handwriting"), planned(images, preset="scene")
    assert len(hand.images) == 6 and "40% of the crops are light on dark" in hand.notes[0]
    assert len(scene.images) == 10 and "palette stays" in scene.notes[0]
    assert [{"ink_tone", "blur"} & plan.ranges.keys() for plan in (hand, scene)] == [
        {"ink_tone", "blur"},
        {"blur"},
    ]


def test_a_palette_that_stays_is_measured_in_both_polarities():
    inks = [(200, 0, 0), (0, 120, 0), (0, 0, 220)] * 2
    plan = planned([np.where(bars() < 130, ink, 240).astype(np.uint8) for ink in inks], preset="scene")
    assert "palette stays" in plan.notes[0] and plan.light_ink is None


def test_black_and_white_lines_give_black_and_white_lines(tmp_path):
    truth = {"words_per_line": 4, "length": False, "binarize": 0.5}
    fit = fitted_to(tmp_path, WORDS, 12, truth, length=False, stroke_gain=0)
    assert np.mean(fit.fitted["words_per_line"]) == pytest.approx(4, abs=1.5)
    assert {level for image in drawn(10, **fit.options) for level in np.unique(image)} == {0, 255}


@pytest.mark.parametrize("preset", ["handwriting", "iiit-hws", "digits", "scene", "document"])
@pytest.mark.parametrize("change", [-1, 1])
def test_the_furthest_moves_lose_nothing_of_a_preset(preset, change):
    draft = Draft(plan := planned([bars()] * 5, preset=preset))
    before = build_recipe(draft.options(plan.flags()))
    draft.move({setting.key: Step(0.5, change) for setting in draft.settings})
    draft.judges_kinds = False
    after = build_recipe(tomllib.loads(as_toml(plan.given, draft.fitted(), [], 5, Path()).decode()))
    assert after.of_kinds.keys() == before.of_kinds.keys()
    moved = {"chance", "kinds", "kind_shares", "case", "mix"}
    for old, new in [
        (before.values, after.values),
        *zip(before.of_kinds.values(), after.of_kinds.values(), strict=True),
    ]:
        assert {name: new.get(name) for name in old.keys() - moved} == {name: old[name] for name in old.keys() - moved}
        assert old.get("chance", {}).keys() == new.get("chance", {}).keys()
        for name, share in old.get("chance", {}).items():
            assert np.sign(new["chance"][name] - share) == (change if 0 < share < 1 else 0)


def test_the_users_options_and_their_rivals_are_not_fitted(tmp_path):
    given = {"blur": 2, "stroke_fill": "0,0,90", "chance": {"ruled_lines": 0.9}, "case": "lower"}
    draft = Draft(plan := planned([bars()] * 5, config=recipe(tmp_path, KINDS), **given))
    assert {"blur", "ink_tone", "paper_tone"} & plan.ranges.keys() == {"paper_tone"}
    draft.move({setting.key: Step(0.3, 0.2) for setting in draft.settings})
    values = build_recipe(draft.options(draft.fitted())).values
    assert (values["blur"], values["stroke_fill"], values["image_mode"]) == (2, (0, 0, 90), "RGB")
    assert (values["case"], values["chance"]) == (["lower"], {"ruled_lines": 0.9, "uneven_light": 0.5})


@pytest.mark.parametrize("text", ["1.50", "007", "-0", "1e3", "true", 'a"b\\c', "x\n[y]\x7f\x1b", "٣", "𝒜"])
def test_a_recipe_file_holds_the_users_words_exactly(text):
    read = tomllib.loads(as_toml({"text": [text]}, {}, [], 5, Path()).decode())
    assert build_recipe(read).values["text"] == [text]


def test_distributions_stay_as_they_were_spelled_unless_they_are_fitted(run):
    stay = {"rotation": "normal(0,2)", "scale_x": "loguniform(0.9,1.1)", "length": "choice(4:3,6:1)"}
    in_a_kind = {"brightness": "ramp(0.9,1.1)", "contrast": "steps(0.8,1,3)", "jpeg": "choice(off,80)"}
    fitted = {"blur": "choice(off,0.5)", "shear_x": "normal(0,0.1)", "paper_tone": "ramp(200,250)"}
    kinds = {"plain": {"blur": "loguniform(0.2,0.6)"}, "worn": in_a_kind}
    Path("mine.toml").write_text(tomlkit.dumps({"words": "common", **stay, **fitted, "kinds": kinds}))
    own_font("comicneue.otf", "own.otf")
    saved("crops", [bars(0.3, height=24)] * 5)
    given = "--sensor_noise 'normal(3,1)' --size 'steps(22,26,3)' --font 'choice(own.otf:3,notosans:1)'"
    assert run.status(f"fit crops --config mine.toml {given}") == 0, run.err

    written = tomllib.loads(Path("out/fitted.toml").read_text())
    assert (written["sensor_noise"], written["size"]) == ("normal(3,1)", "steps(22,26,3)")
    assert written["font"] == 'choice("../own.otf":3,notosans:1)' and "font_odds" not in written
    assert written["kinds"] == {"plain": {}, "worn": in_a_kind}
    assert np.mean(written["paper_tone"]) == pytest.approx(220, abs=4)
    assert np.mean(written["shear_x"]) == pytest.approx(0.3, abs=0.15)
    os.chdir("crops")
    values = build_recipe({"config": "../out/fitted.toml"}).values
    assert {name: values[name] for name in stay} == stay
    assert set(run("--config ../out/fitted.toml -c 30 -rsd 0").column("font_file")) == {"own.otf", "notosans.ttf"}


def test_a_choice_of_kinds_is_the_users_own_shares(tmp_path):
    given = _under_proper_names({"config": recipe(tmp_path, KINDS), "recipe_kind": "choice(plain:3,dotted)"})
    assert given["kind_shares"] == {"plain": 3, "dotted": 1}


def test_the_command_takes_a_plugins_flags(run):
    Path("veil.py").write_text("def transform(image, mask, veil=0.5):\n    return image, mask\n")
    assert "--veil: 'much' is not a number" in run.refused("fit crops --preset digits --plugin veil.py --veil much")


def test_a_recipe_is_saved_in_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    Fit({"preset": "digits"}, {}, [], 5, 5, Image.new("L", (1, 1))).save("~/mine.toml")
    assert sorted(tree(tmp_path)) == ["home/mine.png", "home/mine.toml"]


def test_the_command_is_repeatable_and_its_recipe_runs_from_anywhere(run):
    saved("private", drawn(8, preset="digits"))
    Path("mine.txt").write_text("7\n3\n")
    before = tree("private")
    line = "fit private --preset digits --dict mine.txt --font comicneue --rotation off --blur 0.25 --padding 0.1"
    assert run.status(line) == run.status(line) == 0, run.err
    assert "glyphmill --config out/fitted-2.toml" in run.out
    files = tree("out")
    assert sorted(files) == ["fitted-2.png", "fitted-2.toml", "fitted.png", "fitted.toml"]
    assert (files["fitted.toml"], files["fitted.png"]) == (files["fitted-2.toml"], files["fitted-2.png"])
    assert b"private" not in files["fitted.toml"] and tree("private") == before

    assert "out/fitted.toml exists" in run.refused(f"{line} --output out/fitted.toml")
    Path("out/fitted.toml").unlink()
    assert "out/fitted.png exists" in run.refused(f"{line} --output out/fitted.toml")

    os.chdir("private")
    dataset = run("--config ../out/fitted-2.toml --count 20 -rsd 0")
    assert (set(dataset.column("text")), set(dataset.column("blur_radius"))) == ({"7", "3"}, {"0.25"})
    assert "rotation" not in dataset.columns


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit --preset digits crops", "Name the folder of crops first"),
        ("fit crops", "--preset handwriting"),
        ("fit crops --preset digitz", "Did you mean digits?"),
        ("fit crops --preset digits", "holds no image"),
        ("fit nowhere --preset digits", "There is no folder nowhere"),
        ("fit crops --preset digits --output sheet.png", "must end in .toml"),
        ("fit crops --preset digits --labels_column 2", "--labels_column needs --labels"),
        ("fit crops --preset digits --grid rotation=0,9", "takes no --grid"),
        ("fit crops --preset digits --table rows.csv", "takes no --table"),
        ("fit crops --preset digits --rotation 'choice(0,9)' --tie rotation=text", "takes no --tie"),
        ("fit crops --preset digits --blur much", "--blur: 'much' is not a number"),
    ],
)
def test_bad_input_gets_one_message(run, line, cause):
    Path("crops").mkdir()
    assert cause in run.refused(line)


def test_a_kind_is_judged_by_its_own_ranges_before_one_range_serves_all(tmp_path):
    text = WORDS + "[kinds.upright]\nshear_x = [-0.1, 0.1]\n[kinds.leaning]\nshear_x = [0.7, 0.9]\n"
    fitted = fitted_to(tmp_path, text, 30, {"kind_shares": {"upright": 1}}).fitted
    assert fitted["kind_shares"]["upright"] > 2.5 * fitted["kind_shares"]["leaning"]
    assert np.mean(fitted["shear_x"]) == pytest.approx(0, abs=0.08)
    assert fitted["kinds"] == {"upright": {}, "leaning": {}}
