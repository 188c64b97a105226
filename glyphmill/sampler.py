"""Recipe to rows. Everything that decides a picture is drawn here, and nothing is drawn as pixels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from operator import and_
from typing import Any

import numpy as np

from glyphmill.colours import settle_colours
from glyphmill.core_options import FIRST_FONT, MAX_COUNT, SPLITS
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.font_library.choice import FontChoice
from glyphmill.font_library.coverage import Coverage, members
from glyphmill.font_library.selection import select_fonts
from glyphmill.photos import Photos
from glyphmill.randomness import Draws
from glyphmill.recipe import Recipe
from glyphmill.texts import Entry, load_texts
from glyphmill.values import Row

NEEDS_A_FONT = "Give a font that has it with --font, --font_dir or --font_pack, or take it out of the text."


class Sampler:
    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.recipe, options = recipe, recipe.values
        texts = load_texts(options)
        self.texts_sha256 = texts.sha256
        # With the texts in the key, runs over different alphabets share no sequence of values.
        self.key = draw_key(seed, self.texts_sha256)
        fonts = select_fonts(options)
        coverage = Coverage(fonts, [entry.text for entry in texts.entries])
        self.entries, self._able = _drawable(texts.entries, coverage, texts.each_is_a_class)
        if options.get("font") == [FIRST_FONT]:
            self._able = _first_font_of_each_set(self.entries, self._able)
        used = members(reduce(int.__or__, set(self._able)))
        self.fonts = [fonts[position] for position in used]
        self._font_choice = FontChoice(fonts, options.get("font_weight"), used)
        self.photos = Photos()
        self._in_order = texts.in_order
        self._each = options["count"] if options.get("equal_char") and "textfile" not in options else 0
        self.count: int = self._each * len(self.entries) or options["count"]
        if self.count > MAX_COUNT:
            raise GlyphmillError(f"That makes {self.count:,} images; the limit is {MAX_COUNT:,}.")
        self._entry_columns = [name for name in Entry._fields if any(getattr(e, name) for e in self.entries)]
        self._has_code_points = any(len(entry.text) == 1 for entry in self.entries)

    def rows(self, indices: Iterable[int]) -> list[Row]:
        draw = Draws(self.key, np.fromiter(indices, np.int64))
        if self._each:
            positions = draw.indices // self._each
        else:
            positions = draw.indices % len(self.entries) if self._in_order else draw.below("text", len(self.entries))
        return self._rows(positions.tolist(), draw)

    def hardest_row(self) -> Row:
        """The first image's row with the longest text: if any image is too wide or too small, this one is."""
        longest = max(range(len(self.entries)), key=lambda position: len(self.entries[position].text))
        return self._rows([longest], Draws(self.key, np.zeros(1, np.int64)))[0]

    def _rows(self, positions: list[int], draw: Draws) -> list[Row]:
        options = self.recipe.values
        entries = [self.entries[position] for position in positions]
        columns: dict[str, Any] = {name: [getattr(e, name) for e in entries] for name in self._entry_columns}
        if self._has_code_points:
            columns["unicode_code_point"] = [code_point(entry.text) for entry in entries]
        if "split" in options:
            limits = np.cumsum(options["split"]) / sum(options["split"])
            columns["split"] = [SPLITS[part] for part in np.searchsorted(limits[:2], draw.uniform("split"), "right")]
        columns |= self._font_choice.draw_columns([self._able[position] for position in positions], draw)
        columns["image_mode"] = options["image_mode"]
        columns["noise_seed"] = draw.below("noise_seed", 2**48).tolist()
        for transform in self.recipe.transforms:
            columns |= transform.draw_columns(options, draw, self.photos)
        settle_colours(columns, draw)
        return as_rows(columns, len(draw))


def draw_key(seed: int, texts_sha256: str) -> str:
    return f"{seed} {texts_sha256[:16]}"


def code_point(text: str) -> int | None:
    return ord(text) if len(text) == 1 else None


def as_rows(columns: Mapping[str, Any], count: int) -> list[Row]:
    """A list or array holds one value for each row; anything else is the same in all."""
    varying = {
        name: column.tolist() if isinstance(column, np.ndarray) else column
        for name, column in columns.items()
        if isinstance(column, list | np.ndarray)
    }
    rows = [dict(columns) for _ in range(count)]
    for name, column in varying.items():
        for row, value in zip(rows, column, strict=True):
            row[name] = value
    return rows


def _drawable(entries: list[Entry], coverage: Coverage, all_needed: bool) -> tuple[list[Entry], list[int]]:
    shared: dict[int, int] = {}  # Equal sets of fonts are kept once, since a word list can be long.
    able = [shared.setdefault(fonts := coverage.able(entry.text), fonts) for entry in entries]
    refused = [entry.text for entry, fonts in zip(entries, able, strict=True) if not fonts]
    if not refused:
        return entries, able
    reasons = some([f"{text[:40]!r} ({coverage.why_not(text)})" for text in refused[:3]])
    reasons += f" and {len(refused) - 3:,} more" if len(refused) > 3 else ""
    if all_needed or len(refused) == len(entries):
        raise GlyphmillError(f"Cannot draw {reasons}. {NEEDS_A_FONT}")
    warn(f"Skipped {len(refused):,} of {len(entries):,} texts: {reasons}.")
    return [entry for entry, fonts in zip(entries, able, strict=True) if fonts], list(filter(None, able))


def _first_font_of_each_set(entries: list[Entry], able: list[int]) -> list[int]:
    by_set = defaultdict(list)
    for entry, fonts in zip(entries, able, strict=True):
        by_set[entry.text_set].append(fonts)
    whole = {name: reduce(and_, sets) for name, sets in by_set.items()}
    choices = [whole[entry.text_set] or fonts for entry, fonts in zip(entries, able, strict=True)]
    return [fonts & -fonts for fonts in choices]
