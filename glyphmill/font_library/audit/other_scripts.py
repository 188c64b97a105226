"""Whether the letters of scripts other than Latin resemble those of the bundled fonts."""

from functools import cache

import numpy as np

from glyphmill.font_library.audit import trusted
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.audit.pictures import Floats, edges, pictures, unit

_PROBES, _FEWEST_PROBES, _REFERENCES = 24, 12, 3
# The share of other letters that a glyph resembles more than its own: 0.5 by chance, near 0 in text faces.
_UNRELATED = 0.36


def judge_scripts(subject: Subject, left: set[str]) -> dict[str, bool]:
    """For each script of which the font has enough letters to tell: whether they are true."""
    verdicts = {}
    for script, probes in _probes().items():
        glyphs = outlines(subject.face, (c for c in probes if c in left))
        if len(glyphs) >= _FEWEST_PROBES:
            references = _references(script)[:, [probes.index(c) for c in glyphs]]
            own = edges(pictures(glyphs.values()), blur=1.5)
            alike = (_centred(own) @ _centred(references).transpose(0, 2, 1)).mean(0)
            verdicts[script] = bool((alike >= alike.diagonal()[:, None]).mean() - 1 / len(glyphs) < _UNRELATED)
    return verdicts


def _centred(vectors: Floats) -> Floats:
    """What all letters of a font have in common is its style."""
    return unit(vectors - vectors.mean(-2, keepdims=True))


@cache
def _probes() -> dict[str, list[str]]:
    letters = {script: own for script, own in trusted.common_letters().items() if script != "Latn"}
    return {script: own[:: max(1, len(own) // _PROBES)][:_PROBES] for script, own in letters.items()}


@cache
def _references(script: str) -> Floats:
    probes = _probes()[script]
    faces = trusted.fonts_with("".join(probes), _REFERENCES)
    return np.array([edges(pictures(outlines(face, probes).values()), blur=1.5) for face in faces])
