"""The texts of a recipe with a table: those that it gives, and the recipe's own for the other rows."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws
from glyphmill.recipes.recipe import Recipe
from glyphmill.sampling import classes
from glyphmill.sampling.label_rules import with_text, with_true_text
from glyphmill.sampling.table.columns import GIVEN, Column, Mask, Positions
from glyphmill.sampling.table.flags import ROW
from glyphmill.sampling.table.given import GivenTable
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import normal_form
from glyphmill.text.markup import parsed
from glyphmill.text.sources.common import Columns, WhyNot
from glyphmill.text.sources.composer import fill
from glyphmill.text.sources.kind_texts import KindTexts
from glyphmill.text.sources.spelling import ShareWith
from glyphmill.text.spans import moved
from glyphmill.values import SPAN_COLUMNS, Row, Spans, drawn_text

_OF_A_LABEL = ("text", "logical_text", *SPAN_COLUMNS)
_OF_ITS_SETTING = ("wrap", "direction")  # They decide which invisible characters show.
_OF_ALPHABETS = ("dict", "text_column", "markup", "language", "skip_undrawable")
_CODE_POINT = "unicode_code_point"


class TableTexts(KindTexts):
    """Labels are in logical order here. The key of the random values does not change with the table's texts."""

    def __init__(self, table: GivenTable, recipe: Recipe) -> None:
        self._table, values = table, recipe.values
        self.labels, self.spans, self.is_changed = _labels(table, values)
        self.are_all_given = bool(self.labels.has_value.all())
        self._times, self._each = values["count"], values["count"] * bool(values.get("equal_char"))
        if self._each and not self.are_all_given and self.labels.has_value.any():
            raise GlyphmillError("For episodes, the table gives the texts of all rows or of none.")
        # Where the recipe gives no text, its alphabets still say which class a text is.
        alphabets = {"": {name: values[name] for name in _OF_ALPHABETS if name in values}}
        of_kinds = alphabets if self.are_all_given else recipe.by_kind
        self._sources, self._columns, self.characters = {}, ["text", "text_set"], set()
        self.has_words = self.has_single_characters = self.is_open_ended = False
        if not self.are_all_given or "dict" in values:
            super().__init__(of_kinds)
        if self.are_all_given:
            self.sha256 = hashlib.sha256(b"table").hexdigest()
        self._texts = texts = list(dict.fromkeys(filter(None, self.labels.levels)))
        self.characters |= set("".join(texts))
        self.has_words |= any(len(text) > 1 for text in texts)
        self.has_single_characters |= any(len(text) == 1 for text in texts) or _CODE_POINT in table.cells
        self._refuse_classes_without_texts()
        self._classes = self._class_columns()
        self._columns = list(dict.fromkeys([*self._columns, *self._classes, *["spans"] * bool(self.spans)]))

    @property
    def count(self) -> int:
        if not self._each:
            return self._table.size * self._times
        return self._each * len(self._texts) if self.are_all_given else super().count

    def places(self, draws: Draws) -> Positions:
        """The table's row for each image. Episodes ask for so many of each class, and each takes any of its rows."""
        if not self._each:
            return draws.indices % self._table.size
        if not self.are_all_given:
            return draws.below("row", self._table.size)
        in_order, sizes = self._by_class
        own = draws.indices // self._each % len(sizes)
        return in_order[sizes.cumsum()[own] - sizes[own] + draws.below("row", sizes[own])]

    @cached_property
    def _by_class(self) -> tuple[Positions, Positions]:
        numbers = {text: at for at, text in enumerate(self._texts)}
        of_rows = np.array(list(map(numbers.__getitem__, self.labels.at(np.arange(self._table.size)))))
        return of_rows.argsort(kind="stable"), np.bincount(of_rows)

    def sets(self) -> dict[str, list[str]]:
        sets = super().sets()
        known = {text for own in sets.values() for text in own}
        others = [text for text in self._texts if text not in known]
        return sets | ({"text": [*sets.get("text", ()), *others]} if others else {})

    @property
    def needs_every_text(self) -> bool:
        return not self.has_words or super().needs_every_text

    def heed_fonts(self, share_with: ShareWith) -> None:
        if not self.are_all_given:
            super().heed_fonts(share_with)

    def keep_drawable(self, why_not: WhyNot, all_characters_drawable: bool) -> None:
        """The table's are checked with their fonts."""
        if not self.are_all_given:
            super().keep_drawable(why_not, all_characters_drawable)

    def choose_columns(self, draws: Draws, again: bool = False, kinds: Sequence[str] = ()) -> Columns:
        rows = draws.given[ROW] if ROW in draws.given else self.places(draws)
        columns = {name: [None] * len(rows) for name in self._columns}
        if len(places := np.flatnonzero(self.labels.positions[rows] < GIVEN)):
            drawn = super().choose_columns(
                draws.only(places), again, [kinds[at] for at in places.tolist()] if kinds else ()
            )
            fill(columns, places, drawn | {"text": drawn.get("logical_text", drawn["text"])}, len(rows))
        given = self._classes | {"text": self.labels} | ({"spans": self.spans} if self.spans else {})
        columns.pop("logical_text", None)
        return columns | {name: own.laid_over(columns[name], rows) for name, own in given.items()}

    def _refuse_classes_without_texts(self) -> None:
        for name in (*set(self._columns).intersection(classes.COLUMNS), _CODE_POINT, *SPAN_COLUMNS):
            if (rows := self._table.has(name) & ~self.labels.has_value).any():
                where = self._table.where(int(rows.argmax()), name)
                raise GlyphmillError(f"{where}: it describes a text, and the row has none. Give one, or empty it.")

    def _class_columns(self) -> dict[str, Column]:
        """Those that the table gives stay, unless its code point shows that they are another text's."""
        table = self._table
        firsts, which = table.combinations([*classes.COLUMNS, _CODE_POINT], self.labels.positions)
        given = [
            {name: cell for name in (*classes.COLUMNS, _CODE_POINT) if (cell := table.cell(name, row)) is not None}
            for row in firsts.tolist()
        ]
        texts = self.labels.at(firsts)
        is_stale = [
            _CODE_POINT in own and not classes.was_of(text, own) for text, own in zip(texts, given, strict=True)
        ]
        of_recipe = cache(lambda: list(self._rows_of_lists()))
        of_table = ({"text": t} | own for t, own, stale in zip(texts, given, is_stale, strict=True) if t and not stale)
        known, known_here = classes.Classes(of_recipe), classes.Classes(lambda: [*of_recipe(), *of_table])
        found = [
            {"text_set": "text"} | (known_here.cells_of(text, own) if stale else known.cells_of(text, {}) | own)
            if text
            else {}
            for text, own, stale in zip(texts, given, is_stale, strict=True)
        ]
        columns = {name: [own.get(name) for own in found] for name in classes.COLUMNS}
        columns = {name: cells for name, cells in columns.items() if any(cells) or name in table.cells}
        if not self.are_all_given:  # The recipe's own rows may have any of them.
            given_too = {name: table.cells[name] for name in columns.keys() & table.cells}
            return {n: Column.of_values(n, cells, which).over(given_too.get(n)) for n, cells in columns.items()}
        return {name: Column.of_values(name, cells, which) for name, cells in columns.items()}

    def _rows_of_lists(self) -> Iterator[Row]:
        for source in self._sources.values() if super().needs_every_text else ():
            for own in source.classes.lists if source.classes else ():
                columns = own.at(np.arange(len(own.texts)))
                yield from (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))


