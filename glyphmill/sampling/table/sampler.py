"""The rows of a recipe with a table. A row that is whole has nothing chosen for it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from glyphmill.easing import EASED
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.font_library.matching.span_fonts import SpanFonts
from glyphmill.randomness import Draws, each_image
from glyphmill.recipes import kinds
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.recipe import Recipe, column_options
from glyphmill.rows import Rows
from glyphmill.sampling import classes
from glyphmill.sampling.alternatives import Trials
from glyphmill.sampling.label_rules import LABEL_COLUMNS, with_text
from glyphmill.sampling.sampler import Sampler
from glyphmill.sampling.table import checks
from glyphmill.sampling.table.columns import GIVEN, Column, Positions
from glyphmill.sampling.table.flags import ROW, GivenChooser, GivenFlags
from glyphmill.sampling.table.fonts import TableFonts
from glyphmill.sampling.table.given import GivenTable
from glyphmill.sampling.table.texts import TableTexts
from glyphmill.text import look_alikes
from glyphmill.text.sources.composer import fill
from glyphmill.text.spans import names_in
from glyphmill.text.visual_order import label_direction
from glyphmill.values import FONT_DESCRIPTIONS, WRITER, Row

# The table's cells of these are not simply copied, since each follows from a text or a font, or must suit it.
_FOLLOWING = {*LABEL_COLUMNS, *FONT_DESCRIPTIONS, *classes.COLUMNS, "unicode_code_point", "font_axes"} - {"language"}
_MOST_PAINTINGS_TRIED = 8


class TableSampler(Sampler):
    texts: TableTexts
    _text_attempts = 400  # A font that a row names may draw few of the recipe's texts.

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.table = table = GivenTable(recipe)
        self._flags, values = GivenFlags(table, recipe), recipe.values
        super().__init__(recipe, seed)
        self._is_visual = bool(label_direction(values)) or "logical_text" in table.cells
        self._factors = {name: own for name in (WRITER, kinds.COLUMN) if (own := self._levels_of(name))}
        if values["count"] > 1 and table.is_whole.any() and "equal_char" not in values:
            warn(f"With --count {values['count']}, each whole row gives the same picture so many times.")
        self._blank: Row = {}  # every column that a row may fill
        checks.find_photos(table, recipe, self.photos)
        self._named.check()
        self.tried = checks.rows_to_try(table, recipe, self.texts.labels, self._named.named, self._choosers)
        checks.naming_the_row(table, self.tried, self._find_columns)
        self._blank |= {name: None for name in column_options(recipe.transforms) if name in table.cells}

    def _texts_of(self, recipe: Recipe) -> TableTexts:
        return TableTexts(self.table, recipe)

    def _span_fonts_of(self, options: Mapping[str, Any]) -> SpanFonts:
        self._named = TableFonts(self.table, self.texts, options, self.fonts)
        fonts = {(font.file.name, font.face): font for font in (*self.fonts.fonts, *self._named.fonts)}
        has_styles = (self.table.has("spans") | self.table.has("styles"))[~self.table.is_whole].any()
        return SpanFonts(list(fonts.values()), self.texts.characters, {"markup": has_styles} | dict(options))

    def _compiled(self, recipe: Recipe) -> Sequence[Callable[[Rows], None]]:
        return self._flags.choosers(recipe, self.photos)

    def rows(
        self, indices: Iterable[int], attempt: int = 0, on_doubt: Callable[[str], None] | None = None
    ) -> list[Row]:
        return self._rows_of(self._draws(indices, attempt), attempt)

    def rows_at(self, places: Positions, attempt: int = 0) -> list[Row]:
        """Of these rows of the table, whichever images take them."""
        return self._rows_of(self._draws(places, attempt, places), attempt)

    def places(self, indices: Iterable[int]) -> Positions:
        """The table's row for each image."""
        return self.texts.places(Draws(self.key, np.fromiter(indices, np.int64)))

    def class_columns(self, indices: Positions) -> dict[str, list[Any]]:
        return self.texts.choose_columns(self._draws(indices))

    def check_combinations(self) -> None:
        checks.check_painting(self.table, self.recipe, self._choosers, self._begun_bare, self.builder)

    def trial_rows(self, attempt: int) -> list[Row]:
        """The recipe's alternatives, in a row of each way of painting."""
        rows = []
        given = (own for own in self._choosers if isinstance(own, GivenChooser))
        painting = [own.first_rows for own in given if own.transform.stage == "paint" and own.transform.sample]
        partial = np.flatnonzero(~self.table.is_whole)
        bases = np.intersect1d(np.concatenate([partial[:1], *painting]), partial)[:_MOST_PAINTINGS_TRIED]
        for row in bases.tolist():
            trials = Trials(self._key_of(attempt), self.recipe.values)
            self.design.give_levels(trials)
            trials.given = {**trials.given, ROW: np.full(len(trials), row)}
            first = trials.only(np.zeros(1, np.int64))
            with self.table.naming(row):
                columns = self._texts_and_fonts(first, another=True)
                begun = self._begun({name: one * len(trials) for name, one in columns.items()}, trials)
                rows += self._finished(self._built(begun, checked=not attempt), trials)
        return rows

    def _draws(self, indices: Iterable[int], attempt: int = 0, places: Positions | None = None) -> Draws:
        """They are given each image's row of the table, and the writer and the kind that it names."""
        draws = self._designed(indices)
        places = self.texts.places(draws) if places is None else places
        given = {ROW: places}
        if writers := self._factors.get(WRITER):
            drawn = draws.below(WRITER, self.recipe.values["writers"]).tolist()
            draws = draws.giving({WRITER: np.array(writers.laid_over(drawn, places))})
        if kind := self._factors.get(kinds.COLUMN):
            drawn = list(map(list(kinds.shares_of(self.recipe.values)).index, self._kinds(draws)))
            given[kinds.COLUMN] = np.array(kind.laid_over(drawn, places))
        draws = draws.giving(given)
        return draws.anew(self._key_of(attempt)) if attempt else draws

    def _rows_of(self, draws: Draws, attempt: int) -> list[Row]:
        """Whole rows and the others are made apart, and put back in order."""
        is_whole = self.table.is_whole[draws.given[ROW]]
        found: list[Any] = [None] * len(draws)
        for among in filter(len, (np.flatnonzero(is_whole), np.flatnonzero(~is_whole))):
            own = draws if len(among) == len(draws) else draws.only(among)
            rows = self._begun(self._texts_and_fonts(own, another=attempt >= self._attempts_with_a_text), own)
            built = self._whole(rows) if is_whole[among[0]] else self._built(rows)
            for at, row in zip(among.tolist(), self._finished(built, own), strict=True):
                found[at] = row
        return found

    def _find_columns(self, places: Positions) -> None:
        self.builder.check_whole(rows := self.rows_at(places))
        self._blank |= dict.fromkeys(chain.from_iterable(rows))

    def _built(self, rows: Rows, checked: bool = False) -> list[Row]:
        """Of rows that are not whole: the recipe chooses what they leave empty."""
        rows.edited = set() if checked or self._checks_each_row else None
        built = self.builder.build(rows, self._choosers, None)
        if "spans" in self.table.cells:
            for row, at in zip(built, rows.draws.given[ROW].tolist(), strict=True):
                if spans := self._named.given_spans(at):
                    row |= {"spans": spans, "styles": names_in(spans)}
        return built

    def _whole(self, rows: Rows) -> list[Row]:
        """Their cells are copied, and only the rules are applied."""
        places = rows.draws.given[ROW]
        of_the_recipe = ("language", WRITER, kinds.COLUMN)
        rows.columns = {name: own for name, own in rows.columns.items() if name not in of_the_recipe}
        copied = self.table.cells.keys() - _FOLLOWING - (rows.columns.keys() & CORE_COLUMNS) - self.table.only_flags
        rows.columns |= {name: own.at(places) for name, own in self.table.cells.items() if name in copied}
        rows.chosen, rows.edited = set(), {"spans"} if "spans" in self.table.cells else None
        return self.builder.with_rules(rows).each()

    def _finished(self, rows: list[Row], draws: Draws) -> list[Row]:
        """With the user's own columns. All rows have the same ones, in the same order."""
        rows = [self._blank | row for row in rows]
        for name, cells in self.table.own.items():
            for row, at in zip(rows, draws.given[ROW].tolist(), strict=True):
                row[name] = cells[at]
        return [with_text(row | {"logical_text": None}, row["text"]) for row in rows] if self._is_visual else rows

    def _begun(self, text_columns: Mapping[str, Any], draws: Draws) -> Rows:
        """With the table's cells laid over the columns that belong to no transform."""
        rows, places = super()._begun(text_columns, draws), draws.given[ROW]
        for name, column in self.table.cells.items():
            if name in CORE_COLUMNS and name not in _FOLLOWING and name not in self._factors:
                rows.columns[name] = column.laid_over(rows.column(name), places)
        if groups := text_columns.get(look_alikes.COLUMN):
            found = zip(groups, rows.column(look_alikes.COLUMN), strict=True)
            rows.columns[look_alikes.COLUMN] = [given or own for given, own in found]
        rows.columns[EASED] = None
        return rows

    def _begun_bare(self, places: Positions) -> Rows:
        """Without the texts and fonts, which take longest."""
        return self._begun({"text": ["x"] * len(places)}, self._draws(places, 0, places))

    def _with_fonts(self, drawn: Mapping[str, Any], draws: Draws) -> dict[str, list[Any]]:
        if ROW not in draws.given:
            return super()._with_fonts(drawn, draws)
        columns = {name: each_image(column, len(draws)) for name, column in drawn.items()}
        places, count, texts = draws.given[ROW], len(draws), columns["text"]
        is_named = self._named.named.positions[places] >= GIVEN
        if len(among := np.flatnonzero(is_named)):
            part = self._named.choose_columns([texts[at] for at in among.tolist()], self._of_writers(draws.only(among)))
            fill(columns, among, part, count)
        languages = np.array(self._named.languages(places), object)
        for language in dict.fromkeys(languages[~is_named]):
            among = np.flatnonzero(~is_named & (languages == language))
            own = [texts[at] for at in among.tolist()]
            fill(columns, among, self._fonts_among(self._named.matcher(language), own, draws.only(among)), count)
        self._named.give_weights(columns, places, self._font_named)
        return columns

    def _why_not(self, text: str, draws: Draws) -> str:
        fonts = self._named.named.cell(draws.given[ROW][0])
        return f"{fonts[0].name} draws hardly any of the recipe's texts" if fonts else super()._why_not(text, draws)

    def _levels_of(self, name: str) -> Column | None:
        """The writers or kinds that the table names, as the recipe numbers them. None if it has none."""
        table, shares = self.table, list(kinds.shares_of(self.recipe.values))
        if name not in table.cells or not ("writers" in self.recipe.values if name == WRITER else shares):
            return None
        column = table.cells[name].only(table.has(name) & ~table.is_whole)
        if name == WRITER:
            return column
        numbers = [shares.index(own) if own in shares else None for own in column.levels]
        if (rows := np.array([own is None for own in numbers])[column.positions] & column.has_value).any():
            raise GlyphmillError(
                f"{table.where(at := int(rows.argmax()), name)}: {column.cell(at)!r} is not one of the recipe's "
                f"kinds, which are {some(shares, 20)}."
            )
        return column._replace(levels=numbers)
