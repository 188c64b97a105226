"""The table of fresh rows, drawn by the command that is printed."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill import GlyphmillWarning, score_predictions
from tests.support import STORED, Dataset, own_font


def guesses_of(dataset, fails):
    return {row["image_name"]: row["text"] + "#" * bool(fails(row)) for row in dataset.rows}


def drawn_like(run, dataset, fails, count=60, table="hard.csv"):
    score = score_predictions(dataset.folder, guesses_of(dataset, fails), like_failures=table, count=count)
    return run(score.command.removeprefix("glyphmill "))


def digests(dataset):
    return {hashlib.sha256(pixels.tobytes()).digest() for pixels in dataset.pixels()}


def test_a_reader_with_a_weakness_fails_far_more(run):
    def reader(dataset):
        """It sees only the pixels, and misreads text that is lighter than a middle grey."""
        light = [np.asarray(Image.fromarray(own).convert("L")).min() > 130 for own in dataset.pixels()]
        return {row["image_name"]: "" if own else row["text"] for row, own in zip(dataset.rows, light, strict=True)}

    test = run(
        "--random_strings abcdef --size 24 --random_stroke_fill --rotation -8 8 --jpeg 60 90 -c 300 -rsd 0",
        "test",
    )
    Path("guesses.tsv").write_text("".join(f"{name}\t{guess}\n" for name, guess in reader(test).items()))
    assert run.status("score out/test guesses.tsv --like_failures 'my rows.csv' --count 150") == 0
    last = json.loads(run.out.splitlines()[-1])
    assert f"\n{last['command']}\n" in run.out
    fresh = run(last["command"].removeprefix("glyphmill "))
    assert last["accuracy"] > 55 and score_predictions(fresh.folder, reader(fresh)).accuracy < 15
    assert len(digests(fresh) - digests(test)) == 150
    originals = {row["image_name"]: row for row in test.rows}
    for row in fresh.rows:
        like = originals[row["like_image"]]
        assert all(row[name] == like[name] for name in ("text", "font_file", "stroke_fill"))
        assert row["rotation"] not in ("", like["rotation"]) and row["noise_seed"] != like["noise_seed"]


@pytest.mark.parametrize("flags", ["--grid text blur=off,1,2", "--linear_transform 1,0.2,0,1 -c 6"])
def test_no_copies_where_the_recipe_leaves_nothing_to_chance(run, flags):
    test = run(f"--text 007 =A1 --font inter.ttf {flags} -rsd 0")
    fresh = drawn_like(run, test, lambda row: True, 24, "hard.tsv")
    assert len(digests(fresh) - digests(test)) == 24 and set(fresh.column("text")) == {"007", "=A1"}


def test_an_effect_that_was_off_stays_off(run):
    test = run("-c 200 -rsd 0 --shadow 0.04 0.08 --rotation 10 20 --chance shadow=0.5 rotation=0.5")
    fresh = drawn_like(run, test, lambda row: not row["shadow"] and not row["rotation"])
    assert not any(row.get("shadow") or float(row.get("rotation") or 0) for row in fresh.rows)


def test_the_users_fonts_and_photos_are_found_again(run):
    for folder in ("fonts here", "photos"):
        Path(folder).mkdir()
    own_font("inter.ttf", "fonts here/mine.ttf")
    Image.effect_noise((90, 90), 40).save("photos/mine.png")
    Path("words.txt").write_text("שלום 1\nred\n", encoding="utf-8")
    own_font("notosanshebrew.ttf", "fonts here/hebrew.ttf")
    flags = "--font_dir 'fonts here' --background image --image_dir photos --words words.txt --label_order visual"
    test = run(f"{flags} -c 12 -rsd 0")
    fresh = drawn_like(run, test, lambda row: True, 12, "elsewhere/hard.csv")
    for column in ("text", "logical_text", "font_file", "background_image_name"):
        assert sorted(fresh.column(column)) == sorted(test.column(column))


@pytest.mark.parametrize("preset", ["scene", "handwriting"])
def test_presets_and_their_merged_sets(run, preset):
    test = run(f"--preset {preset} -c 8 -rsd 0", "test")
    assert len(digests(drawn_like(run, test, lambda row: True, 8)) - digests(test)) == 8
    run("-c 2", "other")
    assert run.status("merge out/test out/other --output_subdir both") == 0
    both = Dataset("out/both")
    fresh = {row["like_image"]: row for row in drawn_like(run, both, lambda row: True, 10, "both.csv").rows}
    for row in both.rows:
        for name in ("text", "background_color", "image_height_resolution", "pen_width", "jpeg"):
            assert fresh[row["image_name"]].get(name, "") == row.get(name, "")


@pytest.mark.parametrize("name", ["dataset-1-words", "dataset-1-characters", "dataset-2-merged"])
def test_stored_datasets(run, name):
    test = Dataset(STORED / name)
    assert set(drawn_like(run, test, lambda row: True, 30).column("text")) == set(test.column("text"))


def test_the_seed_decides_the_rows(awkward, tmp_path):
    def table(name, seed):
        score_predictions(awkward.folder, {"set_0": ""}, like_failures=tmp_path / name, count=9, random_seed=seed)
        return (tmp_path / name).read_bytes()

    assert table("a.csv", 1) == table("b.csv", 1) != table("c.csv", 2)


def test_nothing_is_replaced_or_written_in_vain(run):
    test = run("-c 3", "test")
    Path("guesses.tsv").write_text("test_0.png\t#\n")
    Path("mine.toml").write_text("count = 1")
    for flags, cause in [
        ("--like_failures guesses.tsv", "guesses.tsv exists"),
        ("--like_failures mine.csv", "mine.toml exists"),
        ("--like_failures hard.xlsx", "must end in .csv or .tsv"),
        ("--like_failures out/test/hard.csv", "inside the dataset"),
        ("--count 5", "does nothing without --like_failures"),
    ]:
        assert cause in run.refused(f"score out/test guesses.tsv {flags}")
    with pytest.warns(GlyphmillWarning, match="No image failed"):
        score_predictions(test.folder, guesses_of(test, lambda row: False), like_failures="hard.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["guesses.tsv", "mine.toml", "out"]


def test_a_writer_keeps_the_hand(run):
    test = run("--text ab --font inter.ttf --writers 3 --letter_spacing 0 0.3 --rotation -9 9 -c 90 -rsd 0")
    fresh = drawn_like(run, test, lambda row: row["writer"] == "1", 10)
    assert set(fresh.column("letter_spacing")) == {row["letter_spacing"] for row in test.rows if row["writer"] == "1"}


def test_a_plug_in_is_named_in_the_command(run):
    Path("veil.py").write_bytes((STORED / "veil.py").read_bytes())
    fresh = drawn_like(run, test := Dataset(STORED / "dataset-1-plugin"), lambda row: True, 4)
    assert all(fresh.column("ink_noise")) and set(fresh.column("text")) <= set(test.column("text"))


def test_blank_failures_are_not_offered_to_train_on(run):
    test = run("--text word --font inter.ttf --ink_tone 128 --grid paper_tone=128,145 --as_asked -c 3 -rsd 0")
    with pytest.warns(GlyphmillWarning, match="leaves out 3 failures"):
        fresh = drawn_like(run, test, lambda row: True, 6)
    assert [np.ptp(own) > 12 for own in fresh.pixels()] == [True] * 6
    guesses = guesses_of(test, lambda row: row["paper_tone_level"] == "0")
    with pytest.warns(GlyphmillWarning, match="No image that shows its text failed"):
        assert score_predictions(test.folder, guesses, like_failures="none.csv").command is None
    assert not list(Path().glob("none.*"))
