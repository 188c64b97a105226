"""What a release stored opens in every later one. The examples in stored/ are never made again."""

import hashlib
import io
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill.dataset.later_columns import SINCE
from glyphmill.dataset.reading import open_dataset
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline
from tests.support import FONTS, STORED, Dataset, edit_table

PAGES = STORED / "dataset-3-pages"


def differing(run, original, again):
    """How many images differ by more than libraries do. `render` must have said how many differ at all, and why."""
    pairs = [(ours.astype(int), theirs) for ours, theirs in zip(again.pixels(), original.pixels(), strict=True)]
    if count := sum(not np.array_equal(*pair) for pair in pairs):
        assert f"{count} of {len(pairs)} images differ" in run.err and "made with glyphmill 0.1.0" in run.err
    else:
        assert "all as stored" in run.out
    return sum(ours.shape != theirs.shape or abs(ours - theirs).mean() >= 1 for ours, theirs in pairs)


@pytest.mark.parametrize("name", ["dataset-1-characters", "dataset-1-words", "dataset-1-lines"])
def test_datasets_are_drawn_again_and_images_that_differ_are_counted(run, name):
    """A mend of an effect may change what a row of the word presets draws."""
    original, again = Dataset(STORED / name), run(f"render {shlex.quote(str(STORED / name))}")
    assert again.column("text") == original.column("text") and set(again.columns) >= set(original.columns)
    assert not differing(run, original, again) or name != "dataset-1-characters"


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("dataset-*")))
def test_datasets_are_read_and_verified(run, name):
    assert run.status(f"verify {shlex.quote(str(STORED / name))}") == 0 or "--plugin" in run.out, run.out
    assert run.status(f"verify {shlex.quote(str(STORED / name))} --no_redraw") == 0, run.out
    assert all(item.files["image_name"].startswith(b"\x89PNG") for item in open_dataset(STORED / name).items())


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("dataset-*")))
def test_datasets_are_merged_exported_and_reported(run, name):
    dataset, texts = shlex.quote(str(STORED / name)), [row["text"] for row in open_dataset(STORED / name).rows()]
    for line in (f"merge {dataset} --output_subdir all", f"report {dataset} --output page.html"):
        assert run.status(line) == 0 and not run.err, run.err
    assert run.status(f"export {dataset} --to parquet --output_dir to") == 0, run.err
    assert Dataset("out/all").column("text") == texts and run.status("verify out/all --no_redraw") == 0


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("dataset-[234]-*") if path != PAGES))
def test_datasets_of_later_formats_are_drawn_again(run, name):
    again = run(f"render {shlex.quote(str(STORED / name))} --format folder")
    stored = list(open_dataset(STORED / name).items())
    assert again.column("text") == [item.row["text"] for item in stored] == ["NA", "007", "mill"]
    for ours, item in zip(again.pixels(), stored, strict=True):
        assert abs(ours.astype(int) - Image.open(io.BytesIO(item.files["image_name"]))).mean() < 1


def test_pages_are_drawn_again_with_their_boxes(run):
    again, stored = run(f"render {shlex.quote(str(PAGES))}"), Dataset(PAGES)
    assert again.column("page_texts") == stored.column("page_texts")
    for column in ("image_name", "mask_name"):
        for ours, theirs in zip(again.pixels(column), stored.pixels(column), strict=True):
            assert abs(ours.astype(int) - theirs).mean() < 0.2
    for ours, theirs in zip(open_dataset(again.folder).boxes(), open_dataset(PAGES).boxes(), strict=True):
        for new, old in (
            pair for level in ("words", "lines", "blocks") for pair in zip(ours[level], theirs[level], strict=True)
        ):
            assert np.allclose(new.pop("polygon"), old.pop("polygon"), atol=1.5) and old.keys() <= new.keys()
            assert all(new[key] == own for key, own in old.items() if key != "baseline")


def test_a_plugin_keeps_a_column_that_a_bundled_transform_has_taken_since(run):
    dataset, plugin = (shlex.quote(str(STORED / name)) for name in ("dataset-1-plugin", "veil.py"))
    again = run(f"render {dataset} --plugin {plugin}")
    for ours, theirs in zip(again.pixels(), Dataset(STORED / "dataset-1-plugin").pixels(), strict=True):
        assert ours.min() == theirs.min() >= 20 and abs(ours.astype(int) - theirs).mean() < 1


