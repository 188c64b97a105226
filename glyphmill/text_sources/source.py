"""The texts of a recipe, as the sampler sees them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.randomness import Draws
from glyphmill.texts import Entry, load_texts

NEEDS_A_FONT = "Give a font that has it with --font, --font_dir or --font_pack, or take it out of the text."


class TextSource:
    """It must pickle, and its draws must depend on nothing but `draw`."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._texts = load_texts(options)
        self._entries, self._count = self._texts.entries, options["count"]
        self._each = self._count if options.get("equal_char") and "textfile" not in options else 0
        self._columns = [name for name in Entry._fields if any(getattr(e, name) for e in self._entries)]
        self.sha256 = self._texts.sha256  # of the content, whatever the files are called
        self.characters = set("".join(entry.text for entry in self._entries))  # all that a text can hold
        self.has_words = any(len(entry.text) > 1 for entry in self._entries)  # of several code points
        self.has_single_characters = any(len(entry.text) == 1 for entry in self._entries)

    @property
    def count(self) -> int:
        return int(self._each * len(self._entries) or self._count)

    def sets(self) -> dict[str, list[str]]:
        """The entries of each alphabet or list."""
        sets = defaultdict(list)
        for entry in self._entries:
            sets[entry.text_set].append(entry.text)
        return sets

    def keep_drawable(self, why_not: Callable[[str], str], all_characters_drawable: bool) -> None:
        """Skip and report what no font can draw, or stop if it is a class or nothing is left."""
        refused = {entry.text: reason for entry in self._entries if (reason := why_not(entry.text))}
        if not refused:
            return
        reasons = some([f"{text[:40]!r} ({reason})" for text, reason in refused.items()], 3)
        kept = [entry for entry in self._entries if entry.text not in refused]
        if self._texts.each_is_a_class or not kept:
            raise GlyphmillError(f"Cannot draw {reasons}. {NEEDS_A_FONT}")
        warn(f"Skipped {len(self._entries) - len(kept):,} of {len(self._entries):,} texts: {reasons}.")
        self._entries = kept

    def draw_columns(self, draw: Draws) -> dict[str, Any]:
        """`text` and `text_set`, and any other columns that describe the text. Always the same names."""
        if self._each:
            positions = draw.indices // self._each
        elif self._texts.in_order:
            positions = draw.indices % len(self._entries)
        else:
            positions = draw.below("text", len(self._entries))
        return self._as_columns([self._entries[position] for position in positions.tolist()])

    def longest_columns(self) -> dict[str, Any]:
        """The same for one text that is as long as any: it is tried before anything is written."""
        return self._as_columns([max(self._entries, key=lambda entry: len(entry.text))])

    def _as_columns(self, entries: list[Entry]) -> dict[str, Any]:
        return {name: [getattr(entry, name) for entry in entries] for name in self._columns}
