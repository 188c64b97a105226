"""--balance: weights under which the rare characters of a list are seen."""

from collections.abc import Sequence

import numpy as np

from glyphmill.randomness import Floats


def balanced(texts: Sequence[str], weights: Floats) -> Floats:
    """As if each draw took one of the list's characters, evenly, and then a text by how often it shows that one.

    So of K characters, each is in at least one text in K.
    """
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), "<u4")
    owners = np.repeat(np.arange(len(texts)), np.fromiter(map(len, texts), np.int64, len(texts)))
    shown = weights[owners]
    return np.bincount(owners, shown / np.bincount(codes, shown)[codes]).astype(float)
