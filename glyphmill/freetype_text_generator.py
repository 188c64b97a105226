"""Anchor points in and out of FreeType.

freetype-py copies points and pixels into Python lists, so this calls its C functions on our own buffers.
"""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes import addressof, byref, c_char, c_char_p, c_int, c_long, c_short, c_ubyte, c_ushort, c_void_p, string_at
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import freetype
import numpy as np
from freetype import raw
from numpy.typing import NDArray

from glyphmill.errors import GlyphmillError
from glyphmill.outline import Ends, Metrics, Outline, Points, moved_by

Box = tuple[float, float, float, float]  # least x, least y, greatest x, greatest y
Axes = dict[str, tuple[float, float, float]]  # tag: least, default, greatest

FT_POS = np.dtype(c_long)
_LOAD_PPEM = 1024
_UNITS_PER_EM = _LOAD_PPEM * 64
_LOAD_FLAGS = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
_POSTSCRIPT_ORIENTATION, _OS2_TABLE, _GREY_PIXELS = 1, 2, 2
BOX_UNITS = 4096.0  # Points are multiplied by this to be measured, since FreeType takes whole numbers.
MOST_POINTS = 30_000  # FreeType counts them in 16 bits.
# It also walks the whole outline again for each band of rows that fills its pool, so a line goes faster in parts.
FILLED_WHOLE, _FILLED_IN_A_PART = 600, 200


class Contours(ctypes.Structure):
    """FT_Outline, whose arrays can be given as bytes or addresses."""

    _fields_ = (
        ("n_contours", c_short), ("n_points", c_short),
        ("points", c_char_p), ("tags", c_char_p), ("contours", c_char_p), ("flags", c_int),
    )  # fmt: skip

    def box(self) -> Sequence[float]:
        raw.FT_Outline_Get_BBox(byref(self), box := _BBox())
        return box[:]

    def filled(self, width: int, height: int) -> NDArray[np.uint8] | None:
        """Of points from `for_filling`. None if a row crosses more edges than FreeType's pool holds."""
        return _filled_in_turn([self], width, height)


class _Bitmap(ctypes.Structure):
    """FT_Bitmap, whose buffer can be given as an address."""

    _fields_ = (
        ("rows", c_int), ("width", c_int), ("pitch", c_int), ("buffer", c_void_p),
        ("num_grays", c_short), ("pixel_mode", c_ubyte), ("palette_mode", c_ubyte), ("palette", c_void_p),
    )  # fmt: skip


_BBox = c_long * 4
_LIBRARY = freetype.get_handle()
_get_table = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_int)(("FT_Get_Sfnt_Table", raw._lib))


