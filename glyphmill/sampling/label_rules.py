"""The rules for a text or font that a user has given: it must be drawable, and the columns that describe it follow."""

import re
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.choice import describe, weight_at
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.randomness import Draws
from glyphmill.sampling.classes import Classes, code_point
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import MAX_TEXT, checked_label
from glyphmill.text.spans import moved
from glyphmill.text.visual_order import in_visual_order
from glyphmill.values import FONT_DESCRIPTIONS, SPAN_COLUMNS, Row, Spans, all_spans, drawn_text

NEEDED = ("text", "font_file", "font_weight", "image_mode", "noise_seed", "image_height_resolution")
LABEL_COLUMNS = frozenset({"text", "logical_text", "language", "font_file", "font_face", "font_weight", *SPAN_COLUMNS})
_ROUNDED = re.compile(r"[\d.,]+[eE]\+?\d+|(?=\d{12})\d{6}0+(\.0*)?")
FindFont = Callable[[str, int], Font]


def made_consistent(row: Row, find_font: FindFont, classes: Classes | None) -> Row:
    """`classes` are needed where the text may be another one."""
    check_needed(row)
    given, row = row, with_true_text(row, Labeller(row))
    check_fonts(text := drawn_text(row), row, find_font)
    following = classes.cells_of(text, given) if classes else {}
    return with_its_font(row, find_font) | {name: value for name, value in following.items() if name in row}


def check_needed(row: Row) -> None:
    if empty := [name for name in NEEDED if row.get(name) is None]:
        raise GlyphmillError(f"The row has no {empty[0]}.")


def with_its_font(row: Row, find_font: FindFont) -> Row:
    """Its descriptions, and a weight that it has."""
    described = describe(font := find_font(row["font_file"], row.get("font_face") or 0))
    following = {name: described[name] for name in FONT_DESCRIPTIONS if name in row}
    if (weight := weight_at(font, row["font_weight"], 0)) != row["font_weight"]:
        following["font_weight"] = weight
    return row | following


def with_true_text(row: Row, labeller: Labeller) -> Row:
    text = checked_label(drawn_text(row), "The row's text")
    if row.get("logical_text") and row["text"] != with_text(row, text)["text"]:
        raise GlyphmillError(f"The text {row['text']!r} is not its logical_text {text!r} in visual order. Edit both.")
    return with_label(row, labeller.typed(text, "The text"))


def with_label(row: Row, label: str) -> Row:
    """With its text cleaned of what the picture does not show."""
    if label != (text := drawn_text(row)) and row.get("fallback_fonts"):
        raise GlyphmillError(
            f"The text {text[:40]!r} would show as {label[:40]!r}, which its fallback_fonts do not fit."
        )
    if spans := row.get("spans"):  # Styles suit any text, so those of a longer one are cut short.
        row = row | {"spans": moved(Spans.gathered(spans.by_character(MAX_TEXT)[: len(text)]), text, label)}
    return with_text(row, label) | ({"unicode_code_point": code_point(label)} if "unicode_code_point" in row else {})


def with_text(row: Row, text: str) -> Row:
    """The row of another text, labelled in the order in which the row is."""
    if "logical_text" not in row:
        return row | {"text": text}
    return row | {"text": in_visual_order(text, row.get("direction") or "auto"), "logical_text": text}


def check_seed(cell: str, where: str) -> None:
    """A spreadsheet keeps 6 of a seed's 15 digits. About one true seed in 100 million looks as if it had."""
    if _ROUNDED.fullmatch(cell.strip()):
        raise GlyphmillError(
            f"{where}: the noise_seed {cell} was rounded, as a spreadsheet does, and would give another picture. "
            "Go back to the table as it was written, and import that column as text."
        )


def check_fonts(text: str, row: Row, find_font: FindFont) -> None:
    font, parts, start = find_font(row["font_file"], row.get("font_face") or 0), [], 0
    if (fallback := row.get("fallback_fonts")) and fallback[-1].end > len(text):
        raise GlyphmillError(f"The fallback_fonts of {text[:40]!r} are those of another text. Edit both.")
    for span in filter(attrgetter("file"), all_spans(fallback, row.get("spans"))):
        parts += [(font, text[start : span.start]), (find_font(span.file, span.face), text[span.start : span.end])]
        start = span.end
    for own, part in [*parts, (font, text[start:])]:
        # Twice over, since a character alone is judged without its shaping.
        if part and (reason := _why_not(own, part * 2 if len(part) == 1 < len(text) else part, row.get("language"))):
            raise GlyphmillError(
                f"Cannot draw {text[:40]!r} in {own.name}: {reason.replace('no font draws', 'it lacks')}."
            )


@lru_cache(maxsize=4096)
def _why_not(font: Font, text: str, language: str | None) -> str:
    matcher = FontMatcher([font], set(text), len(text) > 1, {"language": language})
    if reason := matcher.why_not(text):
        return reason
    (chosen,) = matcher.choose_columns([text], Draws("", np.zeros(1, np.int64)))["font_file"]
    return "" if chosen else "it does not come out whole once shaped"
