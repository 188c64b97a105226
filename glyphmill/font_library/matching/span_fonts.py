"""Fonts for styled spans: the family's own bold and italic, and print or handwriting beside the other."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from glyphmill.font_library.categories import categories, styles
from glyphmill.font_library.families import family_key
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.choice import describe, weight_at
from glyphmill.font_library.matching.lenders import Lenders
from glyphmill.font_library.matching.pool import FontPool
from glyphmill.font_library.recipe_fonts import bundled_besides
from glyphmill.rows import Rows
from glyphmill.text.spans import names_in, with_the_rest
from glyphmill.values import Span, Spans

_CATEGORIES = {"print": ("serif", "sans-serif", "monospace"), "hand": ("handwriting",)}
_WIDTH = re.compile("condensed|compressed|narrow|expanded|extended|wide|mono", re.IGNORECASE)
_BOLDER, _NO_BOLDER = 200, 100  # differences of weight


class SpanFonts:
    def __init__(self, fonts: Sequence[Font], characters: Collection[str], options: Mapping[str, Any]) -> None:
        """Where the recipe may set print beside handwriting and has no fonts for one, the bundled ones join its own."""
        self.fonts, self._language = list(fonts), options.get("language")
        self._characters = characters
        if makers := _makers_in(options):
            present = set(categories(fonts))
            lacking = [own for maker in makers if present.isdisjoint(_CATEGORIES[maker]) for own in _CATEGORIES[maker]]
            self.fonts += bundled_besides(fonts, lacking, options)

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
        category, bases = self._pool.categories[main] or _CATEGORIES[_in_the_main_font(spans)][0], {}
        spans = with_the_rest(
            Spans(Span(own.start, own.end, styles=own.styles, size=own.size) for own in spans), len(text)
        )
        for maker, wanted in _CATEGORIES.items():
            if category not in wanted and (
                parts := [text[own.start : own.end] for own in spans if maker in own.styles]
            ):
                bases[maker] = self._any_of(self._pool.of_categories(wanted), "\n".join(parts), fractions)
        chosen = []
        for span, base in self._lenders.shared_out(text, spans, main, fractions):
            base = next((font for maker, font in bases.items() if maker in span.styles and font is not None), base)
            own = weight if base == main else describe(self.fonts[base])["font_weight"]
            font, own = self._relative(text[span.start : span.end], span.styles, base, own)
            cells = describe(self.fonts[font])
            named = span._replace(file=cells["font_file"], face=cells["font_face"], weight=own, axes=cells["font_axes"])
            chosen.append(span if font == main else named)
        return Spans(chosen)

    def _any_of(self, fonts: int, text: str, fractions: Sequence[float]) -> int | None:
        able = self._pool.able(text, fonts)
        while able:
            font = self._pool.choice.pick_loyally(able, *fractions)
            if self._pool.suits(text, font):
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
            if self._pool.able(text, 1 << at) and self._pool.is_right(text, at, its_weight):
                return at, its_weight
        return base, weight

    @cached_property
    def _pool(self) -> FontPool:
        return FontPool(self.fonts, self._characters, self._language)

    @cached_property
    def _lenders(self) -> Lenders:
        return Lenders(self._pool)

    @cached_property
    def _places(self) -> dict[tuple[str, int], int]:
        return {(font.file.name, font.face): at for at, font in enumerate(self.fonts)}

    @cached_property
    def _families(self) -> dict[tuple[str, ...], list[int]]:
        families = defaultdict(list)
        for at, font in enumerate(self.fonts):
            families[_family(font)].append(at)
        return families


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
