"""The fonts that a table names, and each row's font columns."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.font_library.categories import styles
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import bundled_fonts, load_fonts
from glyphmill.font_library.matching.choice import describe, weight_at, weights_for
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.font_library.options import FIRST_FONT
from glyphmill.font_library.recipe_fonts import select_fonts
from glyphmill.randomness import Draws
from glyphmill.sampling.fonts import NARROWING
from glyphmill.sampling.label_rules import FindFont, check_fonts
from glyphmill.sampling.table.columns import GIVEN, Column, Positions
from glyphmill.sampling.table.flags import ROW
from glyphmill.sampling.table.given import GivenTable
from glyphmill.sampling.table.texts import TableTexts
from glyphmill.system.assets import name_with_hash
from glyphmill.text.sources.common import Columns
from glyphmill.values import SPAN_COLUMNS, Row, Spans

_NAMING = ("font_file", "postscript_name", "family_name")  # The first that a row has counts.


class _Finder:
    """By name: among the recipe's fonts, those that it leaves out, and the bundled ones; or else by path."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values, self._verdicts = values, Path(values["font_verdicts"]) if "font_verdicts" in values else None
        self._of_paths: dict[Path, list[Font]] = {}

    def find(self, name: str) -> list[Font]:
        if os.path.basename(name) == name and (fonts := self._by_name.get(_folded(name))):
            return fonts
        table = self._values["table"]
        for path in [*([Path(table).parent / name] if isinstance(table, str) else []), Path(os.path.expanduser(name))]:
            if os.path.isfile(path):
                return self._of_paths.get(path) or self._of_paths.setdefault(path, self._loaded(path))
        hint = suggestion(name, {own for font in self._all for own in (font.family, font.file.name)})
        raise GlyphmillError(f"there is no font {name[:80]}.{hint} --font_dir and --font_pack add fonts.")

    @cached_property
    def _all(self) -> list[Font]:
        offered = select_fonts({name: value for name, value in self._values.items() if name not in NARROWING})
        names = {font.file.name for font in offered}
        return [*offered, *(font for font in bundled_fonts(self._verdicts) if font.file.name not in names)]

    @cached_property
    def _by_name(self) -> dict[str, list[Font]]:
        ways = (
            lambda font: [f"{font.family} {font.style}", font.postscript_name],
            lambda font: [font.file.path.stem],
            lambda font: [font.family],
            lambda font: [font.file.name, font.name],
        )
        found: dict[str, list[Font]] = {}
        for names_of in ways:  # Later ones win.
            named = defaultdict(list)
            for font in self._all:
                for name in dict.fromkeys(map(_folded, names_of(font))):
                    named[name].append(font)
            found |= named
        return found

    def _loaded(self, path: Path) -> list[Font]:
        """Rows tell files by their names, so another file of a known name gets its hash added."""
        fonts, known = load_fonts([path], self._verdicts), self._all
        file = fonts[0].file
        if same := [font for font in known if font.file.sha256 == file.sha256]:
            return [font for font in same if font.file.name == same[0].file.name]
        if any(font.file.name == file.name for font in known):
            fonts = [replace(font, file=file._replace(name=name_with_hash(path, file.sha256))) for font in fonts]
        known += fonts
        return fonts


