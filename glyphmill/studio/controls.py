"""What the page needs to make a control for each option, all of it from the option's type and its examples."""

import math
import shlex
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from glyphmill.options import Option
from glyphmill.recipes.core_options import GROUPS, PRESETS
from glyphmill.recipes.flag_examples import ON_A_PAGE, example_of
from glyphmill.recipes.gallery import FONT_WEIGHT, GALLERY_FLAGS, entry_of
from glyphmill.recipes.kinds import tables_of
from glyphmill.recipes.option_groups import grouped_options
from glyphmill.recipes.spelling import words_of
from glyphmill.recipes.transform_files import Pipeline, Transform
from glyphmill.studio.allowed import FIXED, is_limited, item_of
from glyphmill.studio.draft import PRESET, SEED, Start
from glyphmill.studio.fields import joined, text_of
from glyphmill.value_types import LARGEST, Alternatives, Choice, Number, Range, Rgb, Several, Word

_WIDEST_SLIDER = 5000


def controls(start: Start) -> list[dict[str, Any]]:
    """In groups, each with a title, and the stages first. The preset and the seed have places of their own."""
    in_presets = _values_in_presets()
    groups = sorted(grouped_options(start.transforms).items(), key=lambda group: group[0] in GROUPS)
    return [
        {
            "title": title,
            "controls": [
                _control(option, start, in_presets[option.name])
                for option in options
                if option.name not in (*FIXED, PRESET, SEED)
            ],
        }
        for title, options in groups
    ]


def gallery_flags(option: Option, pipeline: Pipeline) -> list[str]:
    """The layers of flags that make its picture, if the gallery has one. The last is the example itself."""
    owner = owner_of(option, pipeline)
    entry = entry_of(owner) if owner else FONT_WEIGHT if option.name == FONT_WEIGHT.name else None
    if not (entry and entry.examples):
        return []
    own = "" if option.is_path else example_of(option, pipeline).removeprefix(ON_A_PAGE).strip()
    return [GALLERY_FLAGS, entry.shown_on, own or entry.examples[0]]


def owner_of(option: Option, pipeline: Pipeline) -> Transform | None:
    return next((own for own in pipeline if any(flag.name == option.name for flag in own.flags)), None)


def _control(option: Option, start: Start, in_presets: Sequence[Any]) -> dict[str, Any]:
    own, item, names = option.type, item_of(option.type), start.allowed.names(option)
    owner = owner_of(option, start.transforms)
    lines = [example_of(option, start.transforms), *(entry_of(owner).examples if owner else ())]
    examples = [*_values_of(option, lines), *(words_of(value) for value in in_presets if not isinstance(value, bool))]
    if is_limited(option) and isinstance(item, Word):  # The help's examples name files that the user may not have.
        examples = [words for words in examples if set(words) <= set(names)] + [[name] for name in names]
    default = "" if option.default is None or option.is_switch else text_of(option, option.default)
    control: dict[str, Any] = {
        "name": option.name,
        "help": option.help,
        "takes": " ".join(filter(None, [option.metavar, own.describe() and f"({own.describe()})"])),
        "default": default,
        "isSwitch": option.is_switch,
        "canBeOff": option.can_be_off or option.is_switch,
        "suggestions": names,
        "hasPicture": bool(gallery_flags(option, start.transforms)),
        "chances": _chances(option, owner),
    }
    colour = next((one for one in (own, item) if isinstance(one, Rgb)), None)
    if colour or isinstance(item, Choice):
        control["choices"] = list(item.choices if isinstance(item, Choice) else colour.names if colour else ())
        control |= {"hasColour": bool(colour), "takesSeveral": isinstance(own, Alternatives | Several)}
        examples += [[name] for name in control["choices"] if name != default] + [["200,30,30"]] * bool(colour)
    if isinstance(own, Range | Number) and isinstance(item, Number) and (slider := _slider(option, item, examples)):
        control["slider"] = slider | {"hasTwoEnds": option.takes_range, "needsPoint": item.kind is None}
        middle = (slider["least"] + slider["most"]) / 2
        examples.append([f"{round(middle) if slider['step'] == 1 else middle:g}"])
    return control | {"example": "true" if option.is_switch else joined(examples[0]) if examples else ""}


def _chances(option: Option, owner: Transform | None) -> list[str]:
    """The names that --chance takes for it. A transform's first flag also has that of the whole transform."""
    if not owner or option.is_path:
        return []
    names = [own.name for own in owner.flags]
    return [option.name, owner.name] if names[0] == option.name and owner.name not in names else [option.name]


def _slider(option: Option, number: Number, examples: Sequence[Sequence[str]]) -> dict[str, Any] | None:
    """It spans twice what the examples and presets do, or all that is allowed where that is not much more."""
    seen = []
    for word in (word for words in examples for word in words):
        with suppress(ValueError):
            seen.append(float(word))
    centre = option.default if isinstance(option.default, int | float) else max(number.least, 0)
    is_bounded = number.least > -LARGEST and number.most < LARGEST
    reach = 2 * max((abs(value - centre) for value in seen), default=0)
    reach = reach or (math.inf if is_bounded else abs(centre) or 1)
    if is_bounded and number.most - number.least <= 3 * reach:
        least, most = number.least, number.most
    else:
        least, most = max(number.least, centre - reach), min(number.most, centre + reach)
    if not 0 < most - least <= _WIDEST_SLIDER or (number.most >= LARGEST and not option.of_a_transform):
        return None
    step = 1 if number.kind is int else min(10 ** math.floor(math.log10((most - least) / 30)), 1)
    first, last = math.ceil(round(least / step, 6)), math.floor(round(most / step, 6))
    return {"least": round(first * step, 9), "most": round(last * step, 9), "step": step}


def _values_of(option: Option, lines: Sequence[str]) -> Iterator[list[str]]:
    for words in map(shlex.split, lines):
        if f"--{option.name}" in words:
            following = words[words.index(f"--{option.name}") + 1 :]
            if own := list(takewhile(lambda word: not word.startswith("--"), following)):
                yield own


def _values_in_presets() -> dict[str, list[Any]]:
    found = defaultdict(list)
    for path in sorted(PRESETS.glob("*.toml")):
        for table in tables_of(tomllib.loads(path.read_text("utf-8"))):
            for name, value in table.items():
                found[name].append(value)
    return found
