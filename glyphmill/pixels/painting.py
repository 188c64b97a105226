"""Layers to a picture. Textures are first toned so that the text stands out at every point."""

from functools import lru_cache

import cv2
import numpy as np

from glyphmill.pixels.colours import grey
from glyphmill.pixels.large import by_bands, dilated
from glyphmill.stages import Fill, Layers, Picture, Pixels, Record
from glyphmill.values import Colour, Vector

Tones = tuple[float, float]  # the darkest and lightest grey
_UNCHANGED = Vector((1, 0))
# A texture keeps at least this many grey levels to vary in, where there is a choice.
_ROOM = 48
_EVERY_COVERAGE = np.arange(256, dtype=np.uint8)[:, None]


def picture_of(layers: Layers, record: Record) -> Picture:
    # In every row, since whether a layer gets a texture can depend on the image.
    record["foreground_tone"] = record["background_tone"] = _UNCHANGED
    if layers.least_contrast and np.ndarray in (type(layers.foreground), type(layers.background), type(layers.outline)):
        ground = layers.background
        _keep_apart(layers, record)
        if layers.toning_reach is not None and layers.background is not ground:
            layers.background = mix(ground, layers.background, _around_the_text(layers, layers.toning_reach))
    return Picture(blended(layers), layers.mask.view)


def blended(layers: Layers) -> Pixels:
    return layers.blend(layers) if layers.blend else paste(layers, layers.background)


def paste(layers: Layers, background: Fill) -> Pixels:
    ground = background if layers.outline is None else mix(background, layers.outline, layers.mask)
    return mix(ground, layers.foreground, layers.coverage)


def as_pixels(fill: Fill, shape: tuple[int, ...]) -> Pixels:
    if isinstance(fill, Colour):
        return np.frombuffer(bytes(fill) * (shape[0] * shape[1]), np.uint8).reshape(*shape[:2], 3)
    return fill


def mix(under: Fill, over: Fill, coverage: Pixels) -> Pixels:
    if isinstance(under, Colour) and isinstance(over, Colour):
        return cv2.applyColorMap(coverage, _every_mix(under, over))

    def band(rows: slice) -> Pixels:
        weights = coverage[rows].astype(np.float32)
        top, bottom = (as_pixels(own, weights.shape) if isinstance(own, Colour) else own[rows] for own in (over, under))
        return cv2.blendLinear(top, bottom, weights, 255 - weights)

    return by_bands(coverage.shape, band)


@lru_cache(maxsize=16)
def _every_mix(under: Colour, over: Colour) -> Pixels:
    """Two flat colours have only 256 mixes, and looking them up is quicker."""
    return mix(as_pixels(under, _EVERY_COVERAGE.shape), over, _EVERY_COVERAGE)


def mean_colour(fill: Fill, where: Pixels) -> Colour:
    return fill if isinstance(fill, Colour) else Colour(*map(round, cv2.mean(fill, where)[:3]))


def clear_of_the_text(colour: Colour, layers: Layers) -> Colour:
    """The colour, dimmed or veiled until it has the least contrast with the text, on the same side as the ground.

    On the other side, its soft edge would pass through the text's own grey.
    """
    text, ground = tones(layers.foreground, layers.coverage), grey(mean_colour(layers.background, layers.mask))
    own = grey(colour), grey(colour)
    if ground < sum(text) / 2:
        gain, bias = _below(max(text[0] - layers.least_contrast - 1, 0), own)
    else:
        gain, bias = _above(min(text[1] + layers.least_contrast + 1, 255), own)
    return Colour(*(round(level * gain + bias) for level in colour))


def _keep_apart(layers: Layers, record: Record) -> None:
    """Tone the textured layers until the text has the least contrast with all that is near it.

    Flat colours stay exact. So does a fixed colour under effects: it is the effects that fade.
    """
    near, floor = surroundings(layers), layers.least_contrast
    fills = {"outline": layers.outline, "background": layers.background}
    around = {name: tones(fill, near) for name, fill in fills.items() if fill is not None}
    text = tones(layers.foreground, layers.coverage)
    if not isinstance(layers.foreground, Colour):
        flat = next((fill for fill in (*fills.values(), layers.fixed_ground) if isinstance(fill, Colour)), None)
        if ink := layers.fixed_text:
            gain = _fading(ink, text, (grey(flat),) * 2, floor) if flat else 1
            if np.ndarray in map(type, fills.values()):  # A texture needs greys to move to.
                gain = min(gain, 2 * _ROOM / max(text[1] - text[0], 1))
            tone = _fade(gain, ink, "foreground", layers, record)
        else:
            behind = (grey(flat),) * 2 if flat else around["background"]
            tone = _away_from(behind, text, floor) if flat else _sharing_the_gap(text, behind, floor)
            _apply(tone, "foreground", layers, record)
        text = text[0] * tone[0] + tone[1], text[1] * tone[0] + tone[1]
    for name, own in around.items():
        if isinstance(fills[name], Colour):
            continue
        if name == "background" and (ground := layers.fixed_ground):
            _fade(_fading(ground, own, text, floor), ground, name, layers, record)
        else:
            _apply(_away_from(text, own, floor), name, layers, record)


