"""Where each cluster, word and line lies in the finished image.

Extents come from the final pixels, so they hold under anything done to the ink. Directions come from guide points
that are sent through the same maps as the outline.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise, product
from operator import attrgetter
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing import polygons
from glyphmill.drawing.steps import Step, through_alone
from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import Outline, Points
from glyphmill.stages import Pixels
from glyphmill.text.unicode import grapheme_spans
from glyphmill.typesetting.glyphs import RULE
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Row, Span

_FAINT = 0.1  # of a cluster's strongest pixel; fainter ones may lie outside its polygon
_SLACK_EM = 0.01  # The centre line of an l has no width, and would give no direction.
_STATION_EM, _MOST_STATIONS = 0.6, 65


class GroundTruth(NamedTuple):
    boxes: dict[str, list[dict[str, Any]]]  # clusters, words and lines; and spans, where the text has styles
    cluster_mask: Pixels  # of uint16: 0 for no text, else 1 + the position in `clusters`


class _Part(NamedTuple):
    """A cluster, word, line or span."""

    start: int
    stop: int
    clusters: range  # of the clusters that have ink
    baseline: float


def ground_truth(
    steps: Sequence[Step], row: Row, text: Typeset, warped: Outline, matrix: NDArray[np.float64], mask: Pixels
) -> GroundTruth:
    """`steps` have made `warped` of the text's outline, and `matrix` takes that to the final pixels."""
    placed = warped.moved(cv2.perspectiveTransform(np.asarray(warped.points, float)[None], matrix)[0])
    parts, glyphs = _parts(text, spans := row.get("spans") or ())
    rules = [[at] for at, glyph in enumerate(text.glyphs) if glyph.cluster == RULE]
    pixels, cluster_mask = _pixels_of_clusters(placed, glyphs + rules, mask)
    if rules:
        cluster_mask[cluster_mask > len(glyphs)] = 0
    cuts = [*text.outline.glyph_starts, len(text.outline.tags)]
    flat = [np.concatenate([text.outline.points[cuts[glyph] : cuts[glyph + 1]] for glyph in own]) for own in glyphs]
    listed = [(kind, part) for kind, own in parts.items() for part in own]
    vertical = text.outline.vertical
    rails = [
        _rails(np.concatenate(flat[part.clusters.start : part.clusters.stop]), part.baseline, vertical, kind)
        for kind, part in listed
    ]
    baselines = np.repeat([part.baseline for _, part in listed], [3 * own.shape[1] for own in rails])
    guides = follow(np.concatenate([own.reshape(-1, 2) for own in rails]), baselines, text.outline, matrix, steps, row)
    boxes: dict[str, list[dict[str, Any]]] = {kind: [] for kind in parts}
    ends = np.cumsum([3 * own.shape[1] for own in rails])
    for (kind, part), moved in zip(listed, np.split(guides, ends[:-1]), strict=True):
        top, bottom, baseline = polygons.straightened(*moved.reshape(3, -1, 2))
        band = polygons.band_round(np.concatenate(pixels[part.clusters.start : part.clusters.stop]), top, bottom)
        polygon = polygons.inside(np.roll(band, int(vertical), axis=0), *mask.shape[::-1])
        box = {"text": text.text[part.start : part.stop], "start": part.start, "end": part.stop}
        box["polygon"] = polygon.round(2).tolist()
        if kind == "lines":
            box["baseline"] = baseline.round(2).tolist()
        elif kind == "spans":
            span = spans[bisect_right(spans, part.start, key=attrgetter("start")) - 1]
            box |= {"styles": span.styles.split(), "size": float(span.size)}
        boxes[kind].append(box)
    return GroundTruth(boxes, cluster_mask)


