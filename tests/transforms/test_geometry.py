"""What the labels say of the geometry, measured back from the pixels."""

import cv2
import numpy as np
import pytest
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import join
from tests.support import FONTS, border, cropped, ink, ink_box, one, overlap

BAR = {"text": "l", "font": "notosans.ttf", "size": 96, "margins": 0.1, "count": 40, "random_seed": 3}


def moments(sample):
    """Second central moments of the ink, y up."""
    found = cv2.moments(ink(sample).astype(np.float32))
    return found["mu20"], -found["mu11"], found["mu02"]


def by_pillow(text, font, weight=None, size=400):
    pen = ImageFont.truetype(FONTS / font, size)
    if weight:
        axes = pen.get_variation_axes()
        pen.set_variation_by_axes([weight if axis["name"] == b"Weight" else axis["default"] for axis in axes])
    page = Image.new("L", (size * (2 + len(text)), 3 * size))
    ImageDraw.Draw(page).text((size // 2, size // 2), text, 255, pen)
    return np.asarray(page) / 255


def test_rotation_is_counter_clockwise_degrees():
    for sample in Synthesizer(**BAR, rotation=(-80, 80), ensure_square_layout=True):
        xx, xy, yy = moments(sample)
        assert np.degrees(np.arctan2(-2 * xy, yy - xx) / 2) == pytest.approx(sample.row["rotation"], abs=0.1)


def test_shears_are_slopes():
    for sample in Synthesizer(**BAR, shear_x=(-0.8, 0.8)):
        _, xy, yy = moments(sample)
        assert xy / yy == pytest.approx(sample.row["shear_x"], abs=0.003)
    for sample in Synthesizer(**BAR | {"text": "—"}, shear_y=(-0.5, 0.5)):
        xx, xy, _ = moments(sample)
        assert xy / xx == pytest.approx(sample.row["shear_y"], abs=0.003)


def test_the_nine_factors_multiply_in_the_documented_order():
    names = ("rotation", "shear_x", "shear_y", "scale_x", "scale_y", "alpha", "beta", "gamma", "delta")
    values = (25, 0.3, -0.2, 1.4, 0.8, 1.1, 0.25, -0.15, 0.9)
    cos, sin = np.cos(np.radians(25)), np.sin(np.radians(25))
    matrix = (
        np.array([[cos, -sin], [sin, cos]]) @ [[1, 0.3], [-0.2, 1]] @ [[1.1, 0.25], [-0.15, 0.9]] @ np.diag([1.4, 0.8])
    )
    flipped = np.diag([1, -1]) @ matrix @ np.diag([1, -1])
    expected = cv2.warpAffine(by_pillow("R", "notosans.ttf"), np.c_[flipped, [300, 900]], (2400, 2400))
    by_factors = ink(one(**dict(zip(names, values, strict=True))))
    assert overlap(cropped(by_factors), cropped(expected)) > 0.93
    assert np.array_equal(ink(one(linear_transform=values)), by_factors)
    assert abs(ink(one(linear_transform=matrix.ravel())) - by_factors).max() < 0.02
    assert np.array_equal(ink(one(linear_transform=(25, 0.3, 0, 1, 1))), ink(one(rotation=25, shear_x=0.3)))


def test_only_the_ratio_of_the_scales_shows():
    assert abs(ink(one(scale_x=0.01, scale_y=0.02)) - ink(one(scale_x=1, scale_y=2))).max() < 0.1


def test_a_map_that_flattens_the_text_is_refused_if_fixed_and_eased_if_drawn():
    with pytest.raises(GlyphmillError, match="flattens"):
        one(scale_x=0)
    with pytest.raises(GlyphmillError, match="flattens"):
        one(scale_y=1e6)
    scales = [sample.row["scale_x"] for sample in Synthesizer(text="R", scale_x=(0.001, 0.05), random_seed=0)]
    assert min(scales) > 1 / 31 and max(scales) > 0.4
    wild = {"scale_x": -1, "shear_x": (-1, 1), "shear_y": (-1, 1), "alpha": (-1, 1), "size": 16}
    assert min(ink(sample).max() for sample in Synthesizer(**wild, count=1500, random_seed=0)) >= 32 / 255


@pytest.mark.parametrize(
    ("text", "font", "weight"),
    [
        ("R", "notosans.ttf", None),
        ("g", "notoserif.ttf", None),
        ("Q", "comicneue.otf", None),
        ("永", "notoserifsc.otf", None),
        ("ক", "notosansbengali.ttf", None),
        ("g", "inter.ttf", 800),
        ("a", "robotoslab.ttf", 250),
    ],
)
def test_undistorted_glyphs_agree_with_pillow(text, font, weight):
    ours, theirs = ink(one(text, font=font, font_weight=weight, size=400)), by_pillow(text, font, weight, 1000)
    assert overlap(cropped(ours), cropped(theirs)) > 0.95


@pytest.mark.parametrize("font", ["notosans.ttf", "comicneue.otf"])
def test_box_and_area_agree_with_fonttools(font):
    tables, face = TTFont(FONTS / font), Face(FONTS / font)
    glyphs, em = tables.getGlyphSet(), tables["head"].unitsPerEm
    for letter in "osSC":
        box, area = BoundsPen(glyphs), AreaPen(glyphs)
        for pen in (box, area):
            glyphs[letter].draw(pen)
        outline = face.load(face.glyph_index(letter))
        assert bounds(outline) == pytest.approx(np.array(box.bounds) / em, abs=0.001)
        coverage = rasterize(outline.moved(outline.points * 200 + 20), 240, 240)
        assert coverage.sum() / 255 / 200**2 == pytest.approx(abs(area.value) / em**2, rel=0.01)


def test_truetype_and_cff_glyphs_do_not_cancel_where_they_overlap():
    faces = [Face(FONTS / name) for name in ("notosans.ttf", "comicneue.otf")]
    glyphs = [face.load(face.glyph_index("H")) for face in faces]
    both, *alone = (rasterize(g.moved(g.points * 100 + 5), 90, 90) for g in (join(glyphs, [(0, 0)] * 2), *glyphs))
    assert (both >= np.maximum(*alone).astype(int) - 2).all()


def test_a_line_past_freetypes_limits_loses_no_glyph():
    single, line = (ink(one("鹰" * times, font="notoserifsc.otf", size=64, margins=0)).sum() for times in (2, 600))
    assert line == pytest.approx(300 * single, rel=0.01)
    wide = ink(one("—", size=1500, rotation=0.02, margins=0))
    assert wide[wide.shape[0] // 2].mean() > 0.99


def test_margins_are_fractions_of_the_image():
    sample = one("H", size=200, margins=(0.1, 0.2, 0.3, 0.05))
    width, row = sample.image.width, sample.row
    assert ink_box(ink(sample)) == pytest.approx((0.2 * width, 20, 0.95 * width, 140), abs=1)
    canvas = row["original_image_height_resolution"]
    assert canvas == pytest.approx(0.714 * 192 / 0.6, abs=1)
    assert row["offset_vertical"] == pytest.approx(0.1 * canvas, abs=1)


@pytest.mark.parametrize("text", [".", "_", "'", "l", "W"])
def test_small_marks_are_centred_and_never_fill_the_image(text):
    mask = ink(one(text, ensure_square_layout=True, margins=0))
    left, top, right, bottom = ink_box(mask)
    assert (left + right, top + bottom) == pytest.approx((128, 128), abs=1)
    assert ink(one(text, margins=0, size=32)).mean() < 0.6


def test_translation_uses_the_free_room_on_its_own_axis():
    samples = Synthesizer(**BAR | {"text": "o", "margins": 0.3}, ensure_square_layout=True, random_translation_x=True)
    boxes = np.array([ink_box(ink(sample)) for sample in samples])
    assert boxes[:, 0].min() < 6 and boxes[:, 2].max() > 90 and np.ptp(boxes[:, 1]) == 0


def test_fixed_perspective_sends_the_corners_where_it_says():
    mask = ink(one("H", margins=0, size=200, perspective_transform="0.25,0.1,0.75,0.1,0.25,0.6,0.75,0.6"))
    assert ink_box(mask) == pytest.approx((0.25 * mask.shape[1], 20, 0.75 * mask.shape[1], 120), abs=1.5)


def test_perspective_params_are_pillows_coefficients():
    samples = Synthesizer(**BAR | {"text": "R", "count": 12, "margins": 0.03}, random_perspective_transform=0.1)
    for sample in samples:
        row = sample.row
        canvas = row["original_image_width_resolution"], row["original_image_height_resolution"]
        flat = samples.render(row | {"perspective_corners": None}).mask.resize(canvas, Image.Resampling.BICUBIC)
        warped = flat.transform(
            canvas, Image.Transform.PERSPECTIVE, row["perspective_params"], Image.Resampling.BICUBIC
        )
        assert overlap(np.asarray(warped.resize(sample.mask.size)) / 255, ink(sample)) > 0.9


@pytest.mark.parametrize("seed", range(12))
def test_no_ink_reaches_the_border_when_there_is_a_margin(seed):
    spreading = {
        "morph_dilation": "9,2",
        "outline": "255,0,0",
        "post_elastic": 4,
        "morph_gradient": "7",
        "font_weight": 900,
    }
    chosen = np.random.default_rng(seed).random(len(spreading) + 1) < 0.5
    samples = Synthesizer(
        text=["fjÅgy", "Ẫgj", "o", "."], size=64, margins=1 / 16, count=12, random_seed=seed, rotation=(-40, 40),
        pre_elastic=0.03, random_perspective_transform=0.15, random_translation_x=True, random_translation_y=True,
        ensure_square_layout=bool(chosen[-1]),
        **{k: v for (k, v), on in zip(spreading.items(), chosen, strict=False) if on},
    )  # fmt: skip
    assert not any(border(sample.mask).any() for sample in samples)


def test_swashes_keep_all_their_ink_with_no_margin():
    tight, roomy = (
        ink(one("fjÅgy", font="alexbrush.ttf", size=size, margins=m)) for size, m in ((100, 0), (200, 0.25))
    )
    assert tight.sum() == pytest.approx(roomy.sum(), rel=0.005)


def test_meta3_keeps_its_glyphs_off_the_border():
    assert max(border(sample.mask).max() for sample in Synthesizer(preset="meta3", count=1, random_seed=1)) < 32


def test_ascenders_and_descenders_stretch_and_nothing_else_does():
    def height(text, **options):
        return one(text, margins=0, **options).row["original_image_height_resolution"] / 192

    assert np.array_equal(ink(one("xoe", stretch_ascender=400, stretch_descender=400)), ink(one("xoe")))
    assert height("b", stretch_ascender=300) - height("b") == pytest.approx(0.3, abs=0.01)
    assert height("p", stretch_descender=300) - height("p") == pytest.approx(0.3, abs=0.01)
    assert height("b", stretch_descender=300) == height("b")
    assert one("h", stretch_ascender=-5000).row["stretch_ascender"] == -133
    assert height("n") + 0.05 < height("h", stretch_ascender=-5000) < height("h") - 0.1


def test_elastic_vibration_moves_each_point_on_its_own_within_its_bound():
    from glyphmill.randomness import Noise
    from glyphmill.transforms.pre_elastic import transform

    face = Face(FONTS / "notoserifsc.otf")
    glyph = face.load(face.glyph_index("鹰"))
    size = np.ptp(np.vstack([glyph.points, [0, 0]]), axis=0).mean()
    moves = (transform(glyph, pre_elastic=0.04, noise=Noise(1, "")).points - glyph.points) / (0.04 * size)
    assert 0.97 < abs(moves).max() <= 1.001 and moves.std() == pytest.approx(3**-0.5, abs=0.04)
    assert abs(np.corrcoef(moves[1:, 0], moves[:-1, 0])[0, 1]) < 0.2 and abs(np.corrcoef(moves.T)[0, 1]) < 0.2


@pytest.mark.parametrize("font", ["inter.ttf", "notosans.ttf", "comicneue.otf"])
def test_weight_widens_strokes_in_variable_and_static_fonts(font):
    light, regular, bold = (ink(one("e", font=font, font_weight=weight)).mean() for weight in (150, 400, 750))
    assert light < 0.85 * regular and regular < 0.85 * bold


def test_thinning_a_static_font_keeps_its_hairlines():
    paper = (ink(one("e", font="notoserif.ttf", font_weight=100, size=200)) < 0.5).astype(np.uint8)
    assert cv2.connectedComponents(paper, connectivity=4)[0] == 3


def test_a_weight_range_is_narrowed_to_the_fonts_own():
    samples = Synthesizer(font="oswald.ttf", font_weight=(1, 1000), count=60, random_seed=0)
    weights = [sample.row["font_weight"] for sample in samples]
    assert 200 <= min(weights) < 260 and 640 < max(weights) <= 700 and len(set(weights)) == 60
