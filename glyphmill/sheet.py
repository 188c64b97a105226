"""How the flat sheet of a page lies in its image: what the transforms of the sheet stage work on."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.outline import Points, as_complex, as_points

Map = Callable[[Points], Points]  # from (N, 2) to (N, 2)
Finish = Callable[[NDArray[Any], "Sheet"], NDArray[Any]]
_NODE = 8  # pixels between the points at which the way back is worked out
_STEPS, _CLOSE, _NUDGE = 12, 0.01, 0.25  # of Newton's method; the last two in pixels


@dataclass
class Sheet:
    """How the paper of a page lies in its image. A transform of the sheet stage changes it and returns it.

    Lengths are in pixels, with y down. Outlines and boxes go through the maps before anything is rasterized, so a map
    costs little and blurs nothing. Where the maps would take text out of the image, the sheet is afterwards moved, and
    made smaller if it must be.

    Attributes:
        width: This is the width of the flat sheet.
        height: This is its height.
        em: This is the size of its body text.
        image_size: These are the image's width and height, which are at first the sheet's.
        maps: One after the other, these functions take (N, 2) points from the flat sheet to the image. Each must be
            smooth and one to one, also somewhat beyond the sheet, and must move each point by itself.
        hidden: The words in these polygons of the flat sheet cannot be read, as in a hole, and are marked `ignore`.
        finishes: These functions take the painted RGB pixels and the sheet as it lies in the end, and return new
            pixels, such as with the shade of a fold. They run before the image stage, and may work in place.

    Example:
        def transform(sheet: Sheet, *, sag: float = 0.5) -> Sheet:
            drop = (0, sag * sheet.em)
            sheet.maps.append(lambda points: points + np.outer(np.sin(np.pi * points[:, 0] / sheet.width), drop))
            return sheet
    """

    width: int
    height: int
    em: float
    image_size: tuple[int, int]
    text_boxes: Points  # (texts, 4): left, top, right and bottom of each text's ink on the flat sheet
    maps: list[Map] = field(default_factory=list)
    hidden: list[Points] = field(default_factory=list)
    finishes: list[Finish] = field(default_factory=list)

    def to_image(self, points: Points) -> Points:
        points = np.asarray(points, float)
        for own in self.maps:
            points = own(points)
        return points

    def to_flat(self, points: Points) -> Points:
        """The reverse, by Newton's method. It is meant for a grid of points, and not for every pixel."""
        wanted = as_complex(points)

        def moved(flat: NDArray[Any]) -> NDArray[Any]:
            return as_complex(self.to_image(as_points(flat)))

        # From the middle, a step can overshoot the horizon of a steep view, so it starts where the corners suggest.
        size = self.width, self.height
        ends = np.float32([(0, 0), (size[0], 0), size, (0, size[1])])  # type: ignore[arg-type]
        back = cv2.getPerspectiveTransform(self.edge(1).astype(np.float32), ends)  # type: ignore[call-overload]
        flat = as_complex(cv2.perspectiveTransform(as_points(wanted)[None], back)[0].clip(0, size))
        longest = math.hypot(self.width, self.height)
        for _ in range(_STEPS):
            if np.abs(miss := wanted - (here := moved(flat))).max(initial=0) < _CLOSE:
                break
            across, down = ((moved(flat + nudge) - here) / _NUDGE for nudge in (_NUDGE, _NUDGE * 1j))
            area = (across.conj() * down).imag
            step = ((miss.conj() * down).imag + 1j * (across.conj() * miss).imag) / np.where(area, area, np.inf)
            flat = flat + step / np.maximum(np.abs(step) / longest, 1)
        return as_points(flat)

    def edge(self, count: int = 32) -> Points:
        """The sheet's edge in the image, clockwise from its top left corner, with so many points on each side."""
        corners = np.array([0, self.width, complex(self.width, self.height), self.height * 1j, 0])
        return self.to_image(as_points(np.linspace(corners[:-1], corners[1:], count, endpoint=False).T.ravel()))

    def in_image(self, flat: NDArray[Any], size: tuple[int, int] | None = None) -> NDArray[Any]:
        """A picture of the whole flat sheet, of any resolution, as it lies in the image. Its edges go on beyond it.

        With `size`, the result has that many pixels in place of the image's, which is enough for a smooth shade.
        """
        size, (wide, high) = size or self.image_size, self.image_size
        if not self.maps and (wide, high) == (self.width, self.height):
            return flat if flat.shape[1::-1] == size else cv2.resize(flat, size)
        scale = flat.shape[1] / self.width, flat.shape[0] / self.height
        sources = self.sources((0, 0, wide, high), lambda points: points * scale, size)
        return cv2.remap(flat, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def on_the_flat(self, image: NDArray[Any], size: tuple[int, int]) -> NDArray[Any]:
        """The reverse: from a picture of the image's size, one of the whole flat sheet that has this size."""
        scale = self.width / size[0], self.height / size[1]
        return cv2.remap(image, _sources(lambda nodes: self.to_image(nodes * scale), size), None, cv2.INTER_LINEAR)

    def sources(self, part: tuple[int, int, int, int], then: Map, size: tuple[int, int] | None = None) -> NDArray[Any]:
        """For `cv2.remap`: whence each pixel comes in a part of the image, given as left, top, width and height.

        `then` leads on from the flat sheet to the picture that is to be warped.
        """
        (left, top, wide, high), size = part, size or part[2:]
        scale = wide / size[0], high / size[1]
        return _sources(lambda nodes: then(self.to_flat(nodes * scale + (left, top))), size)


def _sources(whence: Map, size: tuple[int, int]) -> NDArray[Any]:
    # Enlarged, the nodes become the centres of the pixels. The rim of nodes keeps the outermost pixels exact.
    columns, rows = (math.ceil(side / _NODE) + 2 for side in size)
    x, y = np.meshgrid((np.arange(columns) - 0.5) * _NODE, (np.arange(rows) - 0.5) * _NODE)
    nodes = (whence(np.stack([x.ravel(), y.ravel()], axis=1)) - 0.5).astype(np.float32).reshape(rows, columns, 2)
    return cv2.resize(nodes, None, fx=_NODE, fy=_NODE)[_NODE : _NODE + size[1], _NODE : _NODE + size[0]]
