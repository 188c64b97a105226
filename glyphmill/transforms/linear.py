import math
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.options import Flag
from glyphmill.outline import Outline
from glyphmill.rows import Rows
from glyphmill.stages import Guard
from glyphmill.value_types import Number, NumberList
from glyphmill.values import Numbers

EXAMPLES = [
    "--rotation 30",
    "--shear_x 0.5",
    "--shear_y 0.3",
    "--scale_x 0.6",
    "--alpha 1.2 --beta -0.3 --gamma 0.2",
    "--linear_transform 1,0.4,0.4,1",
]
_FACTORS = ("rotation", "shear_x", "shear_y", "scale_x", "scale_y", "alpha", "beta", "gamma", "delta")
_MATRICES = _FACTORS[3:5], _FACTORS[5:]
_ROUNDING = 0.01  # A rotation typed to a few digits is left as it is.
_IDENTITY = (0, 0, 0, 1, 1, 1, 0, 0, 1)
# A map that squeezes one direction this many times more than another leaves a line.
_MOST_SQUEEZE = 30
_LARGEST_EASED = 1000  # A larger factor is a slip, and would take many halvings in every row.
_MATRIX = NumberList(Number(float), [4, 5, 9], Numbers)


def transform(
    outline: Outline,
    *,
    rotation: Annotated[float, Flag("-rtn")] = 0,
    shear_x: Annotated[float, Flag("-shrx")] = 0,
    shear_y: Annotated[float, Flag("-shry")] = 0,
    scale_x: Annotated[float, Flag("-sclx")] = 1,
    scale_y: Annotated[float, Flag("-scly")] = 1,
    alpha: Annotated[float, Flag("-alpha")] = 1,
    beta: Annotated[float, Flag("-beta")] = 0,
    gamma: Annotated[float, Flag("-gamma")] = 0,
    delta: Annotated[float, Flag("-delta")] = 1,
    linear_transform: Annotated[Numbers | None, _MATRIX, Flag("-lt", beats=_FACTORS)] = None,
    guard: Guard,
) -> Outline:
    """Rotate, slant and stretch the text.

    rotation: Turn the text counter-clockwise by this many degrees.
    shear_x: Slant the text sideways by this slope. A positive value leans right, and 1 is 45 degrees.
    shear_y: Slant the text up or down by this slope. A positive value lifts the right side.
    scale_x: Stretch the text's width by this factor. Without --em_size only its ratio to --scale_y shows, since the
        text is then fitted to the image.
    scale_y: Stretch the text's height by this factor. Without --em_size, the row records only what shows, which is its
        ratio to --scale_x.
    alpha: Set the top left entry of a free matrix. With y up, the whole map is R(rotation) [[1, shear_x], [shear_y, 1]]
        [[alpha, beta], [gamma, delta]] diag(scale_x, scale_y).
    beta: Set the top right entry of the matrix that --alpha describes.
    gamma: Set the bottom left entry of the matrix that --alpha describes.
    delta: Set the bottom right entry of the matrix that --alpha describes.
    linear_transform: Give the whole linear map at once, in place of the nine flags that it names. Four numbers are a
        matrix, row by row, with y up. Five are rotation, shear_x, shear_y, scale_x and scale_y. Nine add alpha, beta,
        gamma and delta.
    """
    factors = (rotation, shear_x, shear_y, scale_x, scale_y, alpha, beta, gamma, delta)
    if linear_transform is None:
        a, b, d, e = _matrix(*factors)
    elif factors != _IDENTITY:
        raise GlyphmillError("linear_transform replaces rotation, shear and scale. Set that instead.")
    elif len(linear_transform) == 4:
        a, b, d, e = linear_transform
    else:
        a, b, d, e = _matrix(*linear_transform, *_IDENTITY[len(linear_transform) :])
    area = abs(a * e - b * d)
    if area * _MOST_SQUEEZE <= a * a + b * b + d * d + e * e:
        if area < 1e-12 or linear_transform or math.hypot(a, b, d, e) > _LARGEST_EASED:
            raise GlyphmillError(f"the matrix [[{a:.3g}, {b:.3g}], [{d:.3g}, {e:.3g}]] flattens the text to a line.")
        guard.text_lost()
    zoom = math.sqrt(area)
    return outline.moved(outline.points.dot(np.array([[a / zoom, d / zoom], [b / zoom, e / zoom]])), zoom)


def row_rule(rows: Rows) -> None:
    """Fitting text to its image undoes a factor common to both directions, so only a row with an em_size has one."""

    def settled(cells: Iterable[Any], settle: Callable[[Any], Any]) -> list[Any]:
        return [
            own if size or not own else settle(own) for own, size in zip(cells, rows.column("em_size"), strict=True)
        ]

    for names in _MATRICES:
        if names[0] in rows.columns and names[-1] in rows.columns and not rows.chosen.isdisjoint([*names, "em_size"]):
            columns = zip(*settled(zip(*map(rows.column, names), strict=True), _keeping_the_area), strict=True)
            rows.update({name: list(own) for name, own in zip(names, columns, strict=True) if name in rows.columns})
    if "linear_transform" in rows.columns and not rows.chosen.isdisjoint(["linear_transform", "em_size"]):
        rows.update({"linear_transform": settled(rows.column("linear_transform"), _in_one_cell)})


def _in_one_cell(numbers: Numbers) -> Numbers:
    """The cell of `linear_transform`: a matrix; or three angles and slopes, the scales, and perhaps a matrix."""
    if len(numbers) == 4:
        return Numbers(_keeping_the_area(numbers))
    return Numbers([*numbers[:3], *_keeping_the_area(numbers[3:5]), *(numbers[5:] and _keeping_the_area(numbers[5:]))])


def _keeping_the_area(factors: Sequence[Any]) -> Sequence[Any]:
    """Of a matrix by rows, or its diagonal alone. Beside a 1, the other factor is the stretch that shows."""
    first, *across, last = factors
    if first is None or last is None or 1 in (abs(first), abs(last)):
        return factors
    area = abs(first * last - bool(across) * math.prod(own or 0 for own in across))
    if not 0 < area < math.inf or abs(area - 1) < _ROUNDING:
        return factors
    return [own and float(f"{own / math.sqrt(area):.12g}") for own in factors]


def _matrix(*factors: float) -> tuple[float, float, float, float]:
    rotation, shear_x, shear_y, scale_x, scale_y, alpha, beta, gamma, delta = factors
    a, b = (alpha + shear_x * gamma) * scale_x, (beta + shear_x * delta) * scale_y
    d, e = (shear_y * alpha + gamma) * scale_x, (shear_y * beta + delta) * scale_y
    cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
    return cos * a - sin * d, cos * b - sin * e, sin * a + cos * d, sin * b + cos * e
