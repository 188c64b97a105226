"""Easing the steps on the finished image that leave the letters clear, but not a full stop or a vowel mark."""

from functools import partial

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.framing import Place
from glyphmill.drawing.legibility import ease_the_first_to_hide
from glyphmill.drawing.steps import Plan, still_going
from glyphmill.drawing.stops import stops_in, strength
from glyphmill.outline import Points
from glyphmill.stages import Layers, Picture, Pixels
from glyphmill.typesetting.layout import Typeset

_LEAST_STOP = 3.3  # in grey levels times ems: a stop a tenth of an em wide is 33 levels from its ground
_OF_THE_PAINTED = 0.8  # where the colours or the font gave little to begin with
_BLUR_OF_MARKS, _HARMLESS = 0.028, 0.5  # sigmas, in em and in pixels


def keeping_small_signs(
    finished: dict[Drawing, Picture],
    painted: dict[Drawing, Picture],
    layers: dict[Drawing, Layers],
    texts: dict[Drawing, Typeset],
    places: dict[Drawing, Place],
    plan: Plan,
) -> dict[Drawing, Picture]:
    for d, picture in finished.items():
        if d.is_strict and picture is not painted[d] and len(texts[d].text) > 1:
            place = places[d]
            stops = [points for _, points in stops_in(texts[d], place.batch.outline(place.at))]
            shows_them = partial(_shows, stops, d.minds_marks, place.em, layers[d].mask, painted[d].pixels)
            if not shows_them(picture):
                ease_the_first_to_hide(plan.image, painted[d], d, shows_them)
    return still_going(finished)


def blurs_marks(picture: Picture, em: float) -> bool:
    return picture.smear > max(_BLUR_OF_MARKS * em, _HARMLESS)


def _shows(stops: list[Points], has_marks: bool, em: float, mask: Pixels, painted: Pixels, picture: Picture) -> bool:
    if has_marks and blurs_marks(picture, em):
        return False
    return all(
        (left := strength(own, mask, picture.pixels)) >= _LEAST_STOP * em
        or left >= _OF_THE_PAINTED * strength(own, mask, painted)
        for own in stops
    )
