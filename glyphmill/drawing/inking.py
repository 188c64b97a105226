"""Outline to coverage. Text is rasterized once: at the final size, or larger if an ink transform needs that."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from glyphmill.drawing.attempts import Drawing, Unfit
from glyphmill.drawing.framing import Placed, Placements, place
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plan, still_going, through
from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import Outline
from glyphmill.pixels.measures import keeps_some_text
from glyphmill.stages import Frame, Ink, Pixels

MAX_CANVAS_PIXELS = 16_000_000


class Place(NamedTuple):
    among: Placements
    at: int
    em: float
    matrix: Any


def placed(
    frames: dict[Drawing, Frame], outlines: dict[Drawing, Outline], plan: Plan, standards: Standards
) -> dict[Drawing, Place]:
    if not (drawings := list(frames)):
        return {}
    reaches, records = np.array(plan.reaches(drawings)).T, [drawing.record for drawing in drawings]
    every = place([outlines[d] for d in drawings], list(frames.values()), reaches, records, standards.least_em)
    for at, reason in every.unfit.items():
        drawings[at].outcome = Unfit(reason)
    return still_going({d: Place(every, at, every.ems[at], every.matrices[at]) for at, d in enumerate(drawings)})


def inked(places: dict[Drawing, Place], plan: Plan) -> dict[Drawing, Pixels]:
    # One at a time, since a canvas can be large.
    large = {drawing for step in plan.on_canvas for drawing in places if step.is_on(drawing.row)}
    coverages = {d: _on_canvas(own.among.one(own.at), plan, d) for d, own in places.items() if d in large}
    if small := {drawing: own for drawing, own in places.items() if drawing not in large}:
        every = next(iter(small.values())).among
        rasters = zip(small.items(), every.rasterize([own.at for own in small.values()]), strict=True)
        inks = through(plan.ink, {drawing: Ink(raster, every.scales[own.at]) for (drawing, own), raster in rasters})
        coverages |= {drawing: ink.coverage for drawing, ink in inks.items()}
    return still_going(coverages)


def _on_canvas(placed: Placed, plan: Plan, drawing: Drawing) -> Pixels:
    outline, width, height, scale = placed
    zoom = max(1, min(1 / scale, (MAX_CANVAS_PIXELS / width / height) ** 0.5))
    wide, high = round(width * zoom), round(height * zoom)
    canvas = Ink(rasterize(outline.moved(outline.points * (wide / width, high / height)), wide, high), scale * zoom)
    for step in plan.ink:
        before, canvas = canvas, step.run(canvas, drawing)
        if not keeps_some_text(before.coverage, canvas.coverage):
            step.ease(drawing)
        if drawing.outcome:
            break
    return cv2.resize(canvas.coverage, (width, height), interpolation=cv2.INTER_AREA)