def _labels(table: GivenTable, values: Mapping[str, Any]) -> tuple[Column, Column | None, Mask]:
    """Each row's label and spans, and whether the label has lost something of the cell."""
    firsts, which = table.combinations([*_OF_A_LABEL, *_OF_ITS_SETTING], table.is_whole)
    labellers: dict[tuple[Any, ...], Labeller] = {}
    found: list[tuple[str | None, Spans | None, bool]] = []
    names = [name for name in (*_OF_A_LABEL, *_OF_ITS_SETTING) if name in table.cells]
    for at in firsts.tolist():
        row = {name: cell for name in names if (cell := table.cell(name, at)) is not None}
        if "text" not in row and "logical_text" not in row:
            found.append((None, None, False))
            continue
        of_recipe = {} if table.is_whole[at] else values
        row = {name: of_recipe[name] for name in _OF_ITS_SETTING if name in of_recipe} | row
        with table.naming(at, "text"):
            if of_recipe.get("markup") and "spans" not in row:
                text, marked = parsed(drawn_text(row), "Its markup", values.get("language"))
                row = with_text(row, text) | {"spans": marked and moved(marked, text, text)}
            row = row if "text" in row else with_text(row, row["logical_text"])
            setting = (bool(row.get("wrap")), row.get("direction"), bool(of_recipe))
            labeller = labellers.get(setting) or labellers.setdefault(setting, Labeller({**of_recipe, **row}))
            true = with_true_text(row, labeller)
        found.append((label := drawn_text(true), true.get("spans") or None, label != normal_form(drawn_text(row))))
    labels, spans, changed = zip(*found, strict=True)
    for labeller in labellers.values():
        labeller.report()
    has_spans = "spans" in table.cells or values.get("markup")
    of_spans = Column.of_values("spans", spans, which) if has_spans else None
    return Column.of_values("text", labels, which), of_spans, np.array(changed)[which]
