"""`glyphmill fit`: known settings come back from glyphmill's own images, and crops are read as people keep them."""

import os
import tomllib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from glyphmill import GlyphmillError, GlyphmillWarning, Synthesizer
from glyphmill.fitting import crops as reading
from glyphmill.fitting.crops import Crop, read_crops
from glyphmill.fitting.fit import fit_recipe
from glyphmill.fitting.knobs import KNOBS, MARKS
from glyphmill.fitting.measures import has_light_ink, measure
from glyphmill.fitting.plan import Plan
from glyphmill.fitting.recipe_file import as_toml
from glyphmill.fitting.search import search
from glyphmill.recipes.recipe import build_recipe
from tests.support import tree

pytestmark = pytest.mark.filterwarnings("ignore:--fonts_per_text")


def bars(slope=0.0, thick=4, ink=40, paper=220, height=48):
    """Five strokes whose slant, width and margins are known without any font."""
    large = np.full((48 * 4, 160 * 4), paper, np.uint8)
    for x in range(40, 121, 20):
        corners = [(x + dx - slope * dy, 24 + dy) for dx, dy in ((0, -12), (thick, -12), (thick, 12), (0, 12))]
        cv2.fillPoly(large, [np.rint(4 * np.array(corners)).astype(np.int32)], ink)
    return np.asarray(Image.fromarray(large).resize((height * 10 // 3, height), Image.Resampling.BOX).convert("RGB"))


def saved(folder, images):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, image in enumerate(images):
        (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(Path(folder, f"{number}.png"))
    return Path(folder)


def drawn(count, **options):
    return [sample.image for sample in Synthesizer(random_seed=1, count=count, **options)]


def planned(images, **given):
    return Plan([Crop(np.asarray(image), len(image)) for image in images], given)


# Each is the true value and how far off the middle of the fitted range may be.
@pytest.mark.parametrize(
    ("preset", "size", "count", "truth"),
    [
        ("handwriting", 48, 80, {
            "ink_tone": (70, 25), "paper_tone": (190, 4), "pen_width": (0.14, 0.04), "hand_slant": (-0.4, 0.15),
            "padding": (0.03, 0.03), "side_padding": (0.8, 0.08), "blur": (0.6, 0.25), "sensor_noise": (6, 1),
        }),
        ("iiit-hws", 32, 60, {
            "ink_tone": (40, 12), "paper_tone": (200, 2), "ink_noise": (12, 7), "paper_noise": (14, 2.5),
            "stroke_gain": (0.09, 0.03), "shear_x": (0.35, 0.15), "padding": (0.05, 0.015), "blur": (0.5, 0.1),
        }),
        ("digits", 32, 50, {
            "ink_tone": (210, 15), "paper_tone": (40, 2), "pen_width": (0.27, 0.05), "hand_slant": (-0.3, 0.15),
            "padding": (0.07, 0.02), "blur": (0.8, 0.15),
        }),
    ],
)  # fmt: skip
def test_known_settings_come_back(tmp_path, preset, size, count, truth):
    # Effects that strike few images would need hundreds of crops to even out. The benchmark has them.
    both = {"preset": preset} | dict.fromkeys([*MARKS, "ruled_lines", "neighbours", "line_room", "ink_fading"], False)
    images = drawn(count, size=size, **both, **{name: value for name, (value, _) in truth.items()})
    fitted = fit_recipe(saved(tmp_path, images), **both).fitted
    assert (fitted["size"], fitted["image_mode"]) == (size, "L")
    assert "words_per_line" not in fitted
    middles = {name: np.mean(fitted[name]) for name in truth}
    assert middles == {name: pytest.approx(value, abs=off) for name, (value, off) in truth.items()}


def test_ranges_and_tints_follow_the_crops(tmp_path):
    images = drawn(40, preset="digits", image_mode="RGB", ink_tone=40, paper_tone=(150, 220), paper_tint="225,200,150")
    fitted = fit_recipe(saved(tmp_path, images), preset="digits").fitted
    low, high = fitted["paper_tone"]
    assert 130 < low < 156 and 214 < high < 240
    red, green, blue = fitted["paper_tint"]
    assert (red - green, green - blue) == pytest.approx((25, 50), abs=4)
    assert np.ptp(fitted["ink_tint"]) < 12


@pytest.mark.parametrize("slope", [-0.6, 0, 0.3, 1])
def test_measures_of_plain_bars(slope):
    found = measure(bars(slope), light_ink=False)
    assert found["slant"] == pytest.approx(slope, abs=0.06)
    assert (found["ink"], found["paper"], found["noise"]) == pytest.approx((40, 220, 0), abs=3)
    assert found["above_and_below"] == pytest.approx(0.25, abs=0.025)
    assert measure(255 - bars(slope), light_ink=True)["stroke"] == found["stroke"]
    assert has_light_ink(255 - bars(slope)) and not has_light_ink(bars(slope))


def test_rules_and_slivers_are_told_from_the_writing():
    clean, marked = bars(), bars().copy()
    marked[43], marked[:4, 10:30] = 120, 40
    before, after = measure(clean, False), measure(marked, False)
    assert (before["ruled"], before["slivers"], after["ruled"], after["slivers"]) == (0, 0, 1, 1)
    assert (after["above_and_below"], after["beside"]) == (before["above_and_below"], before["beside"])


def test_any_picture_has_finite_measures():
    random = np.random.default_rng(0)
    for _ in range(60):
        shape = (*random.integers([4, 4], [40, 120]), 3)
        pixels = (255 * (random.random(shape) < random.choice([0, 0.01, 0.5, 1]))).astype(np.uint8)
        assert all(np.isfinite(value).all() for value in measure(pixels, random.random() < 0.5).values())


def test_every_way_of_saving_a_crop_reads_the_same(tmp_path):
    grey = bars(0.5, ink=0, paper=255)[..., 0]
    image, turned = Image.fromarray(grey), Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    (tmp_path / "a/b").mkdir(parents=True)
    image.convert("P").save(tmp_path / "a/b/palette.PNG")
    image.convert("CMYK").save(tmp_path / "a/cmyk.tif")
    image.save(tmp_path / "a/plain.pgm")
    for suffix in ("png", "tif"):
        image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / f"turned.{suffix}", exif=turned)
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "sixteen.png")
    Image.fromarray(grey.astype(np.uint16) * 16).save(tmp_path / "twelve.tif")
    Image.fromarray(grey.astype(np.float32) / 255).save(tmp_path / "float.tif")
    Image.fromarray(np.dstack([0 * grey, 255 - grey])).save(tmp_path / "alpha.png")
    crops, _ = read_crops(tmp_path)
    assert [abs(crop.pixels[..., 1] - grey.astype(int)).max() <= 1 for crop in crops] == [True] * 9

    light = saved(tmp_path / "light", [np.dstack([0 * grey + 255, 255 - grey])] * 5)
    assert (read_crops(light)[0][0].pixels[..., 0] == 255 - grey).all()


def test_unusable_files_are_named_and_left_out(tmp_path):
    noise = np.random.default_rng(0).normal(200, 6, (48, 160)) + np.linspace(-20, 20, 160)
    saved(tmp_path, [*[bars()] * 4, bars(ink=195), noise.astype(np.uint8), bars(ink=220), bars()[:3]])
    (tmp_path / "cut.png").write_bytes((tmp_path / "0.png").read_bytes()[:90])
    (tmp_path / "notes.txt").write_text("not an image")
    Image.fromarray(255 - bars()).save(tmp_path / "0_mask.png")
    with pytest.warns(GlyphmillWarning, match=r"2 blank \(5.png, 6.png\); 1 damaged.*cut.png.*1 too small.*7.png"):
        assert len(read_crops(tmp_path)[0]) == 5
    (tmp_path / "1.png").unlink()
    with pytest.raises(GlyphmillError, match=r"needs 5 crops .* has 4\. Left out: 2 blank"):
        read_crops(tmp_path)


def test_only_a_sample_is_opened_and_it_is_from_all_through(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MOST_CROPS", 10)
    crops, found = read_crops(saved(tmp_path, [bars(paper=paper) for paper in range(150, 250)]))
    assert (len(crops), found) == (10, 100)
    assert np.ptp([crop.pixels[0, 0, 0] for crop in crops]) > 50


@pytest.mark.parametrize("format", ["folder", "webdataset"])
def test_a_dataset_gives_its_images_and_not_its_masks(tmp_path, format):
    samples = Synthesizer(text="mill", count=8, rotation=(-9, 9), output_mask=True, format=format, random_seed=0)
    crops, _ = read_crops(samples.write(output_dir=tmp_path, nb_processes=1))
    assert sorted(crop.pixels.tobytes() for crop in crops) == sorted(sample.image.tobytes() for sample in samples)


def test_sizes_follow_the_crops_within_limits():
    assert planned([bars(height=height) for height in range(30, 51, 2)], preset="iiit-hws").read["size"] == [32, 48]
    large = planned([bars(height=180)] * 5, preset="iiit-hws")
    assert large.read["size"] == len(large.images[0]) == 96 and "180 pixels high" in large.notes[0]
    assert len(planned([bars()] * 5, preset="iiit-hws", size=24).images[0]) == 24


def test_crops_of_both_polarities():
    images = [bars()] * 6 + [255 - bars()] * 4
    hand, scene = planned(images, preset="handwriting"), planned(images, preset="scene")
    assert len(hand.images) == 6 and "40% of the crops are light on dark" in hand.notes[0]
    assert len(scene.images) == 10 and "palette stays" in scene.notes[0]
    assert [{"ink_tone", "blur"} & {knob.name for knob in plan.knobs} for plan in (hand, scene)] == [
        {"ink_tone", "blur"},
        {"blur"},
    ]


def test_a_palette_that_stays_is_measured_in_both_polarities():
    inks = [(200, 0, 0), (0, 120, 0), (0, 0, 220)] * 2
    plan = planned([np.where(bars() < 130, ink, 240).astype(np.uint8) for ink in inks], preset="scene")
    assert "palette stays" in plan.notes[0] and plan.light_ink is None


def test_black_and_white_lines_give_black_and_white_lines(tmp_path):
    images = drawn(12, preset="document", size=20, words_per_line=2, binarize=0.5, jpeg=False)
    fit = fit_recipe(saved(tmp_path, images), preset="document", padding=0.1, shear_x=0, stroke_gain=0, ink_tone=0)
    assert np.mean(fit.fitted["words_per_line"]) == pytest.approx(2, abs=0.6)
    assert {level for image in drawn(10, **fit.options) for level in np.unique(image)} == {0, 255}


def test_the_users_options_and_their_rivals_are_not_fitted():
    plan = planned([bars()] * 5, preset="handwriting", blur=2, stroke_fill="0,0,90", chance={"ruled_lines": 0.9})
    assert {"blur", "ink_tone", "ruled_lines", "paper_tone"} & {knob.name for knob in plan.knobs} == {"paper_tone"}
    values = build_recipe(plan.options({"paper_tone": 200, "neighbours": 0.5})).values
    assert (values["blur"], values["stroke_fill"], values["image_mode"]) == (2, (0, 0, 90), "RGB")
    assert (values["chance"]["ruled_lines"], values["chance"]["neighbours"]) == (0.9, 0.5)


@pytest.mark.parametrize("text", ["1.50", "007", "-0", "1e3", "true", 'a"b\\c', "x\n[y]\x7f\x1b", "٣", "𝒜"])
def test_a_recipe_file_holds_the_users_words_exactly(text):
    read = tomllib.loads(as_toml({"text": [text]}, {}, [], 5, Path()).decode())
    assert build_recipe(read).values["text"] == [text]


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
        ("fit crops --preset digits --blur much", "--blur: 'much' is not a number"),
    ],
)
def test_bad_input_gets_one_message(run, line, cause):
    Path("crops").mkdir()
    assert cause in run.refused(line)


@pytest.mark.parametrize("misled", [(0,), (1,), (0, 1)])
def test_a_slope_that_few_images_misjudge_does_not_make_the_search_swing(misled):
    probes = []

    def trial(settings, count):
        slant = np.mean(settings["hand_slant"])
        if count < 100:
            slant = trial.latest if len(probes) in misled else slant
            probes.append(slant)
        trial.latest = slant
        return {"slant": np.full(count, slant)}

    found = search([KNOBS["hand_slant"]], {"hand_slant": 0.2}, {"slant": np.full(300, 0.6)}, trial, 400)
    assert np.mean(found["hand_slant"]) == pytest.approx(0.6, abs=0.03)
