"""Centre lines and the pen, against scikit-image and against shapes whose measures are known."""

import cv2
import numpy as np
import pytest
from skimage import measure, morphology

from glyphmill import Synthesizer
from glyphmill.freetype_text_generator import Face, rasterize
from glyphmill.outline import Metrics, Outline
from glyphmill.typesetting.centre_lines.glyphs import centre_line, traced_glyph
from glyphmill.typesetting.centre_lines.skeleton import branches, thinned
from glyphmill.typesetting.glyphs import FontAt
from tests.support import FONTS, ink, ink_box, one

WRITTEN = {
    "notosans.ttf": "abegkmsxzABQRW0123456789?%ж",
    "comicneue.otf": "aegkqBQ48",
    "notonaskharabic.ttf": "بتثشعقه",
    "lohitdevanagari.ttf": "कगधभळ३",
    "notosanskannada.ttf": "೦೧೨೩೪೫೬೭೮೯",
    "notosansjp.otf": "あぬ永書",
}


def pieces_and_holes(mask):
    pieces = measure.label(mask, connectivity=2).max()
    return pieces, pieces - measure.euler_number(mask, connectivity=2)


def at(font):
    face = Face(FONTS / font)
    return FontAt(face, 400 if "wght" in face.axes else face.weight, "")


def blots(seed):
    field = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(60, 60)), (0, 0), 2.5)
    return np.pad(field > 0.02, 2)


@pytest.mark.parametrize("seed", range(6))
def test_thinning_keeps_pieces_and_holes_and_lies_on_scikit_images(seed):
    shape = blots(seed)
    skeleton = thinned(shape.astype(np.uint8))
    assert pieces_and_holes(skeleton) == pieces_and_holes(shape)
    away = cv2.distanceTransform((~morphology.thin(shape)).astype(np.uint8), cv2.DIST_L2, 5)
    assert np.mean(away[skeleton > 0] < 1.5) > 0.9
    walked = {pixel for branch in branches(skeleton) for pixel in branch}
    assert walked == {complex(column, row) for row, column in np.argwhere(skeleton)}


@pytest.mark.parametrize("font", WRITTEN)
def test_a_centre_line_stays_in_the_ink_and_comes_near_all_of_it(font):
    font_at = at(font)
    for character in WRITTEN[font]:
        index = font_at.face.glyph_index(character)
        glyph, line = font_at.face.load(index), traced_glyph(font_at, index)[0]
        solid = rasterize(glyph.moved(glyph.points * 200 + 100), 400, 400) > 127
        drawn = np.zeros((400, 400), np.uint8)
        strokes = np.split(np.rint(line.points * 200 + 99.5).astype(np.int32), line.contour_ends[:-1] + 1)
        cv2.polylines(drawn, strokes, False, 1)
        assert morphology.dilation(solid, morphology.disk(2))[drawn > 0].mean() > 0.98, character
        thickest = cv2.distanceTransform(solid.view(np.uint8), cv2.DIST_L2, 5).max()
        assert cv2.distanceTransform(1 - drawn, cv2.DIST_L2, 5)[solid].max() < 2 * thickest, character


@pytest.mark.parametrize("font", WRITTEN)
def test_a_pen_keeps_every_piece_and_hole(font):
    for character in WRITTEN[font]:
        printed, written = (ink(one(character, font=font, **pen)) > 0.5 for pen in ({}, {"pen_width": 0.07}))
        assert pieces_and_holes(written) == pieces_and_holes(printed), character


