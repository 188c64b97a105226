"""What a row asked for that did nothing to its text, once that was set."""

from itertools import compress

from glyphmill.text.labels import BREAK_HINTS
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import FONT_DESCRIPTIONS, SPAN_COLUMNS, Row, Spans

_HINTS = frozenset(BREAK_HINTS)
_OF_THE_HAND = [f"movement_{name}" for name in ("cursive", "habits", "haste", "scatter", "corrections")]


def without_idle_parts(row: Row, typeset: Typeset) -> Row:
    """The changes that leave the row with only what the picture shows. Another `text` must be set again."""
    text, changes = typeset.text, {}
    if not _HINTS.isdisjoint(text) and not row.get("logical_text"):
        hints = {at for at, character in enumerate(text) if character in _HINTS}
        if unbroken := hints - {line.stop - 1 for line in typeset.lines[:-1]}:
            return _without(row, unbroken)
    if row.get("letter_spacing") and not typeset.spaced:
        changes["letter_spacing"] = 0.0
    if row.get("fixed_pitch") and not any(glyph.celled for glyph in typeset.glyphs):
        changes["fixed_pitch"] = None
    if row.get("word_spacing") and not any(map(str.isspace, text)):
        changes["word_spacing"] = 0.0
    if row.get("justify") and not typeset.is_justified:
        changes["justify"] = None
    if row.get("kashida") and not typeset.has_kashida:
        changes["kashida"] = None
    unseen = FONT_DESCRIPTIONS if typeset.is_by_hand else _OF_THE_HAND
    return changes | dict.fromkeys(name for name in unseen if row.get(name) is not None)


def _without(row: Row, positions: set[int]) -> Row:
    kept = [at not in positions for at in range(len(row["text"]))]
    changes: Row = {"text": "".join(c for c, stays in zip(row["text"], kept, strict=True) if stays)}
    for column in filter(row.get, SPAN_COLUMNS):
        changes[column] = Spans.gathered(compress(row[column].by_character(len(kept)), kept)) or None
    return changes
