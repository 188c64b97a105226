"""From a folder of crops to a recipe whose images look like them."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.fitting import SUITED_PRESETS, recipe_file
from glyphmill.fitting.crops import SHEET_MARK, read_crops
from glyphmill.fitting.knobs import CHANCES, Knob, typical
from glyphmill.fitting.measures import Table, measure_all
from glyphmill.fitting.plan import Plan
from glyphmill.fitting.search import Studio, search
from glyphmill.fitting.sheet import side_by_side
from glyphmill.recipes.recipe import all_options, build_recipe, find_option

_FEWEST_DRAWN, _MOST_DRAWN, _PIXELS_A_ROUND = 48, 400, 3_500_000
_PROBED = 48
_UNMET = 5  # tolerances


@dataclass(frozen=True)
class Fit:
    options: dict[str, Any]  # the whole recipe, as `Synthesizer` takes it
    fitted: dict[str, Any]  # the part of it that comes from the crops
    notes: list[str]  # what could not be matched, and why
    measured: int  # crops
    found: int  # image files
    sheet: Image.Image

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the TOML recipe, and the sheet beside it, whose path is returned. Neither may exist."""
        recipe, sheet = recipe_file.free_paths(Path(path))
        given = {name: value for name, value in self.options.items() if name not in self.fitted}
        text = recipe_file.as_toml(given, self.fitted, self.notes, self.measured, recipe.parent)
        recipe.parent.mkdir(parents=True, exist_ok=True)
        mark = PngInfo()
        mark.add_text("Software", SHEET_MARK)
        with recipe.open("xb") as file:
            file.write(text)
        with sheet.open("xb") as file:
            self.sheet.save(file, "PNG", pnginfo=mark)
        return sheet


def fit_recipe(folder: str | PathLike[str], **options: Any) -> Fit:
    """`glyphmill fit`: adapt a preset to the unlabelled crops in a folder. Other options are kept as they are given."""
    given = _under_proper_names(options)
    crops, found = read_crops(Path(folder).expanduser())
    with warnings.catch_warnings(action="ignore", category=GlyphmillWarning):
        plan = Plan(crops, given)
    studio = Studio(plan.options({}) | _rough(plan))
    with warnings.catch_warnings(action="ignore", category=GlyphmillWarning):  # They have all been given.
        return _fit(plan, studio, found)


def _fit(plan: Plan, studio: Studio, found: int) -> Fit:
    def trial(settings: dict[str, Any], count: int) -> Table:
        return measure_all(studio.draw(plan.options(settings), count), plan.light_ink)

    probe = trial(_rough(plan), _PROBED)
    if plan.count_words(probe):
        studio = Studio(plan.options({}) | _rough(plan))
    plan.correct_tints(probe)
    area = np.mean([pixels.shape[0] * pixels.shape[1] for pixels in plan.images])
    count = int(np.clip(min(2 * len(plan.images), _PIXELS_A_ROUND / area), _FEWEST_DRAWN, _MOST_DRAWN))
    settings = search(plan.knobs, {knob.name: plan.start(knob) for knob in plan.knobs}, plan.real, trial, count)

    images = studio.draw(plan.options(settings), count)
    drawn = measure_all(images, plan.light_ink)
    notes = plan.notes + [note for knob in plan.knobs if (note := _shortfall(knob, plan.real, drawn))]
    sheet = side_by_side(plan.images, images)
    return Fit(plan.options(settings), plan.fitted(settings), notes, len(plan.images), found, sheet)


def _rough(plan: Plan) -> dict[str, Any]:
    """The tones as measured, so that a first trial has the crops' polarity."""
    return {knob.name: round(plan.start(knob)) for knob in plan.knobs if knob.name.endswith("_tone")}


def _shortfall(knob: Knob, real: Table, drawn: Table) -> str | None:
    missing = typical(real, knob.measure) - typical(drawn, knob.measure)
    if knob.name in (*CHANCES, "line_room") or abs(missing) < _UNMET * knob.tolerance:
        return None
    return f"The crops call for a {'higher' if missing > 0 else 'lower'} {knob.name} than the fit could reach."


def _under_proper_names(options: Mapping[str, Any]) -> dict[str, Any]:
    """Bad options are refused here, before any crop is read."""
    known = all_options(build_recipe(options).transforms)
    given = {find_option(name, known, "There is no option"): value for name, value in options.items()}
    if not (given.get("preset") or given.get("config")):
        raise GlyphmillError(f"Name the recipe to adapt: --preset {SUITED_PRESETS}.")
    if "chance" in given:
        given["chance"] = known["chance"].read(given["chance"], "--chance") or False
    return given
