"""Presets, TOML files, flags and keywords are one recipe; bad input gets one line."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import stats

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.randomness import Draws
from glyphmill.recipes.recipe import build_recipe


def test_flags_beat_the_file_which_beats_the_preset(run):
    Path("mine.toml").write_bytes(b"\xef\xbb\xbfRotation = 5\r\n\r\nshear-x = 0.1\r\nblur = false\r\ncount = 1\r\n")
    row = run("--preset meta3-31 --config mine.toml --shear_x 0.3 --no_random_translation_x --pre_elastic off").rows[0]
    assert (row["rotation"], row["shear_x"], row["margin_top"]) == ("5.0", "0.3", "0.08")
    assert not {"blur_radius", "translation_x", "pre_elastic"} & row.keys() and "translation_y" in row


@pytest.mark.parametrize(
    ("options", "kept", "gone"),
    [
        ({"preset": "meta4", "stroke_fill": (1, 2, 3)}, "stroke_fill", "random_stroke_fill"),
        ({"random_stroke_fill": True, "stroke_fill": (1, 2, 3)}, "random_stroke_fill", "stroke_fill"),
        ({"preset": "meta3", "linear_transform": "1,0,0,1"}, "linear_transform", "rotation"),
        ({"preset": "meta3", "textfile": "x"}, "textfile", "dict"),
        ({"preset": "meta1", "font_dir": "x"}, "font_dir", "font"),
    ],
)
def test_rival_options(options, kept, gone):
    values = build_recipe(options).values
    assert kept in values and gone not in values


def test_paths_in_a_recipe_are_relative_to_it(run):
    Path("project").mkdir()
    Path("project/words.txt").write_text("cat\n")
    Path("project/recipe.toml").write_text('preset = "meta4"\ndict = ["words", "ascii_digits"]\ncount = 1\n')
    assert run("--config project/recipe.toml").column("text") == ["cat", *"0123456789"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--rotaton 5", "Did you mean --rotation?"),
        ("-count 5", "Did you mean --count?"),
        ("--preset meat3", "Did you mean meta3"),
        ("--dict alphabets/fine/hiragama", "Did you mean hiragana?"),
        ("--font caveet.ttf", "Did you mean caveat.ttf?"),
        ("--background quasicristal", "Did you mean quasicrystal?"),
        ("previw", "Did you mean preview?"),
        ("mine.toml", "--config mine.toml"),
        ("meta3", "--preset meta3"),
        ("episodes", "glyphmill.Episodes"),
        ("--rotation 1 2 3", "not 3"),
        ("--rotation", "not 0"),
        ("--rotation nan", "--rotation"),
        ("--count 0", "--count"),
        ("--count 2.5", "whole number"),
        ("--size 100000", "4,096"),
        ("--margins 10", "fractions"),
        ("--margins 0.1,0.1", "1 or 4"),
        ("--stroke_fill reddish", "255,0,0"),
        ("--stroke_fill 300,0,0", "255"),
        ("--pre_elastic 1", "--pre_elastic"),
        ("-pt 0,0,1,1,0,1,1,0", "convex"),
        ("-lt 1,2,3", "4 or 5 or 9"),
        ("-lt 1,1,1,1", "flattens"),
        ("-morphero 0,1", "--morph_erosion"),
        ("-morphero 3", "K,N"),
        ("--outline 99,99,99 --outline_size 33", "too small"),
        ("--text 'a rather long line of text' --width 24 40", "too small"),
        ("--text コーヒーを飲む --direction vertical", "height of the whole image"),
        ("--text 'a\tb'", "control character"),
        ("--font_features smcp", "another case"),
        ("--text ' '", "no visible character"),
        ("--output_subdir ../up", "plain folder name"),
        ("--font_dir nowhere", "nowhere"),
        ("-b image --image_dir .", "no readable photo"),
        ("--config nothing.toml", "nothing.toml"),
        ("-e jpg -im RGBA", "cannot hold"),
        ("--size 4096 --text " + "w" * 100, "limits"),
    ],
)
def test_bad_flags_get_one_line_that_names_the_cause(run, line, said):
    assert said in run.refused(line)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("rotaton = 5", "Did you mean rotation?"),
        ("rotation = [1, 2", "not valid TOML"),
        ("rotation = 'much'", "key rotation"),
        ("[rotation]\nlow = 1", "not a table"),
        ("config = 'bad.toml'", "builds on itself"),
        ("rotation = " + "[" * 5000, "nested"),
    ],
)
def test_bad_recipes_are_named(run, content, said):
    Path("bad.toml").write_text(content)
    message = run.refused("--config bad.toml")
    assert "bad.toml" in message and said in message


def test_help_is_grouped_and_every_flag_is_explained(run):
    from glyphmill.recipes.layers import all_options

    assert run.status("--help all") == 0
    options = all_options(build_recipe({}).transforms)
    assert all(option.help and f"--{name}" in run.out for name, option in options.items())
    assert "\nfonts:\n" in run.out and "\nink:\n" in run.out


def test_python_gives_what_the_command_writes(run):
    dataset = run("--preset meta5-31 --count 2 --random_seed 4 --output_mask --blur 0.5 1", name="set")
    options = {"count": 2, "random_seed": 4, "output_mask": True, "blur": (0.5, 1), "output_subdir": "set"}
    samples = pickle.loads(pickle.dumps(Synthesizer(preset="meta5-31", **options)))
    images, masks = dataset.pixels(), dataset.pixels("mask_name")
    assert len(samples) == 62
    for index in (61, 0, 17, -2):
        sample = pickle.loads(pickle.dumps(samples[index]))
        assert np.array_equal(sample.image, images[index]) and np.array_equal(sample.mask, masks[index])
        cells = {name: str(value) for name, value in sample.row.items() if value not in (None, "")}
        assert cells == {name: cell for name, cell in dataset.rows[index].items() if name and cell}
    assert [sample.row for sample in samples][17] == samples[17].row
    with pytest.raises(IndexError):
        samples[62]
    with pytest.raises(GlyphmillError, match="Did you mean rotation"):
        Synthesizer(rotaton=1)
    assert (samples.write(output_dir="again") / "data/set_5.png").read_bytes() == dataset.image_bytes()[5]


def test_a_seed_is_drawn_and_recorded(run):
    first, second = run("--rotation -9 9"), run("--rotation -9 9")
    seed = json.loads((first.folder / "manifest.json").read_bytes())["seed"]
    assert first.image_bytes() != second.image_bytes()
    assert run(f"--rotation -9 9 --random_seed {seed}").image_bytes() == first.image_bytes()


def test_an_image_depends_on_neither_the_count_nor_other_transforms(run):
    flags = "-rsd 0 --rotation -30 30 -b random_plain_color -rpt"
    few, many, more = run(f"{flags} -c 10"), run(f"{flags} -c 100"), run(f"{flags} -c 10 --shear_x -1 1 --blur 0 1")
    assert few.image_bytes() == many.image_bytes()[:10]
    for column in ("text", "font_file", "rotation", "background_color", "perspective_corners", "noise_seed"):
        assert few.column(column) == more.column(column)


def test_draws_are_uniform_and_independent():
    draws = Draws("0", np.arange(50_000))
    first, second, other_seed = draws.uniform("a"), draws.uniform("b"), Draws("1", draws.indices).uniform("a")
    assert stats.kstest(first, "uniform").pvalue > 0.001 and stats.kstest(draws.normal("n"), "norm").pvalue > 0.001
    pairs = [(first, second), (first, other_seed), (first[1:], first[:-1]), tuple(draws.uniform("c", 2).T)]
    assert all(abs(np.corrcoef(*pair)[0, 1]) < 0.02 for pair in pairs)


def test_preview_writes_one_sheet_and_replaces_only_its_own(run):
    assert run.status("preview --preset meta4") == 0 and run.status("preview --text hello") == 0
    assert [path.name for path in Path("out").iterdir()] == ["preview.png"] and "out/preview.png" in run.out
    assert np.ptp(Image.open("out/preview.png")) == 255
    Image.new("L", (5, 5)).save("out/mine.png")
    assert "not a preview" in run.refused("preview --output out/mine.png")


def test_alphabets_are_listed(run):
    assert run.status("alphabets") == 0 and "hiragana" in run.out and "3,500" in run.out
    assert run.status("alphabets ascii_digits") == 0 and run.out.split() == list("0123456789")


def test_a_chance_applies_a_transform_to_a_share_of_the_images(run):
    flags = "-c 300 -s 16 -rsd 0 --rotation 20 --outline random_color --outline_size 2 -rstf -fgdimg"
    dataset = run(
        f"{flags} --chance rotation=0.3 outline=0.5 foreground_image=0.2 -b image 250,250,200 random_plain_color"
    )
    for column, share in (
        ("rotation", 0.3),
        ("outline_color", 0.5),
        ("foreground_image_name", 0.2),
        ("stroke_fill", 0.8),
    ):
        assert np.mean([cell != "" for cell in dataset.column(column)]) == pytest.approx(share, abs=0.08)
    assert all(bool(row["background_image_crop_x"]) == (row["background"] == "image") for row in dataset.rows)
    assert len(set(dataset.column("background"))) == 3
    assert run("render out/set1").image_bytes() == dataset.image_bytes()
    sometimes, never, always = (run(f"-rsd 0 {more}") for more in ("-rtn 20 --chance rotation=0.5", "", "-rtn 20"))
    for at, rotation in enumerate(sometimes.column("rotation")):
        assert sometimes.image_bytes()[at] == (always if rotation else never).image_bytes()[at]


def test_a_later_value_replaces_an_earlier_chance(run):
    Path("mine.toml").write_text("rotation = 5\nblur = 1\n[chance]\nrotation = 0.1\nblur = 0.1\n")
    assert build_recipe({"config": "mine.toml", "rotation": 9}).values["chance"] == {"blur": 0.1}
    assert "chance" not in build_recipe({"config": "mine.toml", "chance": "off"}).values
    assert "not on" in run.refused("--chance blur=0.5") and "Did you mean blur" in run.refused("--chance blurr=0.5")


def test_a_flag_that_does_nothing_alone_is_pointed_out(run):
    run("--image_dir .")
    assert "does nothing without --background image" in run.err


@pytest.mark.parametrize(
    ("others", "is_idle"),
    [("", True), ("--wrap 9 --align center", True), ("--justify 0.2", False), ("--wrap 9 --align justify", False)],
)
def test_a_flag_may_need_one_of_two_others(run, others, is_idle):
    run(f"--text ab -c 1 --kashida 1 {others}")
    assert ("--kashida does nothing without --justify or --align justify." in run.err) is is_idle


def test_a_transform_that_skips_an_image_leaves_the_columns_that_it_would_replace(run):
    rows = run("--palette signs --background 250,250,200 --chance palette=0.5 -c 30 -rsd 0").rows
    assert {row["background_color"] for row in rows if not row["palette"]} == {"(250, 250, 200)"}
    assert len({row["background_color"] for row in rows if row["palette"]}) > 5


def test_a_palette_leaves_no_cell_of_the_layers_that_it_replaces(run):
    dataset = run("--palette signs -b plain_white image -fgdimg --chance palette=0.5 -c 40 -rsd 0")
    for row in dataset.rows:
        assert bool(row["foreground_image_name"]) != bool(row["palette"])
        assert (
            bool(row["background_image_name"]) == bool(row["background_image_crop_x"]) == (row["background"] == "image")
        )


def test_rows_whose_text_does_not_fit_are_drawn_again_and_counted(run):
    Path("lines.txt").write_text("one\n" + "a line that is far too long for so narrow an image" + "\nthree\n")
    dataset = run("--textfile lines.txt --width 100 -c 300 -rsd 0")
    assert dataset.column("text")[::3] == ["one"] * 100 and set(dataset.column("text")) == {"one", "three"}
    assert "In 100 of the images" in run.err and run("render out/set1").image_bytes() == dataset.image_bytes()
    samples = Synthesizer(textfile="lines.txt", width=100, count=300, random_seed=0)
    assert np.array_equal(samples[100].image, dataset.pixels()[100])
    turned = run(f"--text {'mill' * 15} --rotation -30 30 -c 30 -rsd 0")
    assert 3 < max(abs(float(cell)) for cell in turned.column("rotation")) < 12
    assert len(run("--size 8 40 --outline random_color --outline_size 1 9 -c 500 -rsd 2").rows) == 500


def test_a_preset_does_not_go_on_with_its_numbers_when_no_font_has_its_words(run):
    assert "no font draws" in run.refused("--preset scene --font notosansthai.ttf notosansmath.ttf")


def test_help_is_a_command_too(run):
    assert run.status("help fit") == 0 and "The recipe to adapt" in run.out
