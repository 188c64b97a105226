"""Row to Sample: the stages in order. Nothing here draws a random value that the row does not fix."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

from glyphmill.drawing.boxes import ground_truth
from glyphmill.drawing.easing import keep_identity
from glyphmill.drawing.framing import LEAST_EM_IN_WORDS, Placements, place
from glyphmill.drawing.identity.rivals import MOST_CLASSES
from glyphmill.drawing.inking import ink
from glyphmill.drawing.legibility import keep_visible
from glyphmill.drawing.other_text import other_text
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.steps import Drawing, Plan, through
from glyphmill.errors import DoesNotFit, GlyphmillError
from glyphmill.font_library.opening import open_face
from glyphmill.outline import Outline
from glyphmill.pixels.painting import paint
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Noise
from glyphmill.recipes.transform_files import Transform
from glyphmill.stages import Frame, Layers, Lettering, Pixels, Style
from glyphmill.system.assets import Asset
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.idle import without_idle_parts
from glyphmill.typesetting.layout import Typeset, lay_out
from glyphmill.values import Row, drawn_text

MAX_EASINGS = 100
_BATCH = 256
_A_LINE, _TALLEST_LINE = 1.5, 3  # the height of a crop of one line, in em: as a rule, and at most
# Given a position and the number of the attempt, a row in place of one that does not fit; or None.
Instead = Callable[[int, int], Row | None]


class Generator:
    def __init__(
        self,
        transforms: Sequence[Transform],
        fonts: Iterable[Asset],
        photos: Photos,
        least_em: float = LEAST_EM_IN_WORDS,
        classes: str | None = "",
    ) -> None:
        """`classes` are the characters that the images must tell apart, where each shows one.

        None is for stored rows that have passed already: they are not compared with their plain glyphs again.
        """
        self.transforms, self.photos, self._least_em = transforms, photos, least_em
        self._classes = "" if classes and len(classes) > MOST_CLASSES else classes
        self.fonts = {font.name: font for font in fonts}
        self._plans: dict[tuple[str, ...], Plan] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self.transforms, list(self.fonts.values()), self.photos, self._least_em, self._classes)

    def generate(self, row: Row, is_fresh: bool = False) -> Sample:
        """The sample's row adds what was measured. Where a transform would lose the text, it holds weaker values."""
        try:
            (sample,) = self._settled([row], is_fresh)
        except GlyphmillError as error:
            raise type(error)(f"Cannot draw {row['text'][:40]!r} in {row['font_file']}: {error}") from error
        assert sample
        return sample

    def generate_all(self, rows: Sequence[Row], instead: Instead | None = None) -> Iterator[list[Sample]]:
        """The same samples, faster, in batches. All rows must have the same columns.

        Rows that others may stand in for are fresh from the sampler, so their noise may be drawn again too.
        """
        for first in range(0, len(rows), _BATCH):
            yield self._all_fitting(rows[first : first + _BATCH], first, instead)

    def _all_fitting(self, rows: Sequence[Row], first: int, instead: Instead | None) -> list[Sample]:
        """Halving finds the rows at fault, and keeps the others in batches."""
        if len(rows) == 1:
            return [self._fitting(rows[0], first, instead)]
        samples = None
        with suppress(GlyphmillError):
            samples = self._settled(rows, instead is not None)
        if samples:
            return [sample or self._fitting(rows[at], first + at, instead) for at, sample in enumerate(samples)]
        half = len(rows) // 2
        return self._all_fitting(rows[:half], first, instead) + self._all_fitting(rows[half:], first + half, instead)

    def _fitting(self, row: Row, position: int, instead: Instead | None) -> Sample:
        attempt = 0
        while True:
            try:
                sample = self.generate(row, instead is not None)
            except DoesNotFit:
                attempt += 1
                if not (another := instead and instead(position, attempt)):
                    raise
                row = another
            else:
                sample.redrawn = attempt > 0
                return sample

    def _settled(self, rows: Sequence[Row], are_fresh: bool) -> list[Sample | None]:
        """Rows are drawn until none is eased. None is for text that is too small."""
        pending = drawings = list(map(Drawing, rows, repeat(are_fresh)))
        samples: dict[Drawing, Sample] = {}
        for _ in range(MAX_EASINGS):
            samples |= self._draw(pending)
            if not (easings := {drawing: drawing.easing for drawing in pending if drawing.easing}):
                return list(map(samples.get, drawings))
            for drawing, easing in easings.items():
                samples.pop(drawing, None)
                drawing.begin_again(easing)
            pending = list(easings)
        raise GlyphmillError(f"{easing.transform} leaves too little of the text at any value.")

    def _draw(self, drawings: list[Drawing]) -> dict[Drawing, Sample]:
        plan = self._plan(drawings[0].row)
        styles = through(plan.layout, [Style(language=d.row.get("language")) for d in drawings], drawings)
        for at in plan.needing_centre_lines(drawings):
            styles[at].centre_lines = True
        texts = list(map(self._lay_out, drawings, styles))
        outlines = through(plan.outline, [text.outline for text in texts], drawings)
        if self._classes is not None:
            keep_identity(texts, outlines, plan.risky, drawings, self._classes)
        frames = through(plan.frame, [Frame() for _ in drawings], drawings)
        # What is too small leaves its batch, so that the rest need not be set again.
        written = [own for own in zip(drawings, styles, texts, outlines, frames, strict=True) if not own[0].easing]
        try:
            return self._finished(plan, *map(list, zip(*written, strict=True))) if written else {}
        except DoesNotFit as error:
            if not 0 < len(error.positions) < len(written):
                raise
            fitting = [own for at, own in enumerate(written) if at not in error.positions]
        return self._finished(plan, *map(list, zip(*fitting, strict=True)))

    def _finished(
        self,
        plan: Plan,
        drawings: list[Drawing],
        styles: list[Style],
        texts: list[Typeset],
        outlines: list[Outline],
        frames: list[Frame],
    ) -> dict[Drawing, Sample]:
        rows, records = [drawing.row for drawing in drawings], [drawing.record for drawing in drawings]
        placements = place(outlines, frames, plan.reaches(drawings), records, self._least_em)
        coverages = ink(placements, plan, drawings)
        for at, drawing in enumerate(drawings) if plan.needs_lettering else ():
            other = partial(self._other_text, plan, rows[at], styles[at], placements, at)
            drawing.lettering = _lettering(texts[at], coverages[at], placements.ems[at], other)
        layers = through(plan.paint, list(map(Layers, coverages, coverages)), drawings)
        painted = paint(layers, records)
        pictures = through(plan.image, painted, drawings)
        keep_visible(coverages, layers, painted, pictures, plan.image, drawings)

        # Each sample holds only its own parts, so that keeping one does not keep its batch in memory.
        parts = repeat(plan.outline), rows, texts, outlines, placements.matrices, [own.mask for own in layers]
        truths = map(partial, repeat(ground_truth), *parts)
        made = rows, records, pictures, [own.coverage for own in layers], truths, [d.eased for d in drawings]
        return dict(zip(drawings, map(Sample, *made), strict=True))

    def _other_text(self, plan: Plan, row: Row, style: Style, placements: Placements, at: int) -> Pixels:
        font = self._main_font(row)
        text = other_text(drawn_text(row), font.face, Noise(row["noise_seed"], "other text"))
        try:
            (outline,) = through(plan.outline, [lay_out(text, font, (), style).outline], [Drawing(row)])
        except GlyphmillError:  # The font has no ink for it, and the page stays blank.
            return np.zeros((placements.heights[at], placements.widths[at]), np.uint8)
        return placements.in_place_of(at, outline)

    def _plan(self, row: Row) -> Plan:
        if (plan := self._plans.get(columns := tuple(row))) is None:
            plan = self._plans[columns] = Plan(self.transforms, row, self.photos)
        return plan

    def _lay_out(self, drawing: Drawing, style: Style) -> Typeset:
        row = drawing.row
        others = [(start, stop, self._font(*named)) for start, stop, *named in row.get("fallback_fonts") or ()]
        typeset = lay_out(drawn_text(row), self._main_font(row), others, style)
        if changes := without_idle_parts(row, typeset):
            drawing.row = row | changes
        return self._lay_out(drawing, style) if "text" in changes else typeset

    def _main_font(self, row: Row) -> FontAt:
        return self._font(row["font_file"], row.get("font_face"), row["font_weight"], row.get("font_axes"))

    def _font(self, name: str, face: int | None, weight: float, axes: str | None) -> FontAt:
        if (file := self.fonts.get(name)) is None:
            raise GlyphmillError(f"{name} is not one of this dataset's fonts.")
        return FontAt(open_face(file.path, file.sha256, face or 0), weight, axes or "")


def _lettering(text: Typeset, coverage: Pixels, em: float, other: Callable[[], Pixels]) -> Lettering:
    most = _A_LINE if len(text.lines) > 1 or text.outline.vertical else _TALLEST_LINE
    return Lettering(text.text, coverage, em, min(len(coverage), most * em), text.outline.vertical, other)
