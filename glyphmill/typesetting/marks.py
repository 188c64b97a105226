"""Whether shaping has put each mark where Unicode says that it goes. The limits are wide, to let every style pass."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from glyphmill.freetype_text_generator import Box, Face, bounds, rasterize
from glyphmill.stages import Pixels
from glyphmill.text.unicode import is_ignorable, is_in, is_mark, side_of
from glyphmill.typesetting.glyphs import cached_glyph, regular
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import shape

_VIRAMA = 9  # as a combining class
# Combining classes, for the scripts that have no Indic positional category. Those below 36 are Hebrew and Arabic.
_ABOVE = {19, 23, 24, 25, 26, 27, 28, 30, 31, 33, 34, 35, 36, 214, 228, 230, 232}
_BELOW = {*range(10, 19), 20, 22, 29, 32, 202, 218, 220, 222}
_CENTRED = {220, 230}
_HARAKAT = "".join(map(chr, range(0x64B, 0x653)))  # the vowel marks of Arabic
# A shadda takes a vowel up from below its letter, and three Odia letters may carry their i below.
_CHANGING_SIDES = "\u0651", "ଖି", "ଥି", "ଧି"
# In em
_SMALL_LETTER, _SLACK, _ASIDE, _FARTHEST = 0.45, 0.05, 0.12, 0.75
# Of a mark's ink, the share under other glyphs: for one that stands free, and for a sign that grows from its letter.
_MOST_HIDDEN, _MOST_HIDDEN_IF_ATTACHED = 0.22, 0.4
_PIXELS = 24


class _Placed(NamedTuple):
    at: int  # its character, in the syllable
    glyph: int
    x: float
    y: float
    advance: float


def is_visible_mark(character: str) -> bool:
    return is_mark(character) and not is_ignorable(character)


def misplaced_mark(text: str, run: Run, language: str | None) -> str:
    """The first mark of a horizontal run that is on the wrong side, astray or overprinted; or nothing."""
    shaped = shape(text, run, language, by_character=True)
    # In a ligature such as lam-alef, the second letter has no glyph of its own to hold its marks against.
    ligated = set(range(run.start, run.stop)) - {own.cluster for own in shaped} if run.script == "Arab" else set()
    starts = list(_syllable_starts(text, run, ligated))
    syllables: dict[int, list[_Placed]] = {start: [] for start in starts}
    pens = dict.fromkeys(starts, 0.0)
    for glyph, at, x, y, advance in shaped:
        start = starts[at - run.start]
        syllables[start].append(_Placed(at - start, glyph, round(pens[start] + x, 3), y, advance))
        pens[start] += advance
    for start, glyphs in syllables.items():
        if len(glyphs) > 1 and (mark := _misplaced(run.font.face, text[start : start + starts.count(start)], *glyphs)):
            return mark
    return ""


def _syllable_starts(text: str, run: Run, ligated: Collection[int]) -> Iterator[int]:
    """For each character. A consonant after a virama is of the same syllable."""
    start, linked = run.start, False
    for at in range(run.start, run.stop):
        attached, after_virama = _attachment(text[at])
        start = start if attached or at in ligated or (linked and text[at].isalpha()) else at
        linked = after_virama or (linked and attached)
        yield start


@cache
def _attachment(character: str) -> tuple[bool, bool]:
    """Thai's sara am is a letter that begins with a mark. Myanmar's asat ends a syllable, and links nothing."""
    first = unicodedata.normalize("NFKD", character)[0]
    links = is_in(character, r"[\p{InSC=Virama}\p{InSC=Invisible_Stacker}]")
    return is_mark(first) or is_ignorable(first), links


@lru_cache(maxsize=65_536)
def _misplaced(face: Face, syllable: str, *glyphs: _Placed) -> str:
    boxes = {own: _moved(box, own) for own in glyphs if (box := _box(face, own.glyph))}
    if not (letters := [box for own, box in boxes.items() if not is_visible_mark(syllable[own.at])]):
        return ""
    marks = {at: [own for own in boxes if own.at == at] for at in sorted({own.at for own in boxes})}
    marks = {at: parts for at, parts in marks.items() if is_visible_mark(syllable[at])}
    extents = {at: _union([boxes[own] for own in parts]) for at, parts in marks.items()}
    sides = {at: _side(syllable, at, glyphs) for at in marks}
    width = sum(own.advance for own in glyphs)

    def fits(mark: int, place: int) -> bool:
        return _is_on(sides[mark], extents[place], letters, width)

    for at, parts in marks.items():
        mark, others = syllable[at], {own: box for own, box in boxes.items() if own.at != at}
        across, up = _gaps(extents[at], _union(list(others.values())))
        # Some fonts put two marks in another order by giving each the other's glyph.
        sided = any(fits(at, other) and fits(other, at) for other in marks)
        aside = 0 if unicodedata.combining(mark) in _CENTRED else _ASIDE
        astray = (across > aside or up > _FARTHEST) and not any(own.advance for own in parts)
        astray |= mark in _HARAKAT and _is_off_its_letter(syllable, at, extents, _union(letters))
        unstacked = _must_vanish(mark) and at + 1 < len(syllable) and parts[0].glyph == face.glyph_index(mark)
        near = [own for own, box in others.items() if max(_gaps(extents[at], box)) < 0]
        most = _MOST_HIDDEN if unicodedata.combining(mark) > _VIRAMA else _MOST_HIDDEN_IF_ATTACHED
        if not sided or astray or unstacked or _hidden_share(face, parts, near, extents[at]) > most:
            return mark
    return ""


def _side(syllable: str, at: int, glyphs: Sequence[_Placed]) -> str:
    """As Unicode names it. Empty where a mark may rightly go elsewhere."""
    mark, combining = syllable[at], unicodedata.combining(syllable[at])
    merged = combining == _VIRAMA or all(own.at != at + 1 for own in glyphs)
    if (merged and at + 1 < len(syllable)) or is_in(mark, r"\p{InSC=Register_Shifter}"):
        return ""
    if any(map(syllable.__contains__, _CHANGING_SIDES)):
        return ""
    return side_of(mark) or ("Top" if combining in _ABOVE else "Bottom" if combining in _BELOW else "")


def _is_on(side: str, mark: Box, letters: Sequence[Box], width: float) -> bool:
    """Of a mark with several parts only the left one is sure, since the others often merge with the letter."""
    (left, low, right, high), body = mark, _union(letters)
    middle = (body[1] + body[3]) / 2
    if "Left" in side:
        return left < max(own[0] + own[2] for own in letters) / 2
    if side == "Right":
        return right > (body[0] + body[2]) / 2 and left < max(width, body[2])
    if side == "Top":
        return high > min(body[3], _SMALL_LETTER) - _SLACK or low > middle
    return side != "Bottom" or low < middle


def _is_off_its_letter(syllable: str, at: int, marks: dict[int, Box], letter: Box) -> bool:
    """Some Arabic fonts set a shadda with its vowel after the letter, and some swap the marks of a ligature."""
    left, low, right, _ = marks[at]
    of_later_letters = (box for own, box in marks.items() if syllable[at + 1 : own].strip(_HARAKAT))
    is_swapped = any((box[0] + box[2]) / 2 > right and (box[1] > 0) == (low > 0) for box in of_later_letters)
    return is_swapped or not letter[0] - _ASIDE / 2 <= (left + right) / 2 <= letter[2] + _ASIDE / 2


def _must_vanish(mark: str) -> bool:
    """Some viramas only ask for the next letter to be stacked, and fonts draw those as a sign of error."""
    return is_in(mark, r"\p{InSC=Invisible_Stacker}")


def _hidden_share(face: Face, parts: Sequence[_Placed], others: Sequence[_Placed], box: Box) -> float:
    if not others:
        return 0
    left, low, right, high = box
    scale = _PIXELS / max(right - left, high - low, 0.01)

    def ink(glyphs: Sequence[_Placed]) -> Pixels:
        layers = [
            rasterize(outline.moved((outline.points - (left - own.x, low - own.y)) * scale), _PIXELS, _PIXELS)
            for own in glyphs
            if (outline := cached_glyph(regular(face), own.glyph)[0])
        ]
        return np.array(layers).max(0)

    own = ink(parts)
    return float(np.minimum(own, ink(others)).sum() / max(own.sum(), 1))


@lru_cache(maxsize=65_536)
def _box(face: Face, glyph: int) -> Box | None:
    outline = cached_glyph(regular(face), glyph)[0]
    return outline and bounds(outline)


def _moved(box: Box, to: _Placed) -> Box:
    return box[0] + to.x, box[1] + to.y, box[2] + to.x, box[3] + to.y


def _union(boxes: Sequence[Box]) -> Box:
    lefts, lows, rights, highs = zip(*boxes, strict=True)
    return min(lefts), min(lows), max(rights), max(highs)


def _gaps(first: Box, second: Box) -> tuple[float, float]:
    """Across and up; negative where they overlap."""
    return max(first[0] - second[2], second[0] - first[2]), max(first[1] - second[3], second[1] - first[3])
