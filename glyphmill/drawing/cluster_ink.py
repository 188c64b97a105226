"""Whose ink is whose, in many texts at once. Each cluster is filled again, alone and in its own rectangle."""

from collections.abc import Sequence
from itertools import chain

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.drawing.ragged import Whole, firsts, ranges
from glyphmill.freetype_text_generator import rasterize, rasterize_each
from glyphmill.outline import Complex, Outline, Points, as_complex, as_points, moved_by
from glyphmill.stages import Pixels

Groups = Sequence[Sequence[int]]  # the glyphs of each cluster of one outline
_FAINT = 0.1  # of a cluster's strongest pixel; fainter ones may lie outside its polygon
_NUMBERS = 2**23  # more than a batch has clusters, and still a coverage fits above them in 32 bits


class ClusterPoints:
    """The points of some outlines, cluster after cluster."""

    def __init__(self, outlines: Sequence[Outline], groups: Sequence[Groups]) -> None:
        lengths = np.array([len(outline.tags) for outline in outlines])
        self.starts = firsts(lengths)  # of each outline, as they were given
        glyph_counts = np.array([len(outline.glyph_starts) for outline in outlines])
        cuts = np.concatenate([outline.glyph_starts for outline in outlines]) + self.starts.repeat(glyph_counts)
        clusters = list(chain.from_iterable(groups))
        self.outline_of = np.arange(len(groups)).repeat(list(map(len, groups)))
        members = np.array(list(map(len, clusters)))
        glyphs = np.array(list(chain.from_iterable(clusters))) + firsts(glyph_counts)[self.outline_of].repeat(members)
        sizes = np.diff(cuts, append=lengths.sum())[glyphs]
        self.order, self.counts = ranges(cuts[glyphs], sizes), np.add.reduceat(sizes, firsts(members))
        self.points = as_points(as_complex(np.concatenate([own.ink_points for own in outlines]))[self.order])
        first = firsts(self.counts)
        self.lows, self.highs = np.minimum.reduceat(self.points, first), np.maximum.reduceat(self.points, first)