def test_a_plugin_keeps_its_columns_when_options_have_taken_their_names_since(run):
    stored = Dataset(STORED / "dataset-with-snap")
    again = run(f"render {shlex.quote(str(stored.folder))} --plugin {shlex.quote(str(STORED / 'snap.py'))}")
    assert (again.column("snap_grid"), again.column("snap_tie")) == (stored.column("grid"), stored.column("tie"))
    for ours, theirs in zip(again.pixels(), stored.pixels(), strict=True):
        assert abs(ours.astype(int) - theirs).mean() < 1


def test_a_recipe_means_its_plugins_names_and_not_those_of_later_transforms(run):
    shutil.copy(STORED / "veil.py", "stains.py")
    Path("recipe.toml").write_text('plugin = "stains.py"\nink_noise = 90\n[chance]\nstains = 0.5\n')
    made = run("--config recipe.toml --count 20 -rsd 0")
    assert {(pixels.min(), cell) for pixels, cell in zip(made.pixels(), made.column("ink_noise"), strict=True)} == {
        (90, "90"),
        (0, ""),
    }
    assert "the bundled tone_noise is left out" in run.err


def test_a_recipe_gives_the_same_values(run):
    original = Dataset(STORED / "dataset-1-characters")
    again = run(f"--config {shlex.quote(str(STORED / 'recipe-1.toml'))}")
    for column in ("text", "rotation", "perspective_corners", "noise_seed", "background", "blur_radius"):
        assert again.column(column) == original.column(column)


def test_a_mixture_gives_the_same_texts_in_every_version_of_python(run):
    again = run(f"--config {shlex.quote(str(STORED / 'recipe-1-words.toml'))}")
    assert again.column("text") == ["Hundredth", "secretions", "20/06/1997"]


def test_a_fitted_recipe_finds_the_effects_of_its_preset(run):
    again = run(f"--config {shlex.quote(str(STORED / 'recipe-1-fitted-scene.toml'))} -c 60 -rsd 0")
    assert any(again.column("glare")) and any(again.column("ground_shading"))


def test_a_font_collection_is_used_and_built_again(run):
    shutil.copytree(STORED / "fonts-1", "library")
    Path("library/fonts").mkdir()
    shutil.copy(FONTS / "notosansnko.ttf", "library/fonts")
    assert set(run("--dict n_ko --font_index library/n_ko").column("font_file")) == {"notosansnko.ttf"}
    shutil.copy(FONTS / "kalam.ttf", "library")
    assert run.status("fonts build library") == 0, run.err
    assert Path("library/index/ascii_digits.txt").read_text() == "kalam.ttf"


def test_a_run_of_an_earlier_release_is_resumed(run):
    original, begun = STORED / "dataset-1-characters", Path("out/dataset-1-characters")
    shutil.copytree(original, begun)
    manifest = json.loads((begun / "manifest.json").read_text(encoding="utf-8"))
    begun = begun.rename(begun.with_name(manifest["name"]))
    del manifest["labels_sha256"]
    (begun / "manifest.json").write_text(json.dumps(manifest | {"complete": False}), encoding="utf-8")
    (begun / "data" / Dataset(begun).column("image_name")[-1]).unlink()
    again = run(f"--config {shlex.quote(str(STORED / 'recipe-1.toml'))} --resume", manifest["name"])
    assert again.column("text") == Dataset(original).column("text") and len(again.pixels()) == manifest["count"]
    assert "made with glyphmill 0.1.0" in run.err and run.status(f"verify {again.folder}") == 0
    assert json.loads((begun / "manifest.json").read_bytes())["format_version"] == 1


@pytest.mark.parametrize("name", ["skew", "desk", "legibility", "page_texts", "as_asked"])
def test_a_column_that_a_user_added_stays_theirs_when_a_later_release_takes_its_name(run, name):
    shutil.copytree(STORED / "dataset-3-folder", "old")
    edit_table("old", lambda row: row.update({name: "high"}))
    assert run.status("verify old") == 0, run.out + run.err
    again = run("render old")
    assert set(again.column(f"own_{name}")) == {"high"} and again.image_bytes() == Dataset("old").image_bytes()


def test_the_list_of_later_columns_is_whole():
    """A new column goes into dataset/later_columns.py. The digest is of the columns of 0.6.0."""
    later = {name for names in SINCE.values() for name in names.split()}
    older = sorted({*CORE_COLUMNS, *column_options(load_pipeline())} - later)
    assert hashlib.sha256(" ".join(older).encode()).hexdigest()[:12] == "87dc2e307e6b"


def test_a_path_of_an_unknown_user_gets_one_line(run):
    assert "~nobody-at-all" in run.refused("render ~nobody-at-all/set")