@pytest.mark.parametrize("font", ["notosans.ttf", "oswald.ttf", "comicneue.otf"])
@pytest.mark.parametrize("width", [0.06, 0.25])
def test_the_width_is_the_pens_whatever_the_font_and_its_stretch(font, width):
    mask = ink(one("lx", font=font, pen_width=width, size=256, hand_width=1.7, hand_slant=0, letter_spacing=0.3))
    left, top, _, bottom = ink_box(mask)
    stem = mask[(top + bottom) // 2, : left + 70].sum()
    _, x_top, _, x_bottom = ink_box(mask[:, left + 100 :])
    assert stem / (x_bottom - x_top - stem) == pytest.approx(width, rel=0.13)


@pytest.mark.parametrize("degrees", [0, 40, 90])
def test_a_broad_nib_is_thinnest_along_its_edge(degrees):
    def weight(direction):
        mask = ink(one("l", pen_width=0.2, pen_nib=0.8, pen_angle=degrees, rotation=direction - 90, width=128))
        left, top, right, bottom = ink_box(mask)
        return mask.sum() / (np.hypot(right - left, bottom - top) ** 2)

    assert weight(degrees) / weight(degrees + 90) == pytest.approx(0.2, abs=0.05)


def widths_of_a_stem(**pen):
    mask = ink(one("l", pen_width=0.12, size=256, **pen))
    _, top, _, bottom = ink_box(mask, 0.1)
    return mask[top + 14 : bottom - 14].sum(axis=1)


def test_pressure_taper_and_skips_change_the_width_and_never_break_the_line():
    even, tapered = widths_of_a_stem(), widths_of_a_stem(pen_taper=0.8)
    assert even.std() < 0.05 * even.mean()
    assert max(tapered[0], tapered[-1]) < 0.75 * even[0] and tapered.max() == pytest.approx(even.max(), rel=0.08)
    for pen in ({"pen_pressure": 0.5}, {"pen_skips": 0.3}):
        varied = np.concatenate([widths_of_a_stem(random_seed=seed, **pen) for seed in range(8)])
        assert varied.std() > 0.2 * even.mean() and varied.min() > 0.2 * even.mean()


@pytest.mark.parametrize("text", ["unhelped", "машина", "αμαλα"])
def test_joins_make_a_word_one_piece_and_leave_spaces_and_capitals_alone(text):
    def pieces(text, share):
        return pieces_and_holes(ink(one(text, pen_joins=share, letter_spacing=0.1)) > 0.3)[0]

    assert pieces(text, 0) == len(text)
    assert pieces(text, 1) == 1
    assert pieces(f"{text} {text}", 1) == 2
    assert pieces(text.upper(), 1) == len(text)


@pytest.mark.parametrize(
    ("font", "text"), [("sacramento.ttf", "manual"), ("notonaskharabic.ttf", "مسلسل"), ("lohitdevanagari.ttf", "कमल")]
)
def test_a_fonts_own_joins_hold_under_a_thin_pen_and_an_uneven_hand(font, text):
    hand = {"hand_warp": 0.08, "hand_letters": 0.12, "hand_baseline": 0.1, "pen_drift": 0.08, "pen_width": 0.11}
    for sample in Synthesizer(text=text, font=font, size=96, count=8, random_seed=0, **hand):
        assert pieces_and_holes(ink(sample) > 0.2)[0] == 1


@pytest.mark.parametrize(("character", "loops"), [("2", 1), ("Z", 0), ("7", 0), ("v", 0)])
def test_only_feet_that_people_loop_get_a_loop(character, loops):
    assert pieces_and_holes(ink(one(character, pen_width=0.04, pen_loops=0.2)) > 0.5) == (1, loops)


def test_a_font_that_joins_gets_no_more_strokes():
    with_joins, without = (ink(one("manual", font="sacramento.ttf", pen_joins=share)) for share in (1, 0))
    assert np.array_equal(with_joins, without)


def test_a_solid_shape_keeps_its_outline_and_its_row_has_no_pen():
    sample = one("a●", font="uchen.ttf", pen_width=0.1, pen_taper=0.5)
    assert sample.row["pen_width"] is sample.row["pen_taper"] is None
    assert "pen_nib" not in sample.row
    assert np.array_equal(ink(sample), ink(one("a●", font="uchen.ttf")))


def test_the_widest_pen_leaves_a_dense_character_its_holes_and_dots_apart():
    dense = ink(one("書", font="notosansjp.otf", pen_width=0.5)) > 0.5
    assert pieces_and_holes(dense)[1] >= 4
    assert pieces_and_holes(ink(one("I", font="labelleaurore.ttf", pen_width=0.5)) > 0.5)[1] >= 1
    assert pieces_and_holes(ink(one("ï", pen_width=0.5)) > 0.5)[0] == 3


def test_a_solid_head_on_a_fine_stroke_has_no_centre_line():
    def stem_with_head(radius):
        turns = np.linspace(0, -2 * np.pi, 24, endpoint=False)
        head = np.stack([np.cos(turns), np.sin(turns)], axis=1) * radius + (0, 0.6)
        points = np.concatenate([[[-0.025, 0], [-0.025, 0.6], [0.025, 0.6], [0.025, 0]], head])
        return Outline(points, b"\1" * 28, np.array([3, 27], np.int16), (0,), 0, Metrics(0.55, 0, 0.001))

    assert centre_line(stem_with_head(0.1), 0.3, False) is None
    assert centre_line(stem_with_head(0.04), 0.3, False) is not None


RIBBON = """
import numpy as np
from glyphmill.outline import Outline

CENTRE_LINES = True


def transform(outline: Outline, *, ribbon: float = 0.03) -> Outline:
    loops = np.split(outline.ink_points, outline.contour_ends[:-1] + 1)
    along = np.concatenate([np.roll(loop, -1, 0) - np.roll(loop, 1, 0) for loop in loops])
    points = outline.points.copy()
    points[: len(along)] += along[:, ::-1] * (-ribbon, ribbon) / (np.hypot(*along.T)[:, None] + 1e-9)
    return outline.moved(points)
"""


def test_a_plugin_that_asks_for_centre_lines_gets_them(tmp_path):
    (path := tmp_path / "ribbon.py").write_text(RIBBON)
    # Widening the font's own outline would add its stem of 0.09 em to both.
    thin, thick = (ink(one("l", plugin=[path], ribbon=own, size=256))[128].sum() for own in (0.01, 0.04))
    assert thick / thin == pytest.approx(4, rel=0.05)


def test_a_fine_pen_keeps_the_size_of_dots_and_leaves_strokes_fine():
    def areas(**pen):
        mask = ink(one("ij", font="notosans.ttf", size=200, **pen)) > 0.5
        return sorted(region.area for region in measure.regionprops(measure.label(mask)))

    font, fine, knotted = areas(), areas(pen_width=0.05), areas(pen_width=0.05, pen_knots=1)
    assert fine[0] < 0.6 * font[0] < knotted[0] < 1.4 * font[0]
    assert knotted[-1] == pytest.approx(fine[-1], rel=0.1)
