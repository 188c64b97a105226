"""A small network that says which ASCII letter or digit a glyph looks like, if any.

scripts/train_letter_reader.py makes its weights.
"""

from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from glyphmill.font_library.audit.pictures import Floats, density, edges
from glyphmill.font_library.audit.small_network import scores, softmax
from glyphmill.system.assets import PACKAGE

WEIGHTS = PACKAGE / "fonts" / "metadata" / "letter_reader.npz"
GREEK_OR_CYRILLIC, SOMETHING_ELSE = "Ω", "?"
CLASSES = ascii_uppercase + ascii_lowercase + digits + GREEK_OR_CYRILLIC + SOMETHING_ELSE

Reading = dict[str, float]  # class: probability


def features(inks: Floats) -> Floats:
    """The strong blur joins up dotted, striped and hollow strokes."""
    parts = [edges(inks), edges(inks, blur=2.5), density(inks)]
    return np.hstack([10 * (part - part.mean(1, keepdims=True)) for part in parts] + [np.ones_like(parts[0][:, :1])])


def read(inks: Floats) -> list[Reading]:
    return [dict(zip(CLASSES, row, strict=True)) for row in softmax(scores(features(inks), WEIGHTS)).tolist()]
