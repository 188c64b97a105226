from typing import Annotated, Literal

import numpy as np

from glyphmill.options import Flag
from glyphmill.randomness import Floats, Noise
from glyphmill.stages import Sheet
from glyphmill.transforms._beneath import Beneath
from glyphmill.transforms._laying import Side
from glyphmill.transforms._sheet_light import shared

EXAMPLES = [f"--torn_edge 1.5 --torn_shape {shape} --desk 1" for shape in ("ragged", "teeth", "cut")]
_TOOTH, _CLEAR = 0.55, 0.25  # em
_ROUGHNESS = ((9, 0.28), (2.5, 0.13), (0.7, 0.06), (0.2, 0.03))  # lengths in em, and shares of the depth
_BEYOND = 2  # pixels, so that no hair of paper stays outside


def transform(
    sheet: Sheet,
    *,
    torn_edge: Annotated[float, Flag(least=0, most=8)] = 0,
    torn_shape: Annotated[Literal["ragged", "teeth", "cut"], Flag(needs=("torn_edge", None))] = "ragged",
    noise: Noise,
) -> Sheet:
    """Tear paper off a page's edge. The desk shows there, or else black. The tear stops short of all text.

    torn_edge: Tear paper off the page's edge, to at most this depth in em. The tear stops short of all text.
    torn_shape: Choose the shape of --torn_edge. ragged is torn by hand along one edge. teeth, as from a till, and cut,
        which is straight but askew, are at the top and bottom.
    """
    (which,) = noise.fractions(1)
    for side in (Side.of(sheet, number) for number in ([int(4 * which)] if torn_shape == "ragged" else [0, 2])):
        depth = min(torn_edge * sheet.em, side.room - _CLEAR * sheet.em - _BEYOND)
        if depth > 0:
            step = max(_TOOTH * sheet.em / (6 if torn_shape == "ragged" else 2), 1.5)
            along = np.arange(-_BEYOND, side.length + _BEYOND + step, step)
            inward = _profile(torn_shape, along / sheet.em, depth / sheet.em, noise).clip(0, 1) * depth
            strip = np.concatenate([along + 1j * inward, along[::-1] - 1j * _BEYOND])
            shared(sheet, Beneath).missing.append(side.points(strip))
    return sheet


def _profile(shape: str, ems: Floats, depth: float, noise: Noise) -> Floats:
    """In shares of the depth."""
    start, end = 0.5 + noise.signed(2, bound=0.5)
    slant: Floats = np.linspace(start, end, len(ems))
    if shape == "cut":
        return slant
    if shape == "teeth":
        tooth = min(_TOOTH / 2 / depth, 1)
        return 0.4 * slant * (1 - tooth) + tooth * (np.arange(len(ems)) % 2)
    for length, share in _ROUGHNESS:
        knots = noise.signed(2 + int(ems[-1] / length), bound=share)
        slant += 2 * np.interp(ems / length, np.arange(len(knots)), knots)
    return (slant - slant.min()) / np.ptp(slant)
