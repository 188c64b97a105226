"""`render --set`: one factor changed in every row, and the rest left as it was."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from glyphmill import alternatives
from glyphmill.colours import settle_colours
from glyphmill.core_options import CORE_OPTIONS
from glyphmill.errors import GlyphmillError, some
from glyphmill.files import Asset, local
from glyphmill.font_library.choice import describe, weight_at
from glyphmill.font_library.folders import bundled_fonts, load_fonts
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching import FontMatcher
from glyphmill.font_library.selection import select_fonts
from glyphmill.photos import Photos
from glyphmill.randomness import Draws
from glyphmill.recipe import all_options, column_options, find_option, override
from glyphmill.sampler import as_rows, code_point
from glyphmill.texts import checked_label
from glyphmill.transform_files import Pipeline
from glyphmill.values import FallbackFonts, Row

_RANGES = ("[X]", "[N]")
_FONT_FLAGS = ("font", "font_dir", "font_pack", "font_index")


class Changes:
    """A name is a flag or, failing that, a label column. Flags are drawn as they were, with the dataset's seed."""

    def __init__(self, given: Mapping[str, Any], recipe: Mapping[str, Any], pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        options, columns = all_options(pipeline), column_options(pipeline)
        flags = {name: o for name, o in options.items() if name not in CORE_OPTIONS}
        flags |= {name: options[name] for name in (*_FONT_FLAGS, "font_weight", "text", "image_mode")}
        settable = {**columns, **flags, "font_file": options["font"]}
        # A colour or a photo is tied to other columns, which only its flag keeps in step.
        tied = {o.column: t.flags for t in pipeline if t.stage == "paint" and t.sample for o in t.columns}
        tied |= {name: [options["font"]] for name in ("font_face", "font_axes", "fallback_fonts")}
        tied["logical_text"] = [options["text"]]
        self.flags: dict[str, Any] = {}
        self.columns: dict[str, Any] = {}
        for typed, value in given.items():
            name = find_option(typed, settable, "--set: no flag or column that decides the picture is called")
            if name in tied and name not in flags:
                raise GlyphmillError(f"--set: {name} follows from a flag. Set {some([o.name for o in tied[name]])}.")
            option = settable[name]
            spaced = isinstance(value, str) and option.metavar.endswith((*_RANGES, "[KIND]"))
            read = option.read(
                (value.replace(",", " ") if option.metavar.endswith(_RANGES) else value).split() if spaced else value,
                f"--set {name}",
            )
            if name in flags or name == "font_file":
                self.flags[option.name] = read
            else:
                self.columns[name] = read
        was = {name: options[name].read(value, name) for name, value in recipe.items() if name in options}
        self.recipe = dict(was)
        override(self.recipe, self.flags, pipeline)
        self._touched = self.flags.keys() | (was.keys() - self.recipe.keys())
        # Columns stay as they are unless set, so a rival's would be left in the rows and say something false.
        for name in (o.name for transform in pipeline if not transform.sample for o in transform.flags):
            if name in was and name not in self.recipe and name not in self.flags:
                raise GlyphmillError(
                    f"--set: this dataset's {name} would override that. Add {name}=off, or set {name}."
                )
        self.dataset_fonts: list[Asset] = []
        verdicts = local(self.recipe.get("font_verdicts", ""))
        self._verdicts = {"font_verdicts": verdicts} if verdicts.is_file() else {}
        if "text" in self.flags:
            self.flags["text"] = checked_label(self.flags["text"][0], "--set text")

    def __bool__(self) -> bool:
        return bool(self.flags or self.columns)

    def needs_own_fonts(self, names: Collection[str]) -> bool:
        """Fonts that --set replaces may be lost without harm."""
        replaced = any(self.flags.get(name) for name in _FONT_FLAGS)
        return not replaced or any(name in names for name in self.flags.get("font") or ())

    @cached_property
    def new_fonts(self) -> list[Font]:
        if not (wanted := {name: self.flags[name] for name in _FONT_FLAGS if self.flags.get(name)}):
            return []
        own = {font.name: str(font.path) for font in self.dataset_fonts}
        if "font" in wanted:
            wanted["font"] = [own.get(name, name) for name in wanted["font"]]
        return select_fonts(wanted | self._verdicts)

    def check(self, texts: Collection[str], fonts_in_use: Collection[tuple[str, int]]) -> None:
        """Before anything is written: new fonts must draw every text, and every font a new text."""
        texts = [self.flags["text"]] if "text" in self.flags else sorted(texts)
        if self.new_fonts:
            self._matcher = self._matching(self.new_fonts, texts)
        elif "text" in self.flags:
            for key in sorted(fonts_in_use):
                self._matching([self.font(*key)], texts)

    def trial_rows(self, row: Row, draw: Draws, photos: Photos) -> list[Row]:
        """This row under every alternative that the changes bring."""
        trials = range(alternatives.trial_count(self.recipe)) if self.flags else ()
        return [self.apply([row], draw, photos, trial)[0] for trial in trials]

    def apply(self, rows: list[Row], draw: Draws, photos: Photos, trial: int | None = None) -> list[Row]:
        changed = self._font_and_text_columns(rows, draw)
        for transform in self.pipeline:
            if own := [option for option in transform.flags if option.name in self._touched]:
                drawn = alternatives.draw_columns(transform, self.recipe, draw, photos, trial)
                # A flag that is itself a column changes only that; any other has its transform drawn again.
                if not transform.sample or all(o.metavar.endswith(_RANGES) and o.column in drawn for o in own):
                    emptied, drawn = own, {o.column: drawn[o.column] for o in own if o.column in drawn}
                else:
                    emptied = transform.columns
                changed |= {option.column: None for option in emptied if option.column in rows[0]}
                alternatives.overlay(changed, drawn)
        changed |= {name: draw.value(name, value) for name, value in self.columns.items()}
        # Colours that stay are seen by those that are drawn again, so that these keep apart from them.
        seen = ("stroke_fill", "background_color", "outline_color", "foreground_image_name")
        changed = {name: [row[name] for row in rows] for name in seen if name in rows[0]} | changed
        settle_colours(changed, draw)
        return [row | new for row, new in zip(rows, as_rows(changed, len(rows)), strict=True)]

    def _font_and_text_columns(self, rows: Sequence[Row], draw: Draws) -> dict[str, Any]:
        changed: dict[str, Any] = {name: self.flags[name] for name in ("image_mode", "text") if name in self.flags}
        text = changed.get("text")
        stale = ["logical_text", "alphabet", "split"] if text else []
        stale += ["fallback_fonts"] if text or self.new_fonts else []
        stale += ["font_face", "font_axes"] if self.new_fonts else []
        changed |= {name: None for name in stale if name in rows[0]}
        if text:
            changed |= {"unicode_code_point": code_point(text), "text_set": "text"}
        if self.new_fonts:
            texts = [text or row.get("logical_text") or row["text"] for row in rows]
            changed |= self._matcher.draw_columns(texts, draw)
            if None in changed["font_file"]:
                raise GlyphmillError(f"--set: no font draws {texts[changed['font_file'].index(None)]!r} once shaped.")
        elif "font_weight" in self.flags:
            fractions = draw.uniform("font_file", 3)[:, 2].tolist()
            changed["font_weight"], others = zip(*map(self._weights, rows, fractions), strict=True)
            changed["font_weight"] = list(changed["font_weight"])
            changed |= {"fallback_fonts": list(others)} if "fallback_fonts" in rows[0] and not text else {}
        return changed

    def _weights(self, row: Row, fraction: float) -> tuple[float, FallbackFonts | None]:
        def weight(name: str, face: int | None) -> float:
            font, wanted = self.font(name, face or 0), self.flags["font_weight"]
            return weight_at(font, wanted, fraction) if wanted else describe(font)["font_weight"]

        others = [(*span[:4], weight(*span[2:4]), span[5]) for span in row.get("fallback_fonts") or ()]
        return weight(row["font_file"], row.get("font_face")), FallbackFonts(others) if others else None

    def _matching(self, fonts: Sequence[Font], texts: Sequence[str]) -> FontMatcher:
        matcher = FontMatcher(fonts, set("".join(texts)), any(len(text) > 1 for text in texts), self.recipe)
        for text in texts:
            if reason := matcher.why_not(text):
                raise GlyphmillError(f"--set: cannot draw {text!r} in {some([f.name for f in fonts], 2)}: {reason}.")
        return matcher

    def font(self, name: str, face: int) -> Font:
        if (name, face) not in self._facts:
            raise GlyphmillError(f"{name} has no face {face} that passes the audit. Set another font.")
        return self._facts[name, face]

    @cached_property
    def _facts(self) -> dict[tuple[str, int], Font]:
        bundled = {font.file.sha256 for font in bundled_fonts()}
        others: list[Path] = [file.path for file in self.dataset_fonts if file.sha256 not in bundled]
        names = {file.sha256: file.name for file in self.dataset_fonts}
        verdicts = self._verdicts.get("font_verdicts")
        fonts = [*bundled_fonts(verdicts), *(load_fonts(others, verdicts) if others else ())]
        return {(names[font.file.sha256], font.face): font for font in fonts if font.file.sha256 in names}
