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
    """How the text is set. A transform of the layout stage changes it and returns it. Lengths are in em.

    Attributes:
        direction: This is "auto", "ltr", "rtl" or "vertical".
        features: These are OpenType features, as pairs of a tag and a number.
        letter_spacing: This much room is added between letters.
        word_spacing: This much room is added between words.
        wrap: Lines are broken at this width. With None they are not broken.
        align: This says how wrapped lines are aligned, as `--align` does.

    Example:
        def transform(style: Style, *, airy: float = 0.2) -> Style:
            style.letter_spacing += airy
            return style
    """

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
    """The image's shape, and where in it the text goes. A transform of the frame stage changes it and returns it.

    Attributes:
        height: This is the image's height in pixels.
        width: This is its width. With None it follows from the text.
        margins: These are the top, left, bottom and right margins, as fractions of the image.
        translation_x: This places the text across the free room, from 0 to 1. With None it keeps to the margins.
        translation_y: This does the same from top to bottom.
        em_size: An em has this many pixels. With None the text is fitted to the image.

    Example:
        def transform(frame: Frame, *, headroom: float = 0.3) -> Frame:
            frame.margins = (headroom, *frame.margins[1:])
            return frame
    """

    height: int = 32
    width: int | None = None
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)
    padding: tuple[float, float, float, float] = (0, 0, 0, 0)  # the same sides; fractions of the height
    anchor: float = 0.5  # 0 to 1 across the room between the margins
    font_size: int = 192  # canvas pixels in an em
    translation_x: float | None = None
    translation_y: float | None = None
    line_room: float = 0  # 0 to 1 of the room that missing ascenders and descenders would take
    by_mass: bool = False  # the ink's centre of mass goes to the middle, as far as there is room
    corners: tuple[float, ...] | None = None  # where the corners of the unit square land
    em_size: float | None = None
    position_x: float | None = None  # of the text's centre, 0 to 1 across the image; it overrules a translation
    position_y: float | None = None
    records_ink_box: bool = False


class Ink(NamedTuple):
    """The text's shape as pixels, before it has any colour. A transform of the ink stage returns a new one.

    Attributes:
        coverage: This uint8 array is 255 where there is ink, and 0 where there is none.
        scale: This many of its pixels make one canvas pixel.

    Example:
        def transform(ink: Ink) -> Ink:
            return Ink(np.where(ink.coverage > 100, 255, 0), ink.scale)
    """

    coverage: Pixels
    scale: float


@dataclass(slots=True)
class Layers:
    """What the picture is painted from, at its final size. A transform of the paint stage changes it and returns it.

    Attributes:
        coverage: This uint8 array says how much of each pixel the text covers.
        mask: This array says the same of the text together with the ring that `--outline` paints round it.
        foreground: This is the text's Colour, or an RGB array as large as the image.
        background: This is the same for the background.
        outline: This is the same for the ring. It is None if there is no ring.

    Example:
        def transform(layers: Layers) -> Layers:
            layers.background = Colour(255, 240, 200)
            return layers
    """

    coverage: Pixels
    mask: Pixels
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
    """The painted image. A transform of the image stage returns a new one, made by one of its two methods.

    Attributes:
        pixels: This uint8 array is shaped (height, width, 3), in RGB.

    Example:
        def transform(picture: Picture, *, dim: float = 0.8) -> Picture:
            return picture.recoloured(picture.pixels * dim)
    """

    pixels: Pixels
    mask: Callable[[], Pixels]  # called late, since most runs save no mask
    smear: float = 0  # how far the blurs so far have spread each point, as a Gaussian's sigma in pixels

    def recoloured(self, pixels: Pixels) -> "Picture":
        """Change the colours, and leave the mask as it is.

        Args:
            pixels: These are the new pixels.

        Returns:
            A new Picture.
        """
        return Picture(pixels, self.mask, self.smear)

    def filtered(self, change: Callable[[Pixels], Pixels], smear: float = 0) -> "Picture":
        """Move or spread the ink, in the image and in its mask alike.

        Args:
            change: This function takes an array and returns a new one. It gets the RGB pixels, and also the grey mask.
            smear: If the change is a blur, this is its sigma in pixels.

        Returns:
            A new Picture.
        """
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
    """How far a transform spreads ink. The hook `reach` returns it, and the text is placed with that much room.

    Attributes:
        canvas: The ink spreads by this many canvas pixels.
        final: It spreads by this many pixels of the saved image.
        canvas_blur: It is blurred with this sigma, in canvas pixels.
        final_blur: It is blurred with this sigma, in pixels of the saved image.
        em: It spreads by this many ems of the text.

    Example:
        def reach(*, haze: float) -> Reach:
            return Reach(final_blur=haze)

        def transform(picture: Picture, *, haze: float = 1.0) -> Picture:
            return picture.filtered(lambda pixels: cv2.GaussianBlur(pixels, (0, 0), haze), smear=haze)
    """

    canvas: float = 0
    final: float = 0
    canvas_blur: float = 0
    final_blur: float = 0
    em: float = 0