class _MappedFile:
    """A stream that reads as the file's own pages, so that processes share them and unused ones stay on disk."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> Any:
        pages = np.memmap(self._path, np.uint8, "r") if self._path.stat().st_size else np.zeros(0, np.uint8)
        view: Any = (c_char * len(pages)).from_address(pages.ctypes.data)
        view.pages = pages  # freetype-py keeps the view for as long as the face.
        return view


def open_freetype(path: Path, index: int = 0) -> Any:
    # On Windows FreeType takes a path in the local code page. Elsewhere a map would use up a file descriptor.
    return freetype.Face(_MappedFile(path) if sys.platform == "win32" else str(path), index)


class Face:
    """One face of a TTF, OTF or collection file."""

    def __init__(self, path: Path, index: int = 0) -> None:
        self.path, self.index = path, index
        try:
            self.freetype = open_freetype(path, index)
            if not self.freetype.is_scalable:
                raise GlyphmillError(f"{path.name} holds bitmaps and no outlines.")
            self.freetype.set_char_size(_UNITS_PER_EM)
            axes = self.freetype.get_variation_info().axes if self.freetype.has_multiple_masters else ()
        except freetype.FT_Exception as error:
            reason = str(error).removeprefix("FT_Exception:").strip(" ()")
            raise GlyphmillError(f"{path.name} is not a readable font: {reason}.") from None
        self.axes: Axes = {axis.tag: (axis.minimum, axis.default, axis.maximum) for axis in axes}
        self._handle = self.freetype._FT_Face
        self._slot = self._handle.contents.glyph.contents.outline
        self._coordinates: list[float] | None = None  # CFF2 glyphs load only once these have been set.
        self._lock = threading.Lock()
        self.space = self.glyph_index(" ")
        self.metrics = Metrics(0.55, 0.0, 1 / self.freetype.units_per_EM)
        body = [glyph for c in "aemnosx" if (i := self.glyph_index(c)) and (glyph := self.load(i))]
        if body:
            heights = np.concatenate([glyph.points[:, 1] for glyph in body])
            self.metrics = self.metrics._replace(body_top=heights.max(), body_bottom=heights.min())
            tops = sorted(glyph.points[:, 1].max() for glyph in body)
            stems = [glyph for c in "hlnp" if (i := self.glyph_index(c)) and (glyph := self.load(i))]
            x_height = min(max(float(tops[len(tops) // 2]), 0.15), 1.0)
            self.metrics = self.metrics._replace(x_height=x_height, slant=_slant(stems) if stems else 0.0)

    @cached_property
    def weight(self) -> int:
        """The weight that the font declares, 400 being regular."""
        table = _get_table(self._handle, _OS2_TABLE)
        declared = (c_ushort * 3).from_address(table)[2] if table else 0
        return declared if 100 <= declared <= 1000 else 400

    def glyph_index(self, character: str) -> int:
        """0 when the font does not map the character."""
        return int(raw.FT_Get_Char_Index(self._handle, ctypes.c_ulong(ord(character))))

    def advance(self, index: int) -> float:
        """In em, at the default weight."""
        with self._lock:
            self._vary({})
            return float(self.freetype.get_advance(index, freetype.FT_LOAD_NO_SCALE) * self.metrics.font_unit)

    def load(self, index: int, axes: dict[str, float] | None = None, thicken: float = 0) -> Outline | None:
        """A glyph's outline, or None when it has no ink. Strokes grow `thicken` em wider."""
        with self._lock:
            self._vary(axes or {})
            if raw.FT_Load_Glyph(self._handle, index, _LOAD_FLAGS):
                raise GlyphmillError(f"{self.path.name} is damaged: glyph {index} cannot be read.")
            slot, pointer = self._slot, byref(self._slot)
            if slot.n_points < 3:
                return None
            if raw.FT_Outline_Get_Orientation(pointer) == _POSTSCRIPT_ORIENTATION:
                raw.FT_Outline_Reverse(pointer)
            if thicken:
                raw.FT_Outline_Embolden(pointer, c_long(round(thicken * _UNITS_PER_EM)))
            box = _BBox()
            raw.FT_Outline_Get_CBox(pointer, box)
            points = np.frombuffer(string_at(slot.points, slot.n_points * 2 * FT_POS.itemsize), FT_POS)
            tags, ends = string_at(slot.tags, slot.n_points), slot.contours[: slot.n_contours]
        left, bottom, right, top = box[:]
        size = (max(right, 0) - min(left, 0) + max(top, 0) - min(bottom, 0)) / (2 * _UNITS_PER_EM)
        in_em = points.reshape(-1, 2) * (1 / _UNITS_PER_EM)
        glyph = Outline(in_em, tags, np.array(ends, np.int16), (0,), size, self.metrics)
        stray = any(end - before < 3 for before, end in pairwise([-1, *ends]))
        return _without_stray_points(glyph) if stray else glyph

    def _vary(self, axes: dict[str, float]) -> None:
        wanted = [axes.get(tag, default) for tag, (_, default, _) in self.axes.items()]
        if wanted and wanted != self._coordinates:
            self.freetype.set_var_design_coords(wanted)
            self._coordinates = wanted


def _slant(stems: list[Outline]) -> float:
    """The median slope of their steep edges, by height."""
    across, up = np.concatenate([np.diff(glyph.points, axis=0) for glyph in stems]).T
    if not (steep := abs(across) < 1.5 * abs(up)).any():
        return 0.0
    slopes = across[steep] / up[steep]
    heights = abs(up[steep])[order := slopes.argsort(kind="stable")].cumsum()
    return round(float(slopes[order[heights.searchsorted(heights[-1] / 2)]]), 3)


def _without_stray_points(glyph: Outline) -> Outline | None:
    """Contours of one or two points hold no ink, but would count in the bounding box."""
    lengths = np.diff(glyph.contour_ends, prepend=-1)
    real = lengths >= 3
    kept = np.repeat(real, lengths)
    if not real.any():
        return None
    return glyph._replace(
        points=glyph.points[kept],
        tags=np.frombuffer(glyph.tags, np.uint8)[kept].tobytes(),
        contour_ends=(np.cumsum(lengths[real]) - 1).astype(np.int16),
    )


def bounds(outline: Outline) -> Box:
    """The exact box of the curves, which their control points may pass."""
    if len(outline.tags) <= MOST_POINTS:
        return _bounds(outline.points, outline.tags, outline.contour_ends)
    lefts, lows, rights, highs = zip(*(_bounds(*part) for part in _parts(outline, MOST_POINTS)), strict=True)
    return min(lefts), min(lows), max(rights), max(highs)


def _bounds(points: Points, tags: bytes, ends: Ends) -> Box:
    left, low, right, high = contours((points * BOX_UNITS).astype(FT_POS).tobytes(), tags, ends).box()
    return left / BOX_UNITS, low / BOX_UNITS, right / BOX_UNITS, high / BOX_UNITS


def rasterize(outline: Outline, width: int, height: int) -> NDArray[np.uint8]:
    """How much of each pixel the outline covers, 0 to 255. Here the points are in pixels, y down."""
    if len(outline.tags) <= FILLED_WHOLE or len(outline.glyph_starts) == 1:
        return _filled(outline.points, outline.tags, outline.contour_ends, width, height)
    coverage = np.zeros((height, width), np.uint8)
    for points, tags, ends in _parts(outline, _FILLED_IN_A_PART):
        left, top, wide, high = cv2.boundingRect(points.astype(np.float32))
        right, bottom, left, top = max(left + wide + 1, 0), max(top + high + 1, 0), max(left, 0), max(top, 0)
        if (window := coverage[top:bottom, left:right]).size:
            cv2.add(window, _filled(moved_by(points, -left, -top), tags, ends, *window.shape[::-1]), window)
    return coverage


