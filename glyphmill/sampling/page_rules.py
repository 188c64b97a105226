"""The rules for a page that a user has given: those of `label_rules.py`, for each of its texts."""

from collections.abc import Callable

from glyphmill.errors import GlyphmillError
from glyphmill.page import TEXTS, is_page, page_of
from glyphmill.sampling.label_rules import FindFont, check_fonts, check_needed, with_its_font, with_text, with_true_text
from glyphmill.sampling.page_rows import label_rows, with_label_rows
from glyphmill.text.labeller import Labeller
from glyphmill.values import Row, drawn_text


def each_text(row: Row, rule: Callable[[Row], Row]) -> Row:
    """The row after a rule that is meant for one text. A page that it leaves alone keeps its cells as they are."""
    if not is_page(row):
        return rule(row)
    given = label_rows(row)
    return row if (ruled := list(map(rule, given))) == given else with_label_rows(row, ruled)


def with_its_transcription(row: Row) -> Row:
    """An empty text follows from the page's texts. Any other must agree with them, but for its line ends."""
    transcription = page_of(row).transcription
    if (given := drawn_text(row)) and given.splitlines() != transcription.splitlines():
        raise GlyphmillError(
            f"The text of a page must be its {TEXTS}, with a line for each, and {given[:40]!r} is not. "
            f"Edit {TEXTS}, and empty the text."
        )
    return row if given == transcription and given else with_text(row, transcription)


def consistent_page(row: Row, find_font: FindFont) -> Row:
    def drawable(own: Row) -> Row:
        own = with_true_text(own, Labeller(row))
        check_fonts(own["text"], own, find_font)
        return with_its_font(own, find_font)

    check_needed(row := with_its_transcription(row))
    return with_its_font(each_text(row, drawable), find_font)
