"""`render --set`: one factor changed in every row, and the rest left as it was."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from glyphmill.colours import settle_colours
from glyphmill.core_options import CORE_INPUTS, CORE_OPTIONS
from glyphmill.errors import GlyphmillError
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
from glyphmill.transform_files import Pipeline
from glyphmill.values import Row

_FONT_FLAGS = ("font", "font_dir", "font_index")
_TIED_TO_A_FLAG = {
    "foreground": "foreground_image, random_stroke_fill or stroke_fill",
    "outline_color": "outline",
}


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
        self.flags: dict[str, Any] = {}
        self.columns: dict[str, Any] = {}
        for typed, value in given.items():
            name = find_option(typed, settable, "--set: no flag or column that decides the picture is called")
            if name in _TIED_TO_A_FLAG or name in ("font_face", "font_axes"):
                raise GlyphmillError(
                    f"--set: {name} follows from {_TIED_TO_A_FLAG.get(name, 'font')}. Set that."
                )
            option = settable[name]
            spaced = isinstance(value, str) and option.metavar.endswith(("[X]", "[N]"))
            read = option.read(value.replace(",", " ").split() if spaced else value, f"--set {name}")
            (self.columns if name in columns and name not in (*flags, "font_file") else self.flags)[
                option.name
            ] = read
        self.recipe = {
            name: options[name].read(value, name) for name, value in recipe.items() if name in options
        }
        override(self.recipe, self.flags, options)
        self.dataset_fonts: list[Asset] = []
        if "text" in self.flags:
            self.flags["text"] = load_texts(self.flags).entries[0].text

    def __bool__(self) -> bool:
        return bool(self.flags or self.columns)

    @cached_property
    def new_fonts(self) -> list[Font]:
        if not (wanted := {name: self.flags[name] for name in _FONT_FLAGS if name in self.flags}):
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
                drawn = transform.draw_columns(self.recipe, draw, photos)
                changed |= dict.fromkeys(option.column for option in transform.columns) | drawn
            else:
                changed |= {
                    option.column: draw.value(option.column, self.flags[option.name]) for option in own
                }
        for name, value in self.columns.items():
            changed[name] = draw.value(name, value)
        # Colours that stay are seen by those that are drawn again, so that these keep apart from them.
        seen = ("stroke_fill", "background_color", "outline_color", "foreground_image_name")
        columns = {
            name: [row[name] for row in rows] for name in seen if all(name in row for row in rows)
        } | changed
        present = {name: value for name, value in columns.items() if value is not None}
        settle_colours(present, draw)
        merged = (row | new for row, new in zip(rows, as_rows(columns | present, len(rows)), strict=True))
        return [{name: value for name, value in row.items() if value is not None} for row in merged]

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
            raise GlyphmillError(
                f"--set: cannot draw {text!r} in {fonts[0].file.name}: {coverage.why_not(text)}."
            )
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
