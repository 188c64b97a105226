"""The ways of printing."""

import numpy as np
import pytest
from scipy import ndimage

import glyphmill
from glyphmill.transforms._printing import keeps_shapes
from tests.support import border, grey, ink, ink_box, one, overlap

EIGHT = np.ones((3, 3))
STRONGEST = [
    {"thermal": 0.11, "thermal_heat": [-1, 1], "thermal_streaks": 1},
    {"dot_matrix": 0.11, "dot_size": [1.2, 1.5], "dot_wear": 1},
    {"typewriter": 1, "typewriter_clog": 1},
    {"letterpress": 1, "letterpress_ink": [-1, 1]},
    {"photocopy": 1, "photocopy_toner": [-1, 1], "photocopy_dirt": 1},
]
each_way = pytest.mark.parametrize("way", STRONGEST, ids=lambda way: next(iter(way)))


def some(count, text, **options):
    return glyphmill.Synthesizer(text=text, count=count, random_seed=0, **options)[:count]


def pieces(mask, level=127):
    return ndimage.label(np.asarray(mask) > level, EIGHT)


def clusters(sample):
    """Each one's box in the mask, as slices."""
    return ndimage.find_objects(sample.cluster_mask * (sample.mask_pixels > 127))


def drawn(*rows):
    return np.kron([[255 * (cell == "#") for cell in row] for row in rows], np.ones((4, 4))).astype(np.uint8)


RING_AND_DOT = drawn(".......", ".####..", ".#..#..", ".####..", ".......", "..#....", ".......")


@pytest.mark.parametrize(
    ("printed", "kept"),
    [
        ((".......", ".#####.", ".#..##.", ".#####.", ".......", "..##...", "......."), True),
        ((".......", ".####..", ".####..", ".####..", ".......", "..#....", "......."), False),
        ((".......", ".####..", ".#..#..", ".####..", "..#....", "..#....", "......."), False),
        ((".......", ".####..", ".#..#..", ".####..", ".......", ".......", "......."), False),
        ((".......", ".######", ".#..#.#", ".######", ".......", "..#....", "......."), False),
    ],
    ids=["bolder", "filled", "fused", "lost", "new loop"],
)
def test_shapes_are_kept_only_with_their_dots_and_loops(printed, kept):
    assert keeps_shapes(RING_AND_DOT, drawn(*printed), em=30) is kept


@each_way
def test_the_strongest_print_keeps_every_cluster_and_stays_in_the_image(way):
    texts = ["Quiz:jig", "مكتبة بنت", "किताबें", "警察", "i"]
    for sample in some(15, texts, size=48, margins=0, padding=0.01, **way):
        assert not border(sample.mask_pixels).any()
        for number in range(1, len(sample.boxes["clusters"]) + 1):
            assert grey(sample.image)[sample.cluster_mask == number].min() < 200


@each_way
def test_print_is_sized_by_the_em_and_not_by_the_image(way):
    fixed = {name: max(value) if isinstance(value, list) else 0.4 * value for name, value in way.items()}

    def gain(text, size):
        printed = one(text, size=size, **fixed)
        assert all(printed.row[name] for name in fixed)
        return ink(printed).sum() / ink(one(text, size=size)).sum()

    assert gain("HTLHTLHT\n" * 4 + "HTLHTLHT", 560) == pytest.approx(gain("HTLHTLHT", 64), rel=0.2)


@pytest.mark.parametrize("way", ["thermal", "dot_matrix"])
def test_a_grid_is_made_finer_for_han_and_the_row_says_so(way):
    latin, han = (some(1, text, size=96, **{way: 0.09})[0] for text in ("HELLO", "警察"))
    assert latin.row[way] == 0.09 and han.row[way] < 0.06


def test_thermal_dots_are_at_most_half_as_wide_as_arabic_dots():
    assert some(1, "بنت", size=96, thermal=0.09)[0].row["thermal"] <= 0.04


def test_thermal_dots_lie_on_a_grid_of_that_side():
    sample = one("AVO", size=300, thermal=0.07)
    em = np.ptp(ink_box(one("H", size=300).mask, 127)[1::2]) / 0.714  # the height of Noto Sans's capitals
    steps = abs(np.diff(ink(sample), axis=1)).sum(axis=0)
    spectrum = abs(np.fft.rfft(steps))
    assert len(steps) / (10 + spectrum[10:].argmax()) == pytest.approx(0.07 * em, rel=0.08)


def test_thermal_streaks_run_down_the_paper_and_leave_the_mask():
    options = {"size": 96, "thermal": 0.04, "font_weight": 900, "scale_x": 28}
    plain, streaked = one("l", **options), one("l", thermal_streaks=1, **options)
    left, top, right, bottom = ink_box(plain.mask, 254)
    levels = grey(streaked.image)[top + 8 : bottom - 8, left + 8 : right - 8]
    assert levels.mean(axis=0).std() > 2 * levels.mean(axis=1).std() and levels.max() <= 0.7 * 255 + 2
    assert (streaked.mask_pixels == plain.mask_pixels).all()