def rasterize_apart(outline: Outline, glyphs: Iterable[int], width: int, height: int) -> NDArray[np.uint8]:
    """As `rasterize` and twice as quick, where these glyphs share no pixel and the others have no ink."""
    fixed, tags, ends = for_filling(outline.points).astype(FT_POS), outline.tags, outline.contour_ends
    cuts = [*outline.glyph_starts, len(tags)]
    firsts, parts = ends.searchsorted(cuts).tolist(), []
    for at in glyphs:
        start, stop = cuts[at : at + 2]
        parts.append(contours(fixed[start:stop].tobytes(), tags[start:stop], ends[firsts[at] : firsts[at + 1]] - start))
    coverage = _filled_in_turn(parts, width, height)
    return rasterize(outline, width, height) if coverage is None else coverage


def rasterize_each(
    points: Points,
    tags: NDArray[np.uint8],
    is_end: NDArray[np.bool_],
    counts: NDArray[np.intp],
    widths: NDArray[np.intp],
    heights: NDArray[np.intp],
    otherwise: Callable[[int], NDArray[np.uint8]],
) -> NDArray[np.uint8]:
    """Many small shapes of `counts` points each, whose images lie end to end. `is_end` marks where contours close.

    `otherwise` gives the image of a shape that is too much for one call.
    """
    stops, ends, areas = counts.cumsum(), np.flatnonzero(is_end), widths * heights
    starts, offsets = stops - counts, areas.cumsum() - areas
    first_ends = ends.searchsorted(starts)
    end_counts = ends.searchsorted(stops) - first_ends
    fixed, own_ends = for_filling(points).astype(FT_POS), (ends - starts.repeat(end_counts)).astype(np.int16)
    pixels = np.zeros(areas.sum(), np.uint8)
    places = (address(fixed) + fixed.strides[0] * starts, address(tags) + starts, address(own_ends) + 2 * first_ends)
    shapes = map(Contours, *(column.tolist() for column in (end_counts, counts, *places)))
    images = np.stack([heights, widths, -widths, address(pixels) + offsets], axis=1).tolist()
    for at, (shape, image, count) in enumerate(zip(shapes, images, counts.tolist(), strict=True)):
        bitmap = _Bitmap(*image, 256, _GREY_PIXELS)
        if count > MOST_POINTS or raw.FT_Outline_Get_Bitmap(_LIBRARY, byref(shape), byref(bitmap)):
            pixels[offsets[at] :][: areas[at]] = otherwise(at).ravel()
    return pixels


def _filled_in_turn(parts: Iterable[Contours], width: int, height: int) -> NDArray[np.uint8] | None:
    """Each overwrites the pixels that it touches."""
    pixels = bytearray(width * height)
    # A negative pitch puts y = 0 in the first row.
    bitmap = byref(_Bitmap(height, width, -width, address(pixels), 256, _GREY_PIXELS))
    for part in parts:
        if raw.FT_Outline_Get_Bitmap(_LIBRARY, byref(part), bitmap):
            return None
    return np.ndarray((height, width), np.uint8, pixels)


def _filled(points: Points, tags: bytes, ends: Ends, width: int, height: int) -> NDArray[np.uint8]:
    if (
        coverage := contours(for_filling(points).astype(FT_POS).tobytes(), tags, ends).filled(width, height)
    ) is not None:
        return coverage
    if width < 64:
        raise GlyphmillError("FreeType cannot fill this outline.")
    half = width // 2
    right = _filled(moved_by(points, -half, 0), tags, ends, width - half, height)
    return np.hstack([_filled(points, tags, ends, half, height), right])


def contours(points: bytes | int, tags: bytes, ends: Ends) -> Contours:
    return Contours(len(ends), len(tags), points, tags, (ends if ends.itemsize == 2 else ends.astype("h")).tobytes())


def for_filling(points: Points) -> Points:
    """In 64ths of a pixel, to be cut to whole numbers."""
    return points * 64.0 + 0.5


def address(buffer: Any) -> int:
    return addressof(c_char.from_buffer(buffer))


def _parts(outline: Outline, most: int) -> Iterator[tuple[Points, bytes, Ends]]:
    """The outline in runs of whole glyphs, of about this many points."""
    points, tags, ends = outline[:3]
    cuts = [0]
    for start, stop in pairwise([*outline.glyph_starts, len(tags)]):
        if stop - cuts[-1] > most and start > cuts[-1]:
            cuts.append(start)
    cuts.append(len(tags))
    for (start, stop), (first, last) in zip(pairwise(cuts), pairwise(ends.searchsorted(cuts).tolist()), strict=True):
        yield points[start:stop], tags[start:stop], ends[first:last] - start
