"""A page's row through the stages in order."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import cv2

from glyphmill.drawing.attempts import Drawing, settled
from glyphmill.drawing.legibility import ease_the_first_to_hide, strictness_of
from glyphmill.drawing.measuring import measure
from glyphmill.drawing.pages.inked import InkedText, inked_texts, laid_sheet, shaped_texts, together
from glyphmill.drawing.pages.lettering import page_lettering, small_print
from glyphmill.drawing.pages.marks import Marks
from glyphmill.drawing.pages.painted import finished, ground_and_print, with_own_paint
from glyphmill.drawing.pages.placing import on_the_sheet
from glyphmill.drawing.pages.sight import Sight
from glyphmill.drawing.pages.truth import PageTruth
from glyphmill.drawing.sample import Sample
from glyphmill.drawing.small_signs import blurs_marks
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
from glyphmill.stages import Frame, Layers, Picture, Pixels
from glyphmill.values import drawn_text


class PageStages:
    def __init__(
        self, pipeline: Pipeline, plans: Plans, fonts: FontFiles, photos: Photos, standards: Standards
    ) -> None:
        self._rows, self._plans = TextRows(pipeline), plans
        self._fonts, self._photos, self._standards = fonts, photos, standards

    def draw(self, d: Drawing, plan: Plan) -> None:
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
        if not d.outcome:
            self._paint_and_finish(d, plan, of_texts, frame, sheet, texts, marks)

    def _paint_and_finish(
        self, d: Drawing, plan: Plan, of_texts: Plan, frame: Frame, sheet: Sheet, texts: list[InkedText], marks: Marks
    ) -> None:
        size, in_its_ink = sheet.image_size, [own for own in texts if not own.paint]
        ink = together(((own.window, own.ink) for own in in_its_ink), size)
        coverage = ink if len(in_its_ink) == len(texts) else together(((own.window, own.ink) for own in texts), size)
        d.lettering = lettering = page_lettering(drawn_text(d.row), texts, coverage, sheet)
        ink = marks.with_ink(ink)

        layers: Layers = _eased_within(d, lambda one: through(plan.paint, {one: Layers(ink, ink)}).get(one))
        pixels, own_layers = ground_and_print(layers, d, marks, self._photos), {}
        if len(in_its_ink) < len(texts):
            rows = self._rows.of_page(d.row, d.row[TEXTS])
            own_layers = with_own_paint(pixels, layers, d, texts, rows, of_texts, self._fonts)
        if d.outcome:
            return
        sight = Sight(texts, coverage, d.row["image_mode"], strictness_of(layers)) if texts else None
        (reach,) = plan.reaches([d])
        reshaped, spread = None if layers.mask is ink else layers.mask, 1 + reach.final + reach.em * lettering.em
        truth = PageTruth(page_of(d.row), sheet, texts, of_texts.outline, reshaped, spread, own_layers, sight)

        # The effects keep rules as they keep strokes, but the mask that is saved is of the texts alone.
        def mask() -> Pixels:
            return truth.mask() if truth.picture else cv2.max(truth.mask(), layers.mask)

        painted, smallest = Picture(finished(pixels, sheet), mask), next(iter(small_print(texts)), None)
        shows = partial(_shows, sight, painted, smallest.place.em if smallest and d.minds_marks else 0)
        picture: Picture = _eased_within(d, partial(_finish, plan, painted, shows))
        truth.picture = picture
        d.row["image_height_resolution"], d.record["image_width_resolution"] = size[::-1]
        measure(d, picture, coverage, frame, *((smallest.place, smallest.window) if smallest else [None]))
        d.outcome = Sample(d, picture, coverage, truth)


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


def _finish(plan: Plan, painted: Picture, shows: Callable[[Picture], bool], d: Drawing) -> Picture | None:
    picture = through(plan.image, {d: painted}).get(d)
    if picture and picture is not painted and d.is_guarded and not shows(picture):
        ease_the_first_to_hide(plan.image, painted, d, shows)
    return picture


def _shows(sight: Sight | None, painted: Picture, em_of_marks: float, picture: Picture) -> bool:
    if em_of_marks and blurs_marks(picture, em_of_marks):
        return False
    return not sight or sight.shows_all(painted, picture)
