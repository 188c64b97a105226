"""The effects of the scene and document presets, and the presets themselves."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import glyphmill
from glyphmill.randomness import Draws, Noise
from glyphmill.rows import Rows
from glyphmill.stages import GREY_FLOOR, Guard, Layers, Lettering, Picture
from glyphmill.transforms import _fields, defocus, jpeg, low_resolution, motion_blur, neighbours, palette
from glyphmill.transforms._colours import keep_apart
from tests.support import border, grey, ink, ink_box, one

EIGHT = np.ones((3, 3))
TEXTS = ["Quiz:jig", "مكتبة", "किताबें", "営業中", "i"]
WORD = {"size": 48, "margins": 0, "padding": 0.15}


def some(count, text=TEXTS, **options):
    made = glyphmill.Synthesizer(text=text, count=count, **{"random_seed": 0} | options)
    return [made[index] for index in range(count)]


def picture_of(levels):
    levels = np.asarray(levels, np.uint8)
    return Picture(np.dstack([levels] * 3), lambda: np.full(levels.shape, 255, np.uint8))


def lettering_of(coverage):
    return Lettering("ab", coverage, 20, len(coverage), False, lambda: coverage)


def through(effect, levels, **values):
    """Under strokes so broad that no blur is too much."""
    broad = lettering_of(np.full(np.shape(levels), 255, np.uint8))
    return effect.transform(picture_of(levels), lettering=broad, guard=Guard(), **values).pixels


def spread_of_a_point(effect, **values):
    """The centre and covariance, as x and y with y up, of what becomes of a small square."""
    square = np.zeros((101, 101))
    square[49:52, 49:52] = 255
    weights = through(effect, square, **values)[..., 0].ravel()
    rows, columns = np.indices(square.shape).reshape(2, -1)
    points = np.stack([columns - 50, 50 - rows])
    return np.average(points, 1, weights), np.cov(points, aweights=weights, bias=True) - np.eye(2) * 2 / 3


def letter_contrasts(sample):
    """Grey levels between the heart of each cluster and the ground nearest to it."""
    levels, mask = grey(sample.image), sample.mask_pixels
    numbers = sample.cluster_mask
    for number in range(1, numbers.max() + 1):
        if (own := numbers == number).any():
            heart = own & (mask >= 0.85 * mask[own].max())
            near = ndimage.binary_dilation(own, EIGHT, 3) & (numbers == 0)
            ground = near & (mask <= np.median(mask[near]))  # A blur spreads the mask too.
            nearest = ndimage.distance_transform_edt(~ground, return_distances=False, return_indices=True)
            yield abs(np.median((levels.astype(int) - levels[tuple(nearest)])[heart]))


def test_defocus_is_a_disc():
    centre, covariance = spread_of_a_point(defocus, defocus=6 / 101)
    assert centre == pytest.approx(0, abs=0.01)
    assert covariance == pytest.approx(np.eye(2) * 6**2 / 4, abs=0.4)


@pytest.mark.parametrize("degrees", [0, 30, 90, -45])
def test_motion_blur_is_a_centred_streak_at_its_angle(degrees):
    centre, covariance = spread_of_a_point(motion_blur, motion_blur=15 / 101, motion_angle=degrees)
    (across, along), axes = np.linalg.eigh(covariance)
    assert centre == pytest.approx(0, abs=0.01)
    assert along == pytest.approx(15**2 / 12, rel=0.06) and across < 0.3
    assert abs(axes[:, 1] @ [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]) > 0.999


def test_low_resolution_agrees_with_pillow():
    image = one("Rag", size=48, width=96).image
    expected = image.resize((48, 24), Image.Resampling.BOX).resize(image.size, Image.Resampling.BILINEAR)
    got = through(low_resolution, grey(image), low_resolution=0.5)
    assert abs(got - np.asarray(expected, int)).max() <= 2


def test_jpeg_agrees_with_pillow():
    image = one("Rag", stroke_fill="200,20,20", background="20,200,250").image
    image.save(stream := io.BytesIO(), "JPEG", quality=20)
    got = jpeg.transform(picture_of(grey(image)).recoloured(np.asarray(image)), jpeg=20).pixels.astype(int)
    assert abs(got - np.asarray(Image.open(stream))).mean() < 0.5 < abs(got - np.asarray(image)).mean()


def test_sensor_noise_has_its_deviation_and_is_new_in_each_image():
    flat = {"background": "128,128,128", "size": 96, "font": "notosans.ttf"}
    (clean,), noisy = some(1, "Rag", **flat), some(2, "Rag", sensor_noise=10, **flat)
    first, second = ((sample.pixels - clean.pixels.astype(int))[clean.mask_pixels == 0].ravel() for sample in noisy)
    assert (first.mean(), first.std()) == pytest.approx((0, 10), abs=0.25)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.03


@pytest.mark.parametrize("shape", [(1, 1), (128, 1536), (700, 30), (4, 9000)])
def test_fields_come_in_any_shape(shape):
    assert _fields.white(Noise(1, "a"), *shape).shape == shape
    assert _fields.smooth(Noise(1, "a"), shape, 3.5).shape == shape
    assert _fields.swell(Noise(1, "a"), shape, 100, 200).shape == shape


@pytest.mark.parametrize(("effect", "ground"), [("uneven_light", 255), ("glare", 0)])
def test_light_changes_smoothly_and_by_about_its_share(effect, ground):
    colours = {"background": (ground,) * 3, "stroke_fill": (255 - ground,) * 3}
    for sample in some(10, "Riverside Mill", **{effect: 0.4}, **colours, **WORD):
        bare = np.where(sample.mask_pixels == 0, abs(grey(sample.image) - ground), np.nan)
        assert 0.3 < np.nanmax(bare) / 255 < 0.5
        assert np.nanmax(abs(np.diff(bare, axis=1))) <= 3


@pytest.mark.parametrize(
    "effect",
    [
        {"texture": 2},
        {"ground_shading": 128, "text_shading": 128},
        {"paper_grain": 30, "paper_fibres": 50},
        {"show_through": 0.25},
        {"shadow": 0.1, "shadow_softness": [0, 0.05], "shadow_angle": [0, 360]},
        {"extrusion": 0.15, "extrusion_angle": [0, 360]},
        {"neighbours": 1, "sign_edge": 1},
        {"plaque": 0, "arc": [-200, 200], "rotation": [-30, 30]},
    ],
    ids=lambda effect: next(iter(effect)),
)
def test_paint_keeps_the_contrast_floor_round_the_text(effect):
    for sample in some(30, palette="signs", font_weight=700, **effect, **WORD):
        levels, mask = grey(sample.image), sample.mask_pixels
        text, ground = levels[mask == 255], levels[ndimage.binary_dilation(mask, EIGHT, 2) & (mask == 0)]
        assert max(text.min() - ground.max(), ground.min() - text.max()) >= GREY_FLOOR - 2


@pytest.mark.parametrize("effect", ["shadow", "extrusion"])
def test_shadow_and_extrusion_fall_where_scipy_puts_them(effect):
    sample = one("H", size=100, **{effect: 0.1, f"{effect}_angle": -90})
    mask = sample.mask_pixels
    moved = [ndimage.shift(mask, (down, 0), order=0) for down in (range(11) if effect == "extrusion" else [10])]
    expected, darkened = np.max(moved, axis=0), grey(sample.image) < 250
    assert darkened[expected > 128].all() and not darkened[(expected == 0) & (mask == 0)].any()


@pytest.mark.parametrize("angle", [-45, 135, 90])
def test_nothing_of_a_turned_outlined_text_with_a_shadow_is_clipped(angle):
    options = {"size": 64, "rotation": 30, "outline": "250,200,0", "outline_size": 9, "margins": 0, "padding": 1 / 64}
    sample = one("Ẫgj", shadow=0.08, shadow_angle=angle, **options)
    assert not border(sample.mask).any()
    assert sample.mask_pixels.any() and (border(grey(sample.image))).mean() > 245
    assert [box["text"] for box in sample.boxes["clusters"]] == ["Ẫ", "g", "j"]
    plain = one("Ẫgj", **options)
    marks = [ndimage.label(grey(drawn.image) < 60, EIGHT)[1] for drawn in (sample, plain)]
    assert marks[0] == marks[1]


def plaque_borders(text, **options):
    """For each image that shows any: the sample, and where the plaque has changed the white ground."""
    for sample in some(20, text, plaque=0.01, font="notosans.ttf", **WORD | {"size": 96} | options):
        if (changed := (grey(sample.image) < 250) & (sample.mask_pixels == 0)).any():
            yield sample, changed


@pytest.mark.parametrize("shape", [{"rotation": 12}, {"rotation": -25}, {"arc": 100}, {"arc": -70, "rotation": 10}])
def test_a_plaque_runs_close_along_both_sides_of_the_text(shape):
    borders = list(plaque_borders("HEMISPHERE", **shape))
    assert len(borders) > 15
    for sample, changed in borders:
        away = ndimage.distance_transform_edt(~changed)
        for box in sample.boxes["clusters"][2:-2]:
            # The corners of each letter, at its top and at its foot.
            assert max(away[int(y), int(x)] for x, y in box["polygon"]) < 12
        assert away[sample.mask_pixels > 0].min() > 2


@pytest.mark.parametrize(("text", "has_rims"), [("一", False), ("二", False), ("大", False), ("大人用", True)])
@pytest.mark.parametrize("width", [None, 256])
def test_a_plaque_draws_no_line_along_one_character(text, has_rims, width):
    red = {"stroke_fill": (255, 0, 0), "margins": 0, "padding": 0.25, "size": 64, "width": width}
    rims = [(s.pixels[s.mask_pixels == 0] == (255, 0, 0)).all(axis=1).any() for s in some(20, text, plaque=0, **red)]
    assert any(rims) == has_rims


def test_a_texture_that_is_half_black_and_half_white_hides_no_letter(tmp_path):
    stripes = np.tile(np.repeat(np.uint8([0, 255]), 60), (64, 4))
    Image.fromarray(stripes).save(tmp_path / "seam.png")
    for sample in some(12, "Seaming", palette="signs", texture=1, texture_dir=tmp_path, font_weight=700, **WORD):
        assert min(letter_contrasts(sample)) >= 0.8 * GREY_FLOOR


@pytest.mark.parametrize("name", ["signs", "paper"])
def test_a_palette_paints_the_colours_that_the_row_gives(name):
    sample = one("H", palette=name)
    assert tuple(sample.pixels[0, 0]) == sample.row["background_color"] != (255, 255, 255)
    assert (sample.pixels[sample.mask_pixels == 255] == sample.row["stroke_fill"]).all()


@pytest.mark.parametrize(("name", "light_text"), [("signs", 0.48), ("paper", 0)])
def test_palettes_are_apart_in_grey_and_mostly_sober(name, light_text):
    rows = Rows(palette.sample(draws := Draws("", np.arange(50_000)), palette=name), draws)
    keep_apart(rows)
    text, ground = np.array(rows.column("stroke_fill")), np.array(rows.column("background_color"))
    assert min(text.min(), ground.min()) >= 0 and max(text.max(), ground.max()) <= 255
    gaps = (text - ground) @ [0.299, 0.587, 0.114]
    assert abs(gaps).min() >= GREY_FLOOR
    assert (gaps > 0).mean() == pytest.approx(light_text, abs=0.01)
    assert (np.ptp(text, axis=1) < 32).mean() > 0.45


@pytest.mark.parametrize("text", [*TEXTS[:-1], "it", "a.b,c_"])
def test_slivers_touch_the_edge_and_keep_clear_of_the_text(text):
    found = 0
    for sample in some(12, text, neighbours=1, size=48, padding=[0.1, 0.3], rotation=[-5, 5]):
        mask = sample.mask_pixels > 0
        slivers = (sample.pixels[..., 0] < 255) & ~mask
        assert not (slivers & ndimage.binary_dilation(mask, EIGHT, 2)).any()
        pieces, count = ndimage.label(slivers, EIGHT)
        assert set(border(pieces)) | {0} == set(range(count + 1))
        found += count
    assert found >= 6


def with_slivers(coverage, seed):
    """Between copies of itself."""
    given = {"noise": Noise(seed, ""), "lettering": lettering_of(coverage)}
    return neighbours.transform(Layers(coverage, coverage), neighbours=1, guard=Guard(), **given)


def test_slivers_show_under_half_of_a_letter_and_no_dot():
    coverage = np.zeros((100, 100), np.uint8)
    coverage[35:65, 40:46] = coverage[59:65, 52:58] = 255
    for seed in range(8):
        layers = with_slivers(coverage, seed)
        slivers = layers.background[..., 0] < 255
        assert slivers[0].sum() == slivers[-1].sum() == 6
        assert slivers[:35].any(axis=1).sum() < 15 and slivers[65:].any(axis=1).sum() < 15
        assert not slivers[35:65].any()


def test_ink_spread_only_adds_ink_close_by_and_inside_the_image():
    for sample in some(10, ink_spread=8, size=64, padding=0.01):
        assert not border(sample.mask).any()
    plain, spread = (one("Rag", **options).mask_pixels for options in ({}, {"ink_spread": 3}))
    assert (spread >= plain).all() and 1.1 < spread.sum() / plain.sum() < 1.6
    assert not spread[~ndimage.binary_dilation(plain, EIGHT, 4)].any()


def test_dropouts_leave_most_of_every_dot_and_stroke():
    for sample in some(30, dropouts=0.5, **WORD):
        mask, left = sample.mask_pixels, 255 - grey(sample.image)
        pieces, count = ndimage.label(mask > 64, EIGHT)
        numbers = range(1, count + 1)
        assert (ndimage.sum(left, pieces, numbers) / ndimage.sum(mask, pieces, numbers)).min() > 0.5
        assert left.sum() < 0.85 * mask.sum()


@pytest.mark.parametrize("colours", [{"palette": "paper"}, {"stroke_fill": "250,250,250", "background": "70,70,90"}])
def test_binarization_neither_loses_nor_adds_a_mark(colours):
    harsh = {"show_through": 0.25, "dropouts": 0.3, "uneven_light": 0.6, "sensor_noise": 6, "paper_grain": 7}
    for sample in some(40, binarize=[0.25, 0.75], **harsh, **colours, **WORD):
        levels, mask = grey(sample.image), sample.mask_pixels
        assert set(np.unique(levels)) == {0, 255}
        ink = levels == (0 if "palette" in colours else 255)
        pieces, count = ndimage.label(mask > 128, EIGHT)
        assert ndimage.maximum(ndimage.binary_dilation(ink, EIGHT), pieces, range(1, count + 1)).all()
        assert not ink[mask == 0].any()
        assert ink.sum() > 0.4 * (mask > 128).sum()


@pytest.mark.parametrize("effect", [{"defocus": 0.2}, {"motion_blur": 0.4}, {"low_resolution": 0.05}])
def test_a_smear_much_wider_than_the_strokes_is_eased(effect):
    sample, ((name, asked),) = one("one two three four", wrap=4, **effect), effect.items()
    assert name in sample.eased and sample.row[name] != asked


@pytest.mark.parametrize("size", [28, 200])
@pytest.mark.parametrize("preset", ["scene", "document"])
def test_all_effects_at_once_work_at_any_size(preset, size):
    for sample in some(5, preset=preset, chance=None, size=size, outline=None):
        assert sample.pixels.shape == (*sample.mask_pixels.shape, 3) and len(sample.pixels) == size
        assert np.ptp(sample.pixels) > 20


@pytest.mark.parametrize("text", [{}, {"text": TEXTS[1:]}], ids=["own words", "other scripts"])
@pytest.mark.parametrize(("preset", "count", "least"), [("scene", 200, 16), ("document", 50, 24)])
def test_every_letter_of_a_preset_stands_out_in_grey(preset, count, least, text):
    made = glyphmill.Synthesizer(preset=preset, random_seed=0, **text)
    assert len(made) == 10_000
    samples = [made[index] for index in range(count)]
    assert sum(bool(sample.eased) for sample in samples) <= (0.3 if text else 0.12) * count
    # Other text stands out from its own outline or sides, which the mask does not tell apart from it.
    flat = [sample for sample in samples if not any(map(sample.row.get, ("outline", "relief", "extrusion")))]
    contrasts = [list(letter_contrasts(sample)) for sample in flat]
    assert min(map(min, contrasts)) >= least


@pytest.mark.parametrize("preset", ["scene", "document"])
def test_a_preset_is_drawn_again_byte_for_byte(run, preset):
    original = run(f"--preset {preset} -c 40 -rsd 1")
    assert run("render out/set1").image_bytes() == original.image_bytes()


def test_a_users_padding_and_stroke_gain_replace_all_that_scene_says_of_them():
    (row,) = (sample.row for sample in some(1, preset="scene", padding=None, stroke_gain=0.1))
    assert not {"padding_left", "stroke_gain_until"} & row.keys() and row["stroke_gain"] == 0.1


@pytest.mark.parametrize("beside", [None, 0])
def test_vertical_text_gets_slivers_only_of_the_next_columns(beside):
    samples = some(30, "以来", direction="vertical", neighbours=1, neighbours_beside=beside, **WORD | {"size": 96})
    assert all((sample.pixels[[0, -1]] == 255).all() for sample in samples)
    assert any((sample.pixels[:, [0, -1]] < 128).any() for sample in samples)


@pytest.mark.parametrize(("text", "has_slivers"), [("一", False), ("二", False), ("——", False), ("一般", True)])
def test_a_bar_gets_no_second_bar_from_its_slivers(text, has_slivers):
    samples = some(10, text, neighbours=1, **WORD)
    assert any((grey(sample.image)[sample.mask_pixels == 0] < 255).any() for sample in samples) == has_slivers


def test_the_tips_of_two_serifs_are_not_left_beside_the_text_like_a_colon():
    sample = one("HH", font="courierprime.ttf", size=48, margins=0, padding=0.1)
    _, top, _, bottom = ink_box(ink(sample))
    assert (with_slivers(sample.mask_pixels, 0).background[top:bottom, [0, -1]] == 255).all()
