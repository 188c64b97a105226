"""Random colours that keep the text apart from what surrounds it, to the eye and in grey."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import GlyphmillError, warn
from glyphmill.randomness import Draws, Floats, each_image
from glyphmill.stages import BLACK, WHITE
from glyphmill.values import Colour, Row, filled

GREY_FLOOR = 72  # grey levels between the text and its surroundings
DELTA_E_FLOOR = 20  # CIEDE2000
TEXT = "stroke_fill"
GREY_MODES = ("L", "1", "LA", "I", "I;16", "F")  # of Pillow
GREY_WEIGHTS = np.array([0.299, 0.587, 0.114])
_CANDIDATES, _ROUNDS = 24, 8
_SRGB_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_D65 = np.array([0.95047, 1.0, 1.08883])


@dataclass(frozen=True)
class RandomColour:
    """Stands for a column's colour until those of all layers are known."""

    vivid: bool


def grey(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def parted(light: Floats, dark: Floats, gap: float) -> tuple[Floats, Floats]:
    """Each gives way by half of what is missing from the gap, or by more where the other has no room to."""
    high, low = (light * GREY_WEIGHTS).sum(1, keepdims=True), (dark * GREY_WEIGHTS).sum(1, keepdims=True)
    missing = np.maximum(gap - (high - low), 0)
    lift = np.clip(missing / 2, missing - low, 255 - high)
    veil, dim = lift / np.maximum(255 - high, 1), (missing - lift) / np.maximum(low, 1)
    return light + (255 - light) * veil, dark * (1 - dim)


def settle_colours(columns: dict[str, Any], draws: Draws) -> None:
    """Replace each RandomColour: the text's, apart from the colours that are fixed, then the rest apart from it."""
    names = [name for name, column in columns.items() if name.endswith(("_color", TEXT)) and _has_random(column)]
    if TEXT in names:
        fixed = [_known(columns.get(name), len(draws)) for name in ("outline_color", "background_color")]
        columns[TEXT] = _apart(draws, TEXT, columns[TEXT], fixed)
    if others := [name for name in names if name != TEXT]:
        # A photo has no one colour; its tones are fitted when it is painted.
        photo = np.array([name is not None for name in each_image(columns.get("foreground_image_name"), len(draws))])
        text = np.where(photo[:, None], np.nan, np.nan_to_num(_known(columns.get(TEXT), len(draws))))
        columns |= {name: _apart(draws, name, columns[name], [text]) for name in others}


def check_fixed_colours(rows: Iterable[Row]) -> None:
    """Refuse flat colours in which the text cannot be seen at all, and warn once of those in which it is hard to."""
    warned = False
    for row in map(filled, rows):
        if "foreground_image_name" in row or "background_color" not in row or "outline_image_name" in row:
            continue
        text, around, mode = row.get(TEXT, BLACK), row["background_color"], row["image_mode"]
        # Text that stands out from its outline shows on any ground.
        if "outline_color" in row and abs(grey(text) - grey(row["outline_color"])) >= GREY_FLOOR / 2:
            continue
        in_grey = abs(grey(text) - grey(around))
        seen = in_grey if mode in GREY_MODES else max(abs(a - b) for a, b in zip(text, around, strict=True))
        # Only someone who fixed both colours can have meant them to be that close.
        drawn = row.get("foreground") == "random_color" or row.get("background", "").startswith("random")
        if seen < (GREY_FLOOR / 3 if drawn else 1.5):
            raise GlyphmillError(
                f"Text in {text} on {around} would be invisible in mode {mode}: there is too little contrast. "
                "Change --stroke_fill or --ink_tone, or the background."
            )
        if in_grey < GREY_FLOOR / 2 and not warned:
            warn(f"Text in {text} on {around} has little contrast: in grey they are {in_grey:.0f} levels apart.")
            warned = True


def _has_random(column: Any) -> bool:
    return RandomColour in map(type, column) if type(column) is list else type(column) is RandomColour


def _known(column: Any, count: int) -> Floats:
    """Shaped (images, 3); NaN where there is no colour, or none yet."""
    colours = [colour if type(colour) is Colour else (np.nan,) * 3 for colour in each_image(column, count)]
    return np.array(colours, float).reshape(count, 3)


def _apart(draws: Draws, name: str, column: Any, avoided: list[Floats]) -> list[Colour | None]:
    """Nothing is ever too close to NaN."""
    colours = list(each_image(column, len(draws)))
    open_rows = wanted = np.flatnonzero([type(colour) is RandomColour for colour in colours])
    vivid, chosen = colours[wanted[0]].vivid, np.empty((len(draws), 3))
    for attempt in range(_ROUNDS):
        uniform = draws.only(open_rows).uniform(f"{name} {attempt}", _CANDIDATES, 3)
        candidates = np.floor(256 * (_vivid(uniform) if vivid else uniform)).clip(0, 255)
        close = np.zeros(candidates.shape[:2], bool)
        for other in avoided:
            close |= abs((candidates - other[open_rows, None]) @ GREY_WEIGHTS) < GREY_FLOOR + 1e-4
        chosen[open_rows] = candidates[np.arange(len(open_rows)), close.argmin(1)]
        failed = np.asarray(close.all(1))
        for other in (other for other in avoided if not np.isnan(other).all()):
            failed |= delta_e(lab(chosen[open_rows]), lab(other[open_rows])) < DELTA_E_FLOOR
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


def muted(lightness: float, tint: Iterable[float]) -> Colour:
    """From fractions: a grey with a little of each channel added, as walls and frames mostly are."""
    return Colour(*(round(195 * lightness + 60 * own) for own in tint))


def from_hsv(hue: Floats, saturation: Floats, value: Floats) -> Floats:
    """All from 0 to 1, shaped (..., 1); the result is shaped (..., 3)."""
    sector = (np.array([5, 3, 1]) + 6 * hue) % 6
    return value * (1 - saturation * np.minimum(sector, 4 - sector).clip(0, 1))


def lab(rgb: NDArray[Any]) -> Floats:
    """CIELAB under D65 of sRGB colours from 0 to 255, shaped (N, 3)."""
    encoded = rgb / 255
    linear = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    ratio = linear @ _SRGB_TO_XYZ.T / _D65
    x, y, z = np.where(ratio > 0.008856, np.cbrt(ratio), 7.787 * ratio + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)


def delta_e(first: Floats, second: Floats) -> Floats:
    """CIEDE2000 between CIELAB colours shaped (N, 3), after Sharma, Wu and Dalal (2005)."""
    lightness, a, b = np.stack([first, second]).transpose(2, 0, 1)

    def saturated(chroma: Floats) -> Floats:
        return np.sqrt(chroma**7 / (chroma**7 + 25.0**7))

    a = a * (1.5 - saturated(np.hypot(a, b).mean(0)) / 2)
    chroma, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360
    turn = hue[1] - hue[0]
    wraps = abs(turn) > 180
    turn -= wraps * np.copysign(360, turn)
    mean_hue = (hue.mean(0) + 180 * wraps) % 360
    mean_chroma, from_middle = chroma.mean(0), (lightness.mean(0) - 50) ** 2
    waves = ((-0.17, 1, -30), (0.24, 2, 0), (0.32, 3, 6), (-0.20, 4, -63))
    hue_weight = 1 + sum(size * np.cos(np.radians(times * mean_hue + phase)) for size, times, phase in waves)
    d_lightness = (lightness[1] - lightness[0]) / (1 + 0.015 * from_middle / np.sqrt(20 + from_middle))
    d_chroma = (chroma[1] - chroma[0]) / (1 + 0.045 * mean_chroma)
    d_hue = 2 * np.sqrt(chroma.prod(0)) * np.sin(np.radians(turn / 2)) / (1 + 0.015 * mean_chroma * hue_weight)
    blue_twist = -2 * saturated(mean_chroma) * np.sin(np.radians(60 * np.exp(-(((mean_hue - 275) / 25) ** 2))))
    return np.sqrt(d_lightness**2 + d_chroma**2 + d_hue**2 + blue_twist * d_chroma * d_hue)
