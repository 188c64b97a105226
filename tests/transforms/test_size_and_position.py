"""Size and position as factors that are apart from each other, and from the text and its rotation."""

import math
import re
from itertools import product

import numpy as np
import pytest
from fontTools.pens.boundsPen import BoundsPen
from fontTools.ttLib import TTFont
from scipy import ndimage

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.values import INK_BOX
from tests.support import FONTS, border, ink, one

FRAMES = [
    {},
    {"ensure_square_layout": True},
    {"width": 300, "anchor": "left"},
    {"margins": 0, "padding": 0.2, "line_room": 1},
    {"random_translation_x": True, "random_translation_y": True, "width": 200},
]


def box_of(sample):
    return tuple(sample.row[name] for name in INK_BOX)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("text", ["R", "o", "."])
def test_a_glyph_has_the_size_that_its_font_gives_it(text, frame):
    font = TTFont(FONTS / "notosans.ttf")
    glyphs = font.getGlyphSet()
    glyphs[font.getBestCmap()[ord(text)]].draw(pen := BoundsPen(glyphs))
    left, low, right, high = np.array(pen.bounds) * 40 / font["head"].unitsPerEm
    found = box_of(one(text, em_size=40, font_weight=400, **frame))
    assert 0 <= found[2] - found[0] - (right - left) < 2
    assert 0 <= found[3] - found[1] - (high - low) < 2


@pytest.mark.parametrize(
    ("change", "area"),
    [
        ({"rotation": 45}, 1),
        ({"shear_x": 0.5}, 1),
        ({"size": 200}, 1),
        ({"wrap": 1.5}, 1),
        ({"em_size": 10}, 0.25),
        ({"scale_x": 1.5, "scale_y": 1.5}, 2.25),
        ({"linear_transform": (1.5, 0, 0, 1.5)}, 2.25),
        ({"view_side": 60, "view_distance": 1000}, 0.5),
    ],
)
def test_the_ink_grows_only_by_the_factors_that_say_so(change, area):
    plain, changed = (one("Ro ad", **{"em_size": 20} | own) for own in ({}, change))
    assert ink(changed).sum() / ink(plain).sum() == pytest.approx(area, rel=0.02)


def test_a_common_factor_stays_only_in_the_rows_that_show_it():
    samples = Synthesizer(text="R", size=64, em_size=20, scale_x=2, scale_y=2, chance={"em_size": 0.5}, random_seed=0)
    assert {(own.row["em_size"], own.row["scale_x"]) for own in samples[:10]} == {(20, 2), (None, 1)}


def test_a_common_factor_goes_when_the_size_does(run):
    run("--text R -c 1 --em_size 10 --scale_x 2 --scale_y 2", "first")
    assert run("render out/first --set em_size=off").column("scale_x") == ["1.0"]


@pytest.mark.parametrize(
    "more", [{"em_size": (8, 14)}, {"em_size": 12, "outline": "200,0,0", "blur": 1}, {"ink_box": True}]
)
def test_the_row_holds_the_box_of_the_mask(more):
    for sample in Synthesizer(preset="meta3", count=2, random_seed=0, **more)[::97]:
        assert box_of(sample) == sample.mask.getbbox()


def test_the_box_is_only_there_on_request_and_is_renewed_with_the_picture():
    assert INK_BOX[0] not in one().row
    samples = Synthesizer(text="R", em_size=12)
    fitted = samples.render(samples[0].row | {"em_size": None})
    assert box_of(fitted) == fitted.mask.getbbox() != box_of(samples[0])


@pytest.mark.parametrize("by_mass", [False, True])
def test_the_centre_stays_in_its_place(by_mass):
    for text, size, rotation in product(["L", "j", "mill"], (12, 30), (0, 50, 200)):
        place = {"position_x": 0.3, "position_y": 0.625, "centre_of_mass": by_mass, "width": 200}
        sample = one(text, em_size=size, rotation=rotation, **place)
        left, top, right, bottom = box_of(sample)
        centre = (
            np.add(ndimage.center_of_mass(ink(sample)), 0.5) if by_mass else ((top + bottom) / 2, (left + right) / 2)
        )
        assert tuple(centre) == pytest.approx((80, 60), abs=0.25 if by_mass else 0.51)


def test_a_translation_is_a_flag_and_a_column(run):
    made = run("--text R -c 1 -esl --em_size 10 --translation_x 0 --translation_y 1 -rsd 0", "first")
    assert (made.column("ink_left"), made.column("ink_bottom")) == (["0"], ["32"])
    moved = run("render out/first --set translation_x=1")
    assert (moved.column("ink_right"), moved.column("ink_bottom")) == (["32"], ["32"])


def test_a_random_translation_is_set_and_turned_off_along_one_axis(run):
    before = run("--text R -c 3 -m 0.2 -rtslnx -rtslny -rsd 0", "first")
    for value, cell in (("0.25", "0.25"), ("off", "")):
        after = run(f"render out/first --set translation_x={value}")
        assert {row.get("translation_x", "") for row in after.rows} == {cell}
        assert after.column("translation_y") == before.column("translation_y")


@pytest.mark.parametrize(
    "frame", [*FRAMES, {"width": 128, "position_x": 0.15}, {"position_y": 0.9, "outline": "200,0,0"}, {"wrap": 1}]
)
def test_what_the_refusal_offers_does_fit(frame):
    with pytest.raises(GlyphmillError, match="does not fit its image at 300 pixels an em") as refusal:
        one("Wy", em_size=300, rotation=20, **frame)
    size, *image = map(float, re.findall(r"[\d.]*\d", str(refusal.value).partition("It would")[2]))
    one("Wy", em_size=size, rotation=20, **frame)
    with pytest.raises(GlyphmillError):
        one("Wy", em_size=size + 0.11, rotation=20, **frame)
    larger = {"size": int(image[-1])} | ({"width": int(image[0])} if "width" in frame else {})
    one("Wy", em_size=300, rotation=20, **frame | larger)


def test_text_that_does_not_fit_gives_way_to_another_row_and_is_never_cut():
    options = {"em_size": (15, 60), "rotation": (-90, 90), "position_x": (0.2, 0.8), "random_seed": 0}
    samples = Synthesizer(text="H", font="notosans.ttf", size=40, ensure_square_layout=True, margins=0.03, **options)
    drawn = samples[:40]
    assert any(own.redrawn for own in drawn)
    assert not any(border(own.mask).any() for own in drawn)
    assert np.ptp([math.sqrt(ink(own).sum()) / own.row["em_size"] for own in drawn]) < 0.005


def test_perspective_makes_no_text_of_a_given_size_smaller():
    doubled = {"perspective_transform": "-0.5,-0.5,1.5,-0.5,-0.5,1.5,1.5,1.5", "width": 128}
    assert ink(one(em_size=40, **doubled)).sum() == pytest.approx(ink(one(em_size=80)).sum(), rel=0.02)
    with pytest.raises(GlyphmillError, match=r"in perspective the text is .*% too large"):
        one(em_size=120, **doubled)


def test_a_position_needs_room():
    with pytest.raises(GlyphmillError, match="It would fit at --em_size"):
        one(position_y=0.2)
    with pytest.raises(GlyphmillError, match="Give it a --width"):
        one(em_size=20, position_x=0.1)
    with pytest.raises(GlyphmillError, match="no room"):
        one(em_size=20, position_y=0)
