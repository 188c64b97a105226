"""What pages, tables, grids and the user's own texts mean for the rest of a recipe, above all for a preset's part."""

from typing import Any

from glyphmill.distributions import Levels
from glyphmill.errors import GlyphmillError, warn
from glyphmill.pixels.colours import GREY_MODES
from glyphmill.recipes.design_options import factors_of, levels_of
from glyphmill.recipes.kinds import flags_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.overriding import override
from glyphmill.recipes.page_options import TEMPLATE, settle_pages
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.text.options import MEASURES, REWRITING, SHAPING, SOURCES
from glyphmill.values import TEXT, Colour


def settle(values: dict[str, Any], of_presets: set[str], known: Pipeline) -> None:
    """Once all layers are merged. `of_presets` names the options that a preset was the last to set."""
    if TEMPLATE in flags_of(values):
        settle_pages(values, of_presets)
    if "table" in values:
        _make_way_for_table(values, of_presets)
    if ("table" in values or "grid" in values) and ("count" in of_presets or "count" not in values):
        values["count"] = 1  # A preset's is for a whole dataset or a class, not for each row or combination.
    _settle_factors(values, known)
    _settle_colours(values, of_presets, known)
    if "corpus" in values:
        _spare_corpus(values, of_presets & values.keys())
    if "pattern" in values and "pattern" not in of_presets:
        _spare_patterns(values, of_presets & values.keys())
    if "fonts_per_text" in values and "writers" in values:
        raise GlyphmillError("--fonts_per_text and --writers each decide the fonts. Give one of them.")


def _make_way_for_table(values: dict[str, Any], of_presets: set[str]) -> None:
    """Its rows say which images there are, and how many."""
    if designs := [name for name in ("grid", "tie", "hold_out") if name in values]:
        raise GlyphmillError(
            f"--table cannot go with --{designs[0]}. `glyphmill labels` writes such a design as a table, to add to."
        )
    for name in ("equal_char", "fonts_per_text"):
        if values.pop(name, None) and name not in of_presets:
            warn(f"--{name} is ignored, since --table says which images there are.")


def _settle_factors(values: dict[str, Any], known: Pipeline) -> None:
    if "grid" in values and TEXT not in values["grid"]:
        from glyphmill.text.sources.loading import takes_each_entry

        if takes_each_entry(values):
            values["grid"] = [TEXT, *values["grid"]]
    options = all_options(known)
    for name, flag in factors_of(values).items():
        if name in options and options[name].may_vary:  # As a later layer, so that it has no rival and no chance.
            override(values, {name: levels_of(options[name], values, flag)}, known)


def _settle_colours(values: dict[str, Any], of_presets: set[str], known: Pipeline) -> None:
    coloured = sorted(name for name in values.keys() - of_presets if _has_a_hue(values[name]))
    factors = [name for name in coloured if name in factors_of(values)]
    if factors:
        _make_way_for_colours(values, of_presets, known)
    _warn_of_lost_colours(values, of_presets, coloured, factors)


def _make_way_for_colours(values: dict[str, Any], of_presets: set[str], known: Pipeline) -> None:
    """A design's columns would be untrue if its colours did not show, so a preset's grey gives way."""
    if values.get("image_mode") in GREY_MODES and "image_mode" in of_presets:
        override(values, {"image_mode": "RGB"}, known)
    may_binarize = "binarize" if "binarize" in values else "kinds"
    if may_binarize in of_presets:
        override(values, {"binarize": None}, known)


def _warn_of_lost_colours(
    values: dict[str, Any], of_presets: set[str], coloured: list[str], factors: list[str]
) -> None:
    """The user's own colours where a preset is grey, and a design's where the user asks for grey."""
    mode = values.get("image_mode")
    if mode in GREY_MODES and (lost := coloured if "image_mode" in of_presets else factors):
        warn(f"The colours of --{lost[0]} will be grey, since the images have mode {mode}. Add --image_mode RGB.")
    if factors and "binarize" in flags_of(values):
        warn(f"The factor {factors[0]} will not show in the images that are made black and white. Add --binarize off.")


def _has_a_hue(value: Any) -> bool:
    levels = value.levels if isinstance(value, Levels) else [value]
    return any(isinstance(level, Colour) and len(set(level)) > 1 for level in levels)


def _spare_corpus(values: dict[str, Any], of_presets: set[str]) -> None:
    """Prose is drawn as it is written. A preset may say how long its lines are, unless the user does."""
    kept = () if (values.keys() - of_presets).intersection(MEASURES) else MEASURES
    for name in of_presets.intersection(SHAPING).difference(kept):
        del values[name]


def _spare_patterns(values: dict[str, Any], of_presets: set[str]) -> None:
    """What a preset says of its words is not meant for the user's own pattern."""
    if not any(kind in values and values.get("mix", {}).get(kind, 1) for kind in SOURCES if kind != "pattern"):
        for name in of_presets.intersection(SHAPING):
            del values[name]
    elif ignored := of_presets.intersection(REWRITING):
        values.setdefault("pattern_ignores", sorted(ignored))
