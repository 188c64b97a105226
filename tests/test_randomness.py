"""A random value goes by its key, name and index, and by nothing else."""

import numpy as np
import pytest

from glyphmill.randomness import Draws, _mix


@pytest.mark.parametrize("shape", [(), (3,), (2, 8), (17,), (24, 3)])
def test_an_image_gets_the_same_values_alone_as_in_a_block(shape):
    indices = np.random.default_rng(0).integers(-(2**63), 2**63, 50) >> np.arange(50)
    block = Draws("key", indices)
    for method in (Draws.uniform, Draws.normal):
        alone = [method(Draws("key", indices[at : at + 1]), "name", *shape) for at in range(50)]
        assert np.array_equal(np.concatenate(alone), method(block, "name", *shape))


def test_the_hash_is_that_of_splitmix64():
    """Its first three outputs from the state 0. Stored seeds repeat their datasets only while these hold."""
    states = [step * 0x9E3779B97F4A7C15 % 2**64 for step in (1, 2, 3)]
    known = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert list(map(_mix, states)) == _mix(np.array(states, np.uint64)).tolist() == known
