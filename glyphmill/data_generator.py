"""Row to Sample: the stages in order. Nothing here takes a random value that the row does not fix."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from glyphmill.drawing.attempts import Another, Drawing, until_done
from glyphmill.drawing.boxes import ground_truth
from glyphmill.drawing.inking import inked, placed
from glyphmill.drawing.keeping_identity import keeping_identity
from glyphmill.drawing.legibility import keeping_visible
from glyphmill.drawing.lettering import lettering
from glyphmill.drawing.measuring import measure
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.shaping import shaped
from glyphmill.drawing.small_signs import keeping_small_signs
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plan, Plans, through
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.page import WIDTH, is_page
from glyphmill.pixels.painting import picture_of
from glyphmill.pixels.photos import Photos
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.stages import Frame, Layers
from glyphmill.system.assets import Asset
from glyphmill.values import Row

if TYPE_CHECKING:
    from glyphmill.drawing.pages.stages import PageStages
    from glyphmill.drawing.stage_pictures import StagePictures


class Generator:
    _watcher: "StagePictures | None" = None

    def __init__(self, transforms: Pipeline, fonts: Iterable[Asset], photos: Photos, standards: Standards) -> None:
        self.transforms, self.fonts, self.photos = transforms, FontFiles({f.name: f for f in fonts}), photos
        self._plans, self._standards = Plans(transforms, photos), standards

    def samples(self, rows: Sequence[Row], another: Another | None = None) -> list[Sample]:
        """A sample's row adds what was measured. Where a transform would lose the text, it holds weaker values."""
        return until_done(self.draw, rows, another)

    def sketcher(self) -> "Generator":
        """For trying rows before a run. Its samples have their columns and faults, but large ones are drawn small."""
        return self.with_standards(is_sketch=True)

    def with_standards(self, **changes: Any) -> "Generator":
        other = copy.copy(self)
        other._standards = self._standards._replace(**changes)
        other.__dict__.pop("_pages", None)
        return other

    @contextmanager
    def watched(self, watcher: "StagePictures") -> Iterator[None]:
        """Meanwhile, what each stage has made of a row is shown to the watcher."""
        self._watcher = watcher
        try:
            yield
        finally:
            self._watcher = None

    def draw(self, drawings: Iterable[Drawing]) -> None:
        """One try at each. A row that is eased or unfit drops out at that stage."""
        for columns, alike in groupby(drawings, lambda drawing: tuple(drawing.row)):
            plan, batch = self._plans[columns], list(alike)
            self._stages(self._without_pages(batch, plan) if WIDTH in columns or plan.sheet else batch, plan)

    def _without_pages(self, drawings: Iterable[Drawing], plan: Plan) -> list[Drawing]:
        """Those are drawn here, one at a time, since the texts of each are a batch."""
        others = []
        for d in drawings:
            if is_page(d.row):
                self._pages.draw(d, plan, self._watcher)
            elif step := next((step for step in plan.sheet if step.is_on(d.row)), None):
                raise d.failure(f"{step.transform.name} acts on the sheet of a page, and this is a single text.")
            else:
                others.append(d)
        return others

    @cached_property
    def _pages(self) -> "PageStages":
        from glyphmill.drawing.pages.stages import PageStages

        return PageStages(self.transforms, self._plans, self.fonts, self.photos, self._standards)

    def _stages(self, drawings: Iterable[Drawing], plan: Plan) -> None:
        texts, outlines = shaped(drawings, plan, self.fonts)
        outlines = keeping_identity(outlines, texts, plan, self._standards)

        frames = through(plan.frame, {d: Frame() for d in outlines})
        places = placed(frames, outlines, plan, self._standards)

        inks = inked(places, plan)
        for d, ink in inks.items() if plan.needs_lettering else ():
            d.lettering = lettering(d.row, texts[d], ink, places[d], plan, self.fonts)

        layers = through(plan.paint, {d: Layers(ink, ink) for d, ink in inks.items()})
        painted = {d: picture_of(own, d.record) for d, own in layers.items()}
        if self._watcher is not None:
            for d, picture in painted.items():
                self._watcher.of_text(texts[d].outline, outlines[d], places[d], inks[d], picture.pixels)

        pictures = keeping_visible(through(plan.image, painted), painted, layers, inks, plan)
        pictures = keeping_small_signs(pictures, painted, layers, texts, places, plan)
        if plan.risky:
            from glyphmill.drawing.keeping_digits import keeping_digits

            pictures = keeping_digits(pictures, layers, outlines, texts, plan, self._standards.classes)
        for d, picture in pictures.items():
            measure(d, picture, layers[d].coverage, frames[d], places[d])
            truth = partial(ground_truth, plan.outline, d.row, texts[d], outlines[d], places[d].matrix, layers[d].mask)
            d.outcome = Sample(d, picture, layers[d].coverage, truth)