def _parts(text: Typeset, styled: Sequence[Span]) -> tuple[dict[str, list[_Part]], list[list[int]]]:
    """In logical order, and the glyphs of each cluster. A cluster is whole for both HarfBuzz and Unicode."""
    whole = set(text.cluster_starts).intersection(start for start, _ in grapheme_spans(text.text))
    edges = sorted({*whole, *(edge for line in text.lines for edge in line[:2])})
    by_edge: dict[int, list[int]] = {}
    for at, glyph in enumerate(text.glyphs):
        if glyph.cluster != RULE:
            by_edge.setdefault(bisect_right(edges, glyph.cluster) - 1, []).append(at)
    spans = [(edges[at], edges[at + 1]) for at in sorted(by_edge)]
    starts = [start for start, _ in spans]
    parts: dict[str, list[_Part]] = {"clusters": [], "words": [], "lines": []}

    def add(kind: str, start: int, stop: int, baseline: float) -> None:
        if inside := range(bisect_right(starts, start - 1), bisect_right(starts, stop - 1)):
            parts[kind].append(_Part(start, stop, inside, baseline))

    for start, stop, baseline in text.lines:
        add("lines", start, stop, baseline)
        for word in re.compile(r"\S+").finditer(text.text, start, stop):
            add("words", *word.span(), baseline)
        for span in spans[bisect_right(starts, start - 1) : bisect_right(starts, stop - 1)]:
            add("clusters", *span, baseline)
    glyphs = [by_edge[at] for at in sorted(by_edge)]
    if styled:
        parts["spans"], from_the_left = [], np.argsort(np.argsort([own[0] for own in glyphs])).tolist()
        for (start, stop, baseline), style in product(text.lines, styled):
            inside = range(bisect_left(starts, max(start, style.start)), bisect_left(starts, min(stop, style.end)))
            for own in _side_by_side(inside, from_the_left):
                add("spans", spans[own[0]][0], min(spans[own[-1]][1], style.end), baseline)
    return parts, glyphs


def _side_by_side(clusters: range, places: Sequence[int]) -> list[range]:
    """In text of both directions, others may stand between them."""
    own = {places[at] for at in clusters}
    cuts = [at for at in clusters[1:] if not own.issuperset(range(*sorted(places[at - 1 : at + 1])))]
    return [range(*ends) for ends in pairwise([clusters.start, *cuts, clusters.stop])] if clusters else []


def _pixels_of_clusters(placed: Outline, glyphs: Sequence[Sequence[int]], mask: Pixels) -> tuple[list[Points], Pixels]:
    """The centres of each cluster's pixels, and each pixel's cluster. Moved or added ink goes to the nearest."""
    strongest, ids = np.zeros(mask.shape, np.uint8), np.zeros(mask.shape, np.uint16)
    own_pixels, middles = [], []
    for number, own in enumerate(glyphs, 1):
        outline = placed.only(own)
        left, top = np.clip(outline.points.min(axis=0), 0, (mask.shape[1] - 1, mask.shape[0] - 1)).astype(int)
        right, bottom = np.maximum(outline.points.max(axis=0) + 1, (left + 1, top + 1)).astype(int)
        window = np.s_[top:bottom, left:right]
        coverage = rasterize(outline.moved(outline.points - (left, top)), *mask[window].shape[::-1])
        ids[window][coverage > strongest[window]] = number
        np.maximum(strongest[window], coverage, out=strongest[window])
        # Where glyphs overlap, the ink is each one's.
        shared = np.minimum(coverage, mask[window])
        own_pixels.append(np.argwhere(shared > _FAINT * shared.max())[:, ::-1] + (left + 0.5, top + 0.5))
        middles.append(outline.points.mean(axis=0, keepdims=True))
    _, nearest = cv2.distanceTransformWithLabels(
        (ids == 0).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    owner_of = np.zeros(nearest.max() + 1, np.uint16)
    owner_of[nearest[ids > 0]] = ids[ids > 0]
    ids = np.where(mask > 0, np.where(ids > 0, ids, owner_of[nearest]), 0).astype(np.uint16)
    rows, columns = np.nonzero(ids)
    order = np.argsort(ids[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    pixels = []
    limits = np.searchsorted(ids[rows, columns], np.arange(1, len(glyphs) + 2))
    for (first, last), own, middle in zip(pairwise(limits), own_pixels, middles, strict=True):
        levels = mask[rows[first:last], columns[first:last]]
        nearer = np.stack([columns[first:last], rows[first:last]], axis=1)[levels > _FAINT * levels.max(initial=0)]
        pixels.append(found if len(found := np.concatenate([own, nearer + 0.5])) else middle)
    return pixels, ids


def _rails(points: Points, baseline: float, vertical: bool, kind: str) -> Points:
    """Top, bottom and baseline of these points as they were set, shaped (3, stations, 2). Vertical text tops right."""
    along, across = (-points[:, 1], points[:, 0]) if vertical else points.T
    along, across = (
        np.array([own.min() - _SLACK_EM, own.max() + _SLACK_EM]) if np.ptp(own) < _SLACK_EM else own
        for own in (along, across)
    )
    count = 2 if kind == "clusters" else min(3 + int(np.ptp(along) / _STATION_EM), _MOST_STATIONS)
    stations = np.broadcast_to(np.linspace(along.min(), along.max(), count), (3, count))
    levels = np.broadcast_to([[across.max()], [across.min()], [baseline]], (3, count))
    return np.stack([levels, -stations] if vertical else [stations, levels], axis=2)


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
