"""Where each cluster, word and line lies in the finished image, for many texts at once.

Extents come from the final pixels, so they hold under anything done to the ink. Directions come from guide points
that are sent through the same maps as the outline.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing import polygons
from glyphmill.drawing.cluster_ink import ClusterInk, ClusterPoints
from glyphmill.drawing.ragged import Whole, firsts, ranges
from glyphmill.drawing.steps import Step, through_alone
from glyphmill.drawing.text_parts import Part, TextParts
from glyphmill.outline import Complex, Outline, Points, as_complex, as_points
from glyphmill.recipes.output_options import BOX_LEVELS
from glyphmill.stages import Pixels
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Row, Span

Boxes = dict[str, list[dict[str, Any]]]  # clusters, words and lines; and spans, where the text has styles
_SLACK_EM = 0.01  # The centre line of an l has no width, and would give no direction.
_STATION_EM, _MOST_STATIONS = 0.6, 65
_BATCH_PIXELS = 2**18  # enough to share out the cost of each call to NumPy, and few enough for the processor's caches


class DrawnText(NamedTuple):
    """A text in its own rectangle of an image."""

    text: Typeset
    spans: Sequence[Span]
    outline: Outline  # in pixels of the rectangle
    follow: Callable[[Points, Points], Points]  # from points as they were set, and the y of their lines, to the same
    mask: Pixels  # of the rectangle
    corner: tuple[int, int]  # its left and top
    image_size: tuple[int, int]  # width, height


class GroundTruth(NamedTuple):
    """What the boxes of one image are found from."""

    texts: Sequence[DrawnText]
    gather: Callable[[list[Boxes]], Boxes] = itemgetter(0)  # from those of its texts


def ground_truth(
    steps: Sequence[Step], row: Row, text: Typeset, warped: Outline, matrix: NDArray[np.float64], mask: Pixels
) -> GroundTruth:
    """Of an image of one text. `steps` have made `warped` of its outline, and `matrix` takes that to the pixels."""
    placed = warped.moved(cv2.perspectiveTransform(np.asarray(warped.points, float)[None], matrix)[0])
    to_pixels = partial(follow, outline=text.outline, matrix=matrix, steps=steps, row=row)
    height, width = mask.shape
    return GroundTruth([DrawnText(text, row.get("spans") or (), placed, to_pixels, mask, (0, 0), (width, height))])


def find_boxes(texts: Sequence[DrawnText], levels: Collection[str] = BOX_LEVELS) -> list[Boxes]:
    """For each text, in pixels of its image. A level that is not asked for is an empty list."""
    return [boxes for batch in _batches(texts) for boxes in _boxes(batch, levels)]


def cluster_mask(texts: Sequence[DrawnText], width: int, height: int) -> Pixels:
    """Of uint16: 0 for no text, else 1 + the position of the pixel's cluster among those of all the texts."""
    numbers, count = np.zeros((height, width), np.uint16), 0
    for batch in _batches(texts):
        parts, ink = _parts_and_ink(batch)
        first = 0
        for at, (text, own) in enumerate(zip(batch, parts, strict=True)):
            (left, top), owners = text.corner, ink.owners(at) - first
            window = numbers[top : top + len(owners), left : left + owners.shape[1]]
            np.copyto(window, owners + (count + 1), "unsafe", (owners >= 0) & (owners < len(own.glyphs)))
            first, count = first + len(own.glyphs) + len(own.rules), count + len(own.glyphs)
    return numbers


def _batches(texts: Sequence[DrawnText]) -> Iterator[Sequence[DrawnText]]:
    start = pixels = 0
    for stop, text in enumerate(texts, 1):
        if (pixels := pixels + text.mask.size) >= _BATCH_PIXELS or stop == len(texts):
            yield texts[start:stop]
            start, pixels = stop, 0


def _parts_and_ink(texts: Sequence[DrawnText]) -> tuple[list[TextParts], ClusterInk]:
    """A text's rules follow its clusters in the ink, so that no cluster is given their pixels."""
    parts = [TextParts(text.text, text.spans) for text in texts]
    groups = [own.glyphs + own.rules for own in parts]
    return parts, ClusterInk([text.outline for text in texts], groups, [text.mask for text in texts])


def _boxes(texts: Sequence[DrawnText], levels: Collection[str]) -> list[Boxes]:
    parts, ink = _parts_and_ink(texts)
    listed: list[dict[str, list[Part]]] = [
        {level: getattr(own, level)() if level in levels else [] for level in BOX_LEVELS[: 3 + bool(text.spans)]}
        for text, own in zip(texts, parts, strict=True)
    ]
    shapes = _shapes(texts, parts, listed, ink)  # It runs only when the first is taken.
    return [
        {level: _described(text, level, own, shapes) for level, own in by_level.items()}
        for text, by_level in zip(texts, listed, strict=True)
    ]