class TableFonts:
    def __init__(self, table: GivenTable, texts: TableTexts, values: Mapping[str, Any], of_recipe: FontMatcher) -> None:
        self._table, self._texts, self._values, finder = table, texts, values, _Finder(values)
        firsts, which = table.combinations([*_NAMING, "style_name", "font_face"])
        self.named = Column.of_values("font", [self._candidates(at, finder) for at in firsts.tolist()], which)
        fonts = [font for own in filter(None, self.named.levels) for font in own]
        for column in filter(table.cells.__contains__, SPAN_COLUMNS):
            for at in table.combinations([column], self.named.has_value)[0].tolist():
                for span in filter(attrgetter("file"), (self.named.cell(at) and table.cell(column, at)) or ()):
                    with table.naming(at, column):
                        fonts += finder.find(span.file)
        self.fonts = list({(font.file.name, font.face): font for font in fonts}.values())
        self._matchers = {(False, values.get("language")): of_recipe}

    def matcher(self, language: str | None, of_named: bool = False) -> FontMatcher:
        if (key := (of_named, language)) not in self._matchers:
            texts, values = self._texts, self._values
            fonts = self.fonts if of_named else self._matchers[False, values.get("language")].fonts
            options = {"language": language} if of_named else {**values, "language": language}
            self._matchers[key] = FontMatcher(fonts, texts.characters, texts.has_words, options, texts.is_open_ended)
            if not of_named and values.get("font") == [FIRST_FONT]:
                self._matchers[key].use_first_fonts(texts.sets())
        return self._matchers[key]

    def languages(self, rows: Positions) -> list[str | None]:
        of_recipe = [None if whole else self._values.get("language") for whole in self._table.is_whole[rows].tolist()]
        column = self._table.cells.get("language")
        return column.laid_over(of_recipe, rows) if column else of_recipe

    def check(self) -> None:
        """That each text that the table gives can be drawn, in its font if it has one."""
        table, labels, known = self._table, self._texts.labels, {(own.file.name, own.face): own for own in self.fonts}
        firsts, _ = table.combinations(["language", *SPAN_COLUMNS], labels.positions, self.named.positions)
        firsts = firsts[labels.has_value[firsts]]
        for at, text, language in zip(firsts.tolist(), labels.at(firsts), self.languages(firsts), strict=True):
            if not (fonts := self.named.cell(at)):
                if reason := self.matcher(language).why_not(text, shaped=True):
                    raise GlyphmillError(f"{table.where(at, 'text')}: cannot draw {text[:40]!r}: {reason}.")
                continue
            spans = {"fallback_fonts": table.cell("fallback_fonts", at), "spans": self.given_spans(at)}
            font = None if any(spans.values()) else self._drawing(text, fonts, language)
            if not font:
                row = spans | describe(fonts[0]) | {"language": language}
                with table.naming(at, "text"):
                    check_fonts(text, row, lambda name, face: _font_of(known, name, face))

    def given_spans(self, row: int) -> Spans | None:
        """Those that come with their fonts. That of any others is chosen."""
        spans = self._texts.spans and self.named.cell(row) and self._texts.spans.cell(row)
        return spans if spans and (self._table.is_whole[row] or any(span.file for span in spans)) else None

    def choose_columns(self, texts: Sequence[str], draws: Draws) -> Columns:
        """For rows that name a font. `font_file` is None where it does not draw a text that the recipe has given."""
        rows, wanted, found = draws.given[ROW], self._values.get("font_weight"), list[Row]()
        weights = weights_for(wanted, draws, draws.uniform("font_file", 3)[:, 2].tolist())
        is_checked = (self._texts.labels.positions[rows] >= GIVEN).tolist()
        given = (self._table.column(name, rows) for name in ("font_axes", "fallback_fonts"))
        each = zip(texts, self.named.at(rows), self.languages(rows), is_checked, weights, *given, strict=True)
        for text, fonts, language, checked, weight, axes, others in each:
            font = None if checked and len(fonts) == 1 else self._drawing(text, fonts, language)
            if not (font := font or (fonts[0] if checked else None)):
                found.append({})
                continue
            found.append(cells := self._described[font] | {"fallback_fonts": others})
            cells |= {} if wanted is None else {"font_weight": weight_at(font, *weight)}
            # Those of a font that the row had before it was edited are no use.
            cells |= {"font_axes": axes} if axes and _tags(axes) <= _tags(cells["font_axes"]) else {}
        return {name: [cells.get(name) for cells in found] for name in self._columns}

    def give_weights(self, columns: Columns, rows: Positions, find_font: FindFont) -> None:
        """To each font, as far as it goes. Fallback fonts that the table gives have their own."""
        faces = columns.get("font_face") or [None] * len(rows)
        given = zip(self._table.column("font_weight", rows), self.named.at(rows), columns["font_file"], strict=True)
        for at, (weight, is_named, file) in enumerate(given):
            if weight is None or not file:
                continue
            reached = weight_at(find_font(file, faces[at] or 0), weight, 0)
            columns["font_weight"][at] = weight if reached == weight else reached
            if not is_named and "fallback_fonts" in columns and (spans := columns["fallback_fonts"][at]):
                columns["fallback_fonts"][at] = Spans(
                    own._replace(weight=weight_at(find_font(own.file, own.face), weight, 0)) for own in spans
                )

    @cached_property
    def _described(self) -> dict[Font, Row]:
        return {font: describe(font) for font in self.fonts}

    @cached_property
    def _columns(self) -> list[str]:
        """Without those that none of these fonts has a use for, unless the table has them."""
        cells, optional = self._described.values(), ("font_face", "font_axes", "fallback_fonts")
        idle = {name for name in optional if name not in self._table.cells and not any(own.get(name) for own in cells)}
        return [name for name in (*describe(self.fonts[0]), "fallback_fonts") if name not in idle]

    def _drawing(self, text: str, fonts: Sequence[Font], language: str | None) -> Font | None:
        matcher = self.matcher(language, of_named=True)
        return next((font for font in fonts if matcher.cells_in(text, font)), None)

    def _candidates(self, row: int, finder: _Finder) -> list[Font] | None:
        """Of a family, the plainest first."""
        table = self._table
        if not (column := next((name for name in _NAMING if table.cell(name, row)), None)):
            return None
        with table.naming(row, column):
            fonts, face = finder.find(name := table.cell(column, row).strip()), table.cell("font_face", row)
            if column == "family_name" and (style := table.cell("style_name", row)):
                fonts, name = [font for font in fonts if _folded(font.style) == _folded(style)], f"{name} {style}"
            if face is not None and len({font.file for font in fonts}) == 1:
                fonts, name = [font for font in fonts if font.face == face], f"{name} with the face {face}"
            if not fonts:
                raise GlyphmillError(f"there is no font {name}.")
        return sorted(fonts, key=lambda font: ("italic" in styles(font), abs(describe(font)["font_weight"] - 400)))


def _font_of(known: Mapping[tuple[str, int], Font], name: str, face: int) -> Font:
    if (name, face) not in known:
        raise GlyphmillError(f"There is no font file {name} with the face {face}.")
    return known[name, face]


def _tags(axes: str) -> set[str]:
    return {setting.partition("=")[0] for setting in axes.split()}


def _folded(name: str) -> str:
    return "".join(name.casefold().split())
