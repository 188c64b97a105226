"""Fonts for texts: one font where one has all of a text, and fallback fonts where none has."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial, reduce
from itertools import repeat
from operator import and_, mul, or_
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.font_library import categories
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.abilities import Abilities, Shares, Stretches, fault_in
from glyphmill.font_library.matching.choice import FontChoice, Weight, weights_for
from glyphmill.font_library.matching.coverage import members
from glyphmill.randomness import Draws
from glyphmill.text.labels import as_shown, has_ink
from glyphmill.text.unicode import is_mark
from glyphmill.values import Span, Spans

_NAMING = ("font_file", "font_face", "font_weight", "font_axes")
Pick = Callable[[int, float, float], int]
Favour = Mapping[str, float] | None


class FontMatcher:
    def __init__(
        self,
        fonts: Sequence[Font],
        characters: Collection[str],
        words: bool,
        options: Mapping[str, Any],
        is_open_ended: bool = False,
    ) -> None:
        """For texts made of these characters or, if `is_open_ended`, of any. `words` says whether any has several."""
        self._odds = categories.odds(fonts, options["font_odds"]) if "font_odds" in options else [1.0] * len(fonts)
        self._choice, self._loyal = FontChoice(fonts, options.get("font_weight"), self._odds), "writers" in options
        self._favour = options.get("font_favour")
        self._favouring: dict[tuple[Any, ...], FontChoice] = {(): self._choice}
        self._printing: dict[str, int] = {}
        self._language = options.get("language")
        self._known = known = Abilities(self._choice, characters, words, self._language)
        self._alone, self._is_open_ended = known.alone, is_open_ended
        self._first: dict[str, int] | None = None
        self.draws_everything = bool(known.able("".join(known.alone) * 2)) if words else all(known.alone.values())
        self.fonts = [fonts[at] for at in members(reduce(or_, self._alone.values(), 0))] if not words else list(fonts)
        needs_several = is_open_ended or (words and not self.draws_everything)
        self._may_fall_back = needs_several and options.get("font_fallback") != "none"

    def use_first_fonts(self, sets: Mapping[str, Sequence[str]]) -> None:
        """For each text the first font that draws its whole set, or else the first that draws it."""
        self._first = {}
        for texts in sets.values():
            whole = reduce(and_, map(self._able, texts), -1)
            self._first.update((text, whole) for text in texts if whole and text not in self._first)
        if self._first and not self._is_open_ended and all(len(text) == 1 for text in self._first):
            used = {fonts & -fonts for fonts in (self._first.get(c, own) for c, own in self._alone.items())}
            self.fonts = [self._choice.fonts[at] for at in members(sum(used))]

    def named(self, name: str, face: int) -> Font:
        for font in self.fonts:
            if (font.file.name, font.face) == (name, face):
                return font
        raise GlyphmillError(f"{name} is not one of this recipe's fonts.")

    def most_for_a_text(self) -> int:
        """At most this many fonts can draw any one text."""
        return max(able.bit_count() for character, able in self._alone.items() if has_ink(character))

    def share_with(self, letter: str, sign: str) -> float:
        """Of the fonts that draw the letter, or of all if it is empty, the share that draw the sign too."""
        able = self._able(letter)
        return (able & self._alone.get(sign, 0)).bit_count() / max(able.bit_count(), 1)

    def why_not(self, text: str, shaped: bool = False) -> str:
        """Empty if it can be drawn. Unless `shaped`, which takes longer, it is judged mostly by its characters."""
        if len(text) > 1 and is_mark(text[0]):
            return "it begins with a combining mark"
        abilities = self._abilities(text)
        if isinstance(shares := abilities.shares(text, self._may_fall_back), str):
            return abilities.coverage.why_not(as_shown(shares.replace("\n", "")) * 2 if len(text) > 1 else text)
        if len(text) > 1 and (shaped or not abilities.asking.isdisjoint(text)):
            chosen = self._chosen(text, shares, self._choice.pick, 0, 0, None)
            return chosen if isinstance(chosen, str) else ""
        return ""

    def choose_columns(
        self, texts: Sequence[str], draws: Draws, turns: Sequence[int] = (), favours: Sequence[Favour] = ()
    ) -> dict[str, list[Any]]:
        """`font_file` is None for a text that, once shaped, no font draws. With `turns`, see `pick_in_turn`.

        `favours` has each text's, in place of the recipe's.
        """
        families, faces, fractions = draws.uniform("font_file", 3).T.tolist()
        weights = weights_for(self._choice.weight, draws, fractions)
        choices = list(map(self._favoured, favours)) or [self._favoured(self._favour)] * len(texts)
        picks: list[Pick] = [partial(self._choice.pick_in_turn, turn) for turn in turns]
        picks = picks or [choice.pick_loyally if self._loyal else choice.pick for choice in choices]
        return self._as_columns(list(map(self._cells, texts, picks, families, faces, weights)))

    def columns_in(self, texts: Sequence[str], fonts: Sequence[Font], draws: Draws) -> dict[str, list[Any]]:
        """`choose_columns`, where each text's font is given. `font_file` is None if that font does not draw it."""
        weights = weights_for(self._choice.weight, draws, draws.uniform("font_file", 3)[:, 2].tolist())
        return self._as_columns(list(map(self.cells_in, texts, fonts, weights)))

    def cells_in(self, text: str, font: Font, weight: Weight | None = None) -> dict[str, Any]:
        """Empty if the font does not draw the text."""
        if not self._able(text) >> (at := self._positions[font]) & 1:
            return {}
        cells = self._choice.cells(at, weight)
        return {} if len(text) > 1 and self._fault(text, at, cells) else cells

    def _as_columns(self, cells: Sequence[dict[str, Any]]) -> dict[str, list[Any]]:
        return {name: list(map(dict.get, cells, repeat(name))) for name in self._columns}

    def _favoured(self, favour: Favour) -> FontChoice:
        if (key := tuple((favour or {}).items())) not in self._favouring:
            fonts, weight = self._choice.fonts, self._choice.weight
            favours = map(mul, categories.favours(fonts, dict(key), self._alone), self._odds)
            self._favouring[key] = FontChoice(fonts, weight, list(favours))
        return self._favouring[key]

    @cached_property
    def _positions(self) -> dict[Font, int]:
        return {font: at for at, font in enumerate(self._choice.fonts)}

    @cached_property
    def _columns(self) -> list[str]:
        names = list(self._choice.cells(0)) + ["fallback_fonts"] * self._may_fall_back
        for name, used in (("font_face", lambda f: f.face), ("font_axes", lambda f: f.axes.keys() - {"wght"})):
            if not any(map(used, self.fonts)):
                names.remove(name)
        return names

    def _cells(self, text: str, pick: Pick, family: float, face: float, weight: Weight) -> dict[str, Any]:
        if len(text) == 1:
            able = self._narrowed(text, self._abilities(text).alone[text])
            return self._choice.cells(pick(able, family, face), weight) if able else {}
        if isinstance(shares := self._abilities(text).shares(text, self._may_fall_back), str):
            return {}
        if self._loyal and (script := categories.capitals_in_a_row(text)):
            unjoined = self._unjoined(script)
            shares = [(able & unjoined or able, spans) for able, spans in shares]
        if isinstance(chosen := self._chosen(text, shares, pick, family, face, weight), str):
            return {}
        others = sorted(
            Span(*span, *(cells[name] for name in _NAMING)) for spans, cells in chosen[1:] for span in spans
        )
        return chosen[0][1] | {"fallback_fonts": Spans(others) if others else None}

    def _chosen(
        self, text: str, shares: Shares, pick: Pick, family: float, face: float, weight: Weight | None
    ) -> list[tuple[Stretches, dict[str, Any]]] | str:
        """For each share a font in which it comes out right; or else what was wrong in the last one tried."""
        chosen = []
        for able, spans in shares:
            lines = "\n".join(text[start:stop] for start, stop in spans)
            while True:
                font = pick(self._narrowed(text, able), family, face)
                if not (found := self._fault(lines, font, cells := self._choice.cells(font, weight))):
                    break
                if not (able := able & ~(1 << font)):
                    return f"no font draws it rightly once shaped; in {self._choice.fonts[font].name}, {found}"
            chosen.append((spans, cells))
            family = family * 97 % 1  # Each share's font is drawn on its own.
        return chosen

    def _unjoined(self, script: str) -> int:
        if script not in self._printing:
            fonts = self._choice.fonts
            self._printing[script] = sum(1 << at for at, own in enumerate(fonts) if not categories.joins(own, script))
        return self._printing[script]

    def _narrowed(self, text: str, able: int) -> int:
        if self._first is None:
            return able
        able = able & self._first.get(text, -1) or able
        return able & -able

    def _abilities(self, text: str) -> Abilities:
        """A text with a new character is judged among its own alone, so that its font depends on no earlier text."""
        if not self._is_open_ended or self._alone.keys() >= set(text) - {"\n"}:
            return self._known
        return Abilities(self._choice, text, True, self._language, self._known.coverage)

    def _able(self, text: str) -> int:
        return self._abilities(text).able(text)

    def _fault(self, text: str, font: int, cells: dict[str, Any]) -> str:
        return fault_in(self._choice.fonts[font], cells, text, self._language)
