"""The rule that foreground.py, outline.py and background.py share: the text stands apart from what surrounds it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from glyphmill.easing import AS_ASKED, EASED, with_names
from glyphmill.errors import GlyphmillError
from glyphmill.pixels.colours import GREY_MODES, GREY_WEIGHTS, delta_e, from_hsv, grey, lab, parted
from glyphmill.randomness import Floats
from glyphmill.rows import Rows
from glyphmill.stages import BLACK, GREY_FLOOR, WHITE
from glyphmill.values import Colour, Row, filled

DELTA_E_FLOOR = 20  # CIEDE2000
_CANDIDATES, _ROUNDS = 24, 8
_FLOOR, _DELTA_E = "min_contrast", "min_delta_e"
_TEXT, _AROUND = "stroke_fill", ("outline_color", "background_color")
_OTHERS = (*_AROUND, "background_polygon_fill_color", "background_polygon_outline_color")
_DECIDING = frozenset({_TEXT, *_AROUND, "foreground", "outline", "background", "image_mode", _FLOOR, AS_ASKED})


@dataclass(frozen=True)
class RandomColour:
    """Stands for a column's colour until those of all layers are known."""

    vivid: bool


class OfAPair(NamedTuple):
    """Stands for one of two colours that were chosen together, until the row's floor of contrast is known."""

    light: list[float]
    dark: list[float]
    is_the_light: bool
    spare: float  # grey levels by which they are to pass the floor
    is_asked: bool = False  # The user gave its tone, as a number or a range.
    is_exact: bool = False  # as one number


def keep_apart(rows: Rows) -> None:
    """Replace each RandomColour: the text's, apart from the colours that are fixed, then the rest apart from it."""
    for name in (_TEXT, "background_color"):
        if _has(OfAPair, rows.columns.get(name)):
            _part(rows, name)
    if _has(RandomColour, rows.columns.get(_TEXT)):
        rows.update({_TEXT: _apart(rows, _TEXT, [_known(rows.column(name)) for name in _AROUND])})
    if others := [name for name in _OTHERS if _has(RandomColour, rows.columns.get(name))]:
        # A photo has no one colour; its tones are fitted when it is painted.
        photo = np.array([name is not None for name in rows.column("foreground_image_name")])
        text = np.where(photo[:, None], np.nan, np.nan_to_num(_known(rows.column(_TEXT))))
        rows.update({name: _apart(rows, name, [text]) for name in others})
    if rows.must_check(_DECIDING):
        rows.doubts += filter(None, map(_doubt, map(filled, rows.each())))


def _doubt(row: Row) -> str:
    """Flat colours in which the text is hard to see. Those in which it cannot be seen at all are refused."""
    if "foreground_image_name" in row or "background_color" not in row or "outline_image_name" in row:
        return ""
    if row.get(AS_ASKED):
        return ""
    floor = row.get(_FLOOR, GREY_FLOOR)
    text, around, mode = row.get(_TEXT, BLACK), row["background_color"], row.get("image_mode")
    # Text that stands out from its outline shows on any ground.
    if "outline_color" in row and abs(grey(text) - grey(row["outline_color"])) >= floor / 2:
        return ""
    in_grey = abs(grey(text) - grey(around))
    seen = in_grey if mode in GREY_MODES else max(abs(a - b) for a, b in zip(text, around, strict=True))
    # Only someone who fixed both colours can have meant them to be that close.
    is_random = row.get("foreground") == "random_color" or row.get("background", "").startswith("random")
    if seen < (floor / 3 if is_random else 1.5):
        raise GlyphmillError(
            f"Text in {text} on {around} would be invisible in mode {mode}: there is too little contrast. "
            "Change --stroke_fill or --ink_tone, or the background. --as_asked draws it all the same."
        )
    if in_grey < floor / 2:
        return f"Text in {text} on {around} has little contrast: in grey they are {in_grey:.0f} levels apart."
    return ""


def _has(kind: type, column: Any) -> bool:
    return kind in map(type, column) if type(column) is list else type(column) is kind


def _floors(rows: Rows) -> Floats:
    return np.array([GREY_FLOOR if own is None else own for own in rows.column(_FLOOR)], float)


def _part(rows: Rows, name: str) -> None:
    """Replace each OfAPair. Where the two are too close both give way, unless they are to be drawn as asked."""
    colours = list(rows.column(name))
    places = np.flatnonzero([type(colour) is OfAPair for colour in colours])
    light, dark, is_light, spare, is_asked, is_exact = map(np.array, zip(*(colours[at] for at in places), strict=True))
    stays = is_asked & np.array(rows.column(AS_ASKED), bool)[places]
    gaps, is_light = np.where(stays, -np.inf, _floors(rows)[places] + spare)[:, None], is_light[:, None]
    levels = np.rint(np.where(is_light, *parted(light, dark, gaps)))
    for at, colour in zip(places.tolist(), levels.astype(int).tolist(), strict=True):
        colours[at] = Colour(*colour)
    rows.update({name: colours})
    if EASED in rows.columns:
        moved = set(places[is_exact & (levels != np.rint(np.where(is_light, light, dark))).any(axis=1)].tolist())
        rows.update({EASED: [with_names(own, [name] * (at in moved)) for at, own in enumerate(rows.column(EASED))]})


def _known(column: list[Any]) -> Floats:
    """Shaped (images, 3); NaN where there is no colour, or none yet."""
    colours = [colour if type(colour) is Colour else (np.nan,) * 3 for colour in column]
    return np.array(colours, float)


def _apart(rows: Rows, name: str, avoided: list[Floats]) -> list[Colour | None]:
    """Nothing is ever too close to NaN."""
    colours, draws = list(rows.column(name)), rows.draws
    open_rows = wanted = np.flatnonzero([type(colour) is RandomColour for colour in colours])
    vivid, chosen = colours[wanted[0]].vivid, np.empty((len(draws), 3))
    floors, distances = _floors(rows), np.array(rows.column(_DELTA_E), float)
    distances = np.where(np.isnan(distances), DELTA_E_FLOOR * np.minimum(floors / GREY_FLOOR, 1), distances)
    for attempt in range(_ROUNDS):
        uniform = draws.only(open_rows).uniform(f"{name} {attempt}", _CANDIDATES, 3)
        candidates = np.floor(256 * (_vivid(uniform) if vivid else uniform)).clip(0, 255)
        close = np.zeros(candidates.shape[:2], bool)
        for other in avoided:
            close |= abs((candidates - other[open_rows, None]) @ GREY_WEIGHTS) < floors[open_rows, None] + 1e-4
        chosen[open_rows] = candidates[np.arange(len(open_rows)), close.argmin(1)]
        failed = np.asarray(close.all(1))
        for other in (other for other in avoided if not np.isnan(other).all()):
            failed |= delta_e(lab(chosen[open_rows]), lab(other[open_rows])) < distances[open_rows]
        if not len(open_rows := open_rows[failed]):
            break
    else:
        nearest = np.where(np.isnan(avoided[0]), avoided[-1], avoided[0])[open_rows]
        chosen[open_rows] = np.where((nearest @ GREY_WEIGHTS > 127)[:, None], BLACK, WHITE)
    for row, colour in zip(wanted.tolist(), chosen[wanted].astype(int).tolist(), strict=True):
        colours[row] = Colour(*colour)
    return colours


def _vivid(uniform: Floats) -> Floats:
    """Any hue, saturation from 0.55 and value from 0.4, as RGB from 0 to 1."""
    return from_hsv(uniform[..., :1], 0.55 + 0.45 * uniform[..., 1:2], 0.4 + 0.6 * uniform[..., 2:])
