"""Outline to coverage. Text is rasterized once: at the final size, or larger if an ink transform needs that."""

from collections.abc import Sequence

import cv2

from glyphmill.drawing.framing import Placed, Placements
from glyphmill.drawing.steps import Drawing, Plan, through
from glyphmill.freetype_text_generator import rasterize
from glyphmill.pixels.measures import keeps_some_text
from glyphmill.stages import Ink, Pixels

MAX_CANVAS_PIXELS = 16_000_000


def ink(placements: Placements, plan: Plan, drawings: Sequence[Drawing]) -> list[Pixels]:
    # One at a time, since a canvas can be large.
    coverages = {at: _on_canvas(placements.one(at), plan, drawings[at]) for at in plan.needing_canvas(drawings)}
    if small := [at for at in range(len(drawings)) if at not in coverages]:
        inks = list(map(Ink, placements.rasterize(small), map(placements.scales.__getitem__, small)))
        inks = through(plan.ink, inks, [drawings[at] for at in small])
        coverages.update(zip(small, [one.coverage for one in inks], strict=True))
    return list(map(coverages.__getitem__, range(len(drawings))))


def _on_canvas(placed: Placed, plan: Plan, drawing: Drawing) -> Pixels:
    outline, width, height, scale = placed
    zoom = max(1, min(1 / scale, (MAX_CANVAS_PIXELS / width / height) ** 0.5))
    wide, high = round(width * zoom), round(height * zoom)
    canvas = Ink(rasterize(outline.moved(outline.points * (wide / width, high / height)), wide, high), scale * zoom)
    for step in plan.ink:
        before, (canvas,) = canvas, step([canvas], [drawing])
        if not keeps_some_text(before.coverage, canvas.coverage):
            step.ease(drawing)
        if drawing.easing:
            break
    return cv2.resize(canvas.coverage, (width, height), interpolation=cv2.INTER_AREA)
