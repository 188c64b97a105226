"""Fonts for styled spans: the family's own bold and italic, and print or handwriting beside the other."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import groupby
from typing import Any

from glyphmill.font_library.categories import categories, styles
from glyphmill.font_library.families import DEFAULT_SHARES, family_key, part_of
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.choice import FontChoice, describe, weight_at
from glyphmill.font_library.matching.coverage import Coverage, members
from glyphmill.font_library.opening import open_face
from glyphmill.font_library.recipe_fonts import bundled_besides
from glyphmill.rows import Rows
from glyphmill.text.labels import SOFT_HYPHEN
from glyphmill.text.own_letters import slot_of
from glyphmill.text.spans import names_in, restyled, with_the_rest
from glyphmill.text.unicode import grapheme_spans
from glyphmill.typesetting.faults import fault
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.lending import can_be_written, suits
from glyphmill.values import Span, Spans

_CATEGORIES = {"print": ("serif", "sans-serif", "monospace"), "hand": ("handwriting",)}
_WIDTH = re.compile("condensed|compressed|narrow|expanded|extended|wide|mono", re.IGNORECASE)
_BOLDER, _NO_BOLDER = 200, 100  # differences of weight
_LENDERS, _TRIES, _GOLDEN = 3, 4, 0.618034  # the fonts that one writer borrows from, and the tries for each


class SpanFonts:
    def __init__(self, fonts: Sequence[Font], characters: Collection[str], options: Mapping[str, Any]) -> None:
        """Where the recipe may set print beside handwriting and has no fonts for one, the bundled ones join its own."""
        self.fonts, self._language = list(fonts), options.get("language")
        self._characters = {*_as_shown("".join(characters)), " "}
        if makers := _makers_in(options):
            lacking = [own for maker in makers if not self._of(maker) for own in _CATEGORIES[maker]]
            self.fonts += bundled_besides(fonts, lacking, options)
            del self._categories

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("fonts", "_language", "_characters")}

    def named(self, name: str, face: int) -> Font | None:
        return None if (at := self._places.get((name, face))) is None else self.fonts[at]

    def choose(self, rows: Rows) -> None:
        """In place of any that the spans had. A span for which there is none is left to its text's font.

        The styles are then named, since a letter that no font lends is not borrowed.
        """
        spans = rows.column("spans")
        if styled := [at for at, own in enumerate(spans) if own]:
            texts = rows.texts
            files, faces, weights = map(rows.column, ("font_file", "font_face", "font_weight"))
            fractions, spans = rows.writers.uniform("font of a span", 2).tolist(), list(spans)
            for at in styled:
                main = self._places[files[at], faces[at] or 0]
                spans[at] = self._with_fonts(texts[at], spans[at], main, weights[at], fractions[at]) or None
            rows.columns["spans"] = spans
        rows.columns["styles"] = list(map(names_in, spans))

    def _with_fonts(self, text: str, spans: Spans, main: int, weight: float, fractions: Sequence[float]) -> Spans:
        category, bases = self._categories[main] or _CATEGORIES[_in_the_main_font(spans)][0], {}
        spans = with_the_rest(
            Spans(Span(own.start, own.end, styles=own.styles, size=own.size) for own in spans), len(text)
        )
        for maker, wanted in _CATEGORIES.items():
            if category not in wanted and (
                parts := [text[own.start : own.end] for own in spans if maker in own.styles]
            ):
                bases[maker] = self._any_of(self._of(maker), "\n".join(parts), fractions)
        chosen = []
        for span, base in self._with_lenders(text, spans, main, fractions):
            base = next((font for maker, font in bases.items() if maker in span.styles and font is not None), base)
            own = weight if base == main else describe(self.fonts[base])["font_weight"]
            font, own = self._relative(text[span.start : span.end], span.styles, base, own)
            cells = describe(self.fonts[font])
            named = span._replace(file=cells["font_file"], face=cells["font_face"], weight=own, axes=cells["font_axes"])
            chosen.append(span if font == main else named)
        return Spans(chosen)

    def _with_lenders(
        self, text: str, spans: Spans, main: int, fractions: Sequence[float]
    ) -> Iterator[tuple[Span, int]]:
        """Each span with the font that it starts from. Borrowed letters are shared out among the writer's lenders."""
        lenders = cache(partial(self._lender, text, main, fractions))
        for span in spans:
            if "borrowed" not in span.styles:
                yield span, main
                continue
            start = span.start
            for turn, alike in groupby(_turns(text[span.start : span.end])):
                part = span._replace(start=start, end=(start := start + len(list(alike))))
                lender = None if turn is None else lenders(turn)
                if lender is not None and can_be_written(self._at(lender), text[part.start : part.end]):
                    yield part, lender
                elif rest := restyled(part, remove=["borrowed"]):
                    yield rest, main

    def _lender(self, text: str, main: int, fractions: Sequence[float], turn: int) -> int | None:
        """The first that suits, in a sequence of the writer's own, so that the writer's other texts get it too."""
        if able := self._able(text, self._kin[self._kinds[main]]):
            for step in range(turn * _TRIES, (turn + 1) * _TRIES):
                font = self._choice.pick_loyally(able, (fractions[0] + step * _GOLDEN) % 1, fractions[1])
                lender = self._at(font)
                if font != main and suits(lender.face, self._at(main).face) and not fault(text, lender, self._language):
                    return font
        return None

    def _any_of(self, fonts: int, text: str, fractions: Sequence[float]) -> int | None:
        able = self._able(text, fonts)
        while able:
            font = self._choice.pick_loyally(able, *fractions)
            if self._is_right(text, font, describe(self.fonts[font])["font_weight"]):
                return font
            able &= ~(1 << font)
        return None

    def _relative(self, text: str, wanted: str, base: int, weight: float) -> tuple[int, float]:
        """The face of the family that has most of the styles, and its weight. Layout makes up for the rest."""
        own = self.fonts[base]
        bold, italic = "bold" in wanted, "italic" in wanted
        found = []
        for at in self._families[_family(own)] if bold or italic else ():
            font = self.fonts[at]
            slopes, was_sloped = "italic" in styles(font), "italic" in styles(own)
            bolder = bold and "wght" not in own.axes and "wght" not in font.axes and font.weight >= own.weight + _BOLDER
            alike = "wght" in font.axes or "wght" in own.axes or abs(font.weight - own.weight) <= _NO_BOLDER
            if slopes in (was_sloped, italic or was_sloped) and (bolder or (alike and slopes != was_sloped)):
                found.append((-slopes, -bolder, abs(font.weight - own.weight - 300 * bolder), at))
        for _, is_bolder, _, at in sorted(found):
            its_weight = self.fonts[at].weight if is_bolder else weight_at(self.fonts[at], weight, 0)
            if self._able(text, 1 << at) and self._is_right(text, at, its_weight):
                return at, its_weight
        return base, weight

    def _able(self, text: str, among: int) -> int:
        text = _as_shown(text) * 2  # Twice over, since a character alone is judged without its shaping.
        if self._characters.issuperset(text):
            return among & self._coverage.able(text)
        alone = ((at, Coverage([self.fonts[at]], [text], self._language)) for at in members(among))
        return sum(1 << at for at, coverage in alone if coverage.able(text))

    def _is_right(self, text: str, at: int, weight: float) -> bool:
        return not fault(text, self._at(at)._replace(weight=weight), self._language)

    def _at(self, at: int) -> FontAt:
        font, cells = self.fonts[at], self._choice.cells(at, 0)
        return FontAt(open_face(font.file.path, font.file.sha256, font.face), cells["font_weight"], cells["font_axes"])

    def _of(self, maker: str) -> int:
        return sum(1 << at for at, category in enumerate(self._categories) if category in _CATEGORIES[maker])

    @cached_property
    def _categories(self) -> list[str]:
        return categories(self.fonts)

    @cached_property
    def _kinds(self) -> list[tuple[str, str]]:
        """Fonts lend within their category, and within their part, so that a split by font can keep the image."""
        parts = (part_of(family_key(font), DEFAULT_SHARES) for font in self.fonts)
        return list(zip(self._categories, parts, strict=True))

    @cached_property
    def _kin(self) -> dict[tuple[str, str], int]:
        return {kind: sum(1 << at for at, own in enumerate(self._kinds) if own == kind) for kind in set(self._kinds)}

    @cached_property
    def _places(self) -> dict[tuple[str, int], int]:
        return {(font.file.name, font.face): at for at, font in enumerate(self.fonts)}

    @cached_property
    def _families(self) -> dict[tuple[str, ...], list[int]]:
        families = defaultdict(list)
        for at, font in enumerate(self.fonts):
            families[_family(font)].append(at)
        return families

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(self.fonts, ["".join(self._characters) * 2], self._language)

    @cached_property
    def _choice(self) -> FontChoice:
        return FontChoice(self.fonts, None)


def _turns(letters: str) -> Iterator[int | None]:
    """Which of the lenders each comes from. A mark stays with its letter."""
    for start, stop in grapheme_spans(letters):
        slot = slot_of(letters[start])
        yield from [None if slot is None else slot % _LENDERS] * (stop - start)


def _makers_in(options: Mapping[str, Any]) -> Iterable[str]:
    tables = [options, *options.get("kinds", {}).values()]
    mixes = options.get("markup") or any(_CATEGORIES.keys() & (own.get("styles") or {}) for own in tables)
    return list(_CATEGORIES) if mixes else []


def _in_the_main_font(spans: Spans) -> str:
    """What a font of no known category is taken to be: that of the text without a tag, or without a font so far."""
    of_print, of_hand = ([bool(own.file) for own in spans if maker in own.styles] for maker in _CATEGORIES)
    return "hand" if not of_hand or (any(of_print) and not all(of_hand)) else "print"


def _family(font: Font) -> tuple[str, ...]:
    """A condensed face is no bold of a normal one."""
    return family_key(font), *_WIDTH.findall(font.postscript_name.lower())


def _as_shown(text: str) -> str:
    return text.replace(SOFT_HYPHEN, "-").replace("\n", " ")
