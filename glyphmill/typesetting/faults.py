"""What can be wrong with a text in a font that has all its characters. Only shaping shows it."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from glyphmill.errors import describe_character
from glyphmill.text.labels import has_ink
from glyphmill.text.unicode import is_in
from glyphmill.typesetting.glyphs import FontAt, cached_glyph, regular
from glyphmill.typesetting.joining import NEIGHBOURS, unjoined_letter
from glyphmill.typesetting.marks import is_visible_mark, misplaced_mark
from glyphmill.typesetting.runs import Run, paragraph_runs
from glyphmill.typesetting.shaping import ShapingFails, has_variant, shape

_JOINER = "\u200d"


@lru_cache(maxsize=8192)
def fault(text: str, font: FontAt, language: str | None) -> str:
    """The first that is found, or nothing."""
    try:
        lines = filter(has_ink, text.split("\n"))
        return next((found for line in lines for found in _faults(line, font, language)), "")
    except ShapingFails as error:
        return str(error)


@cache
def asks_for_a_form(character: str) -> bool:
    """It has no ink of its own, so only another form of its neighbours can show it."""
    return character == _JOINER or is_in(character, r"\p{Variation_Selector}")


def _faults(line: str, font: FontAt, language: str | None) -> Iterator[str]:
    runs = _runs(line, font)
    for run in runs:
        shaped = shape(line, run, language, ())
        inked = {glyph.cluster for glyph in shaped if cached_glyph(font, glyph.glyph)[0]}
        for glyph in shaped:
            if not glyph.glyph or (glyph.cluster not in inked and has_ink(line[glyph.cluster])):
                yield f"{describe_character(line[glyph.cluster])} is blank"
        if run.script in NEIGHBOURS and (letter := unjoined_letter(line[run.start : run.stop], font.face)):
            yield f"{describe_character(letter)} does not join its neighbour"
    if not (special := "" if line.isascii() else "".join(filter(_needs_a_look, line))):
        return
    if any(map(asks_for_a_form, special)):
        for at, character in enumerate(line):
            if asks_for_a_form(character) and not _is_heeded(line, at, font, language):
                yield f"there is no form for {describe_character(character)} after {line[at - 1 : at]!r}"
    # HarfBuzz builds a letter that the font lacks from its base and marks.
    spelled = line.translate({ord(c): in_parts(c) for c in special if not font.face.glyph_index(c)})
    if spelled != line or any(map(is_visible_mark, special)):
        for run in runs if spelled == line else _runs(spelled, font):
            if mark := misplaced_mark(spelled, run._replace(font=regular(font.face)), language):
                yield f"{describe_character(mark)} is out of place"


@cache
def in_parts(character: str) -> str:
    """A letter and its marks, or the character itself if it is not made of such."""
    parts = unicodedata.normalize("NFD", character)
    return parts if len(parts) > 1 and all(map(is_visible_mark, parts[1:])) else character


@cache
def _needs_a_look(character: str) -> bool:
    return is_visible_mark(character) or asks_for_a_form(character) or in_parts(character) != character


def _is_heeded(line: str, at: int, font: FontAt, language: str | None) -> bool:
    """A font may list its usual glyph as the variant, and may have variants through its shaping rules alone."""

    def glyphs(text: str) -> list[int]:
        shaped = (own.glyph for run in _runs(text, font) for own in shape(text, run, language, ()))
        return [glyph for glyph in shaped if glyph != font.face.space]

    listed = at > 0 and has_variant(font.face, line[at - 1], line[at])
    return listed or glyphs(line) != glyphs(line[:at] + line[at + 1 :])


def _runs(line: str, font: FontAt) -> list[Run]:
    return paragraph_runs(line, 0, len(line), font, (), "auto")[0]
