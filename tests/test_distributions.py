import json
import pickle

import numpy as np
import pytest

from glyphmill.distributions import Chance, OneOf, Uniform, bounds, middle
from glyphmill.randomness import Draws

ALMOST_1 = np.nextafter(1, 0)
FRACTIONS = np.array([0, 0.24, 0.25, 0.5, ALMOST_1])


@pytest.mark.parametrize(
    ("wanted", "values"),
    [
        (Uniform((-1, 2)), [-1, -1, 0, 1, 2]),
        (Uniform((0.0, 1.0)), [0.0, 0.24, 0.25, 0.5, float(ALMOST_1)]),
        (Uniform((-4.0, 0.0)), [-4.0, -3.04, -3.0, -2.0, -(2.0**-51)]),
        (OneOf("abcd"), ["a", "a", "b", "c", "d"]),
        (Chance(0.25), [True, True, False, False, False]),
        (Chance(0), [False] * 5),
        (Chance(1), [True] * 5),
    ],
)
def test_quantiles_worked_by_hand(wanted, values):
    assert repr(wanted.quantile(FRACTIONS)) == repr(values)  # So that 1 does not pass for 1.0.
    assert repr(pickle.loads(pickle.dumps(wanted)).quantile(FRACTIONS)) == repr(values)


def test_a_manifest_spells_them_as_plain_lists_and_numbers():
    assert json.dumps([Uniform((1, 2)), OneOf(["a", "b"]), Chance(0.3)]) == '[[1, 2], ["a", "b"], 0.3]'


def test_a_plug_in_may_unpack_a_range_and_make_its_own_as_a_pair():
    draws = Draws("key", np.arange(50))
    low, high = wanted = Uniform((3, 5))
    assert draws.value("n", (low, high)) == draws.value("n", wanted) and set(draws.value("n", wanted)) == {3, 4, 5}


def test_a_fixed_value_is_its_own_bounds_and_middle():
    assert (bounds(3), middle(3)) == ((3, 3), 3)
    assert (bounds(Uniform((3, 6))), middle(Uniform((3, 6)))) == ((3, 6), 4.5)