def test_dot_matrix_has_round_dots_in_rows_and_the_same_for_the_same_letter():
    sample = one("RaR", size=300, dot_matrix=0.1, dot_size=0.7)
    labels, count = pieces(sample.mask)
    centres = np.array(ndimage.center_of_mass(ink(sample), labels, range(1, count + 1)))
    assert len(np.unique((centres[:, 0] - centres[:, 0].min() + 5) // 10)) == 7  # 0.714 em of capitals
    assert np.ptp(np.bincount(labels.ravel())[1:]) < 0.1 * np.median(np.bincount(labels.ravel())[1:])
    owners = sample.cluster_mask[tuple(centres.astype(int).T)]
    first, last = (centres[owners == number] - centres[owners == number].mean(axis=0) for number in (1, 3))
    assert len(first) == len(last) and abs(first[:, None] - last).sum(axis=2).min(axis=1).max() < 1


@pytest.mark.parametrize(("letter", "dots"), [("ب", 1), ("ي", 2)])
def test_dot_matrix_keeps_the_number_of_arabic_dots(letter, dots):
    sample = one(f"{letter}ا", font="notosansarabic.ttf", size=300, dot_matrix=0.1, dot_size=0.7)
    boxes = ndimage.find_objects(pieces(sample.mask)[0])
    lowest = max(rows.stop for rows, _ in boxes)
    assert sum(rows.stop > lowest - 5 for rows, _ in boxes) == dots


def test_dot_matrix_leaves_a_comma_longer_than_a_full_stop():
    stop, comma = (rows.stop - rows.start for rows, _ in clusters(one("H.,", size=200, dot_matrix=0.1))[1:])
    assert comma > 1.5 * stop


def test_each_strike_of_a_typewriter_has_its_own_height_and_weight():
    def spreads(sample):
        boxes = clusters(sample)
        weights = [(255 - grey(sample.image))[box].sum() for box in boxes]
        return np.ptp([rows.start + rows.stop for rows, _ in boxes]) / 2, np.std(weights) / np.mean(weights)

    (height, weight), plain = spreads(one("H" * 12, typewriter=1)), spreads(one("H" * 12))
    assert plain[0] == 0 and plain[1] < 0.02 and height > 4 and weight > 0.1


def test_clogged_loops_are_grey_and_large_ones_stay_clean():
    for text, is_clogged in (("e" * 10, True), ("O" * 10, False)):
        clean, dirty = (one(text, typewriter=0.1, typewriter_clog=clog) for clog in (0, 1))
        loops = ndimage.binary_fill_holes(clean.mask_pixels) & (clean.mask_pixels == 0)
        darkest = grey(dirty.image)[loops].min()
        assert darkest > 120 and (darkest < 200) == is_clogged


@pytest.mark.parametrize(("way", "amount"), [("letterpress", "letterpress_ink"), ("photocopy", "photocopy_toner")])
def test_more_ink_makes_fuller_strokes_in_the_same_place(way, amount):
    lean, even, full = (ink(one("Hilt", **{way: 0.3, amount: value})) for value in (-1, 0, 1))
    assert lean.sum() < 0.85 * even.sum() < 0.85**2 * full.sum() and overlap(even, full) > 0.7


def test_letterpress_ink_is_darker_at_the_rims():
    sample = one("HIT", font_weight=800, letterpress=1)
    depth, levels = ndimage.distance_transform_edt(sample.mask_pixels == 255), grey(sample.image)
    assert levels[depth > 5].mean() > levels[depth == 1].mean() + 10


def test_a_copys_dirt_is_paler_than_any_dot():
    sample = one("minimum", photocopy=0.5, photocopy_dirt=1)
    paper = grey(sample.image)[sample.mask_pixels == 0]
    assert (paper < 230).mean() > 0.01 and paper.min() > 150


def test_fixed_pitch_gives_each_character_one_cell():
    for text in ("HiWmlH", "H.1 -H", "HfficH", "HжшщгH"):
        first, *_, last = clusters(one(f"({text})", fixed_pitch=0.6, letter_spacing=0.1))[1:-1]
        em = (first[0].stop - first[0].start) / 0.714
        assert (last[1].start - first[1].start) / em == pytest.approx(5 * 0.7, rel=0.025)


def test_fixed_pitch_leaves_joined_letters_alone_and_the_row_says_so():
    plain, asked = (some(1, "مكتبة", **options)[0] for options in ({}, {"fixed_pitch": 0.6}))
    assert asked.row["fixed_pitch"] is None and (plain.pixels == asked.pixels).all()


def test_print_fades_far_under_the_floor_but_is_eased_before_it_is_lost():
    for sample in some(10, "Total: 12.50", size=48, faded=0.92, stroke_fill="140,140,140", font="notosans.ttf"):
        depths = [255 - grey(sample.image)[box].min() for box in clusters(sample)]
        assert min(depths) >= 14 and max(depths) < 72 and sample.row["faded"] < 0.92


def test_dot_matrix_draws_a_plain_stem_as_one_column_of_dots():
    sample = one("H" * 11, font="firacode.ttf", size=100, dot_matrix=0.09, dot_size=0.7)
    counts = {pieces(sample.mask_pixels * (sample.cluster_mask == number))[1] for number in range(1, 12)}
    assert counts == {2 * 8 + 3}


def test_dot_matrix_gives_round_letters_no_dot_under_the_line():
    for font in ("notosans.ttf", "courierprime.ttf", "firacode.ttf", "inter.ttf"):
        sample = one("HOGS0", font=font, size=200, dot_matrix=0.09)
        assert np.ptp([rows.stop for rows, _ in clusters(sample)]) <= 1
