"""Drawing a recipe's images, and noting what was chosen for each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.distributions import Chance, Uniform
from glyphmill.fitting.measures import Plane
from glyphmill.fitting.transcriptions import make_up
from glyphmill.font_library.font import Font
from glyphmill.recipes import kinds
from glyphmill.recipes.recipe import Recipe, build_recipe
from glyphmill.stages import Pixels
from glyphmill.values import drawn_text

# What a setting can be told by: ("range", flag), ("chance", name), ("kind", name) or ("text", a share in it).
Key = tuple[str, str]
_Log = dict[Key, list[float]]
_TRIAL_COUNT = 100_000
_FEWEST_SEEN = 8


class Shot(NamedTuple):
    pixels: Pixels
    text: str
    font: Font
    kind: str
    chosen: dict[Key, float]  # as asked for, before any easing


class Choice(NamedTuple):
    """What was chosen for one setting in many images."""

    mean: float
    centred: Plane  # within each kind, so that it gets no credit for what its kind does; 0 where nothing was chosen
    share: float  # of the images for which anything was


class _WatchedRange(Uniform):
    seen: list[float]

    def quantile(self, fractions: Any) -> list[Any]:
        self.seen += (values := super().quantile(fractions))
        return values


class _WatchedChance(Chance):
    seen: list[float]

    def positions(self, fractions: Any) -> Any:
        skipped = super().positions(fractions)
        self.seen += (1 - skipped).tolist() if 0 < self < 1 else []
        return skipped


def shoot(options: Mapping[str, Any], count: int, seed: int) -> list[Shot]:
    """Rows would not do: they hold eased values, and not always under a flag's name. So the distributions report."""
    recipe = build_recipe({**options, "count": _TRIAL_COUNT})
    log: _Log = defaultdict(list)
    source = Synthesis(Recipe(_watched(recipe.values, log), recipe.transforms), 0)
    shots, every_kind = [], kinds.shares_of(recipe.values)
    for index in np.random.RandomState(seed).randint(source.count, size=count, dtype=np.int64).tolist():
        for seen in log.values():
            seen.clear()
        (sample,) = source.samples([index])
        row = sample.row
        text, kind = drawn_text(row), row.get(kinds.COLUMN, "")
        chosen = {key: sum(seen) / len(seen) for key, seen in log.items() if seen}
        chosen |= {("kind", name): float(name == kind) for name in every_kind}
        chosen |= {("text", name): share for name, share in make_up(text).items()}
        font = source.sampler.fonts.named(row["font_file"], row.get("font_face") or 0)
        shots.append(Shot(np.asarray(sample.image.convert("RGB")), text, font, kind, chosen))
    return shots


def choices(shots: Sequence[Shot], keys: Sequence[Key], weights: Plane) -> dict[Key, Choice]:
    """What was hardly ever chosen, or always the same, is left out."""
    of_kinds, found = np.unique([shot.kind for shot in shots], return_inverse=True)[1], {}
    for key in keys:
        chosen = np.array([shot.chosen.get(key, np.nan) for shot in shots])
        seen, groups = np.isfinite(chosen), of_kinds * (key[0] != "kind")
        means = np.bincount(groups, np.nan_to_num(chosen)) / np.maximum(np.bincount(groups, seen), 1)
        centred = np.where(seen, chosen - means[groups], 0)
        if seen.sum() >= _FEWEST_SEEN and centred.std() > 1e-6:
            found[key] = Choice(float(np.average(chosen[seen], weights=weights[seen])), centred, float(seen.mean()))
    return found


def _watched(values: Mapping[str, Any], log: _Log) -> dict[str, Any]:
    def reporting(value: _WatchedRange | _WatchedChance, key: Key) -> Any:
        value.seen = log[key]
        return value

    watched = dict(values)
    for name, value in values.items():
        if isinstance(value, Uniform):
            watched[name] = reporting(_WatchedRange(value), ("range", name))
        elif name == "chance" and value:
            watched[name] = {own: reporting(_WatchedChance(share), (name, own)) for own, share in value.items()}
        elif name == "kinds":
            watched[name] = {kind: _watched(own, log) for kind, own in value.items()}
    return watched
