"""Captions: the values of a row as short texts, and texts of any script as pictures."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from PIL import Image

from glyphmill.data_generator import Generator
from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.drawing.standards import Standards
from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws
from glyphmill.recipes import kinds
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline, load_pipeline
from glyphmill.rows import as_rows
from glyphmill.text.labels import has_ink
from glyphmill.text.unicode import grapheme_spans
from glyphmill.values import Row, drawn_text

_EM, _MOST_LINES, _LONGEST_LINE, _NO_VALUE = 14, 3, 100, "–"
_MARGINS = {f"margin_{side}": 0 for side in ("top", "left", "bottom", "right")}


def columns_named(names: Iterable[str], rows: Sequence[Row], pipeline: Pipeline) -> list[str]:
    """A flag's name stands for its column, as `blur` does for `blur_radius`."""
    present, options = {name for row in rows for name in row}, column_options(pipeline)
    known = {option.name: column for column, option in options.items()} | {"font": "font_file", "kind": kinds.COLUMN}
    known |= {name: name for name in sorted({*CORE_COLUMNS, *options, *present})}
    columns = []
    for name in names:
        if (column := known.get(name) or known.get(name.lower().replace("-", "_"))) is None:
            hint = suggestion(name, known) or f" These images have {', '.join(sorted(present))}."
            raise GlyphmillError(f"--captions: there is no column {name}.{hint}")
        if column not in present:
            warn(f"--captions: none of these images has a value of {name}.")
        columns.append(column)
    return columns


def caption_lines(row: Row, columns: Sequence[str]) -> list[str]:
    """A line for each column. A long value is cut, as the text of a page is."""
    lines: list[str] = []
    for column in columns:
        own = (drawn_text(row) if column == "text" else _short(row.get(column))).splitlines() or [""]
        if len(own) > _MOST_LINES:
            own[_MOST_LINES - 1 :] = [f"{own[_MOST_LINES - 1]} …"]
        lines += map(_cut, own)
    return lines


def _short(value: Any) -> str:
    if isinstance(value, tuple) and all(isinstance(part, Real) for part in value):
        return ", ".join(map(_short, value))
    if isinstance(value, float):
        return f"{value + 0:.0f}" if abs(value) >= 100 else f"{value + 0:.3g}"
    return "" if value is None else str(value)


def _cut(line: str) -> str:
    if not has_ink(line):
        return _NO_VALUE
    beyond = grapheme_spans(line)[_LONGEST_LINE:]
    return f"{line[: beyond[0][0]]}…" if beyond else line


def captions(lines_of_each: Sequence[Sequence[str]], source: Synthesis | None = None) -> list[Image.Image]:
    """As masks, in Noto Sans where it has them: in an image's own font, a wrong glyph would look right."""
    plain = [font for font in bundled_fonts() if font.is_noto_sans]
    texts = {line for lines in lines_of_each for line in lines}
    masks = _masks(texts, plain, source)
    own = source.sampler.span_fonts.fonts if source else ()
    masks |= _masks(texts - masks.keys(), [*own, *bundled_fonts()], source)
    escapes = {text: _cut(ascii(text)[1:-1]) for text in texts - masks.keys()}  # No font has these.
    masks |= _masks(escapes.values(), plain, source)
    return [_stacked([masks[escapes.get(line, line)] for line in lines]) for lines in lines_of_each]


def _masks(lines: Iterable[str], fonts: Sequence[Font], source: Synthesis | None) -> dict[str, Image.Image]:
    """Of the lines that these fonts can draw."""
    if not (texts := sorted(lines)):
        return {}
    language = {name: value for name, value in (source.recipe.values if source else {}).items() if name == "language"}
    matcher = FontMatcher(fonts, set("".join(texts)), True, language)
    chosen = matcher.choose_columns(texts, Draws("captions", np.zeros(len(texts), np.int64)))
    # Drawn at twice the size, in a frame that is high enough for any script.
    setting = {"image_mode": "L", "font_size": 192, "em_size": 2 * _EM, "image_height_resolution": 8 * _EM}
    pipeline = source.generator.transforms if source else load_pipeline()
    generator = Generator(pipeline, (font.file for font in fonts), Photos(), Standards())
    masks = {}
    for text, row in zip(texts, as_rows(chosen, len(texts)), strict=True):
        if row["font_file"]:
            with suppress(GlyphmillError):  # A tower of marks does not fit the frame.
                [sample] = generator.samples([row | language | _MARGINS | setting | {"text": text}])
                masks[text] = _trimmed(sample.mask.reduce(2))
    return masks


def _trimmed(mask: Image.Image) -> Image.Image:
    """To its ink, but no lower than a line of Latin letters."""
    left, top, right, bottom = mask.getbbox() or (0, 0, 1, 1)
    room = max(1, (_EM + 3 - (bottom - top)) / 2)
    return mask.crop((left, int(top - room), right, int(bottom + room)))


def _stacked(lines: Sequence[Image.Image]) -> Image.Image:
    whole, top = Image.new("L", (max(line.width for line in lines), sum(line.height for line in lines))), 0
    for line in lines:
        whole.paste(line, ((whole.width - line.width) // 2, top))
        top += line.height
    return whole
