"""One try at laying out one page: its row so far, its random numbers, and what it takes its texts and fonts from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from glyphmill.drawing.pages.measuring import Measurer
from glyphmill.drawing.steps import Plans
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.matching.choice import FontChoice
from glyphmill.font_library.matching.span_fonts import SpanFonts
from glyphmill.page import MAX_BLOCKS, MAX_CHARACTERS
from glyphmill.page_layout.dice import Dice
from glyphmill.page_layout.fonts import Library, PageFonts
from glyphmill.page_layout.phrases import Patterns
from glyphmill.page_layout.prose import Batch, Prose, Words
from glyphmill.page_layout.records import Record
from glyphmill.page_layout.stock import Stock
from glyphmill.page_layout.supply import Supply
from glyphmill.page_layout.template import Node, Template
from glyphmill.pixels.photos import Fractions, Photo, Photos
from glyphmill.randomness import Draws
from glyphmill.recipes import kinds
from glyphmill.rows import Rows
from glyphmill.sampling.builder import RowBuilder
from glyphmill.values import Row

# Blocks are also tried, and texts measured, that end up left out.
_MOST_WORK, MOST_MEASURED = 4 * MAX_BLOCKS, 2 * MAX_CHARACTERS
_INSISTING = 6  # attempts
_SOURCE_BATCH = 20


class Workshop(NamedTuple):
    """What all the pages of one of a recipe's kinds share."""

    kind: str
    options: Mapping[str, Any]
    template: Template
    root: Node
    stock: Stock
    library: Library
    choice: FontChoice
    files: FontFiles
    span_fonts: SpanFonts
    plans: Plans
    patterns: Patterns
    photos: Photos
    measurer: Measurer


@dataclass
class Draft:
    workshop: Workshop
    builder: RowBuilder
    styling: list[Callable[[Rows], None]]  # the choosers of styles within a text
    row: Row  # A block may change it.
    dice: Dice
    attempt: int
    record: Record | None  # the user's
    where: str  # that record is, for messages
    has_rtl_text: bool  # The recipe's own, or else the user's, runs from right to left.
    em: float = 0  # in pixels, once the sheet is laid out
    shape: tuple[float, float] = (0, 0)  # of the sheet in ems, from then on
    is_mirrored: bool = False
    image: Photo | None = None  # that is its sheet
    crop: Fractions = (0, 0, 1, 1)  # of that

    def __post_init__(self) -> None:
        self.language, self.photos = self.row.get("language"), self.workshop.photos
        direction = self.row.get("direction")
        self.is_vertical = direction == "vertical"
        self.is_right_to_left = direction == "rtl" or (direction in (None, "auto") and self.has_rtl_text)
        self.memo: dict[Any, Any] = {}
        self.used: set[Node] = set()
        self.sought: set[Node] = set()  # A trial takes these wherever chance could.
        self._work = self._characters = self._turns = 0
        self._offered: dict[str, list[str]] = {}

    @property
    def insists(self) -> bool:
        """On a made record and a bundled template's words too, so that no row of a sum is dropped lightly."""
        return self.attempt < _INSISTING

    @cached_property
    def fonts(self) -> PageFonts:
        own = self.workshop
        return PageFonts(own.library, own.choice, own.stock.specimen, self.row, self.dice)

    @cached_property
    def prose(self) -> Prose:
        """For paragraphs."""
        return Prose(self._batch("prose", self._styled if self.styling else None), self.language)

    @cached_property
    def words(self) -> Words:
        """For all else, so that the prose runs on unbroken."""
        return Words(self._batch("words", None), self.language)

    @cached_property
    def supply(self) -> Supply:
        own = self.workshop
        return Supply(self.language, own.kind, self.dice, self.words.take, own.library.draws, own.patterns)

    def draws(self, name: str, count: int = 1) -> Draws:
        """The same values for each of so many rows."""
        return Draws(f"{self.dice.key} {name}", np.zeros(count, np.int64))

    def turn(self) -> str:
        """A name that nothing else on the page has."""
        self._turns += 1
        return f" #{self._turns}"

    def from_source(self, name: str) -> str:
        if not self._offered.get(name):
            draws = Draws(f"{self.dice.key} {name}{self.turn()}", np.arange(_SOURCE_BATCH))
            self._offered[name] = self.workshop.template.sources[name].choose_columns(draws, True)["text"][::-1]
        return self._offered[name].pop()

    def spend(self, characters: int = 0) -> None:
        """Counts a block or a text, so that a page past the limits is refused at once."""
        self._work, self._characters = self._work + 1, self._characters + characters
        if self._work > _MOST_WORK or self._characters > MOST_MEASURED:
            limits = f"{MAX_BLOCKS:,} blocks or texts, or {MAX_CHARACTERS:,} characters"
            raise self.mistake(self.workshop.root.place, f"the page has more than the limit of {limits}")

    def mistake(self, place: str, what: str) -> GlyphmillError:
        record = f"{self.where}, in " if self.where else ""
        return GlyphmillError(f"{record}{self.workshop.template.name}, {place}: {what}.")

    def _batch(self, name: str, styled: Callable[[dict[str, Any], Draws], Rows] | None) -> Batch:
        return partial(self.workshop.stock.batch, f"{self.dice.key} {name}", self.row.get("image_split"), styled)

    def _styled(self, columns: dict[str, Any], draws: Draws) -> Rows:
        columns = columns | {kinds.COLUMN: self.workshop.kind}
        return self.builder.with_rules(Rows(columns, draws, self.draws("writer", len(draws))), self.styling)
