"""How much a grouping of the images tells about which of them fail.

The measure is a Bayes factor. It holds "each group has a rate of failure of its own, near the common one" against "all
have the common one". Its logarithm is what is saved, in nats, by predicting each image from those before it in its
group. So many small groups earn nothing by fitting noise, and by chance alone it passes log(k) about once in k times
at most.
"""

import math

import numpy as np
from numpy.typing import NDArray

# How near the common rate is, as the number of images that it weighs as much as. All are equally likely.
_WEIGHTS = np.array([0.05, 0.5, 2, 8, 32, 128, 512, 2048, 8192])[:, None]
_log_gamma = np.vectorize(math.lgamma, otypes=[float])
Codes = NDArray[np.intp]
Failed = NDArray[np.bool_]


def uncertainty(failed: Failed) -> float:
    """What a grouping could save at most."""
    return -sum(count * math.log(count / len(failed)) for count in np.bincount(failed).tolist() if count)


def worth_of_each(clusters: Codes, failed: Failed) -> float:
    """As a share of an independent image, by how much more than chance the clusters differ in their failures."""
    rate = failed.mean()
    spread = np.square(np.bincount(clusters, failed - rate)).sum()
    return min(1.0, len(failed) * rate * (1 - rate) / spread) if spread else 1.0


def evidence(codes: Codes, failed: Failed, worth: float = 1, within: Codes | None = None) -> float:
    """`codes` gives each image's group, and each counts as `worth` of one. What `within` tells is taken as known."""
    if within is None:
        rates = np.full(codes.max() + 1, failed.mean())
    else:
        pairs, codes = np.unique(within * (many := codes.max() + 1) + codes, return_inverse=True)
        rates = (np.bincount(within, failed) / np.bincount(within))[pairs // many]
    groups = np.stack([np.bincount(codes), np.bincount(codes, failed), rates], axis=1)[(rates > 0) & (rates < 1)]
    if not len(groups):
        return 0
    alike, counts = np.unique(groups, axis=0, return_counts=True)
    images, failures, rate = (alike * [worth, worth, 1]).T
    bad, good = _WEIGHTS * rate, _WEIGHTS * (1 - rate)
    own = _log_beta(bad + failures, good + images - failures) - _log_beta(bad, good)
    gains = own - failures * np.log(rate) - (images - failures) * np.log1p(-rate)
    # Either all groups differ, or only about one, as with one bad font among hundreds.
    few = 1 / max(len(groups), 2)
    ways = np.concatenate([gains, np.logaddexp(math.log1p(-few), math.log(few) + gains)]) @ counts
    return float(np.logaddexp.reduce(ways)) - math.log(len(ways))


def _log_beta(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    return _log_gamma(a) + _log_gamma(b) - _log_gamma(a + b)
