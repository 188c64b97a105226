"""Whether the letters of scripts other than Latin resemble those of the bundled fonts."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import freetype
import numpy as np

from glyphmill.files import PACKAGE
from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.audit.pictures import Floats, edges, pictures, unit
from glyphmill.freetype_text_generator import Face
from glyphmill.text_files import read_text
from glyphmill.text_lists import ALPHABETS
from glyphmill.typesetting.unicode_text import script_of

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
    """Common letters of each bundled script."""
    by_script = defaultdict(list)
    for path in sorted((ALPHABETS / "fine").glob("*.txt")):
        if not any(part in path.stem for part in ("latin", "IPA", "digits", "vowels", "group2", "group3")):
            for letter in read_text(path).split()[:600]:
                if letter.isalpha() and not "\u10a0" <= letter < "\u10d0":  # The old Georgian capitals are rare.
                    by_script[script_of(letter)].append(letter)
    return {
        script: letters[:: max(1, len(letters) // _PROBES)][:_PROBES]
        for script, letters in by_script.items()
        if len(letters) >= _FEWEST_PROBES and script != "Zyyy"
    }


@cache
def _references(script: str) -> Floats:
    probes = _probes()[script]
    able = [path for path, face in _bundled().items() if all(map(face.get_char_index, probes))]
    spread = able[:: max(1, len(able) // _REFERENCES)][-_REFERENCES:]
    return np.array([edges(pictures(outlines(Face(path), probes).values()), blur=1.5) for path in spread])


@cache
def _bundled() -> dict[Path, freetype.Face]:
    return {path: freetype.Face(str(path)) for path in sorted((PACKAGE / "fonts" / "fonts").iterdir())}
