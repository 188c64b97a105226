"""From a folder of crops to a recipe whose images look like them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from glyphmill.drawing.displaying import notebook_png
from glyphmill.errors import GlyphmillError, GlyphmillWarning, counted
from glyphmill.fitting import SUITED_PRESETS, recipe_file
from glyphmill.fitting.crops import SHEET_MARK, read_crops
from glyphmill.fitting.draft import Draft
from glyphmill.fitting.guesses import Guesser
from glyphmill.fitting.looks import Eye
from glyphmill.fitting.plan import Plan
from glyphmill.fitting.settings import OpenRange
from glyphmill.fitting.sheet import side_by_side
from glyphmill.fitting.shots import shoot
from glyphmill.fitting.transcriptions import Labels
from glyphmill.fitting.votes import Ballot
from glyphmill.recipes import kinds
from glyphmill.recipes.design_options import DESIGN, unfolded
from glyphmill.recipes.layers import all_options, find_option
from glyphmill.recipes.recipe import build_recipe
from glyphmill.stages import Pixels
from glyphmill.system.user_folders import expanded

# Kinds, lengths and tints are settled early, so that the later rounds can fit the rest round them.
_ROUNDS, _EARLY_ROUNDS = 6, 3
_FEWEST_DRAWN, _MOST_DRAWN, _DRAWN_FOR_A_CROP, _PIXELS_A_ROUND = 50, 900, 2.5, 10_000_000
_ON_THE_SHEET = 200
_DESIGNS = ("table", *(option.name for option in DESIGN))


@dataclass(frozen=True)
class Fit:
    """A recipe that `fit_recipe` has fitted to some crops. A notebook shows its sheet.

    Attributes:
        options: This dict is the whole recipe, as a Synthesizer takes it.
        fitted: This dict is the part of the recipe that comes from the crops.
        notes: These sentences say what could not be matched, and why.
        measured: This many crops were measured.
        found: This many image files were found.
        sheet: This Pillow image shows real crops beside synthetic ones.

    Example:
        print(fit.fitted, *fit.notes)
        fit.save("mine.toml")
    """

    options: dict[str, Any]
    fitted: dict[str, Any]
    notes: list[str]
    measured: int
    found: int
    sheet: Image.Image

    def __repr__(self) -> str:
        notes = f", with {counted(len(self.notes), 'note')}" if self.notes else ""
        return f"<Fit to {self.measured:,} of {counted(self.found, 'image')}{notes}>"

    def _repr_png_(self) -> bytes:
        return notebook_png(self.sheet)

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the recipe as a TOML file, and the sheet as a PNG file beside it.

        Args:
            path: This is the TOML file. Neither it nor the sheet may exist yet.

        Returns:
            The path of the sheet.
        """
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


def fit_recipe(
    folder: str | PathLike[str],
    *,
    labels: str | PathLike[str] | None = None,
    labels_column: str | int | None = None,
    **options: Any,
) -> Fit:
    """Adapt a preset so that its images look like your own crops of text. This is `glyphmill fit`.

    Args:
        folder: This folder holds the crops.
        labels: This is a file with the texts of some or all crops, or a folder with a text file for each.
        labels_column: This is the title or the number of the file's column that holds the texts.
        **options: These make the recipe to adapt, and must include `preset` or `config`. The others are kept as given.

    Returns:
        A Fit.

    Example:
        fit = glyphmill.fit_recipe("my-crops", preset="handwriting")
        samples = glyphmill.Synthesizer(**fit.options, count=1000)
    """
    given = _under_proper_names(options)
    if labels is None and labels_column is not None:
        raise GlyphmillError("--labels_column needs --labels.")
    known = None if labels is None else Labels(expanded(labels), labels_column)
    crops, found = read_crops(expanded(folder), known)
    with warnings.catch_warnings(action="ignore", category=GlyphmillWarning):
        plan = Plan(crops, given)
        draft = Draft(plan)
        first = draft.options(draft.fitted())
    shoot(first, 0, 0)  # What is to be said of the user's texts and fonts is said once, here.
    with warnings.catch_warnings(action="ignore", category=GlyphmillWarning):
        count = _drawn_in_a_round(plan.images)
        _search(plan, draft, count)
        fitted = draft.fitted(is_final=True)
        shots = shoot(draft.options(fitted), min(count // 3, _ON_THE_SHEET), _ROUNDS)
    notes = plan.notes + [note for own in plan.ranges.values() if (note := _shortfall(own))]
    sheet = side_by_side(plan.images, [shot.pixels for shot in shots])
    return Fit(draft.options(fitted), fitted, notes, len(plan.images), found, sheet)


def _drawn_in_a_round(crops: Sequence[Pixels]) -> int:
    area = np.mean([pixels.shape[0] * pixels.shape[1] for pixels in crops])
    return int(np.clip(min(_DRAWN_FOR_A_CROP * len(crops), _PIXELS_A_ROUND / area), _FEWEST_DRAWN, _MOST_DRAWN))


def _search(plan: Plan, draft: Draft, count: int) -> None:
    """Each round draws so many images, and moves the draft's settings."""
    eye = Eye(plan.images, plan.texts, plan.light_ink)
    guessed, voted = draft.keys()
    guesser, ballot = Guesser(guessed, eye.real), Ballot(voted, eye.real)
    for round_ in range(_ROUNDS):
        draft.judges_kinds = round_ < _EARLY_ROUNDS
        shots = shoot(draft.options(draft.fitted()), count, round_)
        drawn = eye.look_at([shot.pixels for shot in shots], [shot.text for shot in shots])
        before = draft.odds_of(shots)
        draft.move(guesser.steps(shots, drawn) | ballot.steps(shots, drawn))
        if round_ > 0:  # The first images may be far from the crops in every way.
            draft.font_odds = ballot.font_odds()
        if round_ < _EARLY_ROUNDS:
            draft.length.move(eye.real.lengths, drawn.lengths, draft.odds_of(shots) / before)
            plan.correct_tints(drawn.measures)


def _shortfall(own: OpenRange) -> str | None:
    if abs(own.unmet) < own.limits.narrowest:
        return None
    return f"The crops call for a {'higher' if own.unmet > 0 else 'lower'} {own.key[1]} than the fit could reach."


def _under_proper_names(options: Mapping[str, Any]) -> dict[str, Any]:
    """Bad options are refused here, before any crop is read."""
    known = all_options((recipe := build_recipe(options)).transforms)
    if designs := [name for name in _DESIGNS if name in recipe.values]:
        raise GlyphmillError(
            f"A fit draws its own images, so it takes no --{designs[0]}. Give that with the fitted recipe, or if a "
            f"--config has it, add --{designs[0]} off."
        )
    named = dict(options)
    if kinds.COLUMN in named:  # It stands for `kind_shares`.
        named.update(unfolded({kinds.COLUMN: named.pop(kinds.COLUMN)}))
    given = {find_option(name, known, "There is no option"): value for name, value in named.items()}
    if not (given.get("preset") or given.get("config")):
        raise GlyphmillError(f"Name the recipe to adapt: --preset {SUITED_PRESETS}.")
    if "chance" in given:
        given["chance"] = known["chance"].read(given["chance"], "--chance") or False
    return given
