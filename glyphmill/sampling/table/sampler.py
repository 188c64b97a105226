"""The rows of a recipe with a table. A row that is whole has nothing chosen for it."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from glyphmill.easing import EASED, with_names
from glyphmill.errors import GlyphmillError, some
from glyphmill.font_library.matching.choice import weight_at
from glyphmill.font_library.matching.span_fonts import SpanFonts
from glyphmill.randomness import Draws, each_image
from glyphmill.recipes import kinds
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.design_options import WRITER
from glyphmill.recipes.recipe import Recipe, column_options
from glyphmill.rows import Rows
from glyphmill.sampling import classes
from glyphmill.sampling.alternatives import Trials
from glyphmill.sampling.label_rules import LABEL_COLUMNS, with_text
from glyphmill.sampling.sampler import Sampler
from glyphmill.sampling.table import checks
from glyphmill.sampling.table.columns import EMPTY, GIVEN, Column, Positions, combinations
from glyphmill.sampling.table.flags import ROW, GivenFlags
from glyphmill.sampling.table.fonts import TableFonts
from glyphmill.sampling.table.given import GivenTable
from glyphmill.sampling.table.texts import TableTexts
from glyphmill.text import look_alikes
from glyphmill.text.sources.composer import fill
from glyphmill.text.spans import names_in
from glyphmill.text.visual_order import label_direction
from glyphmill.values import FONT_DESCRIPTIONS, Row, Spans

# The table's cells of these are not simply copied, since each follows from a text or a font, or must suit it.
_FOLLOWING = {*LABEL_COLUMNS, *FONT_DESCRIPTIONS, *classes.COLUMNS, "unicode_code_point", "font_axes"} - {"language"}
_MOST_PAINTINGS_TRIED, _MOST_NAMES_TRIED = 8, 32


class TableSampler(Sampler):
    texts: TableTexts
    _text_attempts = 400  # A font that a row names may draw few of the recipe's texts.

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.table = table = GivenTable(recipe)
        self._flags, values = GivenFlags(table, recipe), recipe.values
        super().__init__(recipe, seed)
        self._is_visual = bool(label_direction(values)) or "logical_text" in table.cells
        self._factors = {name: own for name in (WRITER, kinds.COLUMN) if (own := self._levels_of(name))}
        self._filled_by = {
            name: [table.flags[option.name] for option in transform.flags if option.name in table.only_flags]
            for transform in recipe.transforms
            for name in transform.own_columns
        }
        self._blank: Row = {}
        checks.find_photos(table, recipe, self.photos)
        self._named.check()
        self.tried = self._rows_to_try()
        checks.naming_the_row(table, self.tried, self._find_columns)
        drawn_by = (column_options(recipe.transforms).keys() | table.flags.keys()) - (LABEL_COLUMNS - {"font_weight"})
        self._compared = table.cells.keys() & drawn_by - table.only_flags
        self._blank |= dict.fromkeys(sorted(self._compared))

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

    def mark(self, indices: Sequence[int], rows: Sequence[Row]) -> None:
        """Leave in each row's `eased` the cells that do not hold what the table gave, and no others."""
        places, table = self.places(indices), self.table
        changed = [(at, "text") for at in np.flatnonzero(self.texts.is_changed[places]).tolist()]
        for name in self._compared:
            if (given := table.column(name, places)) != (found := [row[name] for row in rows]):
                pairs = enumerate(zip(given, found, strict=True))
                changed += [(at, name) for at, (was, now) in pairs if was not in (None, now) and not _word(was, now)]
        for at, row in enumerate(rows):
            for name in (row.get(EASED) or "").split():
                changed += [(at, name) for flag in self._filled_by.get(name, ()) if flag.cell(places[at]) is not None]
            row[EASED] = None
        for at, name in changed:
            rows[at][EASED] = with_names(rows[at][EASED], [name])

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
        painting = [own.first_rows for own in checks.painters(self._choosers) if hasattr(own, "first_rows")]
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
                rows += self._finished(self._built(begun), trials)
        return rows

    def _draws(self, indices: Iterable[int], attempt: int = 0, places: Positions | None = None) -> Draws:
        draws = self.design.draws(self.key, np.fromiter(indices, np.int64), self._of_writers)
        given = {ROW: (places := self.texts.places(draws) if places is None else places)}
        if writers := self._factors.get(WRITER):
            drawn = draws.below(WRITER, self.recipe.values["writers"]).tolist()
            draws = draws.giving({WRITER: np.array(writers.laid_over(drawn, places))})
        if kind := self._factors.get(kinds.COLUMN):
            drawn = list(map(list(kinds.shares_of(self.recipe.values)).index, self._kinds(draws)))
            given[kinds.COLUMN] = np.array(kind.laid_over(drawn, places))
        draws = draws.giving(given)
        return draws.anew(self._key_of(attempt)) if attempt else draws

    def rows_at(self, places: Positions, attempt: int = 0) -> list[Row]:
        """Of these rows of the table, whichever images take them."""
        return self._rows_of(self._draws(places, attempt, places), attempt)

    def _rows_of(self, draws: Draws, attempt: int) -> list[Row]:
        is_whole, found = self.table.is_whole[draws.given[ROW]], list[Any]([None] * len(draws))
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

    def _built(self, rows: Rows) -> list[Row]:
        built = self.builder.build(rows, self._choosers)
        if "spans" in self.table.cells:
            for row, at in zip(built, rows.draws.given[ROW].tolist(), strict=True):
                if spans := self._named.given_spans(at):
                    row |= {"spans": spans, "styles": names_in(spans)}
        return built

    def _whole(self, rows: Rows) -> list[Row]:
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
            own = self._of_writers(draws.only(among))
            cells = list(self._named.named_cells([texts[at] for at in among.tolist()], own))
            names = dict.fromkeys(["font_file", *max(cells, key=len)])
            fill(columns, among, {name: [one.get(name) for one in cells] for name in names}, count)
        languages = np.array(self._named.languages(places), object)
        for language in dict.fromkeys(languages[~is_named]):
            among, other = np.flatnonzero(~is_named & (languages == language)), copy.copy(self)
            other.fonts, part = self._named.matcher(language), {"text": [texts[at] for at in among.tolist()]}
            fill(columns, among, Sampler._with_fonts(other, part, draws.only(among)), count)
        self._set_font_cells(columns, places, is_named.tolist())
        return columns

    def _set_font_cells(self, columns: dict[str, list[Any]], places: Positions, is_named: Sequence[bool]) -> None:
        """A weight suits any font, as far as that goes. Axes and fallback fonts go with a font that the row names."""
        for name in self.table.cells.keys() & {"font_axes", "fallback_fonts", "font_weight"}:
            columns.setdefault(name, [None] * len(places))
        faces = columns.get("font_face") or [None] * len(places)
        given = (self.table.column(name, places) for name in ("font_weight", "font_axes", "fallback_fonts"))
        for at, (file, face, weight, axes, others) in enumerate(zip(columns["font_file"], faces, *given, strict=True)):
            if not file or (weight is None and not is_named[at]):
                continue
            font = self._font_named(file, face or 0)
            if weight is not None:
                columns["font_weight"][at] = weight if (own := weight_at(font, weight, 0)) == weight else own
                if spans := columns.get("fallback_fonts", faces)[at] if "fallback_fonts" in columns else None:
                    columns["fallback_fonts"][at] = Spans(
                        one._replace(weight=weight_at(self._font_named(one.file, one.face), weight, 0)) for one in spans
                    )
            if (
                is_named[at]
                and axes
                and {own.partition("=")[0] for own in axes.split()} <= set(map(str.strip, font.axes))
            ):
                columns["font_axes"][at] = axes
            if is_named[at] and others:
                columns["fallback_fonts"][at] = others

    def _width_of(self, text: str, draws: Draws) -> float:
        other = copy.copy(self)
        if ROW in draws.given and self._named.named.cell(draws.given[ROW][0]):
            other.fonts = self._named.matcher(None, of_named=True)
        return Sampler._width_of(other, text, draws)

    def _why_not(self, text: str, draws: Draws) -> str:
        fonts = self._named.named.cell(draws.given[ROW][0])
        return f"{fonts[0].name} draws hardly any of the recipe's texts" if fonts else super()._why_not(text, draws)

    def _levels_of(self, name: str) -> Column | None:
        """The writers or kinds that the table names, as the recipe numbers them. None if it has none."""
        values, column = self.recipe.values, self.table.cells.get(name)
        shares = list(kinds.shares_of(values))
        if not column or not ("writers" in values if name == WRITER else shares) or self.table.is_whole.all():
            return None
        column = column._replace(positions=np.where(column.has_value & ~self.table.is_whole, column.positions, EMPTY))
        number = _writer if name == WRITER else lambda cell: shares.index(cell) if cell in shares else None
        numbers = [None, None, *map(number, column.levels[GIVEN:])]
        if len(rows := np.flatnonzero(np.equal(numbers, None)[column.positions] & column.has_value)):  # type: ignore[call-overload]
            wanted = "a whole number" if name == WRITER else f"one of the recipe's kinds: {some(shares, 20)}"
            raise GlyphmillError(f"{self.table.where(rows[0], name)}: {column.cell(rows[0])!r} is not {wanted}.")
        return column._replace(levels=numbers)

    def _rows_to_try(self) -> Positions:
        """Each way of filling a transform's cells, the ends of each column of numbers, and the longest text."""
        table, labels = self.table, self.texts.labels
        filled = [table.is_whole, labels.has_value, self._named.named.has_value]
        found = [combinations([*filled, self._named.named.positions * ~labels.has_value], table.size)[0]]
        found += [table.combinations([name])[0] for name in ("language", "image_mode")]
        found += [own.first_rows for own in self._choosers if hasattr(own, "first_rows")]
        for column in self._flags.flags.values():  # Each name, such as that of a kind of background.
            names = [at for at, level in enumerate(column.levels) if isinstance(level, str)][:_MOST_NAMES_TRIED]
            found += [np.flatnonzero(column.positions == at)[:1] for at in names]
        for transform in self.recipe.transforms if table.is_whole.any() else ():
            found.append(combinations([table.is_whole, *map(table.has, transform.own_columns)], table.size)[0])
        lengths = labels._replace(levels=[own and len(own) for own in labels.levels])
        for column in (lengths, *table.cells.values()):
            if column.has_value.any() and {type(own) for own in column.levels} <= {int, float, type(None)}:
                numbers = np.array(column.levels, float)[column.positions]
                found.append(np.array([np.nanargmin(numbers), np.nanargmax(numbers)]))
        return np.unique(np.concatenate(found))


def _writer(cell: str) -> int | None:
    digits = cell.removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 18 else None


def _word(given: Any, found: Any) -> bool:
    """No word is eased, but one may be respelled, as a colour is."""
    return type(given) is str and found is not None
