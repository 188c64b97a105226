"""Fonts for texts whose characters cannot all be known beforehand."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.choice import Weight
from glyphmill.font_library.matching.matcher import FontMatcher, Pick


class OpenEndedMatcher(FontMatcher):
    """A text with a new character gets a matcher of its own, so that its font does not depend on earlier texts."""

    def __init__(
        self, fonts: Sequence[Font], characters: Collection[str], words: bool, options: Mapping[str, Any]
    ) -> None:
        self._known = {*characters, "\n"}
        # Such a matcher only says which fonts are able. This one weighs them, and warns of unknown names once.
        self._options = {name: value for name, value in options.items() if name != "font_odds"}
        super().__init__(fonts, characters, words, options)
        self._may_fall_back = options.get("font_fallback") != "none"

    def why_not(self, text: str, shaped: bool = False) -> str:
        return self._matcher_for(text).why_not(text, shaped)

    def _cells(self, text: str, pick: Pick, family: float, face: float, weight: Weight) -> dict[str, Any]:
        return self._matcher_for(text)._cells(text, pick, family, face, weight)

    def _able(self, text: str) -> int:
        return self._matcher_for(text)._able(text)

    def _matcher_for(self, text: str) -> Any:
        if self._known.issuperset(text):
            return super()
        own = FontMatcher(self.fonts, set(text), True, self._options)
        own._first = self._first
        return own
