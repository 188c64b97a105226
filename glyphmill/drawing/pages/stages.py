"""A page's row through the stages in order."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from glyphmill.drawing.attempts import Drawing, settled
from glyphmill.drawing.legibility import ease_the_first_to_hide, strictness_of
from glyphmill.drawing.measuring import measure
from glyphmill.drawing.pages.inked import InkedText, inked_texts, laid_sheet, shaped_texts, together
from glyphmill.drawing.pages.lettering import page_lettering, small_print
from glyphmill.drawing.pages.marks import Marks
from glyphmill.drawing.pages.painted import Masks, Painted, finished, ground_and_print, with_own_paint
from glyphmill.drawing.pages.placing import on_the_sheet
from glyphmill.drawing.pages.sight import Sight
from glyphmill.drawing.pages.truth import PageTruth
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.small_signs import blurs_marks
from glyphmill.drawing.stage_pictures import StagePictures
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plan, Plans, through
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.errors import GlyphmillError
from glyphmill.page import BLOCKS, TEXTS, page_of
from glyphmill.pixels.photos import Photos
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.sampling.page_rows import TextRows
from glyphmill.sampling.page_rules import with_its_transcription
from glyphmill.sheet import Sheet
from glyphmill.stages import Frame, Layers, Picture
from glyphmill.values import drawn_text


class PageStages:
    def __init__(
        self, pipeline: Pipeline, plans: Plans, fonts: FontFiles, photos: Photos, standards: Standards
    ) -> None:
        self._rows, self._plans = TextRows(pipeline), plans
        self._fonts, self._photos, self._standards = fonts, photos, standards

    def draw(self, d: Drawing, plan: Plan, watcher: StagePictures | None = None) -> None:
        """One try. Most easing is done within it, so that a weaker blur does not set all texts again."""
        page = page_of(d.row)
        d.row = with_its_transcription(d.row | {TEXTS: page.texts, BLOCKS: page.blocks})
        rows = self._rows.of_page(d.row, page.texts)
        of_texts = self._plans[tuple(rows[0] if rows else ())]
        shaped = shaped_texts(d, rows, of_texts, self._fonts, self._standards)
        frame = through(plan.frame, {d: Frame()}).get(d, Frame())
        try:
            flat = [on_the_sheet(*own, page.width, page.height) for own in zip(shaped, page.texts, strict=True)]
            sheet = laid_sheet(d, (page.width, page.height), flat, plan)
            texts = [] if d.outcome else inked_texts(d, shaped, flat, sheet, self._plans, frame.font_size)
            marks = Marks(page.blocks, sheet)
        except GlyphmillError as error:
            raise (error if error.__cause__ else d.failure(error)) from None
        if d.outcome:
            return
        painted = self._painted(d, plan, of_texts, sheet, texts, marks)
        if watcher is not None:
            watcher.of_page(page, texts, painted.coverage, painted.pixels)
        d.outcome = d.outcome or self._finished(d, plan, of_texts, frame, sheet, texts, painted)

    def _painted(
        self, d: Drawing, plan: Plan, of_texts: Plan, sheet: Sheet, texts: list[InkedText], marks: Marks
    ) -> Painted:
        size, in_its_ink = sheet.image_size, [own for own in texts if not own.paint]
        ink = together(((own.window, own.ink) for own in in_its_ink), size)
        coverage = ink if len(in_its_ink) == len(texts) else together(((own.window, own.ink) for own in texts), size)
        d.lettering = page_lettering(drawn_text(d.row), texts, coverage, sheet)
        ink = marks.with_ink(ink)
        layers: Layers = _eased_within(d, lambda one: through(plan.paint, {one: Layers(ink, ink)}).get(one))
        pixels, own_masks = ground_and_print(layers, d, marks, self._photos), {}
        if len(in_its_ink) < len(texts):
            rows = self._rows.of_page(d.row, d.row[TEXTS])
            own_masks = with_own_paint(pixels, layers, d, texts, rows, of_texts, self._fonts)
        (reach,) = plan.reaches([d])
        spread = 0 if layers.mask is ink else 1 + reach.final + reach.em * d.lettering.em
        masks = Masks(texts, layers.mask, spread, own_masks)
        return Painted(finished(pixels, sheet), coverage, masks, strictness_of(layers))

    def _finished(
        self,
        d: Drawing,
        plan: Plan,
        of_texts: Plan,
        frame: Frame,
        sheet: Sheet,
        texts: list[InkedText],
        painted: Painted,
    ) -> Sample:
        pixels, coverage, masks, strictness = painted
        sight = Sight(texts, coverage, d.row["image_mode"], strictness) if texts else None
        before, smallest = Picture(pixels, masks.whole), next(iter(small_print(texts)), None)
        shows = partial(_shows, sight, before, smallest.place.em if smallest and d.minds_marks else 0)
        # A run tries hundreds of sketches, and nobody reads them.
        picture: Picture = _eased_within(
            d, partial(_finish, plan, before, None if self._standards.is_sketch else shows)
        )
        masks.shows_marks = False
        d.row["image_height_resolution"], d.record["image_width_resolution"] = coverage.shape
        measure(d, picture, coverage, frame, *((smallest.place, smallest.window) if smallest else [None]))
        return Sample(
            d, picture, coverage, PageTruth(page_of(d.row), sheet, texts, of_texts.outline, masks, sight, picture)
        )


def _eased_within(page: Drawing, stage: Callable[[Drawing], Any]) -> Any:
    """What one stage gives once it needs no more easing. The page's row takes the weaker values."""

    def draw(drawings: Iterable[Drawing]) -> None:
        for one in drawings:
            one.lettering = page.lettering
            result = stage(one)
            one.outcome = one.outcome or result

    (done,) = settled(draw, [Drawing(page.row, page.is_new, page.attempt, page.eased, page.shares_noise)])
    page.row, page.eased = done.row, done.eased
    page.record.update(done.record)
    return done.outcome


def _finish(plan: Plan, painted: Picture, shows: Callable[[Picture], bool] | None, d: Drawing) -> Picture | None:
    picture = through(plan.image, {d: painted}).get(d)
    if shows and picture and picture is not painted and d.is_guarded and not shows(picture):
        ease_the_first_to_hide(plan.image, painted, d, shows)
    return picture


def _shows(sight: Sight | None, painted: Picture, em_of_marks: float, picture: Picture) -> bool:
    if em_of_marks and blurs_marks(picture, em_of_marks):
        return False
    return not sight or sight.shows_all(painted, picture)
