"""Row to Sample: the stages in order. Nothing here draws a random value that the row does not fix."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

import cv2
import numpy as np

from glyphmill import legibility
from glyphmill.errors import GlyphmillError
from glyphmill.files import Asset
from glyphmill.font_library.opening import open_face
from glyphmill.framing import Placed, place
from glyphmill.freetype_text_generator import Face, rasterize
from glyphmill.layout import lay_out
from glyphmill.painting import paint
from glyphmill.photos import Photos
from glyphmill.sample import Sample
from glyphmill.stages import Frame, Ink, Layers, Picture, Pixels, Record
from glyphmill.steps import Batch, Eased, Plan, Step
from glyphmill.transform_files import Transform
from glyphmill.values import Row, filled

MAX_CANVAS_PIXELS = 16_000_000
MAX_EASINGS = 100
_BATCH = 64


class Generator:
    def __init__(self, transforms: Sequence[Transform], fonts: Iterable[Asset], photos: Photos) -> None:
        self.transforms, self.photos = transforms, photos
        self.fonts = {font.name: font for font in fonts}
        self._plans: dict[tuple[str, ...], Plan] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self.transforms, list(self.fonts.values()), self.photos)

    def generate(self, row: Row, record: Record | None = None) -> Sample:
        """The sample's row adds what was measured. Where a transform would lose the text, it holds weaker values."""
        eased: tuple[str, ...] = ()
        try:
            for _ in range(MAX_EASINGS):
                try:
                    (sample,) = self._draw(Batch([row], [Record() if record is None else record], self.photos))
                    sample.eased = eased
                    return sample
                except Eased as easing:
                    row = filled(row | easing.changes)
                    eased += (easing.step.transform.name,)
            raise GlyphmillError(f"{eased[-1]} leaves too little of the text, whatever its values.")
        except GlyphmillError as error:
            raise GlyphmillError(f"Cannot draw {row['text'][:40]!r} in {row['font_file']}: {error}") from error

    def generate_all(self, rows: Iterable[Row]) -> Iterator[list[Sample]]:
        """The same samples in batches, faster: one step over many rows keeps its code in the processor's caches."""
        for _, alike in groupby(rows, dict.keys):
            while batch := list(islice(alike, _BATCH)):
                try:
                    samples = self._draw(Batch(batch, [Record() for _ in batch], self.photos))
                except (Eased, GlyphmillError):
                    samples = list(map(self.generate, batch))
                yield samples

    def _draw(self, batch: Batch) -> list[Sample]:
        rows, records = batch.rows, batch.records
        plan = self._plan(rows[0])

        outlines = [lay_out(self._face(r), r["text"], r["font_weight"], r.get("font_axes") or "") for r in rows]
        outlines = batch.through(plan.outline, outlines)
        frames = batch.through(plan.frame, [Frame() for _ in rows])
        placed = list(map(place, outlines, frames, plan.reaches(rows), records))

        if plan.needs_canvas:  # One at a time, since a canvas can be large.
            coverages = [_ink([one], plan, batch.only(at))[0] for at, one in enumerate(placed)]
        else:
            coverages = _ink(placed, plan, batch)

        layers = batch.through(plan.paint, list(map(Layers, coverages, coverages)))
        painted = list(map(paint, layers, records))
        pictures = batch.through(plan.image, painted)

        for at, (picture, coverage) in enumerate(zip(pictures, coverages, strict=True)):
            if not legibility.plainly_visible(picture.pixels, coverage):
                _ease_what_hides_the_text(painted[at], coverage, plan.image, batch.only(at))
        return [Sample(row | record, p.pixels, p.mask) for row, record, p in zip(rows, records, pictures, strict=True)]

    def _plan(self, row: Row) -> Plan:
        if (plan := self._plans.get(columns := tuple(row))) is None:
            plan = self._plans[columns] = Plan(self.transforms, row)
        return plan

    def _face(self, row: Row) -> Face:
        if (font := self.fonts.get(row["font_file"])) is None:
            raise GlyphmillError("that font is not one of this dataset's.")
        return open_face(font.path, font.sha256, row.get("font_face", 0))


def _ink(placed: list[Placed], plan: Plan, batch: Batch) -> list[Pixels]:
    """Rasterize once: at the final size, or at the canvas's if an ink transform counts in its pixels."""
    drawn = list(map(_on_canvas, placed)) if plan.needs_canvas else placed
    inks = [Ink(rasterize(outline, width, height), scale) for outline, width, height, scale in drawn]
    for step in plan.ink:
        before, inks = inks, batch.through([step], inks)
        if not step.transform.any_scale and not legibility.keeps_some_text(before[0].coverage, inks[0].coverage):
            raise step.eased(batch.rows[0])
    return [_resized(ink.coverage, one.width, one.height) for ink, one in zip(inks, placed, strict=True)]


def _on_canvas(placed: Placed) -> Placed:
    outline, width, height, scale = placed
    zoom = max(1, min(1 / scale, (MAX_CANVAS_PIXELS / width / height) ** 0.5))
    wide, high = round(width * zoom), round(height * zoom)
    return Placed(outline.moved(outline.points * (wide / width, high / height)), wide, high, scale * zoom)


def _resized(coverage: Pixels, width: int, height: int) -> Pixels:
    if coverage.shape == (height, width):
        return coverage
    return np.asarray(cv2.resize(coverage, (width, height), interpolation=cv2.INTER_AREA))


def _ease_what_hides_the_text(picture: Picture, coverage: Pixels, steps: list[Step], one: Batch) -> None:
    if coverage.max() < legibility.LEAST_CONTRAST:
        raise GlyphmillError("its strokes would be too faint to see. Raise --size or --font_weight.")
    least = min(legibility.LEAST_CONTRAST, legibility.contrast(picture.pixels, coverage) / 2)
    contrasts = []
    for step in steps:
        (picture,) = one.through([step], [picture])
        contrasts.append(legibility.contrast(picture.pixels, coverage))
    if contrasts and contrasts[-1] < least:
        raise next(step for step, left in zip(steps, contrasts, strict=True) if left < least).eased(one.rows[0])
