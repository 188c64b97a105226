"""Fonts as the levels of a factor."""

import shutil

from glyphmill import Synthesizer
from tests.support import FONTS


def test_copies_of_a_font_are_one_level(tmp_path):
    copies = [shutil.copy(FONTS / "oswald.ttf", tmp_path / name) for name in ("one.ttf", "two.ttf")]
    rows = Synthesizer(text="a", font=[*copies, "kalam"], grid="font").rows()
    assert [(row["font_level"], row["family_name"]) for row in rows] == [(0, "Oswald"), (1, "Kalam")]
