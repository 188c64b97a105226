"""What transforms work on. The type of a transform's first parameter decides its stage."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from numpy.typing import NDArray

from glyphmill.outline import Outline, Points
from glyphmill.sheet import Sheet as Sheet
from glyphmill.values import Colour

Pixels = NDArray[Any]  # of uint8: (height, width), or (height, width, 3) in RGB
Fill = Colour | Pixels
BLACK, WHITE = Colour(0, 0, 0), Colour(255, 255, 255)
GREY_FLOOR = 72  # grey levels between the text and its surroundings, unless the row says otherwise


@dataclass(slots=True)
class Style:
    """How the text is set. Lengths are in em."""

    language: str | None = None
    direction: str = "auto"
    features: tuple[tuple[str, int], ...] = ()
    letter_spacing: float = 0
    word_spacing: float = 0
    stop_spacing: float = 0
    pitch: float = 0  # the width of each letter's cell, or 0 for its own
    wrap: float | None = None
    align: str = "start"
    leading: float | None = None
    justify: float | None = None  # the share by which justified lines are longer than the measure
    kashida: float = 0
    glyph_source: Any = None  # a `GlyphSource` of typesetting/glyphs.py, in place of the font's outlines
    hand: Any = None  # a `Hand` of typesetting/movement/, which writes the text in place of the font


@dataclass(slots=True)
class Frame:
    """The image's shape, and where in it the text goes."""

    height: int = 32
    width: int | None = None  # None follows from the text
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)  # top, left, bottom, right; fractions
    padding: tuple[float, float, float, float] = (0, 0, 0, 0)  # the same sides; fractions of the height
    anchor: float = 0.5  # 0 to 1 across the room between the margins
    font_size: int = 192  # canvas pixels in an em
    translation_x: float | None = None  # 0 to 1 over the free room; None keeps to the margins
    translation_y: float | None = None
    line_room: float = 0  # 0 to 1 of the room that missing ascenders and descenders would take
    by_mass: bool = False  # the ink's centre of mass goes to the middle, as far as there is room
    corners: tuple[float, ...] | None = None  # where the corners of the unit square land
    em_size: float | None = None  # final pixels in an em; None fits the text to the image
    position_x: float | None = None  # of the text's centre, 0 to 1 across the image; it overrules a translation
    position_y: float | None = None
    records_ink_box: bool = False


class Ink(NamedTuple):
    coverage: Pixels  # 255 where there is ink
    scale: float  # its pixels in one canvas pixel


@dataclass(slots=True)
class Layers:
    """What the picture is painted from, at its final size."""

    coverage: Pixels  # of the text
    mask: Pixels  # of the text and its outline
    foreground: Fill = BLACK
    background: Fill = WHITE
    outline: Fill | None = None
    blend: Callable[["Layers"], Pixels] | None = None  # None pastes
    # Colours that the user fixed, or left at their default. Effects on them may be faded, but they are never toned.
    fixed_text: Colour | None = None
    fixed_ground: Colour | None = None
    least_contrast: float = GREY_FLOOR  # in grey levels
    toning_reach: float | None = None  # the pixels over which the ground's toning fades out; None tones all of it
    near: tuple[bytes, Pixels] | None = None  # a mask and its `surroundings`, as pixels/painting.py last found them


class Picture(NamedTuple):
    pixels: Pixels  # RGB
    mask: Callable[[], Pixels]  # called late, since most runs save no mask
    smear: float = 0  # how far the blurs so far have spread each point, as a Gaussian's sigma in pixels

    def recoloured(self, pixels: Pixels) -> "Picture":
        return Picture(pixels, self.mask, self.smear)

    def filtered(self, change: Callable[[Pixels], Pixels], smear: float = 0) -> "Picture":
        """For a change that moves or spreads the ink, and so applies to the mask too."""
        mask = self.mask
        return Picture(change(self.pixels), lambda: change(mask()), math.hypot(self.smear, smear))


STAGES: dict[type, str] = {
    Style: "layout",
    Outline: "outline",
    Sheet: "sheet",
    Frame: "frame",
    Ink: "ink",
    Layers: "paint",
    Picture: "image",
}


class Reach(NamedTuple):
    """How far a transform spreads ink past the outline. The text is placed so that this much room is left."""

    canvas: float = 0  # in canvas pixels
    final: float = 0  # in final pixels
    canvas_blur: float = 0  # Gaussian sigmas, in the same two units
    final_blur: float = 0
    em: float = 0  # a distance again, in ems of the text


class Record(dict[str, Any]):
    """Label columns that are measured while drawing, and that drawing never reads."""


class Setting(NamedTuple):
    """For effects that draw in the text's own plane."""

    outline: Outline  # as it was set, before any warp
    follow: Callable[[Points, Points], Points]  # from points there, and the y of their lines, to final pixels


@dataclass
class Lettering:
    """The text in the image, for effects that must go by it and not by the image. Lengths are in final pixels."""

    text: str
    coverage: Pixels  # as it was inked, before any paint or lens
    em: float
    line_height: float  # the image's height or, where that holds more than one line, the height of a crop of one
    vertical: bool
    draw_other_text: Callable[[], Pixels]
    find_outlines: Callable[[], tuple[Outline, Setting]] | None = None
    sheet: Sheet | None = None  # of a page, as it lies in the end. There `em` is that of the body text.
    small_print: Pixels | None = None  # the coverage of a page's smallest texts
    _measures: dict[Callable[[Pixels], float], float] = field(default_factory=dict)

    def measured(self, measure: Callable[[Pixels], float]) -> float:
        """Of the coverage or a page's small print, and only once for all the transforms that ask."""
        if measure not in self._measures:
            self._measures[measure] = measure(self.coverage if self.small_print is None else self.small_print)
        return self._measures[measure]

    @cached_property
    def other_text(self) -> Pixels:
        """The coverage of other words in the same font and hand."""
        return self.draw_other_text()

    @property
    def outline(self) -> Outline:
        """As it was inked, y down."""
        return self._outlines[0]

    @property
    def setting(self) -> Setting:
        return self._outlines[1]

    @cached_property
    def _outlines(self) -> tuple[Outline, Setting]:
        assert self.find_outlines
        return self.find_outlines()


class TextLost(Exception):
    """A transform's values would leave too little of the text for its label to be true.

    The image is drawn again with the columns given here, or with none, values halfway to the transform's
    defaults. Its row holds the values that were used. Raised directly, and not by a `Guard`, it eases even a row that
    is to be drawn as asked.
    """

    def __init__(self, **instead: Any) -> None:
        self.instead = instead


class Guard(NamedTuple):
    """For a transform that could go on after it has found its values too strong."""

    is_on: bool = True  # It is off in a row that is drawn as asked.
    minds_marks: bool = False  # The row is new, and its text has vowel or tone marks, which bear less than letters do.

    def text_lost(self, **instead: Any) -> None:
        if self.is_on:
            raise TextLost(**instead)
