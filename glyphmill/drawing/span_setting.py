"""What the styles of a span mean for its font and look. What its font has already is not added again."""

from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.looks import Look, matching_size
from glyphmill.typesetting.runs import SetSpan
from glyphmill.values import Span

_SIZES = {"small_caps": 0.78, "superscript": 0.65, "subscript": 0.65}
_RISES = {"superscript": 0.36, "subscript": -0.15}  # em
_OBLIQUE, _SLOPED_FROM = 0.2, 0.08  # slopes
_REGULAR, _BOLDER, _BOLD_ENOUGH, _BOLD_FROM = 400, 300, 200, 600  # weights


def set_span(span: Span, font: FontAt, main: FontAt, has_pen: bool) -> SetSpan:
    """`font` is the span's own, or else the main one."""
    names = span.styles.split()
    made_by = next((name for name in names if name in ("print", "hand")), "")
    size, borrowed = size_of(span), "borrowed" in names
    if made_by or borrowed:
        size *= matching_size(font.face.metrics, main.face.metrics)
    slant = font.face.metrics.slant
    shear = main.face.metrics.slant - slant if borrowed else 0
    look = Look(
        size=size,
        shear=shear + (_OBLIQUE if "italic" in names and slant + shear < _SLOPED_FROM else 0),
        rise=span.size * sum(_RISES.get(name, 0) for name in names),
        broad_pen="bold" in names and has_pen and made_by != "print",
        underline="underline" in names,
        strike="strike" in names,
        made_by=made_by,
        borrowed=borrowed,
    )
    if "bold" in names and not look.broad_pen:
        font = _bold(font, _REGULAR if made_by else main.weight)
    return SetSpan(span.start, span.end, font, look)


def size_of(span: Span) -> float:
    return span.size * min((_SIZES.get(name, 1) for name in span.styles.split()), default=1)


def _bold(font: FontAt, usual: float) -> FontAt:
    """A static face that is bold already would clog."""
    if font.weight >= usual + _BOLD_ENOUGH:
        return font
    if "wght" in font.face.axes:
        return font._replace(weight=min(font.weight + _BOLDER, font.face.axes["wght"][2]))
    return font if font.weight >= _BOLD_FROM else font._replace(weight=font.weight + _BOLDER)
