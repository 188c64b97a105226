"""The fonts of a page's texts: one for each kind that its styles name, and others for what those lack."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from operator import mul
from typing import Any

from glyphmill.font_library import categories
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.choice import FontChoice
from glyphmill.font_library.matching.fallback import share_out
from glyphmill.font_library.matching.pool import FontPool
from glyphmill.page_layout.dice import Dice
from glyphmill.page_layout.styles import MAIN, OTHER, Look
from glyphmill.text.labels import has_ink
from glyphmill.values import Row, Span, Spans

NAMING = ("font_file", "font_face", "font_weight", "font_axes")
_PLAIN_FACES = {"italic": 0.05, "bold": 0.2, "light": 0.2}  # Styles ask for the others by name.


class Library:
    """The fonts of one run. The first `own` are the recipe's, and the rest were added for the kinds that it lacks."""

    def __init__(
        self, fonts: Sequence[Font], own: int, characters: Collection[str], options: Mapping[str, Any]
    ) -> None:
        self.pool = FontPool(fonts, {*characters, *map(chr, range(33, 127))}, options.get("language"))
        self.everything, self.own = (1 << len(fonts)) - 1, (1 << own) - 1
        self.positions = {(font.file.name, font.face): at for at, font in enumerate(fonts)}
        self.may_fall_back = options.get("font_fallback") != "none"
        self._drawn, self._lacking = {"\n"}, set[str]()
        self._of_kinds: dict[str, int] = {}

    def draws(self, text: str) -> bool:
        """Whether each of its characters is in some font."""
        for character in set(text) - self._drawn - self._lacking:
            (self._drawn if self.pool.able(character, self.everything) else self._lacking).add(character)
        return self._lacking.isdisjoint(text)

    def of_kind(self, kind: str) -> int:
        if kind not in self._of_kinds:
            found = self.own if kind == OTHER else self.pool.of_categories([kind])
            self._of_kinds[kind] = found & self.own or found
        return self._of_kinds[kind]

    def choice(self, options: Mapping[str, Any], specimen: str) -> FontChoice:
        fonts = self.pool.fonts
        favours = categories.favours(fonts, _PLAIN_FACES | (options.get("font_favour") or {}), set(specimen))
        if "font_odds" in options:
            favours = list(map(mul, favours, categories.odds(fonts, options["font_odds"])))
        return FontChoice(fonts, None, favours)


class PageFonts:
    def __init__(self, library: Library, choice: FontChoice, specimen: str, row: Row, dice: Dice) -> None:
        self._library, self._pool, self._choice = library, library.pool, choice
        self._specimen, self._dice = specimen, dice
        self._main = library.positions[row["font_file"], row.get("font_face") or 0]
        self._main_cells = self._named(self._main) | {name: row[name] for name in NAMING if row.get(name) is not None}
        self._first: dict[tuple[str, str], int] = {(MAIN, ""): self._main}

    def cells(self, text: str, look: Look) -> Row | None:
        """The columns that name its fonts, or None if it cannot be drawn."""
        first = self._first_for(look)
        if self._suits(text, first):
            return self._cells(first)
        font_for = cache(partial(self._font_for, first))
        if not self._library.may_fall_back:
            return self._cells(found.bit_length() - 1) if (found := font_for(text)) else None
        if isinstance(shares := share_out(text, font_for), str):
            return None
        main, *others = ((self._cells(share.fonts.bit_length() - 1), share.spans) for share in shares)
        spans = sorted(Span(*span, *map(cells.__getitem__, NAMING)) for cells, own in others for span in own)
        return main[0] | ({"fallback_fonts": Spans(spans)} if spans else {})

    def _first_for(self, look: Look) -> int:
        """The main font, where none of the kind has the page's script."""
        if (key := (look.font, look.font_name)) not in self._first:
            among = 0 if look.font == MAIN else self._library.of_kind(look.font)
            is_main = among >> self._main & 1 and not look.font_name
            found = self._in_turn(self._specimen, 0 if is_main else among, f"font {key}")
            self._first[key] = next((at for at in found if self._suits(self._specimen, at)), self._main)
        return self._first[key]

    def _font_for(self, first: int, piece: str) -> int:
        """As a set of one font, or of none. A page keeps to the same few, of the first font's kind if it can."""
        if self._suits(piece, first):
            return 1 << first
        library = self._library
        for among in (library.of_kind(self._pool.categories[first]), library.own, library.everything):
            for at in self._in_turn(piece, among, "font to fall back on"):
                if self._suits(piece, at):
                    return 1 << at
        return 0

    def _in_turn(self, text: str, among: int, name: str) -> Iterator[int]:
        able = among and self._pool.able(text, among)
        while able:
            yield (at := self._choice.pick_loyally(able, self._dice.held(name), self._dice.held(f"face of {name}")))
            able &= ~(1 << at)

    def _suits(self, text: str, at: int) -> bool:
        weight = self._main_cells["font_weight"] if at == self._main else None
        is_able = self._pool.able("".join(dict.fromkeys(text)), 1 << at)
        return bool(is_able) and (not has_ink(text) or self._pool.is_right(text, at, weight))

    def _cells(self, at: int) -> Row:
        return self._main_cells if at == self._main else self._named(at)

    def _named(self, at: int) -> Row:
        cells = self._choice.cells(at)
        return {name: cells[name] for name in NAMING}
