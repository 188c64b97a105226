"""A page up to its ink: the texts are shaped, put on the sheet, bent with it, and rasterized in their rectangles."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from glyphmill.drawing.attempts import Drawing, Easing, marked, settled
from glyphmill.drawing.framing import Place
from glyphmill.drawing.inking import inked
from glyphmill.drawing.keeping_identity import OTHER_ROWS, keeping_identity
from glyphmill.drawing.pages import placing
from glyphmill.drawing.pages.placing import FlatText, ShapedText, Window
from glyphmill.drawing.shaping import shaped
from glyphmill.drawing.standards import LEAST_EM_IN_WORDS, Standards
from glyphmill.drawing.steps import Plan, Plans, Step, through
from glyphmill.drawing.text_setting import FontFiles
from glyphmill.drawing.unfit import is_too_small
from glyphmill.errors import GlyphmillError
from glyphmill.page import MAX_PIXELS, MAX_SIDE, TEXTS, PageText
from glyphmill.sampling.page_rows import with_cells
from glyphmill.sheet import Sheet
from glyphmill.stages import Pixels, Reach
from glyphmill.values import Row

_MOST_PIXELS = 400_000_000  # in the rectangles of all texts, which are kept together
_CLEAR = 2  # pixels between any ink and the image's edge
_AROUND, _AROUND_OWN_PAINT = 0.2, 0.6  # em: what a text's rectangle has to spare
_LINES_OF_A_SHEET = 60  # for the em of one that has no text


class InkedText(NamedTuple):
    shaped: ShapedText
    flat: FlatText
    window: Window  # its rectangle of the image
    place: Place  # within that
    ink: Pixels
    paint: Sequence[Step]  # its own; with none, it is painted with the page
    is_ignored: bool  # by the layout's wish, or because it is too small to read


def shaped_texts(
    page: Drawing, rows: Sequence[Row], plan: Plan, fonts: FontFiles, standards: Standards
) -> list[ShapedText]:
    """Each is eased by itself. The page's row takes what has changed.

    A word alone gives up its pen if nothing else keeps it legible. On a page that would be a second hand, so the text
    stays as its writer has it, and is ignored.
    """

    def settle(positions: Sequence[int], own: Standards) -> dict[int, Drawing]:
        return dict(zip(positions, settled_texts(page, [rows[at] for at in positions], plan, fonts, own), strict=True))

    ignored = [at for at, own in enumerate(page.row[TEXTS]) if own.ignore]
    done = settle([at for at, own in enumerate(page.row[TEXTS]) if not own.ignore], standards)
    doubted = [at for at, d in done.items() if _has_given_up_its_pen(d, rows[at], plan)]
    done |= settle([*ignored, *doubted], standards._replace(judges_identity=False))
    changes = {at: changed_cells(rows[at], d.outcome) for at, d in done.items() if d.outcome.row is not rows[at]}
    if changes or doubted:
        page.row = marked(page.row | with_cells(page.row, changes, ignoring=doubted), [TEXTS])
        page.eased += tuple(dict.fromkeys(cause for d in done.values() for cause in d.eased if cause not in page.eased))
    return [done[at].outcome for at in range(len(rows))]


def _has_given_up_its_pen(done: Drawing, given: Row, plan: Plan) -> bool:
    """For a guard, and not because a glyph has no centre line."""
    steps = (step for step in plan.on_centre_lines if step.transform.name not in done.eased)
    return any(step.is_on(given) and not step.is_on(done.outcome.row) for step in steps)


def settled_texts(
    page: Drawing, rows: Sequence[Row], plan: Plan, fonts: FontFiles, standards: Standards
) -> list[Drawing]:
    """The last try at each, whose outcome is a `ShapedText`."""

    def shape(drawings: Iterable[Drawing]) -> None:
        given = {d: d.row for d in drawings}
        typesets, outlines = shaped(given, plan, fonts)
        outlines = keeping_identity(outlines, typesets, plan, standards._replace(classes="", is_of_a_page=True))
        if plan.risky and standards.judges_identity:
            from glyphmill.drawing.keeping_digits import keeping_digits_apart

            outlines = keeping_digits_apart(outlines, typesets, plan)
        for d, outline in outlines.items():
            # What did nothing to a text stays out of its cells, unless it is a part of the text itself.
            row = given[d] if d.row["text"] == given[d]["text"] else d.row
            d.outcome = ShapedText(row, typesets[d], outline)

    # No other row can take a text's place, so each counts as the last to be tried.
    return settled(shape, [Drawing(row, page.is_new, OTHER_ROWS, (), page.shares_noise) for row in rows])


def changed_cells(given: Row, text: ShapedText) -> Row:
    return {name: value for name, value in text.row.items() if value != given.get(name)}


def passing_on_easings(page: Drawing, drawings: Sequence[Drawing]) -> None:
    """Where any of these, one for each text, is to be eased, the page is drawn again with those cells."""
    if eased := {at: d.outcome for at, d in enumerate(drawings) if isinstance(d.outcome, Easing)}:
        changes = with_cells(page.row, {at: own.changes for at, own in eased.items()})
        page.outcome = Easing(next(iter(eased.values())).cause, changes)


def body_em(texts: Sequence[str], ems: Sequence[float], sheet_height: int) -> float:
    """That of the middle character, by size."""
    return float(np.median(np.repeat(ems, list(map(len, texts))))) if texts else sheet_height / _LINES_OF_A_SHEET


def laid_sheet(page: Drawing, size: tuple[int, int], flat: Sequence[FlatText], plan: Plan) -> Sheet:
    em = body_em([own.text for own in page.row[TEXTS]], [placing.em_of(own.matrix) for own in flat], size[1])
    flat_sheet = Sheet(*size, em, size, np.reshape([own.box for own in flat], (-1, 4)))
    sheet = through(plan.sheet, {page: flat_sheet}).get(page, flat_sheet)
    width, height = sheet.image_size = int(sheet.image_size[0]), int(sheet.image_size[1])
    if not 0 < min(width, height) <= max(width, height) <= MAX_SIDE or width * height > 2 * MAX_PIXELS:
        raise GlyphmillError(
            f"the image would be {width:,} x {height:,} pixels; the limits are {MAX_SIDE:,} a side and "
            f"{2 * MAX_PIXELS:,} in all."
        )
    return sheet


def inked_texts(
    page: Drawing, texts: Sequence[ShapedText], flat: Sequence[FlatText], sheet: Sheet, plans: Plans, font_size: int
) -> list[InkedText]:
    """None at all if the page is to be eased."""
    if not texts:
        return []
    drawings, plan = [Drawing(own.row, page.is_new) for own in texts], plans[tuple(texts[0].row)]
    where: Sequence[PageText] = page.row[TEXTS]
    paints = [[step for step in plan.paint if not own.cells.keys().isdisjoint(step.columns)] for own in where]
    # The page's paint may yet be eased, so it has no say in where anything lies.
    of_the_ink = plans[tuple(column for step in plan.ink for column in step.columns)].reaches(drawings)
    reaches = [
        ink._replace(final=whole.final) if paint else ink
        for ink, whole, paint in zip(of_the_ink, plan.reaches(drawings), paints, strict=True)
    ]
    spreads = [_spread(r, placing.em_of(own.matrix), font_size) for r, own in zip(reaches, flat, strict=True)]
    points = placing.in_the_image(flat, sheet, max(spreads) + _CLEAR)
    matrices, windows = placing.nearly(flat, sheet), []
    for own, em, reach, paint in zip(points, map(placing.em_of, matrices), reaches, paints, strict=True):
        margin = _spread(reach, em, font_size) + _CLEAR + em * (_AROUND_OWN_PAINT if paint else _AROUND)
        windows.append(placing.window_round(own, margin, sheet.image_size))
    placing.check_windows(windows, "texts", _MOST_PIXELS)
    outlines = [text.outline.moved(own) for text, own in zip(texts, points, strict=True)]
    places = placing.places_in(windows, outlines, matrices, font_size)
    inks = inked(dict(zip(drawings, places, strict=True)), plan)
    passing_on_easings(page, drawings)
    return [
        InkedText(text, flat[at], windows[at], places[at], inks[drawings[at]], paints[at], is_ignored)
        for at, text in enumerate(() if page.outcome else texts)
        for is_ignored in [where[at].ignore or is_too_small(text.outline, places[at].em, LEAST_EM_IN_WORDS)]
    ]


def _spread(reach: Reach, em: float, font_size: int) -> float:
    return (reach.canvas + 2 * reach.canvas_blur) * em / font_size + reach.em * em + reach.final


def together(parts: Iterable[tuple[Window, Pixels]], size: tuple[int, int]) -> Pixels:
    """Coverages in their rectangles, as one of the whole image."""
    whole = np.zeros(size[::-1], np.uint8)
    for window, own in parts:
        cv2.max(whole[window], own, whole[window])
    return whole
