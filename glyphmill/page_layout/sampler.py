"""The rows of a recipe that has a template. The page's own columns are chosen as any row's are, and then its layout."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain, cycle
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.drawing.pages.measuring import Measurer
from glyphmill.drawing.steps import Plans
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.errors import GlyphmillError, warn
from glyphmill.font_library.categories import categories
from glyphmill.font_library.matching.span_fonts import SpanFonts
from glyphmill.font_library.options import CATEGORIES
from glyphmill.font_library.recipe_fonts import bundled_besides
from glyphmill.page import RECORD_LINE, UNFIT_RECORD_LINE, PageText, page_cells
from glyphmill.page import Block as PageBlock
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.blocks.page import pixels_of
from glyphmill.page_layout.box import NoRoom, Room
from glyphmill.page_layout.checking import Survey
from glyphmill.page_layout.dice import Dice
from glyphmill.page_layout.draft import Draft, Workshop
from glyphmill.page_layout.fields import Fields
from glyphmill.page_layout.flattening import Flat
from glyphmill.page_layout.fonts import Library
from glyphmill.page_layout.kinds import all_kinds
from glyphmill.page_layout.phrases import Patterns
from glyphmill.page_layout.prose import word_ends
from glyphmill.page_layout.records import Records, Scope
from glyphmill.page_layout.stock import Stock, for_pages
from glyphmill.page_layout.styles import OF_THE_LAYOUT
from glyphmill.page_layout.template import Reader, Template
from glyphmill.randomness import PROGRESS, Draws, progress
from glyphmill.recipes import kinds
from glyphmill.recipes.recipe import Recipe
from glyphmill.sampling.choosers import Chooser
from glyphmill.sampling.sampler import Sampler
from glyphmill.text import look_alikes
from glyphmill.text.sources.kind_texts import KindTexts
from glyphmill.values import SPAN_COLUMNS, Row, Spans

_ROWS, _LAYOUTS_A_ROW = 12, 7
_HARDEST_CHECKED, _STAND_INS = 240, 3  # layouts, among all kinds; records
_MISTAKES_BORNE, _IDLE_TRIALS = 24, 3  # layouts: of one page; that come to no new block
_FAR = 10_000  # past any attempt that drawing asks for
_STYLES = "styles"
_OF_ONE_TEXT = (*SPAN_COLUMNS, *OF_THE_LAYOUT, _STYLES, "unicode_code_point", look_alikes.COLUMN)
_TRIAL_EM = 24


class PageSampler(Sampler):
    _has_warned = False

    def __init__(self, recipe: Recipe, seed: int) -> None:
        options = recipe.values
        if lacking := [kind for kind, own in recipe.by_kind.items() if "template" not in own]:
            raise GlyphmillError(f"The kind {lacking[0]} has no template, though others have. Give it one too.")
        self._patterns = patterns = Patterns(options)
        super().__init__(recipe, seed)
        fonts, templates = self.span_fonts.fonts, list(self.templates.values())
        fields = Fields(templates)
        self.records = (
            Records(Path(options["records"]), fields.names, fields.of_lists) if "records" in options else None
        )
        library = Library(fonts, len(self.fonts.fonts), self.texts.characters, options)
        files, plans = FontFiles({font.file.name: font.file for font in fonts}), Plans(recipe.transforms, self.photos)
        measurer = Measurer(recipe.transforms, files.values())
        self._survey = survey = Survey(templates, fields, self.records, library.draws)
        sources = (source for own in templates for source in own.sources.values())
        added = survey.characters.union(patterns.characters, *(own.characters for own in sources))
        self.texts.characters = self.texts.characters | added | {"\n"}
        self._workshops = {}
        for kind, own in recipe.by_kind.items():
            template, stock = self.templates[own["template"]], Stock(self.texts, kind, own, library.draws)
            self._workshops[kind] = Workshop(
                kind, own, template, template.page(own.get("template_part")), stock, library,
                library.choice(own, stock.specimen), files, self.span_fonts, plans, patterns, self.photos, measurer,
            )  # fmt: skip

    @cached_property
    def templates(self) -> dict[str, Template]:
        names = dict.fromkeys(own["template"] for own in self.recipe.by_kind.values())
        return {name: Reader(name, self.recipe, self.photos, self._patterns).read() for name in names}

    def rows(
        self, indices: Iterable[int], attempt: int = 0, on_doubt: Callable[[str], None] | None = None
    ) -> list[Row]:
        """Pages that a grid sets side by side have one layout and one record."""
        plain, key = super().rows, self._key_of(attempt)
        rows = plain(indices := list(indices), attempt, on_doubt)

        def page(first: Row, index: int, number: int) -> Row:
            others = (plain([index], attempt + other * _FAR)[0] for other in range(1, _ROWS))
            try:
                return self._page(chain([first], others), number, key, _MISTAKES_BORNE)
            except GlyphmillError as error:
                return self._with_another_record(first, number, key, error)

        return list(map(page, rows, indices, self._designed(indices).indices.tolist()))

    def check_combinations(self) -> None:
        """Also lay out each kind's page: with the records that are the likeliest not to fit, and with every block."""
        self._check_some(super().rows)
        trials = cache(super().trial_rows)
        of_kinds = {row.get(kinds.COLUMN) or "": at for at, row in enumerate(trials(0))}
        hardest = self._survey.hardest()[: math.ceil(_HARDEST_CHECKED / len(of_kinds))]
        for kind, at in of_kinds.items():
            for number in hardest:
                self._page((trials(other)[at] for other in range(_ROWS)), number, self.key)
            if not (workshop := self._workshops[kind]).template.is_bundled:
                row, turns = trials(0)[at], enumerate(cycle(hardest))
                _try_every_block(workshop, (self._draft(row, n, f"{self.key} {turn}", 0) for turn, n in turns))
        if (records := self.records) and self.count < len(records):
            warn(f"{records.path} has {len(records):,} records, and a --count of {self.count:,} leaves some out.")

    def trial_rows(self, attempt: int) -> list[Row]:
        """One whole page. The recipe's other values are tried on a few slips with a word or two, which is quicker."""
        trials = cache(super().trial_rows)
        whole = self._page((trials(attempt + other)[0] for other in range(_ROWS)), 0, self._key_of(attempt))
        return [whole, *(_slip(trials(attempt)[at]) for at in _covering(trials(0)))]

    def _texts_of(self, recipe: Recipe) -> KindTexts:
        texts = KindTexts({kind: for_pages(own) for kind, own in recipe.by_kind.items()})
        texts.has_words, texts.characters = True, texts.characters | {" "}  # Even single characters are joined.
        return texts

    def _with_fonts(self, drawn: Mapping[str, Any], draws: Draws) -> dict[str, list[Any]]:
        """The main font is one that draws the common letters of the page's script."""
        taken = self._kinds(draws) or [""] * len(draws)
        return super()._with_fonts({"text": [self._workshops[kind].stock.specimen for kind in taken]}, draws)

    def _span_fonts_of(self, options: Mapping[str, Any]) -> SpanFonts:
        """With bundled fonts of the categories that the templates' styles name and the recipe lacks."""
        fonts = [*super()._span_fonts_of(options).fonts]
        styles = (style for template in self.templates.values() for style in template.styles)
        named = {kind for style in styles if "font" in style.keys for kind in style.keys["font"].levels}
        fonts += bundled_besides(fonts, sorted(named.intersection(CATEGORIES) - set(categories(fonts))), options)
        return SpanFonts(fonts, self.texts.characters, {"language": options.get("language")})

    @property
    def _styling(self) -> list[Any]:
        return [own for own in self._choosers if isinstance(own, Chooser) and _STYLES in own.transform.own_columns]

    def _draft(self, row: Row, number: int, key: str, attempt: int) -> Draft:
        records, workshop, row = self.records, self._workshops[row.get(kinds.COLUMN) or ""], _bare(row)
        at = number % len(records) if records else 0
        record, where = (records.record(at), records.where(at)) if records else (None, "")
        row |= {RECORD_LINE: records.line(at), UNFIT_RECORD_LINE: None} if records else {}
        is_users_rtl = "language" not in self.recipe.values and self._survey.runs_from_the_right(at)
        dice = Dice(f"{key} page {number} {attempt}", progress(np.array([number]), self.count)[PROGRESS].item())
        is_rtl = workshop.stock.is_right_to_left or is_users_rtl
        return Draft(workshop, self.builder, self._styling, row, dice, attempt, record, where, is_rtl)

    def _page(self, rows: Iterable[Row], number: int, key: str, mistakes_borne: int = 0) -> Row:
        """Layouts are tried on the first row and then on the others, which may have a narrower font.

        A run that has begun must finish, since it could not be resumed once its template or a record was mended. So it
        bears with a mistake that only some layouts run into, such as wide margins on a narrow sheet.
        """
        mistakes: list[GlyphmillError] = []
        for attempt, row in enumerate(own for own in rows for _ in range(_LAYOUTS_A_ROW)):
            page = self._draft(row, number, key, attempt)
            try:
                laid_out = _laid_out(page)
            except NoRoom as lack:
                place = lack.needed_by or page.workshop.root.place
            except GlyphmillError as error:
                if len(mistakes) == mistakes_borne:
                    raise
                mistakes.append(error)
            else:
                if mistakes and not self._has_warned:
                    self._has_warned = True
                    warn(f"{mistakes[0]} A page for which this happens gets another layout.")
                return laid_out
        raise page.mistake(place, "the text does not fit. Give the block or the page more room, or shorten the text")

    def _with_another_record(self, row: Row, number: int, key: str, error: GlyphmillError) -> Row:
        if not (records := self.records):
            raise error
        for other in range(number + 1, number + min(1 + _STAND_INS, len(records))):
            with suppress(GlyphmillError):
                page = self._page([row], other, key)
                shown = records.where(other % len(records))
                warn(f"{error} Its page shows {shown} instead, and names it in the column {UNFIT_RECORD_LINE}.")
                return page | {UNFIT_RECORD_LINE: records.line(number % len(records))}
        raise error


