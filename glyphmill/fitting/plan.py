"""What is read straight off the crops, what is left to the search, and how both are spelled as a recipe."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from glyphmill.distributions import bounds, middle
from glyphmill.fitting.crops import Crop
from glyphmill.fitting.knobs import CHANCES, MARKS, Knob, knobs_for, typical
from glyphmill.fitting.measures import Table, has_light_ink, measure_all
from glyphmill.pixels.colours import GREY_FLOOR
from glyphmill.recipes.recipe import all_options, build_recipe

LEAST_SIZE, MOST_SIZE = 16, 96
# The fitted blur and tones take over from these, which keep a part of their chances for variety.
_WEAR, _WEAR_KEPT = ("defocus", "motion_blur", "low_resolution", "binarize"), 1 / 3
_HIDDEN_BY_A_THRESHOLD = {"blur", "sensor_noise", "paper_noise", "ink_noise", *CHANCES}
_TONES = ("ink_tone", "paper_tone")
_MIXED = 0.15  # of the crops in the other polarity
_COLOURED, _MANY_COLOURS = 4, 20  # levels away from grey, and from the folder's usual colour
_SQUARE = 1.15
_WORDS_IN_A_LINE, _MOST_WORDS = 2.2, 20


class Plan:
    def __init__(self, crops: Sequence[Crop], given: Mapping[str, Any]) -> None:
        """`given` holds the user's own options under their proper names. They always win."""
        self.given, recipe = given, build_recipe(given)
        self._values, self._options = recipe.values, all_options(recipe.transforms)
        self._chances: dict[str, float] = dict(self._values.get("chance", {}))
        self.light_ink: bool | None = None
        self.notes: list[str] = []
        self.read: dict[str, Any] = {}
        self._new_chances = {name: self._chances[name] * _WEAR_KEPT for name in _WEAR if name in self._chances}

        self.images = [crop.at_height(height) for crop, height in zip(crops, self._heights(crops), strict=True)]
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
        knobs = knobs_for(build_recipe(self.options({})).values)
        self.knobs = [knob for knob in knobs if knob.name not in skipped and self.is_free(knob.name)]
        if not keeps_colours and abs(typical(self.real, "ink") - typical(self.real, "paper")) < GREY_FLOOR * 0.7:
            self.notes.append(f"The crops are faint. The recipe keeps ink and paper {GREY_FLOOR} grey levels apart.")

    def is_free(self, name: str) -> bool:
        """Whether the user left this option, and its rivals, alone."""
        if name in CHANCES and (not (own := self.given.get("chance", {"": 1})) or name in own):
            return False
        rivals = self._options[name].flag.beats if name in self._options else ()
        return not any(set_ in (name, *rivals) or name in self._options[set_].flag.beats for set_ in self.given)

    def start(self, knob: Knob) -> float:
        if knob.name in (*_TONES, "side_padding", "sensor_noise"):
            return typical(self.real, knob.measure)
        if knob.name in CHANCES:
            return self._chances.get(knob.name, 1)
        return middle(self._values.get(knob.name, 0.5 if knob.name == "blur" else 0))

    def options(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return self.fitted(settings) | {name: value for name, value in self.given.items() if name != "chance"}

    def fitted(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """What the fit adds to the user's options. Its `chance` holds theirs too."""
        fitted = {name: value for name, value in self.read.items() if self.is_free(name)}
        fitted |= {name: value for name, value in settings.items() if name not in CHANCES}
        if "side_padding" in fitted:
            # At 0 the flag would give way to `padding`.
            fitted["side_padding"] = fitted["side_padding"] or 0.01
        chances = dict(self._new_chances)
        if "marks" in settings:
            chances |= {name: self._chances[name] * settings["marks"] for name in MARKS if name in self._chances}
        chances |= {name: share for name, share in settings.items() if name in CHANCES and name != "marks"}
        chances = {name: round(min(share, 1), 2) for name, share in chances.items() if name not in self.given}
        chances = {name: share for name, share in chances.items() if name not in fitted}
        if "chance" in self.given:
            chances = self.given["chance"] and chances | self.given["chance"]
        return fitted | ({"chance": chances} if chances or "chance" in self.given else {})

    def count_words(self, drawn: Table) -> bool:
        """Whether the crops hold another number of words than the recipe's images, which it then takes."""
        if not self.is_free("words_per_line") or "words" not in self._values or "width" in self._values:
            return False
        now = float(np.mean(self.read.get("words_per_line", middle(self._values.get("words_per_line", 1)))))
        words = np.quantile(self.real["length"], [0.15, 0.5, 0.85]) * now / np.median(drawn["length"])
        if now == 1 and words[1] < _WORDS_IN_A_LINE:
            return False
        few, usual, many = np.rint(words).clip(1, _MOST_WORDS).astype(int).tolist()
        self.read["words_per_line"] = usual if usual == 1 or few == many else [few, many]
        return True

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
