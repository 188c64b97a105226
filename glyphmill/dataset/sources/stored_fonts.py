"""The fonts with which a stored dataset is drawn again: its own, or those that --set names."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.dataset.manifest import Manifest, assets
from glyphmill.dataset.moved_files import find_again
from glyphmill.errors import GlyphmillError, some
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import bundled_fonts, examine_fonts
from glyphmill.font_library.matching.choice import Weight, describe, weight_at, weights_for
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.font_library.matching.span_fonts import SpanFonts
from glyphmill.font_library.opening import FONT_SUFFIXES
from glyphmill.font_library.recipe_fonts import select_fonts
from glyphmill.page import is_page
from glyphmill.randomness import Draws
from glyphmill.rows import Rows
from glyphmill.sampling.changes import FONT_FLAGS, Changes
from glyphmill.sampling.page_rows import label_rows, with_label_rows
from glyphmill.system.assets import Asset
from glyphmill.values import Row, Spans, drawn_text

_BOLDER = 200


def replaces_fonts(changes: Changes) -> dict[str, Any]:
    return {name: changes.flags[name] for name in FONT_FLAGS if changes.flags.get(name)}


class StoredFonts:
    def __init__(
        self, stored: Manifest, used: Collection[str], folders: Sequence[str], changes: Changes, texts: Collection[str]
    ) -> None:
        """`folders` are searched for fonts that have moved. New fonts must draw all of `texts`."""
        self._changes, self._matcher = changes, None
        self._any_text = min(texts, default="0")
        verdicts = changes.recipe.get("font_verdicts")
        self._verdicts = Path(verdicts) if verdicts else None
        wanted = replaces_fonts(changes)
        needed = assets(
            stored, "fonts", {name for name in used if not wanted or name in wanted.get("font", ())}
        ).values()
        self.files = find_again(needed, folders, FONT_SUFFIXES, "--font_dir")
        if wanted:
            paths = {file.name: str(file.path) for file in self.files}
            wanted |= {"font": [paths.get(name, name) for name in wanted["font"]]} if "font" in wanted else {}
            fonts = select_fonts(wanted | ({"font_verdicts": verdicts} if self._verdicts else {}))
            self._matcher = _matching(
                fonts, changes.flags.get("text") or sorted(texts) or [self._any_text], changes.recipe
            )
            self.files = [font.file for font in fonts]
        self._of_spans = None
        if changes.may_choose_spans:
            known = (
                self._matcher.fonts if self._matcher else [own for own in self._facts.values() if not own.is_left_out]
            )
            self._of_spans = SpanFonts(known, set("".join(texts)), changes.recipe)
            self.files = list(
                {own.name: own for own in (*self.files, *(f.file for f in self._of_spans.fonts))}.values()
            )

    def named(self, name: str, face: int) -> Font:
        if self._of_spans and (font := self._of_spans.named(name, face)):
            return font
        if self._matcher:
            return self._matcher.named(name, face)
        if (font := self._facts.get((name, face))) is None:
            raise GlyphmillError(f"{name} has no face {face} that passes the audit.")
        if font.is_left_out:
            raise GlyphmillError(f"{name} fails the audit: {font.main_reason}.")
        return font

    def choose(self, rows: Rows) -> None:
        """What the matcher chooses is known to draw its text, so no rule has to look at it."""
        if not (self._matcher or "font_weight" in self._changes.flags):
            return
        before = rows.each()
        self._choose(rows)
        if any(map(is_page, before)):
            both = enumerate(zip(before, rows.each(), strict=True))
            after = [self._for_texts(was, now, rows.writers, at) if is_page(was) else now for at, (was, now) in both]
            rows.columns |= {name: [row[name] for row in after] for name in after[0]}

    def _for_texts(self, was: Row, now: Row, writers: Draws, at: int) -> Row:
        """The page's new font is that of all its texts, and those that were bolder stay so."""
        if texts := label_rows(was):
            draws = writers.only(np.full(len(texts), at))
            if self._matcher:
                fallback, start = (now.get("fallback_fonts") or Spans()).by_character(len(drawn_text(was))), 0
                for own in texts:
                    is_bold = own["font_weight"] >= was["font_weight"] + _BOLDER
                    bold = self._weight(now["font_file"], now.get("font_face"), (own["font_weight"], 0))
                    own |= {name: now.get(name) for name in ("font_file", "font_face", "font_axes", "font_weight")}
                    own["font_weight"] = bold if is_bold else own["font_weight"]
                    own["fallback_fonts"] = Spans.gathered(fallback[start : start + len(own["text"])]) or None
                    start += len(own["text"]) + 1
            rows = Rows.given(texts, (), draws)
            if not self._matcher:
                self._choose(rows)
            self.choose_for_spans(rows)
            texts = rows.each()
        return with_label_rows(now | dict.fromkeys(now.keys() & {"fallback_fonts"}), texts)

    def _choose(self, rows: Rows) -> None:
        if self._matcher:
            # A page without text names a font all the same.
            texts = [drawn_text(row) or self._any_text for row in rows.each()]
            columns = self._matcher.choose_columns(texts, rows.writers)
            if None in columns["font_file"]:
                raise GlyphmillError(f"--set: no font draws {texts[columns['font_file'].index(None)]!r} once shaped.")
            rows.columns |= dict.fromkeys(rows.columns.keys() & {"font_face", "font_axes", "fallback_fonts"}) | columns
        else:
            fractions = rows.writers.uniform("font_file", 3)[:, 2].tolist()
            weights = list(weights_for(self._changes.flags["font_weight"], rows.writers, fractions))
            rows.columns["font_weight"] = list(
                map(self._weight, rows.column("font_file"), rows.column("font_face"), weights)
            )
            if "fallback_fonts" in rows.columns:
                rows.columns["fallback_fonts"] = [
                    spans and Spans(s._replace(weight=self._weight(s.file, s.face, weight)) for s in spans)
                    for spans, weight in zip(rows.column("fallback_fonts"), weights, strict=True)
                ]
        if "spans" in rows.columns:
            rows.chosen.add("spans")

    def choose_for_spans(self, rows: Rows) -> None:
        assert self._of_spans
        self._of_spans.choose(rows)

    def _weight(self, name: str, face: int | None, weight: Weight) -> float:
        font = self.named(name, face or 0)
        return weight_at(font, *weight) if weight[0] else describe(font)["font_weight"]

    @cached_property
    def _facts(self) -> dict[tuple[str, int], Font]:
        """Only edits, and the rows of another version, need the audit."""
        return faces_of(self.files, self._verdicts)


def faces_of(files: Sequence[Asset], verdicts: Path | None = None) -> dict[tuple[str, int], Font]:
    """By the name and the face that rows give them."""
    fonts = list(bundled_fonts(verdicts))
    bundled = {font.file.sha256 for font in fonts}
    if others := [file.path for file in files if file.sha256 not in bundled]:
        fonts += [font for file in examine_fonts(others, verdicts) for font in file.faces]
    faces = defaultdict(list)
    for font in fonts:
        faces[font.file.sha256].append(font)
    return {(file.name, font.face): font for file in files for font in faces[file.sha256]}


def _matching(fonts: Sequence[Font], texts: Sequence[str], recipe: dict[str, Any]) -> FontMatcher:
    matcher = FontMatcher(fonts, set("".join(texts)), any(len(text) > 1 for text in texts), recipe)
    for text in texts:
        if reason := matcher.why_not(text):
            raise GlyphmillError(f"--set: cannot draw {text!r} in {some([f.name for f in fonts], 2)}: {reason}.")
    return matcher
