"""What the seven morphological transforms share: their flags, their kernels, and their care for the label."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, get_args

import cv2
import numpy as np

from glyphmill.distributions import Uniform
from glyphmill.errors import GlyphmillError
from glyphmill.options import Flag
from glyphmill.pixels.large import by_bands, dilated
from glyphmill.randomness import Draws
from glyphmill.stages import Guard, Ink, Pixels, Reach
from glyphmill.value_types import Choice, Number, ValueType, describe_parts, fields

MAX_SIZE, MAX_PASSES = 255, 100
Shape = Literal["rectangle", "ellipse", "cross"]
Size = Annotated[int, Flag(least=0, most=MAX_SIZE)]
Passes = Annotated[int, Flag(least=0, most=MAX_PASSES)]
Kernel = list[Any] | None  # size, passes if the operation has them, shape

_SHAPES = {"rectangle": cv2.MORPH_RECT, "ellipse": cv2.MORPH_ELLIPSE, "cross": cv2.MORPH_CROSS}
# Serifs and tips may go, up to this share of the text's size; a dot or a crossbar lies further from what stays.
_LOSS_ALLOWED = 0.06
_LARGEST_EXACT_DISC = 31
_LEAST_THINNED_INK, _LEAST_RESIDUE = 0.3, 0.2


class KernelType(ValueType):
    hint = "str | int | Sequence[int | str]"

    def __init__(self, passes: bool) -> None:
        self.numbers = [Number(int, 1, MAX_SIZE, "K"), Number(int, 1, MAX_PASSES, "N")][: 1 + passes]
        self.shape = Choice(_SHAPES, "SHAPE")
        self.metavar = f"{','.join(number.metavar for number in self.numbers)}[,SHAPE]"

    def parse(self, words: Sequence[str]) -> Kernel:
        parts, count = fields(words), len(self.numbers)
        if len(parts) not in (count, count + 1):
            raise ValueError(f"it takes {self.metavar}, such as {'3,1' if count > 1 else '3'},ellipse")
        counts = [number.parse([part]) for number, part in zip(self.numbers, parts, strict=False)]
        return [*counts, self.shape.parse(parts[count:] or ["rectangle"])]

    def describe(self) -> str:
        return describe_parts(*self.numbers, self.shape)


def hooks(
    name: str, alias: str, summary: str | None, operation: int, care: Callable[..., Ink] | None = None
) -> tuple[Any, Any]:
    """A file's `sample` and `transform`, whose flags and columns bear its name. `care` is `thin` or `residue`."""
    has_passes = operation in (cv2.MORPH_ERODE, cv2.MORPH_DILATE)
    counts = {f"{name}_kernel_size": Size} | ({f"{name}_iterations": Passes} if has_passes else {})
    shape, at_random = f"{name}_kernel_shape", f"random_{name}"

    def sample(draws: Draws, **flags: Any) -> dict[str, Any]:
        if name not in flags:
            if flags.get(at_random):
                raise GlyphmillError(f"--{at_random} needs --{name}, which gives its largest kernel.")
            return {}
        columns = dict(zip([*counts, shape], flags[name], strict=True))
        if not flags.get(at_random):
            return columns
        chosen = {column: draws.value(column, Uniform((0, columns[column]))) for column in counts}
        return chosen | {shape: draws.among(shape, get_args(Shape))}

    def transform(ink: Ink, *, guard: Guard, **columns: Any) -> Ink:
        size, *passes = (columns[column] for column in counts)
        kernel: tuple[Any, ...] = operation, size, columns[shape], *passes
        return care(ink, name, guard, *kernel) if care else morph(ink, *kernel)

    sample.__doc__ = f"""
    {name}: {summary} The kernel is K canvas pixels wide{", and makes N passes" * has_passes}.
        Without SHAPE, it is a rectangle.
    {at_random}: Give each image a random kernel for --{name}, of any shape and with numbers from 0 to those given.
        A 0 skips the effect.
    """
    flags = {
        name: Annotated[Kernel, KernelType(has_passes), Flag(alias)],
        at_random: Annotated[bool, Flag(f"-r{alias[1:]}")],
    }
    return _taking(sample, flags, None), _taking(transform, counts | {shape: Shape}, Parameter.empty)


def _taking(function: Any, types: Mapping[str, Any], default: Any) -> Any:
    """With these keywords in its signature, which is where the loader looks."""
    named = [own for own in signature(function).parameters.values() if own.kind != own.VAR_KEYWORD]
    keywords = (Parameter(name, Parameter.KEYWORD_ONLY, annotation=own, default=default) for name, own in types.items())
    function.__signature__ = Signature([*named, *keywords])
    return function


def spread(**columns: Any) -> Reach:
    """Half the kernel, for each pass."""
    return Reach(math.prod(count for count in columns.values() if isinstance(count, int)) / 2)


