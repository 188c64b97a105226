"""The recipe as the search has it so far, and how it is spelled as options."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from glyphmill.distributions import Spelled, bounds
from glyphmill.fitting.measures import Plane
from glyphmill.fitting.plan import Plan
from glyphmill.fitting.settings import KindShare, LineLength, OpenRange, Setting, Step, settings_in
from glyphmill.fitting.shots import Key, Shot
from glyphmill.fitting.transcriptions import told_by
from glyphmill.recipes import kinds
from glyphmill.recipes.recipe import build_recipe


class Draft:
    def __init__(self, plan: Plan) -> None:
        self._plan, given = plan, plan.given
        self._values = values = build_recipe(self.options(plan.flags())).values
        self._told = told_by(plan.texts)
        self.settings = [
            setting
            for option, setting in settings_in(values, self._told)
            if (setting.key[1] not in (given.get("chance") or ()) if option == "chance" else option not in given)
        ]
        self._moving: list[OpenRange | Setting] = [*plan.ranges.values(), *self.settings]
        self.length = LineLength(any(bounds(own.get("words_per_line") or 1)[1] > 1 for own in kinds.tables_of(values)))
        self._fits_length = plan.is_free("words_per_line") and "words" in values and "width" not in values
        # Kinds are judged as the preset has them, so its ranges that differ between them are at first left alone.
        self.judges_kinds = True
        self._of_kinds = {name for own in kinds.tables_of(build_recipe(given).values)[1:] for name in own}
        self.font_odds: Mapping[str, float] = {}

    def keys(self) -> tuple[list[Key], list[Key]]:
        """Those that are guessed from features, and those that are voted on."""
        keys = [setting.key for setting in self._moving]
        voted = [key for key in keys if key[0] in ("kind", "text") and not self._is_told(key)]
        return [key for key in keys if key not in voted], voted

    def move(self, steps: Mapping[Key, Step]) -> None:
        for setting in self._moving:
            if setting.key in steps and (self.judges_kinds or not isinstance(setting, KindShare)):
                setting.move(steps[setting.key])
        # The shares keep their sum, so that the least odds of a kind go on meaning the same.
        if of_kinds := [setting for setting in self.settings if isinstance(setting, KindShare)]:
            mean = np.average([own.odds for own in of_kinds], weights=list(kinds.shares_of(self._values).values()))
            for setting in of_kinds:
                setting.odds /= float(mean)

    def odds_of(self, shots: Sequence[Shot]) -> Plane:
        """Those of each image's kind."""
        odds = {setting.key: setting.odds for setting in self.settings}
        return np.array([odds.get(("kind", shot.kind), 1) for shot in shots])

    def options(self, fitted: Mapping[str, Any]) -> dict[str, Any]:
        """The whole recipe. A fitted `chance` holds the user's too."""
        return {**fitted, **self._plan.given} | {name: fitted[name] for name in fitted.keys() & {"chance"}}

    def fitted(self, is_final: bool = False) -> dict[str, Any]:
        """What the fit adds to the user's options. The final recipe is broader than the drafts."""
        waiting = self._plan.ranges.keys() & self._of_kinds if self.judges_kinds else ()
        fitted = {name: value for name, value in self._plan.flags(is_final).items() if name not in waiting}
        before = build_recipe(self.options(fitted)).values
        wanted = self._rewritten(before, is_final)
        # A newer value drops its older chance and rivals, and what the kinds say of it. They are all said again.
        again = {"chance", "kinds"} - self._plan.given.keys()
        names = [name for name in wanted if wanted[name] != before.get(name) or name in again]
        while names:
            fitted |= {name: _spelled(wanted[name]) for name in names}
            kept = build_recipe(self.options(fitted)).values
            names = [name for name in wanted if name not in kept and name not in fitted]
        return fitted

    def _is_told(self, key: Key) -> bool:
        return key[0] == "text" and key[1] in self._told

    def _rewritten(self, before: Mapping[str, Any], is_final: bool) -> dict[str, Any]:
        wanted, *of_kinds = tables = list(map(dict, kinds.tables_of(before)))
        for values in tables:
            for setting in self.settings:
                (setting.broadened() if is_final and not self._is_told(setting.key) else setting).rewrite(values)
            if self._fits_length:
                self.length.rewrite(values, is_final)
        if of_kinds and self._plan.is_free("kinds"):
            wanted["kinds"] = dict(zip(before["kinds"], of_kinds, strict=True))
        # On top of any that the recipe has, as when a fitted one is fitted again.
        odds = dict(before.get("font_odds", {}))
        odds |= {name: round(max(odds.get(name, 1) * own, 0.01), 2) for name, own in self.font_odds.items()}
        unequal = {name: odds[name] for name in sorted(odds, key=lambda name: (-odds[name], name)) if odds[name] != 1}
        is_free = self._plan.is_free("font_odds") and "font_shares" not in before  # Shares leave nothing to odds.
        return wanted | ({"font_odds": unequal} if unequal and is_free else {})


def _spelled(value: Any) -> Any:
    """In the plain types that TOML has."""
    if isinstance(value, Mapping):
        return {name: _spelled(own) for name, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_spelled, value))
    if isinstance(value, Spelled):
        return str(value)
    return float(value) if isinstance(value, float) else False if value is None else value
