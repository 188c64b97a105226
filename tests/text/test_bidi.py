import random

import bidi

from glyphmill.text.bidi import bidi_levels, visual_order
from tests.text.recorded import BY_ICU


def test_levels_are_those_of_icu():
    for text, direction, (levels, base) in BY_ICU["levels"]:
        assert bidi_levels(text, direction) == (levels, base), ascii(text)


def test_embeddings_and_isolates_are_reordered_as_by_icu():
    for text, order in BY_ICU["order"]:
        assert visual_order(bidi_levels(text, "auto")[0]) == order, ascii(text)


def test_the_levels_that_are_read_from_a_listing_give_the_order_that_the_library_shows():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(["a", "א", "س", "1", "٢", " ", "\t", "-", '"', "\\", "\U0001e900"], k=10))
        assert "".join(text[at] for at in visual_order(bidi_levels(text, "auto")[0])) == bidi.get_display(text)


def test_a_text_that_reads_like_the_listing_is_only_text():
    assert bidi_levels("א Level(\n 7,", "ltr") == ([1] + [0] * 11, 0)


def test_each_paragraph_has_its_own_direction():
    assert bidi_levels("א!\na!", "auto") == ([1, 1, 1, 0, 0], 1)
    assert bidi_levels("", "auto") == ([], 0)


def test_a_lone_surrogate_is_a_neutral():
    assert bidi_levels("aא\udcffב", "auto") == ([0, 1, 1, 1], 0)
