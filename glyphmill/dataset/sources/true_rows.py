"""Stored rows that were edited, or written by another version, held to the rules that a new row meets."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from glyphmill.dataset.manifest import Manifest
from glyphmill.dataset.sources.stored_fonts import StoredFonts, replaces_fonts
from glyphmill.dataset.sources.stored_table import StoredRow, StoredTable
from glyphmill.dataset.write.job import BLOCK_ROWS
from glyphmill.errors import GlyphmillError, warn
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.rows import Rows
from glyphmill.sampling.builder import RowBuilder
from glyphmill.sampling.changes import Changes
from glyphmill.sampling.classes import Classes, bundled_classes
from glyphmill.sampling.label_rules import LABEL_COLUMNS, check_fonts, with_label
from glyphmill.sampling.page_rules import each_text
from glyphmill.text.labeller import Labeller
from glyphmill.text.syllables import flaw
from glyphmill.values import Row, drawn_text

_REASONS_GIVEN = 2
_CLEANED = "the label loses characters that the picture does not show"
_ILL_FORMED = "the text is ill-formed, so its picture may read as another spelling. A new run skips such texts"
_MOVED = "the split is set to that of the text's class. For a split of your own, add a column of another name"


class TrueRows:
    def __init__(
        self,
        table: StoredTable,
        stored: Manifest,
        fonts: StoredFonts,
        changes: Changes,
        pipeline: Pipeline,
        is_older: bool,
    ) -> None:
        self._table, self._fonts, self._is_older = table, fonts, is_older
        self._new_texts, self._new_fonts = changes.flags.get("text") or (), bool(replaces_fonts(changes))
        self._recipes = [own["recipe"] for own in (stored, *stored.get("merged_from", ()))]
        self.builder = RowBuilder(
            pipeline, fonts.named, fonts.choose_for_spans, Classes(self._rows_of_classes), table.users_columns
        )

    def before_changes(self, stored: StoredRow, row: Row) -> Row:
        """What --set replaces is not held against the row."""
        if self._new_texts or not (stored.is_edited or self._is_older):
            return row
        try:
            if self._new_fonts or not stored.is_edited:
                return _cleaned(row)
            return self.builder.build(Rows.given([row], LABEL_COLUMNS))[0]
        except GlyphmillError as error:
            raise GlyphmillError(f"{self._table.where(stored.position)}: {error}") from None

    def still_to_check(self, row: Row) -> set[str]:
        """The columns of an edited row that `before_changes` has not held to the rules."""
        return set(row) if self._new_fonts else row.keys() - LABEL_COLUMNS

    def left_out(self) -> set[int]:
        """The positions of rows whose font is now known to give a false label. A faulty edit is refused."""
        if self._new_texts or not (self._is_older or self._table.has_edits):
            return set()
        refused, reasons, total, notes = set[int](), list[str](), 0, Counter[str]()
        for block in self._table.blocks(BLOCK_ROWS):
            total += len(block)
            for stored, given in zip(block, self._table.values(block), strict=True):
                if self._is_older and not stored.is_edited and (reason := self._why_not(given)):
                    refused.add(stored.position)
                    reasons += [f"Row {stored.position}: {reason}"] * (len(reasons) < _REASONS_GIVEN)
                    continue
                row = self.before_changes(stored, given)
                notes[_CLEANED] += bool(given["text"]) and row["text"] != given["text"]
                notes[_ILL_FORMED] += bool(flaw(drawn_text(row)))
                same_text = str(given.get("unicode_code_point")) == str(row.get("unicode_code_point"))
                notes[_MOVED] += same_text and row.get("split") != given.get("split")
        if refused:
            said = (
                f"{len(refused):,} of the {total:,} rows of {self._table.path} would get a false label, as this "
                f"version can tell. {' '.join(reasons)} Where a font is at fault, --set font=FILE takes another, "
                "and --font_verdicts overrules the audit."
            )
            if len(refused) == total:
                raise GlyphmillError(said)
            warn(f"Left out: {said}")
        for note, count in (+notes).items():
            warn(f"In {count:,} of the rows, {note}.")
        return refused

    def _why_not(self, row: Row) -> str:
        try:
            each_text(_cleaned(row), self._checked)
        except GlyphmillError as error:
            return str(error)
        return ""

    def _checked(self, row: Row) -> Row:
        if not (self._new_fonts or flaw(drawn_text(row))):
            check_fonts(drawn_text(row), row, self._fonts.named)
        return row

    def _rows_of_classes(self) -> Iterator[Row]:
        """Of the texts that rows were given: from the rows that were not edited, and from the bundled alphabets."""
        table, wanted = self._table, set(self._new_texts)
        if table.has_edits:
            wanted.update(drawn_text(table.cells(row)) for row in table if row.is_edited)
        rows = (table.cells(row) for row in table if not row.is_edited)
        return (row for row in chain(rows, bundled_classes(self._recipes)) if drawn_text(row) in wanted)


def _cleaned(row: Row) -> Row:
    return each_text(row, lambda own: with_label(own, Labeller(row).shown(drawn_text(own))))
