"""Styles within a line, as they are drawn and boxed."""

import numpy as np
import pytest

from glyphmill import GlyphmillError, Synthesizer
from tests.support import ink, one, overlap
from tests.typesetting.test_typesetting import blots, extents, texts

PEN = {"pen_width": 0.1, "hand_slant": 0.4, "hand_width": 1.4, "hand_warp": 0.03, "hand_stride": 0.3}


def marked(text, **options):
    return one(text, markup=True, **options)


def sizes(sample):
    return [(right - left, bottom - top) for left, top, right, bottom in extents(sample)]


def cut_out(sample, box):
    left, top, right, bottom = np.round(box).astype(int)
    return ink(sample)[top:bottom, left:right]


def rule_of(sample):
    """The rows of the widest piece of ink that belongs to no cluster."""
    counts = ((ink(sample) > 0.4) & (sample.cluster_mask == 0)).sum(axis=1)
    return np.flatnonzero(counts > counts.max() / 2)


@pytest.mark.parametrize("font", ["notosans.ttf", "dejavusans.ttf"])
def test_bold_is_the_font_at_700(font):
    assert np.array_equal(marked("<b>Heavy</b>", font=font).mask, one("Heavy", font=font, font_weight=700).mask)


def test_a_made_up_italic_is_a_shear_and_a_true_one_gets_no_more():
    assert overlap(ink(marked("<i>Hill</i>", width=256)), ink(one("Hill", shear_x=0.2, width=256))) > 0.98
    italic = "crimsontext-italic.ttf"
    assert np.array_equal(marked("<i>Hill</i>", font=italic).mask, one("Hill", font=italic).mask)


@pytest.mark.parametrize(
    ("tag", "size", "lift"), [("size=1.5", 1.5, 0), ("sc", 0.78, 0), ("sup", 0.65, 0.5), ("sub", 0.65, -0.2)]
)
def test_sizes_and_heights(tag, size, lift):
    sample = marked(f"H <{tag}>H</{tag.split('=')[0]}>", size=256)
    (_, plain), (_, styled) = sizes(sample)
    first, second = extents(sample)
    assert styled / plain == pytest.approx(size, abs=0.03)
    assert (first[3] - second[3]) / plain == pytest.approx(lift, abs=0.03)


def test_a_span_too_small_to_read_is_refused():
    assert marked("x2 + y2", size=10, margins=0)
    with pytest.raises(GlyphmillError, match="too small to read"):
        marked("x<sub>2</sub> + y2", size=10, margins=0)


@pytest.mark.parametrize(
    ("text", "font"),
    [("a_b", "notosans.ttf"), ("Việt, ạ", "notosans.ttf"), ("ببي يجب", "notonaskharabic.ttf"),
     ("कुछ", "notosansdevanagari.ttf"), ("ครู", "notosansthai.ttf")],
)  # fmt: skip
def test_an_underline_touches_no_dot_mark_or_underscore(text, font):
    ruled = marked(f"<u>{text}</u>", font=font, size=256)
    assert len(blots(ruled)) == len(blots(one(text, font=font, size=256))) + 1
    assert rule_of(ruled).min() > max(box[3] for box in extents(ruled))


def test_an_underline_crosses_a_descender_whose_tail_still_shows():
    ruled = marked("<u>apq</u>", size=256)
    a, p, _ = extents(ruled)
    assert a[3] < rule_of(ruled).min() < rule_of(ruled).max() < p[3] - 10


@pytest.mark.parametrize(("text", "font", "bars"), [("on-no", "notosans.ttf", 1), ("一二三", "notosansjp.otf", 6)])
def test_a_strike_lies_on_no_level_stroke(text, font, bars):
    struck = marked(f"<s>{text}</s>", font=font, size=256)
    rows = rule_of(struck)
    flat = [box for box in extents(struck) if box[3] - box[1] < 40]
    assert flat
    assert all(rows.min() > box[3] or rows.max() < box[1] for box in flat)
    assert bars == 1 or len(blots(struck)) == bars + 1


def test_a_span_has_a_box_on_each_line_and_for_each_stretch_of_bidi_text():
    wrapped = marked("one <u><b>two three</b></u> four", wrap=4.5, size=256)
    assert texts(wrapped, "spans") == ["two", "three"]
    assert extents(wrapped, "spans") == extents(wrapped, "words")[1:3]
    assert wrapped.boxes["spans"][0]["styles"] == ["bold", "underline"]
    # It shows as: one two גדה אב, so that גדה parts the span.
    mixed = marked("one <u>two אב</u> גדה", font=["notosans", "rubik"])
    assert texts(mixed, "spans") == ["two", "אב"]
    rules = [own for own in blots(mixed) if own[3] < own[2] / 10]
    assert len(rules) == 2
    assert "spans" not in marked("plain").boxes


def test_in_a_column_sizes_keep_to_one_middle_and_the_line_is_on_the_right():
    sample = marked("の<u>国</u><size=0.6>国</size>", font="notosansjp.otf", direction="vertical", size=400)
    _, large, small = extents(sample)
    assert small[0] + small[2] == pytest.approx(large[0] + large[2], abs=4)
    assert np.nonzero((ink(sample) > 0.5) & (sample.cluster_mask == 0))[1].min() > large[2]


@pytest.mark.parametrize("wrap", [None, 6])
def test_the_hand_and_the_pen_leave_print_alone_and_make_room(wrap):
    text, fonts = "Name: <hand>Ann Lee</hand> Town", ["notosans.ttf", "patrickhand.ttf"]
    samples = Synthesizer(text=text, markup=True, font=fonts, size=256, margins=0.1, wrap=wrap, random_seed=0, **PEN)
    written = samples[0]
    assert written.row["pen_width"]
    plain = samples.render(written.row | dict.fromkeys(PEN))
    words = [[cut_out(own, box) for box in extents(own, "words")] for own in (plain, written)]
    shapes = [[(word.shape[1] / word.shape[0], word.mean()) for word in own] for own in words]
    for at in (0, 3):
        assert shapes[1][at] == pytest.approx(shapes[0][at], rel=0.04)
    assert shapes[1][1][0] > 1.3 * shapes[0][1][0]
    lee, town = extents(written, "words")[2:]
    assert town[0] > lee[2] or town[1] > lee[1] + 30


def test_bold_is_a_broader_pen():
    sample = marked("lll <b>lll</b>", font="patrickhand.ttf", pen_width=0.08, size=256)
    thin, broad = (cut_out(sample, box).sum() for box in extents(sample, "words"))
    assert sample.row["pen_width"] == 0.08
    assert broad > 1.3 * thin
