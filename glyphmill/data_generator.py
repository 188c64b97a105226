"""Row to Sample: the stages in order. Nothing here draws a random value that the row does not fix."""

from collections.abc import Iterable, Sequence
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
from glyphmill.steps import Eased, Plan, Step
from glyphmill.transform_files import Transform
from glyphmill.values import Row

MAX_CANVAS_PIXELS = 16_000_000
MAX_EASINGS = 100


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
        record = Record() if record is None else record
        try:
            for _ in range(MAX_EASINGS):
                try:
                    picture = self._draw(row, record)
                    return Sample(row | record, picture.pixels, picture.mask, eased)
                except Eased as easing:
                    row = {name: value for name, value in (row | easing.changes).items() if value is not None}
                    eased += (easing.step.transform.name,)
            raise GlyphmillError(f"{eased[-1]} leaves too little of the text, whatever its values.")
        except GlyphmillError as error:
            raise GlyphmillError(
                f"Cannot draw {row['text'][:40]!r} in {row['font_file']}: {error}"
            ) from error

    def _draw(self, row: Row, record: Record) -> Picture:
        plan, photos = self._plan(row), self.photos

        outline = lay_out(self._face(row), row["text"], row["font_weight"], row.get("font_axes") or "")
        for step in plan.outline:
            outline = step(outline, row, photos, record)

        frame = Frame()
        for step in plan.frame:
            frame = step(frame, row, photos, record)
        coverage = self._ink(place(outline, frame, plan.reach(row), record), plan, row, record)

        layers = Layers(coverage, coverage)
        for step in plan.paint:
            layers = step(layers, row, photos, record)

        painted = picture = Picture(paint(layers, record), layers.mask.view)
        for step in plan.image:
            picture = step(picture, row, photos, record)
        if not legibility.plainly_visible(picture.pixels, coverage):
            self._ease_what_hides_the_text(painted, coverage, plan.image, row)
        return picture

    def _ink(self, placed: Placed, plan: Plan, row: Row, record: Record) -> Pixels:
        """Rasterize once: at the final size, or at the canvas's if an ink transform counts in its pixels."""
        outline, width, height, scale = placed
        size = width, height
        if plan.needs_canvas and (zoom := min(1 / scale, (MAX_CANVAS_PIXELS / width / height) ** 0.5)) > 1:
            size, scale = (round(width * zoom), round(height * zoom)), scale * zoom
            outline = outline.moved(outline.points * (size[0] / width, size[1] / height))
        ink = Ink(rasterize(outline, *size), scale)
        for step in plan.ink:
            before, ink = ink, step(ink, row, self.photos, record)
            if not step.transform.any_scale and not legibility.keeps_some_text(before.coverage, ink.coverage):
                raise step.eased(row)
        if ink.coverage.shape == (height, width):
            return ink.coverage
        return np.asarray(cv2.resize(ink.coverage, (width, height), interpolation=cv2.INTER_AREA))

    def _ease_what_hides_the_text(
        self, picture: Picture, coverage: Pixels, steps: list[Step], row: Row
    ) -> None:
        if coverage.max() < legibility.LEAST_CONTRAST:
            raise GlyphmillError("its strokes would be too faint to see. Raise --size or --font_weight.")
        least = min(legibility.LEAST_CONTRAST, legibility.contrast(picture.pixels, coverage) / 2)
        contrasts = []
        for step in steps:
            picture = step(picture, row, self.photos, Record())
            contrasts.append(legibility.contrast(picture.pixels, coverage))
        if contrasts and contrasts[-1] < least:
            raise next(step for step, left in zip(steps, contrasts, strict=True) if left < least).eased(row)

    def _plan(self, row: Row) -> Plan:
        if (plan := self._plans.get(columns := tuple(row))) is None:
            plan = self._plans[columns] = Plan(self.transforms, row)
        return plan

    def _face(self, row: Row) -> Face:
        if (font := self.fonts.get(row["font_file"])) is None:
            raise GlyphmillError("that font is not one of this dataset's.")
        return open_face(font.path, font.sha256, row.get("font_face", 0))
