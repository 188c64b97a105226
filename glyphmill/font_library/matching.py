"""Fonts for texts: one font where one has all of a text, and fallback fonts where none has."""

import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial, reduce
from operator import and_, or_
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.choice import FontChoice
from glyphmill.font_library.coverage import Coverage, members
from glyphmill.font_library.font import Font
from glyphmill.font_library.kinds import favours
from glyphmill.font_library.opening import open_face
from glyphmill.randomness import Draws
from glyphmill.texts import has_ink
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.line import comes_out_whole
from glyphmill.typesetting.runs import paragraph_runs
from glyphmill.values import FallbackFonts, Span

_NAMING = ("font_file", "font_face", "font_weight", "font_axes")
Pick = Callable[[int, float, float], int]


class FontMatcher:
    def __init__(
        self, fonts: Sequence[Font], characters: Collection[str], words: bool, options: Mapping[str, Any]
    ) -> None:
        """For texts made of these characters; `words` says whether any text has several."""
        visible = sorted(set(characters) - {"\n"})
        parts = sorted(set(unicodedata.normalize("NFD", "".join(visible))).union(visible))
        self._coverage = Coverage(fonts, ["".join(parts) + " "] if words else visible, options.get("language"))
        favoured = favours(fonts, options["font_favour"], visible) if "font_favour" in options else None
        self._choice, self._loyal = FontChoice(fonts, options.get("font_weight"), favoured), "writers" in options
        self._files = [font.file.anchored() for font in fonts]
        self._language = options.get("language")
        self._alone = {character: self._coverage.able(character) for character in visible}
        self._lacking = {c for c in visible if words and not self._alone[c] and not self._able(c * 2)}
        self._first: dict[str, int] | None = None
        self.draws_everything = bool(self._able("".join(visible) * 2)) if words else all(self._alone.values())
        self.fonts = [fonts[at] for at in members(reduce(or_, self._alone.values(), 0))] if not words else list(fonts)
        self._may_fall_back = words and not self.draws_everything and options.get("font_fallback") != "none"

    def use_first_fonts(self, sets: Mapping[str, Sequence[str]]) -> None:
        """For each text the first font that draws its whole set, or else the first that draws it."""
        self._first = {}
        for texts in sets.values():
            whole = reduce(and_, map(self._able, texts), -1)
            self._first.update((text, whole) for text in texts if whole and text not in self._first)
        if self._first and all(len(text) == 1 for text in self._first):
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

    def why_not(self, text: str) -> str:
        """Empty if it can be drawn."""
        if len(text) > 1 and unicodedata.category(text[0])[0] == "M":
            return "it begins with a combining mark"
        shares = self._shares(text)
        return self._coverage.why_not(shares.replace("\n", "")) if isinstance(shares, str) else ""

    def draw_columns(self, texts: Sequence[str], draw: Draws, turns: Sequence[int] = ()) -> dict[str, list[Any]]:
        """`font_file` is None for a text that, once shaped, no font draws. With `turns`, see `pick_in_turn`."""
        fractions, choice = draw.uniform("font_file", 3).tolist(), self._choice
        picks: list[Pick] = [partial(choice.pick_in_turn, turn) for turn in turns]
        picks = picks or [choice.pick_loyally if self._loyal else choice.pick] * len(texts)
        cells = [self._cells(text, pick, *own) for text, pick, own in zip(texts, picks, fractions, strict=True)]
        names = list(self._choice.cells(0, 0)) + ["fallback_fonts"] * self._may_fall_back
        for name, used in (("font_face", lambda f: f.face), ("font_axes", lambda f: f.axes.keys() - {"wght"})):
            if not any(map(used, self.fonts)):
                names.remove(name)
        return {name: [own.get(name) for own in cells] for name in names}

    def _cells(self, text: str, pick: Pick, family: float, face: float, weight: float) -> dict[str, Any]:
        if len(text) == 1:
            able = self._narrowed(text, self._alone[text])
            return self._choice.cells(pick(able, family, face), weight) if able else {}
        if isinstance(shares := self._shares(text), str):
            return {}
        chosen = []
        for able, spans in shares:
            while able:
                font = pick(self._narrowed(text, able), family, face)
                if self._comes_out_whole(text, spans, font, cells := self._choice.cells(font, weight)):
                    break
                able &= ~(1 << font)
            else:
                return {}
            chosen.append((spans, cells))
            family = family * 97 % 1  # Each share's font is drawn on its own.
        others = sorted(
            Span(*span, *(cells[name] for name in _NAMING)) for spans, cells in chosen[1:] for span in spans
        )
        return chosen[0][1] | {"fallback_fonts": FallbackFonts(others) if others else None}

    def _narrowed(self, text: str, able: int) -> int:
        if self._first is None:
            return able
        able = able & self._first.get(text, -1) or able
        return able & -able

    def _shares(self, text: str) -> Sequence[tuple[int, Sequence[tuple[int, int]]]] | str:
        if not self._lacking.isdisjoint(text):
            return min(self._lacking.intersection(text), key=text.index) * min(len(text), 2)
        if able := self._able(text):
            return [(able, [(0, len(text))])]
        if len(text) == 1 or not self._may_fall_back:
            return text
        from glyphmill.font_library.fallback import share_out

        # Twice over, since a character alone is judged without its shaping.
        return share_out(text, lambda piece: self._able(piece * 2 if len(piece) == 1 else piece))

    def _able(self, text: str) -> int:
        if len(text) == 1:
            return self._alone[text]
        if "\n" in text:
            text = text.replace("\n", "") * 2
        if not text:
            return (1 << len(self._choice.fonts)) - 1
        # HarfBuzz builds a letter that the font lacks from its base and marks.
        return self._coverage.able(text) or self._coverage.able(unicodedata.normalize("NFD", text))

    def _comes_out_whole(self, text: str, spans: Sequence[tuple[int, int]], font: int, cells: dict[str, Any]) -> bool:
        file = self._files[font]
        at = FontAt(open_face(file.path, file.sha256, cells["font_face"]), cells["font_weight"], cells["font_axes"])
        parts = [text] if len(spans) == 1 and spans[0] == (0, len(text)) else [text[a:b] for a, b in spans]
        return all(
            comes_out_whole(line, paragraph_runs(line, 0, len(line), at, (), "auto")[0], self._language)
            for part in parts
            for line in part.split("\n")
            if has_ink(line)
        )
