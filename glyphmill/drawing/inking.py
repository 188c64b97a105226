"""Outline to coverage. Text is rasterized once: at the final size, or larger if an ink transform needs that."""

import math

import cv2
import numpy as np

from glyphmill.drawing.attempts import Drawing, Unfit
from glyphmill.drawing.framing import Place, place
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plan, still_going, through
from glyphmill.freetype_text_generator import rasterize
from glyphmill.outline import LEAST_BOX_EM, Outline, corners
from glyphmill.pixels.measures import keeps_some_text
from glyphmill.stages import Frame, Ink, Pixels, Reach, Record

MAX_CANVAS_PIXELS = 16_000_000
_LARGE_TRIAL, _SKETCH_PIXELS, _SKETCH_MARGIN = 2**18, 2**16, 0.05
_SKETCH_EMS, _SKETCH_REACHES = (24, 80), 8  # An em has so many pixels, and at least so many reaches of the effects.


def placed(
    frames: dict[Drawing, Frame], outlines: dict[Drawing, Outline], plan: Plan, standards: Standards
) -> dict[Drawing, Place]:
    if not frames:
        return {}
    texts, reaches, records = [outlines[d] for d in frames], plan.reaches(frames), [d.record for d in frames]
    least_ems = [standards.least_em * d.is_guarded for d in frames]
    found, places = place(texts, list(frames.values()), reaches, records, least_ems), {}
    if standards.is_sketch:
        small = list(map(_sketch, frames.values(), texts, reaches, found))
        sketches = place(texts, small, reaches, [Record() for _ in small], [0] * len(small))
        found = [own if isinstance(own, Unfit) else sketch for own, sketch in zip(found, sketches, strict=True)]
    for drawing, own in zip(frames, found, strict=True):
        if isinstance(own, Unfit):
            drawing.outcome = own
        else:
            places[drawing] = own
    return places


def _sketch(frame: Frame, outline: Outline, reach: Reach, found: Place | Unfit) -> Frame:
    """For a large image, a small frame round the text alone."""
    if isinstance(found, Unfit) or (area := found.width * found.height) <= _LARGE_TRIAL:
        return frame
    low, high = corners(outline.ink_points)
    spread = reach.canvas / (frame.font_size * outline.zoom) + reach.em
    wide, tall = (np.maximum(high - low, LEAST_BOX_EM) + 2 * spread) / (1 - 2 * _SKETCH_MARGIN)
    em = np.clip(math.sqrt(_SKETCH_PIXELS / (wide * tall)), *_SKETCH_EMS)
    em = max(em, _SKETCH_REACHES * (reach.final + reach.final_blur))  # These do not shrink with the text.
    if wide * tall * em**2 > area / 2:
        return frame
    height, margins = math.ceil(tall * em + 2 * reach.final), (_SKETCH_MARGIN,) * 4
    return Frame(height, margins=margins, font_size=frame.font_size, corners=frame.corners)


def inked(places: dict[Drawing, Place], plan: Plan) -> dict[Drawing, Pixels]:
    """The places are those of one batch."""
    # One at a time, since a canvas can be large.
    large = {drawing for step in plan.on_canvas for drawing in places if step.is_on(drawing.row)}
    coverages = {drawing: _on_canvas(own, plan, drawing) for drawing, own in places.items() if drawing in large}
    if small := [drawing for drawing in places if drawing not in large]:
        rasters = places[small[0]].batch.rasterize([(places[d].at, places[d].width, places[d].height) for d in small])
        inks = through(plan.ink, {d: Ink(raster, places[d].scale) for d, raster in zip(small, rasters, strict=True)})
        coverages |= {drawing: ink.coverage for drawing, ink in inks.items()}
    return still_going(coverages)


def _on_canvas(place: Place, plan: Plan, drawing: Drawing) -> Pixels:
    outline, width, height, scale = place.batch.outline(place.at), place.width, place.height, place.scale
    zoom = max(1, min(1 / scale, (MAX_CANVAS_PIXELS / width / height) ** 0.5))
    wide, high = round(width * zoom), round(height * zoom)
    canvas = Ink(rasterize(outline.moved(outline.points * (wide / width, high / height)), wide, high), scale * zoom)
    for step in plan.ink:
        before, canvas = canvas, step.run(canvas, drawing)
        if drawing.is_guarded and not keeps_some_text(before.coverage, canvas.coverage):
            step.ease(drawing)
        if drawing.outcome:
            break
    return cv2.resize(canvas.coverage, (width, height), interpolation=cv2.INTER_AREA)
