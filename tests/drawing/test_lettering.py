"""The words on the back of the sheet and on the next line."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure

from glyphmill import Synthesizer
from glyphmill.drawing.lettering import other_text
from glyphmill.freetype_text_generator import Face
from glyphmill.randomness import Noise
from tests.support import FONTS, grey


def test_other_text_has_letters_of_the_same_kinds_and_none_in_its_place():
    face = Face(FONTS / "notosans.ttf")
    for seed in range(20):
        other = other_text("Mill42,ж\nab", face, Noise(seed, ""))
        assert [a == b for a, b in zip(other, "Mill42,ж\nab", strict=True)] == [c in ",\n" for c in other]
        assert other[0].isupper() and other[1:4].islower() and other[4:6].isdigit() and other[:7].isascii()


@pytest.mark.parametrize("effect", [{"show_through": 0.25}, {"neighbours": 1, "neighbours_beside": 0}])
def test_show_through_and_slivers_are_of_other_text(effect):
    """Of its own text, every piece would be an upright bar."""
    widest, given = [], {"font": "notosans.ttf", "size": 96, "margins": 0, "padding": 0.25}
    for sample in Synthesizer(text="l" * 12, count=6, random_seed=0, **given, **effect):
        others = (grey(sample.image) < 225) & ~ndimage.binary_dilation(sample.mask_pixels, iterations=2)
        widest.append(max(box[1].stop - box[1].start for box in ndimage.find_objects(measure.label(others))))
    assert np.median(widest) > 15
