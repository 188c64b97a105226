"""The one way in which rows are made: given values in, the rest chosen, every rule applied.

A recipe's rows, `--table`, `render`, `Synthesizer.render` and the queries of episodes all come through here.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from glyphmill.errors import GlyphmillError, warn
from glyphmill.page import is_page, page_of
from glyphmill.recipes.transform_files import Pipeline, Transform
from glyphmill.rows import Rows
from glyphmill.sampling.classes import Classes
from glyphmill.sampling.label_rules import LABEL_COLUMNS, FindFont, made_consistent
from glyphmill.sampling.page_rows import TextRows
from glyphmill.sampling.page_rules import consistent_page
from glyphmill.values import Row, shows_no_font


class RowBuilder:
    def __init__(
        self,
        pipeline: Pipeline,
        find_font: FindFont,
        choose_span_fonts: Callable[[Rows], None],
        classes: Classes,
        users_columns: Collection[str] = (),
    ) -> None:
        """`users_columns` are the user's own, whatever they are called, and no rule changes them."""
        self._pipeline, self._find_font, self._classes = pipeline, find_font, classes
        self._choose_span_fonts, self._users_columns = choose_span_fonts, users_columns

    def build(
        self, rows: Rows, choosers: Iterable[Callable[[Rows], None]] = (), on_doubt: Callable[[str], None] | None = warn
    ) -> list[Row]:
        """A row that breaks a rule is refused. `on_doubt` is told of the first that is only doubtful."""
        if "spans" in self.with_rules(rows, choosers).chosen:
            self._choose_span_fonts(rows)
        built = rows.each()
        if rows.edited is None:
            return built
        if rows.must_check(LABEL_COLUMNS):
            may_be_another_class = rows.must_check(["text"])
            built = [self._with_a_true_label(row, may_be_another_class) for row in built]
        else:  # A change may bring the font back.
            built = [self._with_a_true_label(row, False) if shows_no_font(row) else row for row in built]
        for transform in self._pipeline:
            if transform.needed and rows.must_check(transform.own_columns):
                _check_whole(transform, built)
        if rows.doubts and on_doubt:
            on_doubt(rows.doubts[0])
        return built

    def with_rules(self, rows: Rows, choosers: Iterable[Callable[[Rows], None]] = ()) -> Rows:
        """The first half of `build`, which is all there is to do where the labels are known to be right."""
        for choose in choosers:
            choose(rows)
        for rule in self._pipeline.row_rules:
            rule(rows)
        return rows

    def check_whole(self, rows: Collection[Row]) -> None:
        for transform in self._pipeline:
            _check_whole(transform, rows if transform.needed else ())

    @cached_property
    def _text_rows(self) -> TextRows:
        """It refuses a cell that drawing could not read."""
        return TextRows(self._pipeline)

    def _with_a_true_label(self, row: Row, may_be_another_class: bool) -> Row:
        ours = {name: value for name, value in row.items() if name not in self._users_columns}
        if is_page(row):
            self._text_rows.of_page(page := consistent_page(ours, self._find_font), page_of(page).texts)
            return row | page
        return row | made_consistent(ours, self._find_font, self._classes if may_be_another_class else None)


def _check_whole(transform: Transform, rows: Iterable[Row]) -> None:
    """One cell turns a transform on, and it then needs all that have no default."""
    for row in rows:
        filled = [column for column in transform.own_columns if row.get(column) is not None]
        if filled and (empty := [option.column for option in transform.needed if option.column not in filled]):
            raise GlyphmillError(f"The row of {row['text'][:40]!r} has {filled[0]} but no {empty[0]}. Give both.")
