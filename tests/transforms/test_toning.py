"""A ground that is toned only around the text, and the meta sets that end on it."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from glyphmill import Synthesizer
from glyphmill.pixels.photos import NAMED_FOLDERS
from tests.support import grey, ink, one
from tests.test_docs import blocks

SURFACES = "glyphmill:surfaces"


def photo_under(row):
    box = [row[f"background_image_crop_{side}"] for side in ("x", "y", "x_plus_width", "y_plus_height")]
    with Image.open(NAMED_FOLDERS[SURFACES] / row["background_image_name"]) as photo:
        return np.asarray(photo.crop(box))


def gaps_beside_the_text(preset):
    """For each image, the grey levels between the text and each pixel of the ground next to it."""
    gaps = []
    for sample in Synthesizer(preset=preset, count=6, random_seed=0, blur=False):
        near = ndimage.binary_dilation(ink(sample), iterations=2) & (ink(sample) == 0)
        gaps.append(abs(grey(sample.image)[near] - np.dot(sample.row["stroke_fill"], [0.299, 0.587, 0.114])))
    return gaps


@pytest.mark.parametrize("reach", [0, 0.2])
def test_the_text_gets_the_toned_ground_and_the_corners_the_photo(reach):
    options = {"background": "image", "image_dir": SURFACES, "random_stroke_fill": True, "size": 96, "margins": 0.3}
    options |= {"text": ["O", "K"], "ensure_square_layout": True, "count": 20, "random_seed": 0}
    toned = 0
    for whole, local in zip(Synthesizer(**options), Synthesizer(**options, toning_reach=reach), strict=True):
        near = ndimage.binary_fill_holes(ndimage.binary_dilation(ink(local), iterations=4))
        far = ndimage.distance_transform_edt(ink(local) == 0) > 30
        assert np.array_equal(np.asarray(local.image)[near], np.asarray(whole.image)[near])
        assert far.any() and np.array_equal(np.asarray(local.image)[far], photo_under(local.row)[far])
        toned += not np.array_equal(np.asarray(whole.image)[far], photo_under(whole.row)[far])
    assert toned > 15


@pytest.mark.parametrize("size", [128, 256])
def test_the_toning_fades_over_its_reach_in_ems(tmp_path, size):
    Image.new("L", (600, 600), 0).save(tmp_path / "black.png")
    options = {"background": "image", "image_dir": tmp_path, "margins": 0.35, "ensure_square_layout": True}
    sample = one("H", **options, size=size, toning_reach=0.3)
    rows = np.flatnonzero(ink(sample).max(1) > 0.5)
    above = grey(sample.image)[: rows[0] - 1, size // 2]
    em = len(rows) / 0.714  # the height of Noto Sans's capitals
    assert np.diff(above).min() >= 0 and above[0] == 0 and above[-1] >= 72
    assert np.count_nonzero((above > 0) & (above < above[-1])) == pytest.approx(0.3 * em, abs=2)


def test_meta5_is_meta4_on_another_ground():
    fourth, fifth = (Synthesizer(preset=f"meta{level}-31", count=2, random_seed=0) for level in (4, 5))
    assert sum(bool(sample.eased) for sample in fifth) <= 2  # A busy photo can cost an image its blur.
    for plain, textured in (pair for pair in zip(fourth, fifth, strict=True) if not pair[1].eased):
        changed = {name for name, value in plain.row.items() if textured.row.get(name) != value}
        assert changed <= {"background", "background_color", "background_tone"} and "stroke_fill" in plain.row
        assert np.array_equal(ink(plain), ink(textured))


def test_the_grounds_of_meta5_are_textured_and_its_text_stands_out():
    samples = Synthesizer(preset="meta5-31", count=6, random_seed=0)
    spreads = [grey(sample.image)[ink(sample) == 0].std() for sample in samples]
    assert min(spreads) > 5 and np.median(spreads) > 20
    plain, textured = gaps_beside_the_text("meta4-31"), gaps_beside_the_text("meta5-31")
    assert np.median([own.std() for own in textured]) > 12  # of the photo itself, since the toning is even there
    assert min(own.min() for own in textured) >= 50
    assert np.median(np.hstack(textured)) == pytest.approx(np.median(np.hstack(plain)), rel=0.1)


def test_a_meta5_dataset_names_its_photos_and_is_drawn_again(run):
    dataset = run("--preset meta5-31 --count 1 --random_seed 0", name="set")
    assert json.loads((dataset.folder / "manifest.json").read_text(encoding="utf-8"))["recipe"]["image_dir"] == SURFACES
    assert run("render out/set").image_bytes() == dataset.image_bytes()
    assert run.status("report out/set") == 0 and f"--image_dir {SURFACES}" in Path("out/set.html").read_text("utf-8")
    again = run("render out/set --set background=image")
    assert {row["background_image_name"] for row in again.rows} <= {p.name for p in NAMED_FOLDERS[SURFACES].iterdir()}


def test_the_documented_recipe_has_photos_in_all_three_layers(tmp_path):
    (tmp_path / "recipe.toml").write_text(blocks("docs/presets.md", "toml")[0], encoding="utf-8")
    row = Synthesizer(config=tmp_path / "recipe.toml")[0].row
    assert all(row[f"{layer}_image_name"] for layer in ("foreground", "outline", "background"))
