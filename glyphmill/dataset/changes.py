"""`render --set`: one factor changed in every row, and the rest left as it was."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from glyphmill.colours import settle_colours
from glyphmill.core_options import CORE_INPUTS, CORE_OPTIONS
from glyphmill.errors import GlyphmillError, some
from glyphmill.files import Asset
from glyphmill.font_library.choice import FontChoice, draw_weights
from glyphmill.font_library.coverage import Coverage
from glyphmill.font_library.folders import bundled_fonts, load_fonts
from glyphmill.font_library.font import Font
from glyphmill.font_library.selection import select_fonts
from glyphmill.options import Option
from glyphmill.photos import Photos
from glyphmill.randomness import Draws
from glyphmill.recipe import all_options, find_option, override
from glyphmill.sampler import as_rows, code_point
from glyphmill.texts import load_texts
from glyphmill.transform_files import Pipeline, Transform
from glyphmill.values import Row, filled

_FONT_FLAGS = ("font", "font_dir", "font_pack", "font_index")


def column_options(pipeline: Pipeline) -> dict[str, Option]:
    """Every column that drawing reads, with its parser."""
    core = {name: Option(name, parse, "VALUE") for name, parse in CORE_INPUTS.items()}
    return core | {option.column: option for transform in pipeline for option in transform.columns}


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
        tied |= {"font_face": [options["font"]], "font_axes": [options["font"]]}
        self.flags: dict[str, Any] = {}
        self.columns: dict[str, Any] = {}
        for typed, value in given.items():
            name = find_option(typed, settable, "--set: no flag or column that decides the picture is called")
            if name in tied and name not in flags:
                raise GlyphmillError(f"--set: {name} follows from a flag. Set {some([o.name for o in tied[name]])}.")
            option = settable[name]
            spaced = isinstance(value, str) and option.metavar.endswith(("[X]", "[N]"))
            read = option.read(value.replace(",", " ").split() if spaced else value, f"--set {name}")
            if name in flags or name == "font_file":
                self.flags[option.name] = read
            else:
                self.columns[name] = read
        was = {name: options[name].read(value, name) for name, value in recipe.items() if name in options}
        self.recipe = dict(was)
        override(self.recipe, self.flags, options)
        # Columns stay as they are unless set, so a rival's would be left in the rows and say something false.
        for name in (o.name for transform in pipeline if not transform.sample for o in transform.flags):
            if name in was and name not in self.recipe and name not in self.flags:
                raise GlyphmillError(f"--set: that conflicts with this dataset's {name}. Set it instead, or to off.")
        self.dataset_fonts: list[Asset] = []
        if "text" in self.flags:
            self.flags["text"] = load_texts(self.flags).entries[0].text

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
        return select_fonts(wanted)

    def check(self, texts: Collection[str], fonts_in_use: Collection[tuple[str, int]]) -> None:
        """Before anything is written: the new font must draw every text, and every font the new text."""
        if self.new_fonts:
            self._able([self.flags["text"]] if "text" in self.flags else sorted(texts), self.new_fonts)
        elif "text" in self.flags:
            for key in sorted(fonts_in_use):
                self._able([self.flags["text"]], [self._font(*key)])

    def apply(self, rows: list[Row], draw: Draws, photos: Photos) -> list[Row]:
        changed = self._font_and_text_columns(rows, draw)
        for transform in self.pipeline:
            if not (own := [option for option in transform.flags if option.name in self.flags]):
                continue
            if transform.sample:
                changed |= self._redrawn(transform, own, draw, photos)
            else:
                changed |= {option.column: draw.value(option.column, self.flags[option.name]) for option in own}
        for name, value in self.columns.items():
            changed[name] = draw.value(name, value)
        # Colours that stay are seen by those that are drawn again, so that these keep apart from them.
        seen = ("stroke_fill", "background_color", "outline_color", "foreground_image_name")
        columns = {name: [row[name] for row in rows] for name in seen if all(name in row for row in rows)} | changed
        present = filled(columns)
        settle_colours(present, draw)
        return [filled(row | new) for row, new in zip(rows, as_rows(columns | present, len(rows)), strict=True)]

    def _redrawn(self, transform: Transform, own: Sequence[Option], draw: Draws, photos: Photos) -> dict[str, Any]:
        """A flag that is itself a plain column changes only that; any other has its transform drawn again."""
        drawn = transform.draw_columns(self.recipe, draw, photos)
        plain = [option.column for option in own if option.metavar.endswith(("[X]", "[N]"))]
        if len(plain) == len(own) and all(column in drawn for column in plain):
            return {column: drawn[column] for column in plain}
        return dict.fromkeys(option.column for option in transform.columns) | drawn

    def _font_and_text_columns(self, rows: Sequence[Row], draw: Draws) -> dict[str, Any]:
        changed: dict[str, Any] = {}
        if "image_mode" in self.flags:
            changed["image_mode"] = self.flags["image_mode"]
        if text := self.flags.get("text"):
            changed |= {"text": text, "unicode_code_point": code_point(text), "text_set": "text"}
            changed |= {"alphabet": None, "split": None}
        if fonts := self.new_fonts:
            able = self._able([text or row["text"] for row in rows], fonts)
            choice = FontChoice(fonts, self.recipe.get("font_weight"), range(len(fonts)))
            changed |= {"font_face": None, "font_axes": None} | choice.draw_columns(able, draw)
        elif "font_weight" in self.flags:
            fonts = [self._font(row["font_file"], row.get("font_face", 0)) for row in rows]
            changed["font_weight"] = draw_weights(fonts, self.flags["font_weight"], draw)
        return changed

    def _able(self, texts: Sequence[str], fonts: Sequence[Font]) -> list[int]:
        coverage = Coverage(fonts, texts)
        able = list(map(coverage.able, texts))
        if not all(able):
            text = texts[able.index(0)]
            raise GlyphmillError(f"--set: cannot draw {text!r} in {fonts[0].file.name}: {coverage.why_not(text)}.")
        return able

    def _font(self, name: str, face: int) -> Font:
        if (name, face) not in self._facts:
            raise GlyphmillError(f"--set: the audit now rejects {name}. Set another font too.")
        return self._facts[name, face]

    @cached_property
    def _facts(self) -> dict[tuple[str, int], Font]:
        bundled = {font.file.sha256 for font in bundled_fonts()}
        others: list[Path] = [file.path for file in self.dataset_fonts if file.sha256 not in bundled]
        names = {file.sha256: file.name for file in self.dataset_fonts}
        fonts = [*bundled_fonts(), *(load_fonts(others) if others else ())]
        return {(names[font.file.sha256], font.face): font for font in fonts if font.file.sha256 in names}