class ClusterInk:
    """A pixel is owned by the cluster that covers most of it. Ink that was moved or added goes to the nearest.

    The masks lie end to end in one array, each with an empty column at its right, so that no run of ink wraps round.
    """

    def __init__(self, outlines: Sequence[Outline], groups: Sequence[Groups], masks: Sequence[Pixels]) -> None:
        self._clusters = ClusterPoints(outlines, groups)
        self._sizes = np.array([mask.shape[::-1] for mask in masks])
        self._strides = self._sizes[:, 0] + 1
        self._starts = firsts(areas := self._strides * self._sizes[:, 1])
        self._levels, self._least_near = np.zeros((2, areas.sum()), np.uint8)
        for at, mask in enumerate(masks):
            self._image(self._levels, at)[:] = mask
            self._image(self._least_near, at)[1:-1] = np.minimum(mask[:-2], mask[2:])  # above and below
        self._where, self._coverage, self._counts = self._filled(outlines, list(chain.from_iterable(groups)))
        # Numbers count down from `_NUMBERS - 1`, so that the earlier cluster wins a tie and 0 is none.
        self._numbers = (_NUMBERS - 1 - np.arange(len(self._counts), dtype=np.int32)).repeat(self._counts)
        self._owners = np.zeros(len(self._levels), np.int32)
        np.maximum.at(self._owners, self._where, self._coverage * np.int32(_NUMBERS) + self._numbers)
        self._owners &= _NUMBERS - 1
        has_strays = np.logical_or.reduceat((self._owners == 0) & (self._levels > 0), self._starts)
        for at in np.flatnonzero(has_strays).tolist():
            _spread(self._image(self._owners, at))

    def owners(self, at: int) -> NDArray[np.int32]:
        """For each pixel of one mask, the position of its cluster among all; -1 where there is no ink."""
        owners = self._image(self._owners, at)
        return np.where((self._image(self._levels, at) > 0) & (owners > 0), _NUMBERS - 1 - owners, -1)

    def edges(self) -> tuple[Complex, Whole]:
        """The centres of the pixels at the edge of each cluster's ink, and how many each has."""
        # Where glyphs overlap, the ink is each one's.
        shared, strongest = np.minimum(self._coverage, self._levels[self._where]), np.zeros_like(self._counts, np.uint8)
        strongest[self._counts > 0] = np.maximum.reduceat(shared, firsts(self._counts)[self._counts > 0])
        is_own = shared > (_FAINT * strongest).astype(np.uint8).repeat(self._counts)
        own, numbers = self._where[is_own], self._numbers[is_own]
        is_left = self._levels > 0
        is_left[own[self._owners[own] == numbers]] = False
        left = np.flatnonzero(is_left)
        left = left[self._owners[left] > 0]
        owners, levels = _NUMBERS - 1 - self._owners[left], self._levels[left]
        np.maximum.at(strongest, owners, levels)
        is_added = levels > _FAINT * strongest[owners]
        rims = self._rim(own, _NUMBERS - 1 - numbers), self._rim(left[is_added], owners[is_added])
        where, clusters = np.concatenate([rim[0] for rim in rims]), np.concatenate([rim[1] for rim in rims])
        where, counts = where[clusters.argsort(kind="stable")], np.bincount(clusters, minlength=len(strongest))
        mask = self._clusters.outline_of
        y, x = np.divmod(where - self._starts[mask].repeat(counts), self._strides[mask].repeat(counts))
        centres = as_complex(np.stack([x, y], axis=1) + 0.5)
        if len(unseen := np.flatnonzero(counts == 0)):
            middles = as_complex(self._clusters.lows[unseen] + self._clusters.highs[unseen]) / 2
            centres = np.insert(centres, firsts(counts)[unseen], middles)
        return centres, np.maximum(counts, 1)

    def _rim(self, where: Whole, clusters: NDArray[np.int32]) -> tuple[Whole, NDArray[np.int32]]:
        """Without the pixels that have their own cluster's on both sides, and ink above and below."""
        goes_on = (where[1:] - where[:-1] == 1) & (clusters[1:] == clusters[:-1])
        is_rim = self._least_near[where] <= int(_FAINT * 255)
        is_rim[1:-1] |= ~(goes_on[1:] & goes_on[:-1])
        is_rim[:1] = is_rim[-1:] = True
        kept = np.flatnonzero(is_rim)
        return where[kept], clusters[kept]

    def _image(self, flat: Pixels, at: int) -> Pixels:
        start, (width, height) = self._starts[at], self._sizes[at].tolist()
        return flat[start : start + (width + 1) * height].reshape(height, -1)[:, :width]

    def _filled(self, outlines: Sequence[Outline], glyphs: Groups) -> tuple[Whole, Pixels, Whole]:
        """Cluster after cluster, the pixels that it covers and by how much; and how many each has."""
        clusters = self._clusters
        mask = clusters.outline_of
        corners = clusters.lows.clip(0, self._sizes[mask] - 1).astype(int)
        widths, heights = ((clusters.highs + 1).clip(corners + 1, self._sizes[mask]).astype(int) - corners).T
        ends = [outline.contour_ends for outline in outlines]
        is_end = np.zeros(len(tags := np.frombuffer(b"".join([own.tags for own in outlines]), np.uint8)), bool)
        is_end[np.concatenate(ends) + clusters.starts.repeat(list(map(len, ends)))] = True

        def alone(at: int) -> Pixels:
            own = outlines[mask[at]].only(glyphs[at])
            return rasterize(own.moved(moved_by(own.points, *-corners[at])), int(widths[at]), int(heights[at]))

        points: Points = as_points(as_complex(clusters.points) - as_complex(corners).repeat(clusters.counts))
        contours = points, tags[clusters.order], is_end[clusters.order]
        coverage = rasterize_each(*contours, clusters.counts, widths, heights, alone)
        covered, rows = np.flatnonzero(coverage > 0), firsts(widths.repeat(heights))
        in_masks = ranges(corners[:, 1], heights) * self._strides[mask].repeat(heights)
        in_masks += (self._starts[mask] + corners[:, 0]).repeat(heights)
        in_a_row = np.diff(covered.searchsorted(rows), append=len(covered))
        where = covered + (in_masks - rows).repeat(in_a_row)
        return where, coverage[covered], np.add.reduceat(in_a_row, firsts(heights))


def _spread(owners: NDArray[np.int32]) -> None:
    """Each pixel that has no owner gets the nearest one."""
    is_free = owners == 0
    _, nearest = cv2.distanceTransformWithLabels(is_free.view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
    if not is_free.all():
        owners[:] = owners[~is_free].take(nearest - 1)  # Labels count the owned pixels, row by row.
