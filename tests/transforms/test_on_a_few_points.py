"""Outline transforms on a few points, with answers worked by hand."""

from math import cos, pi, sin, sqrt
from types import SimpleNamespace

import numpy as np
import pytest

from glyphmill.randomness import Noise
from glyphmill.stages import Guard, TextLost
from glyphmill.transforms import arc, hand_shape, hand_stride, linear, pen, stretch, stroke_gain, wave
from glyphmill.typesetting.centre_lines.nibs import nibs_of
from tests.test_outline import glyph

AXES = [(1, 0), (0, 1), (0, 0)]


def near(points):
    return pytest.approx(np.array(points, float), abs=1e-6)


def stroke(room=1, looseness=(0, 0, 0), **notes):
    """A centre line along the baseline, 1 em long, out and back. Its body is 0.7."""
    nibs = nibs_of(np.array(looseness, float), 1)
    nibs["room"] = room
    return glyph([(0, 0), (0.5, 0), (1, 0), (1, 0), (0.5, 0), (0, 0)], traced=True, notes={"nibs": nibs} | notes)


def written(line, **settings):
    """A pen of 0.2 bodies is 0.14 em wide, and so reaches 0.07 to each side."""
    return pen.transform(line, pen_width=0.2, noise=Noise(0, ""), **settings).points


@pytest.mark.parametrize(
    ("factors", "right", "up"),
    [
        ({"rotation": 90}, (0, 1), (-1, 0)),
        ({"shear_x": 0.5}, (1, 0), (0.5, 1)),
        ({"shear_y": 0.5}, (1, 0.5), (0, 1)),
        ({"scale_x": -1}, (-1, 0), (0, 1)),
        ({"alpha": 2, "beta": 3, "gamma": 1, "delta": 2}, (2, 1), (3, 2)),
        ({"linear_transform": (2, 3, 1, 2)}, (2, 1), (3, 2)),
        # The free matrix gives (1, 1) and (1, 2), which are then sheared.
        ({"beta": 1, "gamma": 1, "delta": 2, "shear_x": 1}, (2, 1), (3, 2)),
        ({"beta": 1, "gamma": 1, "delta": 2, "shear_y": 1}, (1, 2), (1, 3)),
        ({"shear_y": 0.5, "rotation": 90}, (-0.5, 1), (-1, 0)),
        # Scaled, (1, 0) and (0, 1) are (2, 0) and (0, 0.5); then sheared, (2, 0) and (0.5, 0.5); then turned.
        ({"scale_x": 2, "scale_y": 0.5, "shear_x": 1, "rotation": 90}, (0, 2), (-0.5, 0.5)),
    ],
)
def test_a_linear_map_sends_the_axes_to_the_columns_of_its_matrix(factors, right, up):
    assert linear.transform(glyph(AXES), guard=Guard(), **factors).points == near([right, up, (0, 0)])


def test_a_linear_map_keeps_the_area_and_leaves_the_rest_to_the_zoom():
    # The area grows 8 * 2 = 16 times, so the zoom is 4.
    mapped = linear.transform(glyph(AXES), guard=Guard(), scale_x=8, scale_y=2)
    assert (mapped.points, mapped.zoom) == (near([(2, 0), (0, 0.5), (0, 0)]), 4)


@pytest.mark.parametrize("baseline", [0, -1.2])
def test_a_stretch_builds_up_over_a_fifth_of_an_em_past_the_small_letters(baseline):
    # Those reach from 0 to 0.5, so 0.6 and -0.1 get half of 0.1 and 0.2 em, and 0.8 and -0.3 get all.
    stem = glyph([(1, baseline + y) for y in (-0.3, -0.1, 0.25, 0.6, 0.8)], baseline=baseline)
    stretched = stretch.transform(stem, guard=Guard(), stretch_ascender=100, stretch_descender=200)
    assert stretched.points == near([(1, baseline + y) for y in (-0.5, -0.2, 0.25, 0.65, 0.9)])


def test_an_ascender_loses_at_most_two_thirds():
    with pytest.raises(TextLost) as lost:
        stretch.transform(glyph(AXES), guard=Guard(), stretch_ascender=-134)
    assert lost.value.instead == {"stretch_ascender": -133}  # of 200 units


@pytest.mark.parametrize(("phase", "sines"), [(0, (0, -1, 0, 1, 0)), (0.25, (-1, 0, 1, 0, -1))])
def test_a_wave_is_a_sine_from_the_middle_of_the_text(phase, sines):
    # The points lie -2 to 2 em from the middle, a quarter of the wave apart.
    settings = {"wave": 0.3, "wave_length": 4, "noise": SimpleNamespace(fractions=lambda _: [phase])}
    across, down = glyph([(x, 7) for x in range(5)]), glyph([(7, -y) for y in range(5)], vertical=True)
    waved = [(along, 0.3 * sine) for along, sine in enumerate(sines, -2)]
    assert wave.transform(across, **settings).points == near(waved)
    assert wave.transform(down, **settings).points == near([(above, -along) for along, above in waved])