class Record(dict[str, Any]):
    """A dict for the label columns that a transform measures. A parameter of this type is given one.

    Write the same keys for every image, and always the same type of value under a key. Drawing never reads them.

    Example:
        def transform(picture: Picture, *, record: Record) -> Picture:
            record["mean_level"] = float(picture.pixels.mean())
            return picture
    """


class Setting(NamedTuple):
    """For effects that draw in the text's own plane."""

    outline: Outline  # as it was set, before any warp
    follow: Callable[[Points, Points], Points]  # from points there, and the y of their lines, to final pixels


@dataclass
class Lettering:
    """The text in the image, by which an effect can be sized. From the paint stage on, a parameter may have this type.

    Lengths are in pixels of the saved image.

    Attributes:
        text: This is the text that was drawn.
        coverage: This array has its ink, before any paint or blur.
        em: This is the size of its font. On a page it is that of the body text.
        line_height: This is the image's height or, where that holds several lines, the height of a crop of one.
        sheet: On a page, this is the Sheet as it lies in the end. Elsewhere it is None.

    Example:
        def transform(picture: Picture, *, lettering: Lettering) -> Picture:
            sigma = 0.02 * lettering.em
            return picture.filtered(lambda pixels: cv2.GaussianBlur(pixels, (0, 0), sigma), smear=sigma)
    """

    text: str
    coverage: Pixels
    em: float
    line_height: float
    vertical: bool
    draw_other_text: Callable[[], Pixels]
    find_outlines: Callable[[], tuple[Outline, Setting]] | None = None
    sheet: Sheet | None = None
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
        """This is the text's Outline as it was inked, in pixels with y down."""
        return self._outlines[0]

    @property
    def setting(self) -> Setting:
        return self._outlines[1]

    @cached_property
    def _outlines(self) -> tuple[Outline, Setting]:
        assert self.find_outlines
        return self.find_outlines()


class TextLost(Exception):
    """What a transform raises when its values would leave too little of the text, and it cannot go on.

    The image is drawn again with weaker values, even under `--as_asked`, and its row holds the values that were used.

    Args:
        **instead: These are the columns to draw with. Without any, the values go halfway to the transform's defaults.

    Example:
        def transform(picture: Picture, *, dim: float = 0.1) -> Picture:
            if dim < 0.5:
                raise TextLost(dim=0.5)
            return picture.recoloured(picture.pixels * dim)
    """

    def __init__(self, **instead: Any) -> None:
        self.instead = instead


class Idle(TextLost):
    """The transform is not meant for such a text. Its columns are emptied as well, but no easing is reported."""


class Guard(NamedTuple):
    """The way for a transform to say that its values are too strong. A parameter of this type is given one.

    Example:
        def transform(picture: Picture, *, dim: float = 0.1, guard: Guard) -> Picture:
            if dim < 0.5:
                guard.text_lost(dim=0.5)
            return picture.recoloured(picture.pixels * dim)
    """

    is_on: bool = True  # It is off in a row that is drawn as asked.
    minds_marks: bool = False  # The row is new, and its text has vowel or tone marks, which bear less than letters do.

    def text_lost(self, **instead: Any) -> None:
        """Have the image drawn again with weaker values. Under `--as_asked` the call returns instead.

        Args:
            **instead: These are the columns to draw with. Without any, the values go halfway to the defaults.
        """
        if self.is_on:
            raise TextLost(**instead)
