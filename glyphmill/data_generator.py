"""Row to Sample: the stages in order. Nothing here draws a random value that the row does not fix."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any

from glyphmill.errors import DoesNotFit, GlyphmillError
from glyphmill.files import Asset
from glyphmill.font_library.opening import open_face
from glyphmill.framing import LEAST_EM_IN_WORDS, place
from glyphmill.ground_truth import ground_truth
from glyphmill.inking import ink
from glyphmill.legibility import keep_visible
from glyphmill.outline import Outline
from glyphmill.painting import paint
from glyphmill.photos import Photos
from glyphmill.sample import Sample
from glyphmill.stages import Frame, Layers, Style
from glyphmill.steps import Drawing, Plan, through
from glyphmill.transform_files import Transform
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.layout import Typeset, lay_out
from glyphmill.values import Row, drawn_text

MAX_EASINGS = 100
_BATCH = 256
# Given a position and the number of the attempt, a row in place of one that does not fit; or None.
Instead = Callable[[int, int], Row | None]


class Generator:
    def __init__(
        self,
        transforms: Sequence[Transform],
        fonts: Iterable[Asset],
        photos: Photos,
        least_em: float = LEAST_EM_IN_WORDS,
    ) -> None:
        self.transforms, self.photos, self._least_em = transforms, photos, least_em
        self.fonts = {font.name: font.anchored() for font in fonts}
        self._plans: dict[tuple[str, ...], Plan] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self.transforms, list(self.fonts.values()), self.photos, self._least_em)

    def generate(self, row: Row) -> Sample:
        """The sample's row adds what was measured. Where a transform would lose the text, it holds weaker values."""
        try:
            (sample,) = self._settled([row])
        except GlyphmillError as error:
            raise type(error)(f"Cannot draw {row['text'][:40]!r} in {row['font_file']}: {error}") from error
        assert sample
        return sample

    def generate_all(self, rows: Sequence[Row], instead: Instead | None = None) -> Iterator[list[Sample]]:
        """The same samples, faster, in batches. All rows must have the same columns."""
        for first in range(0, len(rows), _BATCH):
            yield self._all_fitting(rows[first : first + _BATCH], first, instead)

    def _all_fitting(self, rows: Sequence[Row], first: int, instead: Instead | None) -> list[Sample]:
        """Halving finds the rows at fault, and keeps the others in batches."""
        if len(rows) == 1:
            return [self._fitting(rows[0], first, instead)]
        samples = None
        with suppress(GlyphmillError):
            samples = self._settled(rows)
        if samples:
            return [sample or self._fitting(rows[at], first + at, instead) for at, sample in enumerate(samples)]
        half = len(rows) // 2
        return self._all_fitting(rows[:half], first, instead) + self._all_fitting(rows[half:], first + half, instead)

    def _fitting(self, row: Row, position: int, instead: Instead | None) -> Sample:
        attempt = 0
        while True:
            try:
                sample = self.generate(row)
            except DoesNotFit:
                attempt += 1
                if not (another := instead and instead(position, attempt)):
                    raise
                row = another
            else:
                sample.redrawn = attempt > 0
                return sample

    def _draw(self, drawings: list[Drawing]) -> list[Sample | None]:
        """None for text that is too small, so that the rest of its batch need not be set again."""
        plan = self._plan(drawings[0].row)
        styles = through(plan.layout, [Style(language=d.row.get("language")) for d in drawings], drawings)
        for at in plan.needing_centre_lines(drawings):
            styles[at].centre_lines = True
        texts = list(map(self._lay_out, drawings, styles))
        outlines = through(plan.outline, [text.outline for text in texts], drawings)
        frames = through(plan.frame, [Frame() for _ in drawings], drawings)
        try:
            return [*self._finished(plan, drawings, texts, outlines, frames)]
        except DoesNotFit as error:
            if not 0 < len(error.positions) < len(drawings):
                raise
            kept = [at for at in range(len(drawings)) if at not in error.positions]
        parts: list[list[Any]] = [[own[at] for at in kept] for own in (drawings, texts, outlines, frames)]
        samples = dict(zip(kept, self._finished(plan, *parts), strict=True))
        return list(map(samples.get, range(len(drawings))))

    def _finished(
        self, plan: Plan, drawings: list[Drawing], texts: list[Typeset], outlines: list[Outline], frames: list[Frame]
    ) -> list[Sample]:
        rows, records = [drawing.row for drawing in drawings], [drawing.record for drawing in drawings]
        placements = place(outlines, frames, plan.reaches(drawings), records, self._least_em)
        coverages = ink(placements, plan, drawings)
        layers = through(plan.paint, list(map(Layers, coverages, coverages)), drawings)
        painted = paint(layers, records)
        pictures = through(plan.image, painted, drawings)
        keep_visible(layers, painted, pictures, plan.image, drawings)

        # Each sample holds only its own parts, so that keeping one does not keep its batch in memory.
        parts = repeat(plan.outline), rows, texts, outlines, placements.matrices, [own.mask for own in layers]
        truths = map(partial, repeat(ground_truth), *parts)
        return list(map(Sample, rows, records, pictures, [own.coverage for own in layers], truths))

    def _settled(self, rows: Sequence[Row], easings: int = 0) -> list[Sample | None]:
        drawings = list(map(Drawing, rows))
        samples = self._draw(drawings)
        if eased := {at: drawing.easing for at, drawing in enumerate(drawings) if drawing.easing and samples[at]}:
            if easings == MAX_EASINGS:
                raise GlyphmillError(f"{eased.popitem()[1].transform} leaves too little of the text at any value.")
            again = self._settled([rows[at] | easing.changes for at, easing in eased.items()], easings + 1)
            for (at, easing), sample in zip(eased.items(), again, strict=True):
                if sample:
                    sample.eased += (easing.transform,)
                samples[at] = sample
        return samples

    def _plan(self, row: Row) -> Plan:
        if (plan := self._plans.get(columns := tuple(row))) is None:
            plan = self._plans[columns] = Plan(self.transforms, row, self.photos)
        return plan

    def _lay_out(self, drawing: Drawing, style: Style) -> Typeset:
        row = drawing.row
        font = self._font(row["font_file"], row.get("font_face"), row["font_weight"], row.get("font_axes"))
        others = [(start, stop, self._font(*named)) for start, stop, *named in row.get("fallback_fonts") or ()]
        return lay_out(drawn_text(row), font, others, style)

    def _font(self, name: str, face: int | None, weight: float, axes: str | None) -> FontAt:
        if (file := self.fonts.get(name)) is None:
            raise GlyphmillError(f"{name} is not one of this dataset's fonts.")
        return FontAt(open_face(file.path, file.sha256, face or 0), weight, axes or "")