def morph(ink: Ink, operation: int, size: int, shape: Shape, passes: int = 1) -> Ink:
    """A size or a number of passes of 0 skips the step."""
    if not size or not passes:
        return ink
    side = 1 + round((size - 1) * ink.scale)
    side = min(side, 2 * max(ink.coverage.shape) + 1)
    # Paper lies beyond the edge, where OpenCV would assume whatever leaves the edge unchanged. Only ink that grows
    # and shrinks again comes back from far out.
    rim = min(side, _LARGEST_EXACT_DISC + side // 2 * (operation in (cv2.MORPH_CLOSE, cv2.MORPH_BLACKHAT)))
    padded: Pixels = cv2.copyMakeBorder(ink.coverage, rim, rim, rim, rim, cv2.BORDER_CONSTANT)
    if shape == "ellipse" and side * passes > _LARGEST_EXACT_DISC:
        result = _by_growing((padded >> 7) * np.uint8(255), operation, partial(_by_a_disc, side // 2 * passes))
    elif side > _LARGEST_EXACT_DISC:
        result = _by_growing(padded, operation, partial(_by_lines, shape, side, passes))
    else:
        kernel = cv2.getStructuringElement(_SHAPES[shape], (side, side))
        result = cv2.morphologyEx(padded, operation, kernel, iterations=passes)
    return ink._replace(coverage=np.ascontiguousarray(result[rim:-rim, rim:-rim]))


def _by_a_disc(radius: int, pixels: Pixels) -> Pixels:
    distance = cv2.distanceTransform((pixels < 128).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return by_bands(pixels.shape, lambda rows: ((radius + 1 - distance[rows]).clip(0, 1) * 255).astype(np.uint8))


def _by_lines(shape: Shape, side: int, passes: int, pixels: Pixels) -> Pixels:
    for _ in range(passes):
        across = dilated(pixels, side, 1)
        pixels = cv2.max(across, dilated(pixels, 1, side)) if shape == "cross" else dilated(across, 1, side)
    return pixels


def _by_growing(solid: Pixels, operation: int, grown: Callable[[Pixels], Pixels]) -> Pixels:
    """For a large kernel, with which OpenCV's own time grows."""

    def shrunk(pixels: Pixels) -> Pixels:
        return ~grown(~pixels)

    return {
        cv2.MORPH_ERODE: lambda: shrunk(solid),
        cv2.MORPH_DILATE: lambda: grown(solid),
        cv2.MORPH_OPEN: lambda: grown(shrunk(solid)),
        cv2.MORPH_CLOSE: lambda: shrunk(grown(solid)),
        cv2.MORPH_GRADIENT: lambda: cv2.subtract(grown(solid), shrunk(solid)),
        cv2.MORPH_TOPHAT: lambda: cv2.subtract(solid, grown(shrunk(solid))),
        cv2.MORPH_BLACKHAT: lambda: cv2.subtract(shrunk(grown(solid)), solid),
    }[operation]()


def thin(ink: Ink, name: str, guard: Guard, operation: int, size: int, shape: Shape, passes: int | None = None) -> Ink:
    """For an operation that can remove strokes: it may, as long as the character stays itself."""
    for tried_size, tried_passes in _weaker(size, 1 if passes is None else passes):
        thinned = morph(ink, operation, tried_size, shape, tried_passes)
        depth = tried_passes * (tried_size // 2) * ink.scale if operation == cv2.MORPH_ERODE else 0
        if not guard.is_on or _keeps_every_stroke(ink.coverage, thinned.coverage, depth):
            break
    if tried_size != size or passes not in (None, tried_passes):
        fewer = {} if passes is None else {f"{name}_iterations": tried_passes}
        guard.text_lost(**{f"{name}_kernel_size": tried_size}, **fewer)
    return thinned


def residue(ink: Ink, name: str, guard: Guard, operation: int, size: int, shape: Shape) -> Ink:
    """For a difference of two images, which a small kernel leaves all but empty: the kernel grows until it is not."""
    if not (size and guard.is_on):
        return morph(ink, operation, size, shape)
    needed, tried = _LEAST_RESIDUE * cv2.sumElems(ink.coverage)[0], size
    while cv2.sumElems((left := morph(ink, operation, tried, shape)).coverage)[0] < needed:
        tried += 1 + tried // 4
        if tried > MAX_SIZE or tried * ink.scale > len(ink.coverage) / 2:
            guard.text_lost(**{f"{name}_kernel_size": 0})
    if tried != size:
        guard.text_lost(**{f"{name}_kernel_size": tried})
    return left


def _weaker(size: int, passes: int) -> Iterator[tuple[int, int]]:
    yield size, passes
    while size > 1:
        size, passes = (size, passes * 3 // 4) if passes > 1 else (size * 7 // 8, passes)
        yield size, passes


def _keeps_every_stroke(before: Pixels, after: Pixels, depth: float) -> bool:
    if cv2.sumElems(after)[0] < _LEAST_THINNED_INK * cv2.sumElems(before)[0]:
        return False
    inked = before >> 7
    distance = cv2.distanceTransform((after < 128).view(np.uint8), cv2.DIST_L2, 3)
    _, _, width, height = cv2.boundingRect(inked)
    return cv2.minMaxLoc(distance, inked)[1] <= 1.5 * depth + _LOSS_ALLOWED * min(max(width, height), 1.5 * height)
