"""The values that label cells hold, each spelled as the table has it, and the row that they make."""

import json
import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby, repeat
from operator import is_
from typing import Any, NamedTuple

Row = dict[str, Any]
# They follow from `font_file`, and are empty in a row whose picture shows no font.
FONT_DESCRIPTIONS = ("family_name", "style_name", "postscript_name", "variable_font_weight")
SPAN_COLUMNS = ("fallback_fonts", "spans")
PHOTO_COLUMN = "_image_name"  # how the name of a column ends that names a photo
INK_BOX = ("ink_left", "ink_top", "ink_right", "ink_bottom")
# A pattern of the columns that drawing fills on its way, and that are no factors of the picture.
BOOKKEEPING = (
    r"offset_(horizontal|vertical)|original_image_(width|height)_resolution|perspective_params"
    r"|(foreground|background|outline|texture)_(tone|image_((original|resized)_(width|height)|crop_[xy](_plus_\w+)?))"
)
TEXT, FONT, WRITER = "text", "font", "writer"  # the factors of a design that are no flags
SPLITS = ("train", "validation", "test")


class Colour(NamedTuple):
    """A colour, as a named tuple of `red`, `green` and `blue` from 0 to 255. A parameter of this type takes a colour.

    Example:
        def transform(layers: Layers, *, tint: Colour = Colour(255, 240, 200)) -> Layers:
            layers.background = tint
            return layers
    """

    red: int
    green: int
    blue: int

    def __repr__(self) -> str:
        return f"({self.red}, {self.green}, {self.blue})"


class Numbers(tuple[float, ...]):
    """Numbers in one cell, spelled like a list."""

    def __repr__(self) -> str:
        return repr(list(self))


class Span(NamedTuple):
    """Code points of a text that are not in the row's own font, or that have styles."""

    start: int
    end: int
    file: str = ""  # empty where the font is the text's own
    face: int = 0
    weight: float = 0
    axes: str = ""
    styles: str = ""  # such as 'bold underline'
    size: float = 1


class Spans(tuple[Span, ...]):
    """In order, and none overlapping another."""

    def __repr__(self) -> str:
        return json.dumps(list(map(_spelled_span, self)), ensure_ascii=False)

    def by_character(self, length: int) -> list[Span | None]:
        """The span of each, without its start and end."""
        each: list[Span | None] = [None] * length
        for span in self:
            each[span.start : span.end] = [span._replace(start=0, end=0)] * (span.end - span.start)
        return each

    @classmethod
    def gathered(cls, each: Iterable[Span | None]) -> "Spans":
        """The reverse of `by_character`."""
        spans, start = [], 0
        for span, alike in groupby(each):
            end = start + sum(1 for _ in alike)
            spans += [span._replace(start=start, end=end)] if span else []
            start = end
        return cls(spans)


def _spelled_span(span: Span) -> dict[str, Any]:
    idle = (
        ("file", "face", "weight", "axes") * (not span.file)
        + ("styles",) * (not span.styles)
        + ("size",) * (span.size == 1)
    )
    return {name: value for name, value in span._asdict().items() if name not in idle}


def all_spans(fallback_fonts: Spans | None, styled: Spans | None) -> Spans:
    """Of a row's two columns as one list. A styled span that names no font keeps the fallback font of its text."""
    if not (fallback_fonts and styled):
        return fallback_fonts or styled or Spans()
    length = max(fallback_fonts[-1].end, styled[-1].end)
    return Spans.gathered(
        font._replace(styles=own.styles, size=own.size) if font and own and not own.file else own or font
        for font, own in zip(fallback_fonts.by_character(length), styled.by_character(length), strict=True)
    )


class Vector(tuple[float, ...]):
    """Numbers of up to ten digits in one cell, spelled like a NumPy array but always on one line."""

    def __repr__(self) -> str:
        return _vector_format(len(self)) % self

    @classmethod
    def rounded(cls, numbers: Iterable[float]) -> "Vector":
        return cls(float(f"{number:.10g}") for number in numbers)


@cache
def _vector_format(length: int) -> str:
    return f"[{' '.join(['%.10g'] * length)}]"


def is_one_object(column: Sequence[Any]) -> bool:
    """By identity, which is quick, and does not take 1 for 1.0 or True."""
    return column[0] is column[-1] and all(map(is_, column, repeat(column[0])))


def leaders(said: Mapping[str, Any]) -> dict[str, str]:
    """For each name, the first of those that say the same as it does."""
    return {name: next(first for first in said if said[first] == own) for name, own in said.items()}


def drawn_text(row: Row) -> str:
    """In logical order, whichever order the label is in. A page may have none."""
    return str(row.get("logical_text") or row["text"] or "")


def shows_no_font(row: Mapping[str, Any]) -> bool:
    """Though its `font_file` names one."""
    return all(name in row and row[name] in ("", None) for name in FONT_DESCRIPTIONS)


def filled(row: Mapping[str, Any]) -> Row:
    """Without its empty cells: a transform is on when the row has one of its columns."""
    return {name: value for name, value in row.items() if value is not None}


class Function:
    """A user's function in a recipe. It reaches other processes even if it is a lambda, or was typed in a notebook."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.plain = function
        self.name: str = getattr(function, "__name__", type(function).__name__)

    def __call__(self, *arguments: Any) -> Any:
        return self.plain(*arguments)

    def __getstate__(self) -> bytes:
        import cloudpickle

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


def whole_cell(cell: str) -> int | None:
    """The number of a row, a writer or a level, which pandas may have saved as 7.0."""
    digits = cell.removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 18 else None
