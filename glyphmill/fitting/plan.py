"""What is read straight off the crops, and which open ranges are left to the search."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from glyphmill.distributions import bounds, middle
from glyphmill.fitting.crops import Crop
from glyphmill.fitting.measures import Table, has_light_ink, measure_all
from glyphmill.fitting.settings import OPEN, OpenRange
from glyphmill.recipes import kinds
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import build_recipe
from glyphmill.stages import GREY_FLOOR

LEAST_SIZE, MOST_SIZE = 16, 96
_HIDDEN_BY_A_THRESHOLD = {"blur", "sensor_noise", "paper_noise", "ink_noise"}
_AS_MEASURED = ("ink_tone", "paper_tone", "padding", "side_padding", "sensor_noise", "paper_noise")  # in the same unit
_FAINT, _BEFORE_FADING = 0.85 * GREY_FLOOR, (90, 130)  # grey levels between ink and paper
_TONES = ("ink_tone", "paper_tone")
_MIXED = 0.15  # of the crops in the other polarity
_COLOURED, _MANY_COLOURS = 4, 20  # levels away from grey, and from the folder's usual colour
_SQUARE = 1.15


class Plan:
    def __init__(self, crops: Sequence[Crop], given: Mapping[str, Any]) -> None:
        """`given` holds the user's own options under their proper names. They always win."""
        self.given, recipe = given, build_recipe(given)
        self._values, self._options = recipe.values, all_options(recipe.transforms)
        self._of_kinds = recipe.of_kinds
        self.light_ink: bool | None = None
        self.notes: list[str] = []
        self.read: dict[str, Any] = {}
        self.ranges: dict[str, OpenRange] = {}

        self.images = [crop.at_height(height) for crop, height in zip(crops, self._heights(crops), strict=True)]
        self.texts = [crop.text for crop in crops]
        keeps_colours = self._settle_polarity()
        self.real = measure_all(self.images, self.light_ink)
        keeps_colours = self._settle_colours(keeps_colours)
        self._settle_shape()
        skipped = set(_TONES) if keeps_colours else set()
        if keeps_colours or not all(map(self.is_free, _TONES)):
            self.light_ink = None  # The recipe's images may go either way.
        if self.real["two_tone"].mean() > 0.5 and self.is_free("binarize"):
            self.read |= {"binarize": [0.42, 0.58], "jpeg": False}
            skipped |= _HIDDEN_BY_A_THRESHOLD
        self.ranges = {name: self._start(name) for name in self._open() if name not in skipped and self.is_free(name)}
        self._settle_fading()

    def is_free(self, name: str) -> bool:
        """Whether the user left this option, and its rivals, alone."""
        rivals = self._options[name].flag.beats
        return not any(set_ in (name, *rivals) or name in self._options[set_].flag.beats for set_ in self.given)

    def flags(self, is_final: bool = False) -> dict[str, Any]:
        """What was read, and the open ranges as they now stand."""
        read = {name: value for name, value in self.read.items() if self.is_free(name)}
        return read | {name: own.spelled(is_final) for name, own in self.ranges.items()}

    def _open(self) -> list[str]:
        """The open ranges that suit the recipe: of two ways to the same end, the one that it already takes."""
        values = build_recipe(self.flags() | dict(self.given)).values
        used = kinds.flags_of(values)
        names = [*_TONES, "blur", *(used & {"ink_noise"})]
        if "em_size" not in used:  # Round text of a given size, more padding would only turn tall words away.
            names.append("padding")
        for first, second in (("pen_width", "stroke_gain"), ("hand_slant", "shear_x"), ("paper_noise", "sensor_noise")):
            names.append(first if first in used else second)
        if not (values.get("ensure_square_layout") or "width" in values):
            names += ["side_padding", *(used & {"hand_width", "hand_ascenders"})]
        return [name for name in OPEN if name in names]

    def _start(self, name: str) -> OpenRange:
        """Wide and clear of its limits, so that the first images show what it does."""
        of_kinds = self._of_kinds or {"": self._values}
        middles = [middle(own.get(name) or self._options[name].default or 0) for own in of_kinds.values()]
        usual = np.average(middles, weights=list(kinds.shares_of(self._values).values()) or None)
        measures, least, most, narrowest, widest, _ = OPEN[name]
        start = np.median(self.real[measures.split()[0]]) if name in _AS_MEASURED else usual
        inside = np.clip(start, least + 1.5 * narrowest, most - 1.5 * narrowest)
        return OpenRange(("range", name), float(inside), min((narrowest + widest) / 2, 4 * narrowest))

    def _settle_fading(self) -> None:
        """Tones are kept well apart, so faint print is drawn dark and then faded."""
        paper, gap = np.median(self.real["paper"]), np.median(self.real["ink"] - self.real["paper"])
        if abs(gap) < _FAINT and self.ranges.keys() >= set(_TONES) and self.is_free("faded"):
            del self.ranges["ink_tone"]
            self.read["ink_tone"] = sorted(_colour(paper + np.copysign(_BEFORE_FADING, gap)))
            self.ranges["faded"] = OpenRange(("range", "faded"), 1 - abs(gap) / np.mean(_BEFORE_FADING), 0.15)

    def correct_tints(self, drawn: Table) -> None:
        """Thin strokes show only a part of their colour."""
        for layer in ("ink", "paper"):
            if tint := self.read.get(f"{layer}_tint"):
                missing = np.median(self.real[f"{layer}_cast"], axis=0) - np.median(drawn[f"{layer}_cast"], axis=0)
                self.read[f"{layer}_tint"] = _colour(np.array(tint) + missing)

    def _heights(self, crops: Sequence[Crop]) -> list[int]:
        """Those at which the crops are measured, which are those that the recipe draws."""
        heights = np.array([crop.height for crop in crops])
        if "size" in self.given:
            low, high = bounds(self._values["size"])
        else:
            low, high = np.quantile(heights, [0.1, 0.9], method="nearest")
            if not LEAST_SIZE <= (usual := int(np.median(heights))) <= MOST_SIZE:
                size = min(max(usual, LEAST_SIZE), MOST_SIZE)
                self.notes.append(f"The crops are about {usual} pixels high, and are fitted at {size}. See --size.")
                low = high = size
            low, high = max(int(low), LEAST_SIZE), min(int(high), MOST_SIZE)
            self.read["size"] = low if low == high else [low, high]
        return [int(height) for height in heights.clip(low, high)]

    def _settle_polarity(self) -> bool:
        """Tones go one way only, so crops that go both ways keep a palette that does, or else the majority."""
        light = np.array([has_light_ink(pixels) for pixels in self.images])
        self.light_ink = bool(light.mean() > 0.5)
        others = light != self.light_ink
        if others.mean() >= _MIXED and self._values.get("palette") == "signs":
            self.light_ink = None
            return True
        if others.mean() >= _MIXED:
            self.notes.append(
                f"{others.mean():.0%} of the crops are {'dark on light' if self.light_ink else 'light on dark'} and "
                "are left out. Fit them in a folder of their own."
            )
        self.images = [pixels for pixels, other in zip(self.images, others, strict=True) if not other]
        self.texts = [text for text, other in zip(self.texts, others, strict=True) if not other]
        return False

    def _settle_colours(self, keeps_colours: bool) -> bool:
        casts = np.hstack([self.real["ink_cast"], self.real["paper_cast"]])
        usual = np.median(casts, axis=0)
        coloured = np.quantile(abs(casts).max(axis=1), 0.8) > _COLOURED
        # A grey image would hide a colour that the user asks for.
        asked = self.given.keys() & {*self._options["ink_tone"].flag.beats, "background", "ink_tint", "paper_tint"}
        self.read["image_mode"] = "RGB" if coloured or asked else "L"
        keeps_colours |= "palette" in self._values and np.quantile(abs(casts - usual).max(axis=1), 0.7) > _MANY_COLOURS
        if keeps_colours:
            self.notes.append("The crops have too many colours for one ink and one paper: the preset's palette stays.")
        elif coloured and (self.is_free("image_mode") or self._values["image_mode"] not in ("L", "1")):
            tints = {"ink": usual[:3], "paper": usual[3:]}
            self.read |= {f"{n}_tint": _colour(128 + cast) for n, cast in tints.items() if self.is_free(f"{n}_tone")}
        return keeps_colours

    def _settle_shape(self) -> None:
        aspects = np.quantile(self.real["aspect"], [0.25, 0.75])
        if self._values.get("ensure_square_layout") and abs(np.log(aspects)).max() > np.log(_SQUARE):
            self.read["ensure_square_layout"] = False
            if aspects[0] > 1.5 and "words" not in self._values:
                self.notes.append("The crops look like words, and the preset draws single characters.")


def _colour(levels: Any) -> list[int]:
    return [int(level) for level in np.rint(levels).clip(0, 255)]
