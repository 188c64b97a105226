from typing import Annotated, Any

from glyphmill.errors import GlyphmillError
from glyphmill.options import Flag
from glyphmill.page import MAX_SIDE
from glyphmill.randomness import Draws
from glyphmill.stages import Frame
from glyphmill.value_types import Number, NumberList
from glyphmill.values import Numbers

EXAMPLES = ["--margins 0 --no_ensure_square_layout", "--margins 0.3,0.05,0.05,0.3", "--size 16"]

Size = Annotated[int, Flag("-s", 4, 4096, column="image_height_resolution")]
Height = Annotated[int, Flag("-s", 4, MAX_SIDE, column="image_height_resolution")]  # A page may be higher.
FontSize = Annotated[int, Flag("-fsz", 4, 4096)]
Margin = Annotated[int | float, Flag(least=0, most=1)]


def _four_sides(margins: list[float]) -> Numbers:
    top, left, bottom, right = margins = margins * (4 // len(margins))
    if top + bottom >= 1 or left + right >= 1:
        raise ValueError("margins are fractions of the image, such as 0.1, and opposite ones must sum below 1")
    return Numbers(margins)


_MARGINS = NumberList(Number(float, 0), [1, 4], _four_sides, "T[,L,B,R]")


def sample(
    draws: Draws,
    *,
    size: Size = 32,
    ensure_square_layout: Annotated[bool, Flag("-esl")] = False,
    margins: Annotated[Numbers | None, _MARGINS, Flag("-m")] = None,
    font_size: FontSize = 192,
) -> dict[str, Any]:
    """
    size: Set the image's height in pixels. Without --width, the width follows from the text.
    ensure_square_layout: Make the image square, with the text centred.
    margins: Leave these margins at the top, left, bottom and right, as fractions of the whole image. One number sets
        all four.
    font_size: Set how many canvas pixels make an em. Canvas pixels are the unit of --morph_erosion and the other ink
        effects. For the size of the text in the image, see --size and --em_size.
    """
    sides = ("margin_top", "margin_left", "margin_bottom", "margin_right")
    return dict(zip(sides, margins or [0] * 4, strict=True)) | {
        "image_height_resolution": draws.value("size", size),
        "font_size": draws.value("font_size", font_size),
        **({"ensure_square_layout": True} if ensure_square_layout else {}),
    }


def transform(
    frame: Frame,
    *,
    image_height_resolution: Height,
    font_size: FontSize,
    margin_top: Margin,
    margin_left: Margin,
    margin_bottom: Margin,
    margin_right: Margin,
    ensure_square_layout: bool = False,
) -> Frame:
    """Set the image's size and margins."""
    if margin_top + margin_bottom >= 1 or margin_left + margin_right >= 1:
        raise GlyphmillError("opposite margins must sum below 1.")
    frame.height, frame.font_size = image_height_resolution, font_size
    frame.width = frame.height if ensure_square_layout else None
    frame.margins = margin_top, margin_left, margin_bottom, margin_right
    return frame
