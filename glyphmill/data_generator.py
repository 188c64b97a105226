"""Row to Sample: the stages in order. Nothing here takes a random value that the row does not fix."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

from glyphmill.drawing.attempts import Another, Drawing, until_done
from glyphmill.drawing.boxes import ground_truth
from glyphmill.drawing.inking import inked, placed
from glyphmill.drawing.keeping_identity import keeping_identity
from glyphmill.drawing.legibility import keeping_visible
from glyphmill.drawing.lettering import lettering
from glyphmill.drawing.measuring import measure
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.small_signs import keeping_small_signs
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plan, Plans, through
from glyphmill.drawing.text_setting import FontFiles, set_text
from glyphmill.pixels.painting import picture_of
from glyphmill.pixels.photos import Photos
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.stages import Frame, Layers, Style
from glyphmill.system.assets import Asset
from glyphmill.values import Row


class Generator:
    def __init__(self, transforms: Pipeline, fonts: Iterable[Asset], photos: Photos, standards: Standards) -> None:
        self.transforms, self.fonts, self.photos = transforms, FontFiles({f.name: f for f in fonts}), photos
        self._plans, self._standards = Plans(transforms, photos), standards

    def samples(self, rows: Sequence[Row], another: Another | None = None) -> list[Sample]:
        """A sample's row adds what was measured. Where a transform would lose the text, it holds weaker values."""
        return until_done(self.draw, rows, another)

    def draw(self, drawings: Iterable[Drawing]) -> None:
        """One try at each. A row that is eased or unfit drops out at that stage."""
        for columns, alike in groupby(drawings, lambda drawing: tuple(drawing.row)):
            self._stages(alike, self._plans[columns])

    def _stages(self, drawings: Iterable[Drawing], plan: Plan) -> None:
        styles = through(plan.layout, {d: Style(d.row.get("language")) for d in drawings})
        texts = {d: set_text(d, style, plan, self.fonts) for d, style in styles.items()}

        outlines = through(plan.outline, {d: text.outline for d, text in texts.items()})
        outlines = keeping_identity(outlines, texts, plan, self._standards)

        frames = through(plan.frame, {d: Frame() for d in outlines})
        places = placed(frames, outlines, plan, self._standards)

        inks = inked(places, plan)
        for d, ink in inks.items() if plan.needs_lettering else ():
            d.lettering = lettering(d.row, texts[d], ink, places[d], plan, self.fonts)

        layers = through(plan.paint, {d: Layers(ink, ink) for d, ink in inks.items()})
        painted = {d: picture_of(own, d.record) for d, own in layers.items()}

        pictures = keeping_visible(through(plan.image, painted), painted, layers, inks, plan)
        pictures = keeping_small_signs(pictures, painted, layers, texts, places, plan)
        if plan.risky:
            from glyphmill.drawing.keeping_digits import keeping_digits

            pictures = keeping_digits(pictures, layers, outlines, texts, plan, self._standards.classes)
        for d, picture in pictures.items():
            measure(d, picture, layers[d].coverage, frames[d], places[d])
            truth = partial(ground_truth, plan.outline, d.row, texts[d], outlines[d], places[d].matrix, layers[d].mask)
            d.outcome = Sample(d, picture, layers[d].coverage, truth)
