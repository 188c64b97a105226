"""The fonts among which spans get theirs, each known by its position. A set of them is an int, with a bit for each."""

from collections.abc import Collection, Sequence
from functools import cached_property

from glyphmill.font_library.categories import capitals_in_a_row, categories, joins
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.choice import FontChoice
from glyphmill.font_library.matching.coverage import Coverage
from glyphmill.font_library.opening import font_at
from glyphmill.text.labels import as_shown
from glyphmill.typesetting.faults import fault
from glyphmill.typesetting.glyphs import FontAt


class FontPool:
    def __init__(self, fonts: Sequence[Font], characters: Collection[str], language: str | None) -> None:
        self.fonts, self._language = fonts, language
        self._characters = {*_in_one_line("".join(characters)), " "}

    def able(self, text: str, among: int) -> int:
        text = _in_one_line(text) * 2  # Twice over, since a character alone is judged without its shaping.
        if self._characters.issuperset(text):
            return among & self._coverage.able(text)
        return among & self._coverage.of([text]).able(text, prefers=False)

    def is_right(self, text: str, at: int, weight: float | None = None) -> bool:
        return not fault(text, self.opened(at, weight), self._language)

    def suits(self, text: str, at: int) -> bool:
        """As a second font for the text."""
        return not joins(self.fonts[at], capitals_in_a_row(text)) and self.is_right(text, at)

    def opened(self, at: int, weight: float | None = None) -> FontAt:
        """Without a weight, at its own."""
        cells = self.choice.cells(at)
        return font_at(self.fonts[at].file, cells["font_face"], weight or cells["font_weight"], cells["font_axes"])

    def of_categories(self, wanted: Collection[str]) -> int:
        return sum(1 << at for at, category in enumerate(self.categories) if category in wanted)

    @cached_property
    def categories(self) -> list[str]:
        return categories(self.fonts)

    @cached_property
    def choice(self) -> FontChoice:
        return FontChoice(self.fonts, None)

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(self.fonts, ["".join(self._characters) * 2], self._language)


def _in_one_line(text: str) -> str:
    return as_shown(text).replace("\n", " ")
