"""What one crop shows of its ink, paper, hand and scanner.

Each measure only has to grow with its cause. Its bias cancels, since real and synthetic crops get the same ones.
"""

import math
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.stages import Pixels

Plane = NDArray[Any]
Table = dict[str, Plane]  # each measure, for each crop

_LEAST_CONTRAST, _LEAST_SIGMAS = 12, 3
_SLOPES = np.linspace(-1.5, 1.5, 31, dtype=np.float32)
_MOST_POINTS = 800
_EVEN_ENOUGH, _MOST_UNEVEN = 5, 20  # grey levels
_RIM = 0.22  # of the height: a shape that is cut by the edge and stays this near it is a neighbour's
_RING = np.ones((3, 3), np.uint8)


def is_blank(pixels: Pixels) -> bool:
    """Bare paper, however noisy or unevenly lit."""
    grey = grey_of(pixels).astype(np.float32)
    soft = cv2.blur(grey, (3, 3))
    detail = abs(soft - cv2.blur(grey, (len(grey) // 2 | 1,) * 2, borderType=cv2.BORDER_REPLICATE))
    noise = 1.5 * _quantile(abs(grey - soft), 0.25) / 0.47
    return bool(detail.max() < max(_LEAST_CONTRAST / 2, min(_LEAST_SIGMAS * noise, 30)))


def has_light_ink(pixels: Pixels) -> bool:
    """The ground is the tone that has more of the image and, above all, of its border."""
    light = cv2.threshold(grey_of(pixels), 0, 1, cv2.THRESH_OTSU)[1]
    border = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    return bool(2 * border.mean() + light.mean() < 1.5)


def measure_all(images: Iterable[Pixels], light_ink: bool | None) -> Table:
    """With None, each image has its own polarity."""
    rows = [measure(pixels, has_light_ink(pixels) if light_ink is None else light_ink) for pixels in images]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def measure(pixels: Pixels, light_ink: bool) -> dict[str, Any]:
    grey = grey_of(pixels)
    inked = grey if light_ink else 255 - grey
    height, width = inked.shape
    level = inked.astype(np.float32)
    ground = _ground(inked)
    depth = level - ground
    soft = cv2.GaussianBlur(depth, (3, 3), 0.6)
    first_guess = soft >= 0.4 * soft.max() if soft.max() > 0 else soft == soft.max()
    peak = max(_quantile(soft[first_guess], 0.8), 1)
    marks = (soft > 0.3 * peak) | first_guess
    rule = _rule(soft)
    ink, slivers = _own_ink(marks & ~(rule > 0.15 * peak)[:, None] if rule.max() > 0.15 * peak else marks, marks)
    paper = ~cv2.dilate(marks.view(np.uint8), _RING, iterations=2).view(bool)
    if np.count_nonzero(paper) < 16:
        paper = soft <= _quantile(soft, 0.25)
    heart = ink & (soft >= _quantile(soft[ink], 0.8))

    paper_colour, ink_colour = (np.array(cv2.mean(pixels, part.view(np.uint8))[:3]) for part in (paper, heart))
    paper_tone, ink_tone = float(grey[paper].mean()), float(grey[heart].mean())
    return {
        "height": height,
        "aspect": width / height,
        "paper": paper_tone,
        "ink": ink_tone,
        "paper_cast": paper_colour - paper_tone,
        "ink_cast": ink_colour - ink_tone,
        "two_tone": np.count_nonzero(cv2.calcHist([grey], [0], None, [256], [0, 256])) <= 2,
        "slivers": float(slivers),
        "ruled": float(rule.max() > max(0.04 * peak, 5)),
        **_paper(level, paper),
        **_strokes(depth, soft, ink, heart, peak),
        **_shape(ink),
    }


def grey_of(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _quantile(values: Plane, share: float) -> float:
    rank = int(share * (values.size - 1))
    return float(np.partition(values, rank, axis=None)[rank])


def _ground(inked: Pixels) -> Plane:
    """The paper's level along the crop, so that a shadow over one end of a line is not taken for ink."""
    height, width = inked.shape
    parts = np.array_split(inked, max(width // (2 * height), 1), axis=1)
    levels = np.array([[_quantile(part, 0.3) for part in parts]], np.float32)
    return cv2.resize(levels, (width, 1), interpolation=cv2.INTER_LINEAR)


def _rule(depth: Plane) -> Plane:
    """For each row, the depth of a thin line that runs from edge to edge there."""
    height, width = depth.shape
    thin = cv2.morphologyEx(depth, cv2.MORPH_TOPHAT, np.ones((max(height // 8, 3) | 1, 1), np.uint8))
    stretches = cv2.resize(thin, (min(width, 24), height), interpolation=cv2.INTER_AREA)
    weakest = cv2.dilate(stretches, np.ones((max(height // 12, 3) | 1, 1), np.uint8)).min(axis=1)
    return np.maximum(weakest - 1.5 * _quantile(stretches, 0.5), 0)


def _own_ink(marks: Plane, otherwise: Plane) -> tuple[Plane, bool]:
    """Without specks, and without the bits of other words at the edges; and whether there are any of those."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marks.view(np.uint8))
    left, top, wide, high, area = stats.T
    height, width = marks.shape
    rim = _RIM * min(height, width)
    cut = ((top == 0) | (top + high == height)) & (high < rim) | ((left == 0) | (left + wide == width)) & (wide < rim)
    kept = ~cut & (area > max(2, height**2 / 1000))
    kept[0] = False
    return kept.take(labels) if kept.any() else otherwise, bool((cut & (area > height**2 / 400)).any())


def _paper(level: Plane, paper: Plane) -> dict[str, float]:
    weight = paper.astype(np.float32)
    local = (cv2.blur(level * weight, (5, 5)) / np.maximum(cv2.blur(weight, (5, 5)), 1e-3))[paper]
    off = abs(level[paper] - local)
    # The faint edges of strokes and rules are in the tail.
    noise = 1.4 * float(np.minimum(off, _quantile(off, 0.85)).mean())
    unevenness = _quantile(local, 0.9) - _quantile(local, 0.1) - noise / 2
    return {"noise": noise, "blotches": min(max(unevenness - _EVEN_ENOUGH, 0), _MOST_UNEVEN) / 2}


def _strokes(depth: Plane, soft: Plane, ink: Plane, heart: Plane, peak: float) -> dict[str, float]:
    near = cv2.dilate(ink.view(np.uint8), _RING).view(bool)

    def steepness(plane: Plane) -> Plane:
        return cv2.magnitude(*(cv2.Sobel(plane, -1, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1))))[near]

    sharp, smeared = steepness(depth), steepness(cv2.GaussianBlur(depth, (7, 7), 1))
    area, outline = float(soft[near].clip(0).sum()), float(steepness(soft).sum())
    # Along a stroke the level changes only by noise: that is the smaller of the two curvatures.
    xx, yy = (cv2.Sobel(depth, -1, *axis, ksize=1)[heart] for axis in ((2, 0), (0, 2)))
    xy = cv2.Sobel(depth, -1, 1, 1, scale=1 / 4)[heart]
    along = abs(abs(xx + yy) / 2 - np.hypot((xx - yy) / 2, xy))
    return {
        "stroke": math.log(2 * (area + 1) / (outline + peak) / len(depth)),
        "softness": float((smeared**2).sum() + 1) / float((sharp**2).sum() + 1),
        "ink_noise": float(along.mean()),
    }


def _shape(ink: Plane) -> dict[str, float]:
    height, width = ink.shape
    _, _, wide, high = cv2.boundingRect(ink.view(np.uint8))
    y, x = (axis.astype(np.float32) for axis in np.nonzero(ink))
    middle, body = float(y.mean()), float(y.std()) + 0.3
    band = ink[max(round(middle - body / 2), 0) : round(middle + body / 2) + 1]
    stems = np.count_nonzero(band[:, 1:] > band[:, :-1]) / len(band)
    every = len(y) // _MOST_POINTS + 1
    return {
        "above_and_below": (1 - high / height) / 2,
        "beside": (width - wide) / height / 2,
        "length": wide / body,
        "pitch": math.log(wide / body / (stems + 0.5)),
        "fullness": body / high,
        "body": body / height,
        "slant": _slant(x[::every], y[::every] - middle, max(body / 6, 1)),
    }


def _slant(x: Plane, y: Plane, column_width: float) -> float:
    """The shear that stacks the ink in the sharpest columns."""
    # Without a dither, the slopes that map pixels onto pixels would stand out.
    dither = np.arange(len(x), dtype=np.float32) * 0.618 % 1
    sheared = (x + dither + _SLOPES[:, None] * y) / column_width
    columns = (sheared - sheared.min()).astype(np.int32)
    count = int(columns.max()) + 1
    columns += count * np.arange(len(_SLOPES), dtype=np.int32)[:, None]
    stacks = np.bincount(columns.ravel(), minlength=count * len(_SLOPES)).reshape(-1, count)
    # Only peaks as narrow as a stem count. The shape of the whole word would pull towards upright.
    profiles = stacks.astype(np.float32)
    scores = ((cv2.blur(profiles, (2, 1)) - cv2.blur(profiles, (8, 1))).astype(float) ** 2).sum(axis=1)
    weights = ((scores - scores.min() + 1) / (np.ptp(scores) + 1)) ** 6
    return float(weights @ _SLOPES / weights.sum())