def test_an_arc_of_half_a_turn_stands_its_ends_on_a_diameter():
    # A length of 2 pi is half a circle of radius 2. The top is 0.1 above that circle, and the foot 0.1 below.
    band = glyph([(0, 0), (0, 0.2), (pi, 0.2), (2 * pi, 0.2), (2 * pi, 0)])
    assert arc.transform(band, arc=180).points == near([(-1.9, -2), (-2.1, -2), (0, 0.1), (2.1, -2), (1.9, -2)])
    assert arc.transform(band, arc=-180).points == near([(-2.1, 2), (-1.9, 2), (0, 0.1), (1.9, 2), (2.1, 2)])


def test_a_short_text_bends_round_one_and_a_half_times_its_height():
    # The unit square's top right corner is then 2 from the centre, and 0.5 / 1.5 radians round.
    corner = arc.transform(glyph([(0, 0), (0, 1), (1, 1), (1, 0)]), arc=330).points[2]
    assert corner == near((2 * sin(1 / 3), 2 * cos(1 / 3) - 1.5))


@pytest.mark.parametrize(
    ("until", "shift"),
    [
        (None, 0.035),  # half of 0.1 bodies of 0.7
        # Four times the area over the chords is 3 / 5 = 0.6 em, or 6 / 7 bodies. That leaves 3 / 70 to gain.
        (0.9, 0.015),
        (0.8, 0),
    ],
)
def test_a_gain_moves_each_point_outward_square_to_the_chord_between_its_neighbours(until, shift):
    # The chords are the diagonals of a box of 3 by 4.
    box = np.array([(0, 0), (0, 1), (0.75, 1), (0.75, 0)])
    outward = np.array([(-0.8, -0.6), (-0.8, 0.6), (0.8, 0.6), (0.8, -0.6)])
    plain = glyph(box)
    assert stroke_gain.transform(plain, stroke_gain=0.1, stroke_gain_until=until).points == near(box + shift * outward)
    assert np.array_equal(plain.points, box)


@pytest.mark.parametrize(
    ("room", "settings", "past", "beside"),
    [
        (1, {}, 0.07, 0.07),
        (0.1, {}, 0.05, 0.05),
        (1, {"pen_nib": 0.5, "pen_angle": 0}, 0.07, 0.035),
        (1, {"pen_nib": 0.5, "pen_angle": 90}, 0.035, 0.07),
        (0.09, {"pen_nib": 0.5, "pen_angle": 0}, 0.05, 0.025),  # A flat nib may be 1 / 0.9 of the room.
    ],
)
def test_a_pen_makes_a_straight_stroke_a_box_that_reaches_past_both_ends(room, settings, past, beside):
    line, top = stroke(room), [(-past, beside), (0.5, beside), (1 + past, beside)]
    assert written(line, **settings) == near(top + [(x, -y) for x, y in reversed(top)])
    assert np.array_equal(line.points, stroke().points)


def test_a_slanted_nib_touches_the_edge_of_the_stroke_with_its_upper_end():
    # An ellipse with half axes 1 and 0.5, at 45 degrees, is highest at (1 - 0.25, 1 + 0.25) / 2 / sqrt(0.625).
    x, y = np.array([0.375, 0.625]) / sqrt(0.625) * 0.07
    assert written(stroke(), pen_nib=0.5, pen_angle=45)[[1, 4]] == near([(0.5 + x, y), (0.5 - x, -y)])


def test_only_a_loose_end_tapers():
    tapered = written(stroke(looseness=(0, 0, -1)), pen_taper=0.5)
    assert tapered[:4] == near([(-0.07, 0.07), (0.5, 0.07), (1.035, 0.035), (1.035, -0.035)])


def test_a_hand_scales_the_small_letters_and_the_rest_apart_and_then_leans():
    # Heights -0.2, 0.5 and 0.7 become -0.2 * 2, 0.5 * 0.8 and 0.4 + 0.2 * 2. Then x is 1 * 1.5 and half of that.
    hand = {"hand_slant": 0.5, "hand_width": 1.5, "hand_x_height": 0.8, "hand_ascenders": 2}
    shaped = hand_shape.transform(glyph([(1, -0.2), (1, 0.5), (1, 0.7)]), **hand)
    assert shaped.points == near([(1.3, -0.4), (1.7, 0.4), (1.9, 0.8)])


def test_a_narrow_hand_leaves_the_pen_less_room_and_the_cached_glyph_as_it_was():
    # Stems 0.5 apart at a slope of 0.75 are 0.5 / 1.25 apart, square to them.
    line = stroke()
    assert hand_shape.transform(line, hand_width=0.5, hand_slant=0.75).notes["nibs"]["room"] == near([0.4] * 6)
    assert line.notes["nibs"]["room"] == near([1] * 6)


def test_a_stride_is_added_across_a_seam():
    # It is 0.4 of a height of 0.5. The point on the seam gets half.
    even = SimpleNamespace(signed=lambda count, bound: np.zeros(count))
    strode = hand_stride.transform(stroke(seams=[0.5]), hand_stride=0.4, noise=even)
    assert strode.points[:3] == near([(0, 0), (0.6, 0), (1.2, 0)])
