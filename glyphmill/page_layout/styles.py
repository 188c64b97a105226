"""Styles: how a block's text looks. A style's flags become a text's own cells, by the one row builder."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.options import CATEGORIES
from glyphmill.page_layout import keys
from glyphmill.page_layout.keys import SIDES, Key, Wanted, number, word
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws
from glyphmill.recipes.kinds import may_differ
from glyphmill.recipes.layers import all_options, find_option
from glyphmill.recipes.overriding import override
from glyphmill.recipes.recipe import Recipe
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.rows import Rows
from glyphmill.sampling.builder import RowBuilder
from glyphmill.sampling.choosers import compiled
from glyphmill.sampling.page_rows import STAGES_OF_A_TEXT
from glyphmill.text.options import CASES
from glyphmill.values import Row, filled

MAIN, OTHER = "main", "other"
STYLE_KEYS: dict[str, Key] = {
    "size": number(float, 0.1, 50),
    "font": word(MAIN, OTHER, *CATEGORIES),
    **dict.fromkeys(["bold", "italic", "underline"], keys.switch),
    "case": word(*CASES),
    "align": word(*SIDES, "justify"),
    "leading": number(float, 0.7, 10),
}
OF_THE_LAYOUT = ("wrap", "align", "leading", "justify")  # columns that the blocks decide


class Look(NamedTuple):
    """The style of one block on one page."""

    size: float = 1
    font: str = MAIN
    font_name: str = ""  # Blocks with the same get the same font.
    bold: bool = False
    italic: bool = False
    underline: bool = False
    case: str = "keep"
    align: str = "start"
    leading: float = 1.25
    cells: Row = {}  # noqa: RUF012


class Flags:
    """Those of one style."""

    def __init__(self, given: Mapping[str, Any], place: str, where: str, pipeline: Pipeline, photos: Photos) -> None:
        self.place, options = place, all_options(pipeline)
        owners = {option.name: transform for transform in pipeline for option in transform.flags}
        read = {}
        for key, value in given.items():
            name = find_option(key, {**options, **STYLE_KEYS}, f"{where} has an unknown key,")
            is_of_a_text = name in owners and owners[name].stage in STAGES_OF_A_TEXT and may_differ(options[name])
            if name != "chance" and (not is_of_a_text or name in (*OF_THE_LAYOUT, "styles")):
                raise GlyphmillError(f"{where}: {name} is for the whole page. Give it as a flag, or in the recipe.")
            read[name] = options[name].read(value, f"{where}.{name}")
        self._emptied: Row = {}
        for name in (name for name in read if name in owners and (read[name] is None or read[name] is False)):
            own = owners[name]
            is_whole = own.sample or own.centre_lines or options[name] in own.needed
            self._emptied |= dict.fromkeys(own.own_columns if is_whole else [options[name].column])
        values: dict[str, Any] = {}
        try:
            override(values, read, pipeline)
            named = [owners[name] for name in values.keys() & owners.keys()]
            idle = [at for at, transform in enumerate(pipeline) if transform not in named]
            self._choosers = compiled(Recipe(values, pipeline), photos, but=idle)
        except GlyphmillError as error:
            raise GlyphmillError(f"{where}: {error}") from None

    def cells(self, row: Row, draws: Draws, builder: RowBuilder) -> Row:
        """For a text that would else be drawn by this row."""
        rows = builder.with_rules(Rows({name: [value] for name, value in row.items()}, draws), self._choosers)
        emptied = {name: None for name in self._emptied if row.get(name) is not None}
        return emptied | filled({name: rows.column(name)[0] for name in sorted(rows.chosen)})


class Style(NamedTuple):
    keys: dict[str, Wanted]
    flags: tuple[Flags, ...] = ()

    def under(self, later: "Style") -> "Style":
        return Style(self.keys | later.keys, self.flags + later.flags)