def _shapes(
    texts: Sequence[DrawnText], parts: Sequence[TextParts], listed: Sequence[dict[str, list[Part]]], ink: ClusterInk
) -> Iterator[tuple[polygons.Path, Complex]]:
    """The polygon and the baseline of each part that is listed."""
    lists = [own for by_level in listed for own in by_level.values()]
    *_, first, last, baselines = map(np.array, zip(*chain.from_iterable(lists), strict=True))
    is_cluster = np.repeat([level == "clusters" for by_level in listed for level in by_level], list(map(len, lists)))
    text_of = np.arange(len(texts)).repeat([sum(map(len, by_level.values())) for by_level in listed])
    groups = [own.glyphs + own.rules for own in parts]
    members, first = last - first, first + firsts(np.array(list(map(len, groups))))[text_of]

    flat, clusters = ClusterPoints([text.text.outline for text in texts], groups), ranges(first, members)
    lows = np.minimum.reduceat(flat.lows[clusters], firsts(members))
    highs = np.maximum.reduceat(flat.highs[clusters], firsts(members))
    vertical = np.array([text.text.outline.vertical for text in texts])[text_of]
    rails, counts = _rails(lows, highs, baselines, vertical, is_cluster)
    baselines, stops = baselines.repeat(3 * counts), np.bincount(text_of, counts, len(texts)).astype(int).cumsum()
    for text, start, stop in zip(texts, [0, *stops.tolist()], stops.tolist(), strict=False):
        if stop > start:
            moved = text.follow(as_points(rails[start:stop].ravel()), baselines[3 * start : 3 * stop])
            rails[start:stop] = as_complex(moved).reshape(-1, 3)
    (top, bottom, baseline), counts = polygons.straightened(rails.T, counts)

    pixels, sizes = ink.edges()
    starts = np.concatenate([[0], sizes.cumsum()])
    sizes = starts[first + members] - starts[first]
    top, bottom = polygons.bands_round(pixels[ranges(starts[first], sizes)], sizes, top, bottom, counts)
    corners = as_complex([text.corner for text in texts])[text_of].repeat(counts)
    images = np.array([text.image_size for text in texts], float)[text_of]
    outlines, baseline = (
        polygons.outlines(top + corners, bottom + corners, counts, vertical, images),
        baseline + corners,
    )
    for polygon, start, count in zip(outlines, firsts(counts).tolist(), counts.tolist(), strict=True):
        yield polygon, baseline[start : start + count]


def _rails(
    lows: Points, highs: Points, baselines: Points, vertical: NDArray[np.bool_], is_cluster: NDArray[np.bool_]
) -> tuple[Complex, Whole]:
    """The top, bottom and baseline at each station of these boxes, as they were set, and how many each box has."""
    forward, slack = np.where(vertical, -1j, 1), _SLACK_EM * (highs - lows < _SLACK_EM)
    one, other = as_complex(lows - slack) / forward, as_complex(highs + slack) / forward
    start, length = np.minimum(one.real, other.real), abs(one.real - other.real)
    counts = np.where(is_cluster, 2, np.minimum(3 + (length / _STATION_EM).astype(int), _MOST_STATIONS))
    along = start.repeat(counts) + ranges(0, counts) * (length / (counts - 1)).repeat(counts)
    across = np.stack([other.imag, one.imag, baselines], axis=1).repeat(counts, axis=0)
    return (along[:, None] + 1j * across) * forward.repeat(counts)[:, None], counts


def _described(
    text: DrawnText, level: str, parts: Sequence[Part], shapes: Iterator[tuple[polygons.Path, Complex]]
) -> list[dict[str, Any]]:
    """It takes as many shapes as it has parts."""
    boxes, whole = [], text.text.text
    for (start, stop, _, _, _), (polygon, baseline) in zip(parts, islice(shapes, len(parts)), strict=True):
        box = {"text": whole[start:stop], "start": start, "end": stop, "polygon": polygon}
        if level == "lines":
            box["baseline"] = as_points(baseline).round(2).tolist()
        elif level == "spans":
            span = text.spans[bisect_right(text.spans, start, key=attrgetter("start")) - 1]
            box |= {"styles": span.styles.split(), "size": float(span.size)}
        boxes.append(box)
    return boxes


def follow(
    guides: Points, baselines: Points, outline: Outline, matrix: NDArray[np.float64], steps: Sequence[Step], row: Row
) -> Points:
    """The outline goes along, so that transforms that look at the whole see what they saw before."""
    count = len(outline.tags)
    with_guides = outline._replace(
        points=np.concatenate([outline.points, guides]),
        glyph_size=np.concatenate([np.broadcast_to(outline.glyph_size, (count, 1)), np.zeros((len(guides), 1))]),
        baseline=np.concatenate([np.broadcast_to(outline.baseline, count), baselines]),
    )
    moved = through_alone(steps, with_guides, row)
    return cv2.perspectiveTransform(moved.points[None, len(moved.tags) :], matrix)[0]