def _fading(fixed: Colour, own: Tones, other: Tones, floor: float) -> float:
    """How much of the effects on a fixed colour can stay. They may take a third of its gap to the other layer."""
    base = grey(fixed)
    gap, reach = (base - other[1], base - own[0]) if base > other[1] else (other[0] - base, own[1] - base)
    # With hardly any gap, it is hue or an outline that shows the text.
    if gap < floor / 4 or max(own[0] - other[1], other[0] - own[1]) >= floor:
        return 1
    spare = max(gap - floor, gap / 3)
    return spare / max(reach, spare)


def _fade(gain: float, fixed: Colour, layer: str, layers: Layers, record: Record) -> Vector:
    if gain == 1:
        return _UNCHANGED
    fill, gain = getattr(layers, layer), 256 * gain // 1 / 256
    setattr(layers, layer, cv2.addWeighted(fill, gain, as_pixels(fixed, fill.shape), 1 - gain, 0))
    record[f"{layer}_tone"] = tone = Vector((gain, round(grey(fixed) * (1 - gain), 6)))
    return tone


def _around_the_text(layers: Layers, reach: float) -> Pixels:
    """255 close to the text and within its hull, falling to 0 over `reach` pixels.

    An untoned patch in a loop or between two strokes would look like a mark of the text's own.
    """
    outside = np.full(layers.mask.shape, 255, np.uint8)
    if (near := cv2.findNonZero(surroundings(layers))) is not None:
        cv2.fillConvexPoly(outside, cv2.convexHull(near), 0)
    distance = cv2.distanceTransform(outside, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return 255 - cv2.convertScaleAbs(distance, alpha=255 / max(reach, 1))


def without_untoned_ground(pixels: Pixels, layers: Layers) -> Pixels:
    """For judging the text by its own ground. What is not toned, further out, may well have the text's grey."""
    if layers.toning_reach is None:
        return pixels
    toned = _around_the_text(layers, 0)
    return mix(mean_colour(pixels, toned * (layers.mask == 0)), pixels, toned)


def surroundings(layers: Layers) -> Pixels:
    """Not zero on the text and close to it. It is found once for all steps, unless one of them changes the mask."""
    if layers.near is None or layers.near[0] != layers.mask.tobytes():
        side = 2 * clearance(layers.mask) + 1
        layers.near = layers.mask.tobytes(), dilated(layers.mask, side, side)
    return layers.near[1]


def clearance(mask: Pixels) -> int:
    """How many pixels round the text count as close to it."""
    return 1 + len(mask) // 32


def tones(fill: Fill, where: Pixels) -> Tones:
    if isinstance(fill, Colour):
        return grey(fill), grey(fill)
    return cv2.minMaxLoc(cv2.cvtColor(fill, cv2.COLOR_RGB2GRAY), where)[:2]


def _apply(tone: Vector, layer: str, layers: Layers, record: Record) -> None:
    record[f"{layer}_tone"] = tone
    if tone is not _UNCHANGED:
        setattr(layers, layer, cv2.convertScaleAbs(getattr(layers, layer), alpha=tone[0], beta=tone[1]))


def _away_from(fixed: Tones, own: Tones, floor: float) -> Vector:
    """The gain and bias that take `own` clear of `fixed`, on the side that costs less of the texture."""
    darker, lighter = fixed[0] - floor, fixed[1] + floor
    if darker < 0 and lighter > 255:  # Neither side has that much room.
        return _below(0, own) if sum(fixed) > 255 else _above(255, own)
    sides = [_below(darker, own)] if darker >= 0 else []
    return max([*sides, _above(lighter, own)] if lighter <= 255 else sides)


def _sharing_the_gap(text: Tones, ground: Tones, floor: float) -> Vector:
    """Two textures each give way by half."""
    if sum(text) < sum(ground):
        return _below(min(max((text[1] + ground[0] - floor) / 2, _ROOM), 255 - floor - _ROOM), text)
    return _above(max(min((text[0] + ground[1] + floor) / 2, 255 - _ROOM), floor + _ROOM), text)


def _below(limit: float, own: Tones) -> Vector:
    """Dimmed, in steps of 1/256 so that the row can say it exactly."""
    return _UNCHANGED if own[1] <= limit else Vector((256 * limit // own[1] / 256, 0))


def _above(limit: float, own: Tones) -> Vector:
    """Veiled with white."""
    if own[0] >= limit:
        return _UNCHANGED
    gain = 256 * (255 - limit) // (255 - own[0]) / 256
    return Vector((gain, 255 * (1 - gain)))
