"""Colours, photos and blending: the text always stands out from its own surroundings."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage import color

from glyphmill import GlyphmillWarning, Synthesizer
from glyphmill.pixels import colours, photos
from glyphmill.transforms.blending import solve_poisson
from tests.support import grey, ink, one


def folder_with(tmp_path, image, name="photo.png", **settings):
    (tmp_path / "photos").mkdir(exist_ok=True)
    image.save(tmp_path / "photos" / name, **settings)
    return tmp_path / "photos"


def local_contrasts(sample, text):
    """For each patch of solid text, its distance in grey from the ground next to it."""
    levels, clear = grey(sample.image), ink(sample) == 0
    labels, count = ndimage.label(text > 0.99)
    for part in range(1, count + 1):
        near = ndimage.binary_dilation(labels == part, iterations=3) & clear
        yield abs(levels[near][:, None] - levels[labels == part][::7]).min() if near.any() else 255


def test_ciede2000_agrees_with_scikit_image():
    first, second = np.random.default_rng(0).integers(0, 256, (2, 5000, 3))
    first[:50], second[25:75] = first[:50, :1], second[25:75, :1]
    expected = color.deltaE_ciede2000(color.rgb2lab(first / 255), color.rgb2lab(second / 255))
    assert colours.delta_e(colours.lab(first), colours.lab(second)) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "options",
    [
        {"random_stroke_fill": True, "background": "random_plain_color"},
        {"stroke_fill": "255,0,0", "background": "random_plain_color"},
        {"stroke_fill": "128,128,128", "background": "random_color_composition", "outline": "random_color"},
        {"random_stroke_fill": True, "background": "0,130,0"},
    ],
)
@pytest.mark.filterwarnings("ignore:--outline_size does nothing")
def test_random_colours_are_apart_to_the_eye_and_in_grey(options):
    rows = [sample.row for sample in Synthesizer(count=400, size=16, outline_size=2, random_seed=0, **options)]
    text = np.array([row["stroke_fill"] for row in rows])
    for column in {"background_color", "outline_color", "background_polygon_fill_color"} & rows[0].keys():
        other = np.array([row[column] for row in rows])
        assert color.deltaE_ciede2000(color.rgb2lab(text / 255), color.rgb2lab(other / 255)).min() > 19.9
        assert abs((text - other) @ [0.299, 0.587, 0.114]).min() >= 72
        assert len(np.unique(np.hstack([text, other]), axis=0)) > 390


def test_the_row_holds_the_colours_that_the_image_shows():
    options = {"random_stroke_fill": True, "background": "random_plain_color", "outline": "random_color"}
    sample = one("l", **options, outline_size=9)
    across = list(map(tuple, np.asarray(sample.image)[64].tolist()))
    solid = [
        across[at] for at in range(1, len(across)) if across[at] == across[at - 1] and across[at] != across[at - 2]
    ]
    row = sample.row
    assert across[0] == row["background_color"]
    assert solid[:3] == [row["outline_color"], row["stroke_fill"], row["outline_color"]]
    assert across.count(row["outline_color"]) in (6, 7, 8)


def test_colours_that_hide_the_text_are_warned_of_or_refused(run):
    for pair in ("255,0,0 -b 0,130,0", "128,128,128 -b 130,130,130"):
        run(f"-stf {pair}")
        assert "little contrast" in run.err
    assert "invisible" in run.refused("-stf 255,255,255")
    assert "invisible" in run.refused("-stf 255,0,0 -b 0,130,0 -im L")
    run("-stf 255,255,255 --outline 0,0,0")
    assert not run.err


@pytest.mark.parametrize("blending", ["trivial", "poisson"])
@pytest.mark.parametrize("fill", ["0,0,0", "255,255,255", "128,128,128", "image"])
def test_each_letter_stands_out_across_a_black_and_white_seam(tmp_path, fill, blending):
    options = {"text": "HELLO", "size": 64}
    text = ink(one(**options))
    seam = Image.new("L", text.shape[::-1], 255)
    seam.paste(0, (0, 0, seam.width // 2, seam.height))
    options |= {"foreground_image": True} if fill == "image" else {"stroke_fill": fill}
    sample = one(**options, background="image", image_dir=folder_with(tmp_path, seam), image_blending_method=blending)
    contrasts = list(local_contrasts(sample, text))
    assert len(contrasts) == 5 and min(contrasts) >= (70 if blending == "trivial" else 40)


@pytest.mark.parametrize("background", ["image", "quasicrystal", "gaussian_noise", "random_color_composition"])
@pytest.mark.parametrize("fill", ["foreground_image", "random_stroke_fill"])
def test_text_stands_out_from_every_textured_background(background, fill):
    for sample in Synthesizer(size=64, margins=0.1, count=25, random_seed=0, background=background, **{fill: True}):
        assert min(local_contrasts(sample, ink(sample)), default=255) >= 70


def test_a_background_is_the_crop_and_tone_that_the_row_names():
    for sample in Synthesizer(background="image", margins=0.2, count=30, random_seed=0):
        row = {name.removeprefix("background_image_"): value for name, value in sample.row.items()}
        box = row["crop_x"], row["crop_y"], row["crop_x_plus_width"], row["crop_y_plus_height"]
        gain, bias = row["background_tone"]
        expected = np.asarray(Image.open(photos.BUNDLED / row["name"]).convert("RGB").crop(box)) * gain + bias
        assert abs(np.asarray(sample.image) - expected)[ink(sample) == 0].max() <= 1


def test_noise_has_the_documented_mean_and_deviation():
    sample = one(background="gaussian_noise", size=256)
    levels = grey(sample.image)[ink(sample) == 0]
    assert levels.mean() == pytest.approx(235, abs=0.4) and levels.std() == pytest.approx(10, abs=0.4)


@pytest.mark.parametrize("shape", [(32, 32, 3), (20, 150, 3)])
def test_the_poisson_solver_inverts_the_laplacian(shape):
    truth = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    laplacian = np.stack([ndimage.laplace(plane, mode="constant") for plane in np.moveaxis(truth, 2, 0)], axis=2)
    assert solve_poisson(laplacian) == pytest.approx(truth, abs=2e-3)


def test_poisson_lets_the_background_show_through_the_text(tmp_path):
    grain = Image.fromarray(np.random.default_rng(0).integers(180, 240, (200, 200), np.uint8))
    options = {"background": "image", "image_dir": folder_with(tmp_path, grain), "stroke_fill": "60,60,60"}
    pasted, blended = (one(**options, image_blending_method=method) for method in ("trivial", "poisson"))
    heart = ndimage.binary_erosion(ink(pasted) == 1, iterations=2)
    assert grey(pasted.image)[heart].std() == 0 and grey(blended.image)[heart].std() > 10
    assert grey(blended.image)[heart].mean() == pytest.approx(60, abs=20)


def palette():
    image = Image.new("P", (50, 50))
    image.putpalette([200, 30, 30])
    return image


@pytest.mark.parametrize(
    ("image", "name", "expected"),
    [
        (Image.new("CMYK", (50, 50), (255, 0, 0, 0)), "cyan.JPG", (0, 255, 255)),
        (Image.new("I;16", (50, 50), 32768), "deep.png", (128, 128, 128)),
        (palette(), "palette.png", (200, 30, 30)),
        (Image.new("RGBA", (50, 50)), "clear.png", (255, 255, 255)),
        (Image.new("RGB", (1, 1), (90, 200, 10)), "dot.png", (90, 200, 10)),
        (Image.new("RGB", (3, 500), (90, 200, 10)), "sliver.png", (90, 200, 10)),
    ],
)
def test_photos_of_every_kind_give_their_true_colour(tmp_path, image, name, expected):
    sample = one(background="image", image_dir=folder_with(tmp_path, image, name), size=32)
    assert abs(np.asarray(sample.image, int)[ink(sample) == 0] - expected).max() <= 2


@pytest.mark.parametrize("name", ["turned.jpg", "turned.png", "turned.tif"])
def test_exif_orientation_is_applied(tmp_path, name):
    stored, exif = Image.new("RGB", (40, 20), (255, 120, 120)), Image.Exif()
    stored.paste((120, 120, 255), (20, 0, 40, 20))
    exif[0x0112] = 6
    sample = one("l", background="image", image_dir=folder_with(tmp_path, stored, name, exif=exif), size=40)
    assert (sample.row["background_image_original_width"], sample.row["background_image_original_height"]) == (20, 40)
    top, bottom = np.asarray(sample.image)[[1, -2], 0]
    assert top.argmax() == 0 and bottom.argmax() == 2


def test_a_grey_tiff_on_its_side_is_not_garbled(tmp_path):
    stored, exif = Image.new("L", (40, 20), 250), Image.Exif()
    stored.paste(130, (20, 0, 40, 20))
    exif[0x0112] = 6
    sample = one("l", background="image", image_dir=folder_with(tmp_path, stored, "a.tif", exif=exif), size=40)
    edge = np.asarray(sample.image)[:, 0, 0].astype(int)
    assert edge[0] > edge[-1] + 100 and np.diff(edge).max() <= 0


def test_bad_photos_are_named_and_skipped(tmp_path):
    folder = folder_with(tmp_path, Image.effect_noise((300, 300), 40), "good.jpg")
    (folder / "x.jpg").write_text("not a photo")
    (folder / "cut.jpg").write_bytes((folder / "good.jpg").read_bytes()[:9000])
    with pytest.warns(GlyphmillWarning) as caught:
        samples = Synthesizer(background="image", image_dir=folder, count=20)
    assert [name for name in ("cut.jpg", "x.jpg") for w in caught if name in str(w.message)] == ["cut.jpg", "x.jpg"]
    assert {sample.row["background_image_name"] for sample in samples} == {"good.jpg"}


def test_a_folder_past_the_budget_is_shrunk_and_the_row_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(photos, "FOLDER_PIXELS", 180_000)
    folder_with(tmp_path, Image.new("RGB", (100, 100), "white"), "small.png")
    folder_with(tmp_path, Image.new("RGB", (800, 200), "white"), "large.png")
    folder = folder_with(tmp_path, Image.new("RGB", (1600, 400), "white"), "past the budget alone.jpg")
    rows = [sample.row for sample in Synthesizer(background="image", image_dir=folder, count=20, random_seed=0)]
    widths = {(row["background_image_original_width"], row["background_image_resized_width"]) for row in rows}
    assert widths == {(100, 100), (1600, 400), (800, 722)}
