"""Small pictures of texts in a font, laid out as a run lays them out, for the specimen page."""

import base64
import io
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit import wording
from glyphmill.font_library.audit.shaped_words import PROBE_WORDS
from glyphmill.font_library.findings import MISSHAPEN, Finding
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import open_face
from glyphmill.font_library.ranges import holds, to_set
from glyphmill.freetype_text_generator import bounds, rasterize
from glyphmill.outline import Outline
from glyphmill.stages import Style
from glyphmill.system.text_files import read_text
from glyphmill.text.list_files import ALPHABETS
from glyphmill.text.unicode import script_of
from glyphmill.typesetting.glyphs import regular
from glyphmill.typesetting.layout import lay_out

_LATIN = "ABCDEFGHQRabcdefghijklmnopqrstuvwxyz0123456789Éñ"
_PIXELS_AN_EM, _MOST_SCRIPTS, _MOST_EXAMPLES, _SAMPLE_WORDS, _WORD_LENGTH = 30, 4, 26, 3, 7
# In em. A strip fits a phone's screen, and a damaged glyph may claim any size.
_STRIP, _GAP, _MOST_EM_A_CHARACTER, _MOST_HEIGHT = 10, 0.1, 5, 3
_PALETTE = [255 - 17 * level for level in range(16) for _ in "RGB"]


def sample_texts(font: Font) -> list[str]:
    """Of those that it may draw."""
    drawn = ([text for text in texts if _has(font, text)] for texts in _samples())
    scripts = [texts for texts in drawn if len(texts) > 4][: 1 + _MOST_SCRIPTS]
    return [text for texts in scripts for text in texts] or list(map(chr, sorted(to_set(font.characters))[:40]))


def example_texts(font: Font, finding: Finding) -> list[str]:
    """Its characters, or words with them where the fault shows only in words."""
    if finding.kind != MISSHAPEN:
        return wording.examples(finding, _MOST_EXAMPLES)
    characters = sorted(map(chr, to_set(finding.characters)), key=lambda c: (not c.islower(), c))[:_MOST_EXAMPLES]
    probes = (word for words in PROBE_WORDS.values() for word in words.split())
    words = [word for word in probes if _has(font, word) and any(finding.covers(ord(c)) for c in word)]
    run_together = ["".join(characters[at : at + _WORD_LENGTH]) for at in range(0, len(characters), _WORD_LENGTH)]
    return words[:_MOST_EXAMPLES] + run_together * (not words or characters[0].isascii())


def _has(font: Font, text: str) -> bool:
    return all(holds(font.characters, ord(character)) for character in text)


@cache
def _samples() -> list[list[str]]:
    alphabets = (read_text(path).split() for path in sorted((ALPHABETS / "coarse").glob("*.txt")))
    samples = [list(_LATIN)]
    for alphabet in alphabets:
        if not alphabet[0].isascii() and len(letters := [c for c in alphabet if c.isalpha()]) >= 8:
            words = PROBE_WORDS.get(script_of(letters[0]), "").split()[:_SAMPLE_WORDS]
            samples.append(letters[:: len(letters) // 8][:8] + [c for c in alphabet if c.isdecimal()] + words)
    return samples


def outlines(font: Font, texts: Sequence[str]) -> dict[str, Outline]:
    """Of the texts that come out with ink."""
    regular_font, found = regular(open_face(font.file.path, font.file.sha256, font.face)), {}
    for text in texts:
        try:
            outline = lay_out(text, regular_font, (), Style()).outline
        except GlyphmillError:
            continue
        left, low, right, high = bounds(outline)
        if max(right - left, high - low) < _MOST_EM_A_CHARACTER * len(text):
            found[text] = outline
    return found


def pictures(texts: dict[str, Outline], apart: bool) -> Iterator[tuple[str, str]]:
    """Strips of equal height, each as its texts and a data URL. `apart` gives each text its own."""
    boxes = {text: bounds(outline) for text, outline in texts.items()}
    top = min(max((high for *_, high in boxes.values()), default=0), _MOST_HEIGHT) + _GAP
    bottom = max(min((low for _, low, *_ in boxes.values()), default=0), -_MOST_HEIGHT) - _GAP
    height, room = max(int((top - bottom) * _PIXELS_AN_EM), 1), 0.0
    strips: list[dict[str, NDArray[np.uint8]]] = []
    for text, (left, _, right, _) in boxes.items():
        margin = _GAP / 2 if len(text) == 1 else 2 * _GAP
        if (room := room - (width := right - left + 2 * margin)) < 0 or apart:
            strips.append({})
            room = _STRIP - width
        points = (texts[text].points - (left - margin, top)) * (_PIXELS_AN_EM, -_PIXELS_AN_EM)
        strips[-1][text] = rasterize(texts[text].moved(points), int(width * _PIXELS_AN_EM) + 1, height)
    for inks in strips:
        picture = Image.fromarray(np.hstack(list(inks.values())) >> 4)
        picture.putpalette(_PALETTE)
        picture.save(data := io.BytesIO(), "PNG", bits=4)
        yield " ".join(inks), f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"
