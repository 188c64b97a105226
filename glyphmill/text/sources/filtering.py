"""Taking out of a source what does not fit the limits, and what no font can draw."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.text.casing import Casing
from glyphmill.text.sources.common import Bounds, WhyNot
from glyphmill.text.sources.random_strings import RandomStrings
from glyphmill.text.sources.text_list import TextList
from glyphmill.text.unicode import grapheme_count, is_ignorable, is_mark, may_join

NEEDS_A_FONT = "Take it out of the text, or give a font that has it with --font, --font_dir or --font_pack."
_LONGEST_LIST = 500  # characters
_NEEDS_A_SPACE = "No font can help: put a space in its place, or take it out."
_CONTROLS = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029]")
_LONG_LIST = 1000
_HARDLY_ANY = 0.05  # of the texts of a named pattern, which a preset may have brought


def of_length(own: TextList, bounds: Bounds, casing: Casing) -> NDArray[np.bool_]:
    """Which texts have such a length in at least one of the cases."""
    low, high = bounds
    fits = (low <= own.lengths) & (own.lengths <= high)
    if uneven := {c for c in own.characters if may_join(c) or len(c.upper() + c.lower()) > 2 or c == "և"}:
        for at, text in enumerate(own.texts):
            if not uneven.isdisjoint(text):
                fits[at] = any(low <= grapheme_count(form) <= high for form in set(casing.forms(text)))
    return fits


class Refusals:
    """Texts that no font draws in any of their cases, for one report."""

    def __init__(self, why_not: WhyNot, casing: Casing, all_characters_drawable: bool, skips_classes: bool) -> None:
        self._why_not, self._casing, self._all_drawable = why_not, casing, all_characters_drawable
        self._skips_classes = skips_classes
        self._reasons: dict[str, str] = {}
        self._skipped = self._total = 0

    def drawable_texts(self, own: TextList) -> TextList | None:
        is_short = len(own.texts) < _LONG_LIST
        reasons = ((text, self._reason(text, is_short and not text.isascii())) for text in self._in_doubt(own))
        refused = {text: reason for text, reason in reasons if reason}
        # In a mixture, the numbers would otherwise go on without the words.
        if refused and len(refused) >= (0.9 if own.built_in else 1) * (distinct := len(set(own.texts))):
            raise _cannot_draw(refused)
        if refused and own.each_is_a_class and not self._skips_classes:
            rest = f" To go on with the other {distinct - len(refused):,} of {distinct:,}, add --skip_undrawable."
            raise _cannot_draw(refused, rest)
        kept = own.only(np.array([text not in refused for text in own.texts])) if refused else own
        self._note(refused, len(own.texts) - len(kept.texts), len(own.texts))
        return kept if kept.texts else None

    def drawable_characters(self, own: RandomStrings) -> RandomStrings | None:
        # Twice over, since a character alone is judged without its shaping.
        times = min(2, own.code_points[1])
        refused = {base: reason for base in own.bases if (reason := self._reason(base * times))}
        kept = replace(own, bases=[base for base in own.bases if base not in refused])
        carried = {mark: base + mark for mark in own.marks if (base := kept.carrier(mark))}
        refused |= {mark: reason for mark, unit in carried.items() if (reason := self._reason(unit))}
        self._note(refused, len(refused), len(own.bases) + len(own.marks))
        marks = [mark for mark in own.marks if mark in carried and mark not in refused]
        return replace(kept, marks=marks) if kept.bases else None

    def mostly_drawable(self, name: str, examples: list[str], is_built_in: bool) -> bool:
        """For a pattern. The sampler draws again for the few that are not."""
        reasons = [] if self._all_drawable else [reason for text in examples if (reason := self._why_not(text))]
        usable = len(reasons) <= 0.6 * len(examples)
        if usable and len(reasons) > _HARDLY_ANY * len(examples) * is_built_in:
            share = max(len(reasons) / len(examples), 0.01)
            warn(f"About {share:.0%} of the texts of {name} are drawn again: {reasons[0]}.")
        self._note({} if usable else {name: reasons[0]}, not usable, 1)
        return usable

    def report(self, anything_left: bool) -> None:
        if not anything_left:
            raise _cannot_draw(self._reasons)
        if self._skipped:
            warn(f"Skipped {self._skipped:,} of {self._total:,} texts: {_listed(self._reasons)}.")

    def _in_doubt(self, own: TextList) -> list[str]:
        if len(own.texts) < _LONG_LIST or own.code_points[1] == 1:
            return own.texts
        marks = set(filter(is_mark, own.characters))
        if not self._all_drawable:
            together = "".join(sorted(self._casing.characters(own.characters) - {"\n"}, key=lambda c: (is_mark(c), c)))
            if self._why_not(together * 2):
                return own.texts
        # A font may have every character of a text, and not the variant that a selector asks for.
        unseen = set(filter(is_ignorable, own.characters))
        return [text for text in own.texts if text in marks or not unseen.isdisjoint(text)] if marks or unseen else []

    def _reason(self, text: str, shaped: bool = False) -> str:
        for case in self._casing.distinct:
            if not (reason := self._why_not(self._casing.apply(text, case), shaped)):
                break
        return reason

    def _note(self, refused: dict[str, str], skipped: int, total: int) -> None:
        self._reasons |= refused
        self._skipped += skipped
        self._total += total


def _cannot_draw(reasons: dict[str, str], way_on: str = "") -> GlyphmillError:
    hopeless = all(_CONTROLS.search(text) for text in reasons)
    return GlyphmillError(f"Cannot draw {_listed(reasons)}. {_NEEDS_A_SPACE if hopeless else NEEDS_A_FONT}{way_on}")


def _listed(reasons: dict[str, str]) -> str:
    listed = [f"{text[:40]!r} ({reason})" for text, reason in reasons.items()]
    # A long reason holds advice, which the others would repeat.
    return some(listed, 3 if sum(map(len, listed[:3])) <= _LONGEST_LIST else 1)
