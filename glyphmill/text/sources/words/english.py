"""The bundled English words, from SCOWL. scripts/build_english_words.py makes the file."""

import lzma

import numpy as np

from glyphmill.randomness import Floats
from glyphmill.system.assets import PACKAGE

ENGLISH = PACKAGE / "words" / "english.txt.xz"
# About the share of running text that each tier makes up.
TIER_SHARES = (0.5, 0.3, 0.1, 0.06, 0.035, 0.004, 0.001)


def english_words() -> list[str]:
    return _text().split()


def common_english_words() -> tuple[list[str], Floats]:
    """SCOWL has no counts. The first tier is ranked and follows Zipf's law; in the others, short words weigh more."""
    tiers = [tier.split() for tier in _text().split("\n\n")]
    lengths = [np.maximum(np.fromiter(map(len, tier), float, len(tier)), 4) for tier in tiers[1:]]
    weights = [1 / (np.arange(len(tiers[0])) + 2.0), *(1 / (own * own * own) for own in lengths)]
    shares = [own * (share / own.sum()) for own, share in zip(weights, TIER_SHARES, strict=True)]
    return [word for tier in tiers for word in tier], np.round(np.concatenate(shares) * 1e12)


def _text() -> str:
    return lzma.decompress(ENGLISH.read_bytes()).decode()