def _try_every_block(workshop: Workshop, drafts: Iterable[Draft]) -> None:
    """So that a mistake in a block that few pages have is named before the run."""
    untried, idle = set(workshop.template.nodes), 0
    for page in drafts:
        for node in workshop.template.nodes:  # Each comes after those inside it.
            if node in untried or not page.sought.isdisjoint(node.inner):
                page.sought.add(node)
        with suppress(NoRoom):
            _laid_out(page)
        idle, untried = idle + untried.isdisjoint(page.used), untried - page.used
        if idle == _IDLE_TRIALS or not untried:
            return


def _covering(rows: Sequence[Row]) -> list[int]:
    """The positions of a few that between them have every value of every column, and every empty cell."""
    cells = [{(name, str(value)) for name, value in row.items()} for row in rows]
    left, taken = set().union(*cells), []
    while left:
        taken.append(at := max(range(len(rows)), key=lambda at: len(cells[at] & left)))
        left -= cells[at]
    return sorted(taken)


def _slip(row: Row) -> Row:
    text = row["text"][: word_ends(row["text"], row.get("language"))[:2][-1]]
    spans = [own._replace(end=min(own.end, len(text))) for own in row.get("fallback_fonts") or ()]
    cells = {"fallback_fonts": Spans(own for own in spans if own.start < own.end) or None}
    long, short = _TRIAL_EM * (len(text) + 4), _TRIAL_EM * 4
    width, height = (short, long) if row.get("direction") == "vertical" else (long, short)
    texts = [PageText(text, width / 2, height / 2, _TRIAL_EM, anchor=0.5, cells=cells)]
    return _bare(row) | page_cells(width, height, texts, [PageBlock("page", (0, 0, width, height))])


def _bare(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in _OF_ONE_TEXT}


def _laid_out(page: Draft) -> Row:
    root = page.workshop.root
    block = next(Block(root, page, Scope(page.record or {}, True)).uses(root), None)
    if block is None or block.more:
        raise page.mistake(root.place, "a page must be there once, so it takes no chance, when or repeat")
    sheet = all_kinds()[block.node.kind].lay_out(block, Room(np.inf))
    size = pixels_of(sheet.width, sheet.height, block)  # A sheet that grows gets its em only now.
    flat = Flat(sheet, page)
    try:
        return page.row | page_cells(*size, flat.texts, flat.blocks)
    except GlyphmillError as error:
        raise page.mistake(block.node.place, str(error).partition(": ")[2].rstrip(".")) from None
