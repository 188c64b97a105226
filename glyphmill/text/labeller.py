"""Making labels of users' texts: idle invisible characters go, ill-formed texts are refused, and both are reported."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from glyphmill.errors import GlyphmillError, describe_character, some, warn
from glyphmill.text.invisibles import invisible_in, without_idle
from glyphmill.text.labels import checked_label, has_ink, normal_form
from glyphmill.text.sources.text_list import TextList
from glyphmill.text.syllables import flaw, flaws


class Labeller:
    """Makes labels of texts, and counts the invisible characters that it takes out, for one report."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._wraps, direction = bool(options.get("wrap")), options.get("direction") or "auto"
        self._directions = [direction] if isinstance(direction, str) else list(direction)
        self._directions += ["auto"] * ("direction" in options.get("chance", ()))
        self._dropped: Counter[str] = Counter()

    def shown(self, text: str) -> str:
        """What a picture shows of a text in normal form."""
        kept = without_idle(text, self._wraps, self._directions)
        return text if kept == text else normal_form(kept)

    def label(self, text: str, source: str) -> str:
        if (label := self.shown(checked_label(text, source))) != text:
            self.count(text, label)
        return label

    def typed(self, text: str, source: str) -> str:
        """For a text that is asked for by itself, and so cannot be skipped."""
        if not has_ink(label := self.label(text, source)):
            raise GlyphmillError(f"{source} {text!r} has no visible character.")
        if why := flaw(label):
            raise GlyphmillError(f"{source} {label[:40]!r} is ill-formed: {why}. Correct its spelling.")
        return label

    def count(self, text: str, label: str) -> None:
        self._dropped.update(Counter(invisible_in(text.strip())) - Counter(invisible_in(label)))

    def report(self) -> None:
        if total := self._dropped.total():
            named = some([describe_character(character) for character, _ in self._dropped.most_common()], 3)
            were = "character, which changes" if total == 1 else "characters, which change"
            warn(f"Took {total:,} invisible {were} nothing in the picture, out of the labels: {named}.")


def typed_label(text: str, source: str, options: Mapping[str, Any]) -> str:
    """One text as --text takes it. `options` is a recipe or a row."""
    label = (labeller := Labeller(options)).typed(text, source)
    labeller.report()
    return label


def well_formed(own: TextList, source: str | None) -> TextList:
    """What is skipped is reported under the name `source`, if there is one."""
    if own.code_points[1] == 1 or not (ill := flaws(own.texts)):
        return own
    kept = own.only(np.array([text not in ill for text in own.texts]))
    shown = some([f"{text[:40]!r} ({why})" for text, why in ill.items()], 3)
    if not kept.texts:
        raise GlyphmillError(f"{source}: every text is ill-formed: {shown}.")
    if source:
        skipped = len(own.texts) - len(kept.texts)
        warn(f"{source}: skipped {skipped:,} of {len(own.texts):,} texts as ill-formed: {shown}.")
    return kept
