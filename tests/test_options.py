import pytest

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.options import Flag

PLUGIN = """
from typing import Annotated

from glyphmill.options import Flag
from glyphmill.randomness import Draws
from glyphmill.stages import Picture


def sample(draw: Draws, *, veil: Annotated[int, Flag("-vl", least=0, most=9)] = 0):
    low, high = veil if isinstance(veil, tuple) else (veil, veil)
    return {"veil_level": draw.value("veil", veil), "veil_span": draw.value("span", (0, high - low))}


def transform(picture: Picture, *, veil_level: int, veil_span: int) -> Picture:
    return picture
"""


def test_a_plug_in_bounds_its_flag_and_is_given_a_pair_for_a_range(tmp_path):
    (plugin := tmp_path / "veil.py").write_text(PLUGIN)
    rows = [sample.row for sample in Synthesizer(plugin=plugin, veil=[7, 5], count=40, random_seed=0)]
    assert {row["veil_level"] for row in rows} == {5, 6, 7} and {row["veil_span"] for row in rows} == {0, 1, 2}
    with pytest.raises(GlyphmillError, match="--veil: 10 is not between 0 and 9"):
        Synthesizer(plugin=plugin, veil=10)


@pytest.mark.parametrize(
    ("newer", "dropped"),
    [
        ({"width": 50}, True),
        ({"width": 0}, True),
        ({"width": None}, False),
        ({"padding": 0.1}, False),
        ({"padding": None}, True),
        ({"padding": False}, True),
        ({"blur": 1}, False),
    ],
)
def test_an_option_is_dropped_by_another_that_is_set_or_turned_off(newer, dropped):
    assert Flag(dropped_by=["width", "padding=off"]).is_dropped_by(newer) == dropped
