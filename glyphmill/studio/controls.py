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
from glyphmill.recipes.gallery import FONT_WEIGHT, Entry, entry_of
from glyphmill.recipes.kinds import tables_of
from glyphmill.recipes.option_groups import grouped_options
from glyphmill.recipes.spelling import words_of
from glyphmill.recipes.transform_files import Pipeline, Transform
from glyphmill.studio.allowed import FIXED, item_of
from glyphmill.studio.draft import PRESET, SEED, Start
from glyphmill.studio.fields import joined, text_of
from glyphmill.value_types import LARGEST, Alternatives, Choice, Number, Range, Rgb, Several, Weights

_WIDEST_SLIDER = 5000


def controls(start: Start) -> list[dict[str, Any]]:
    """In groups, each with a title, and the stages first. The preset and the seed have places of their own."""
    owners = {option.name: transform for transform in start.transforms for option in transform.flags}
    in_presets = _values_in_presets()
    groups = sorted(grouped_options(start.transforms).items(), key=lambda group: group[0] in GROUPS)
    return [
        {
            "title": title,
            "controls": [
                _control(option, owners.get(option.name), in_presets[option.name], start.allowed.names(option))
                for option in options
                if option.name not in (*FIXED, PRESET, SEED)
            ],
        }
        for title, options in groups
    ]


def example_of(name: str, pipeline: Pipeline) -> tuple[Transform | None, list[str]]:
    """Its transform, and the gallery's layers of flags that show it. With no picture, there are none."""
    owner = next((own for own in pipeline if any(option.name == name for option in own.flags)), None)
    entry = _entry(name, owner)
    examples = [flags for flags in entry.examples if f"--{name}" in flags.split()] or entry.examples
    return owner, [entry.shown_on, examples[0]] if examples else []


def _control(option: Option, owner: Transform | None, in_presets: Sequence[Any], names: list[str]) -> dict[str, Any]:
    own, item, entry = option.type, item_of(option.type), _entry(option.name, owner)
    examples = [*_examples(option.name, entry), *(words for value in in_presets if (words := _words(value)))]
    default = "" if option.default is None or option.is_switch else text_of(option, option.default)
    control = {
        "name": option.name,
        "help": option.help,
        "takes": " ".join(filter(None, [option.metavar, own.describe() and f"({own.describe()})"])),
        "default": default,
        "isSwitch": option.is_switch,
        "canBeOff": option.can_be_off or option.is_switch,
        "suggestions": names,
        "hasPicture": bool(entry.examples),
        "chances": _chances(option, owner),
    }
    colour = next((one for one in (own, item) if isinstance(one, Rgb)), None)
    if colour or (isinstance(item, Choice) and not isinstance(own, Weights)):
        control["choices"] = list(colour.names if colour else item.choices)  # type: ignore[attr-defined]
        control |= {"hasColour": bool(colour), "takesSeveral": isinstance(own, Alternatives | Several)}
        examples += [[name] for name in control["choices"] if name != default] + [["200,30,30"]] * bool(colour)
    if isinstance(own, Range | Number) and (slider := _slider(option, item, examples)):
        control["slider"] = slider
        middle = (slider["least"] + slider["most"]) / 2
        examples.append([f"{round(middle) if slider['step'] == 1 else middle:g}"])
    examples += [[name] for name in names]
    return control | {"example": "true" if option.is_switch else joined(examples[0]) if examples else ""}


def _chances(option: Option, owner: Transform | None) -> list[str]:
    """The names that --chance takes for it. A transform's first flag also has that of the whole transform."""
    if not owner or option.is_path:
        return []
    names = [own.name for own in owner.flags]
    return [option.name, owner.name] if names[0] == option.name and owner.name not in names else [option.name]


def _slider(option: Option, number: Any, examples: Sequence[Sequence[str]]) -> dict[str, Any] | None:
    """It spans twice what the examples and presets do, or all that is allowed where that is not much more."""
    seen = []
    for word in (word for words in examples for word in words):
        with suppress(ValueError):
            seen.append(float(word))
    centre = option.default if isinstance(option.default, int | float) else max(number.least, 0)
    is_bounded = number.least > -LARGEST and number.most < LARGEST
    reach = 2 * max((abs(value - centre) for value in seen), default=0) or (
        math.inf if is_bounded else abs(centre) or 1
    )
    if is_bounded and number.most - number.least <= 3 * reach:
        least, most = number.least, number.most
    else:
        least, most = max(number.least, centre - reach), min(number.most, centre + reach)
    if not 0 < most - least <= _WIDEST_SLIDER or (not seen and not is_bounded and not option.of_a_transform):
        return None
    step = 1 if number.kind is int else min(10 ** math.floor(math.log10((most - least) / 30)), 1)
    least, most = (
        round(round_(round(end / step, 6)) * step, 9) for round_, end in [(math.ceil, least), (math.floor, most)]
    )
    return {"least": least, "most": most, "step": step, "hasTwoEnds": option.takes_range}


def _entry(name: str, owner: Transform | None) -> Entry:
    return entry_of(owner) if owner else FONT_WEIGHT if name == FONT_WEIGHT.name else Entry(name, "", [])


def _examples(name: str, entry: Entry) -> Iterator[list[str]]:
    for words in map(shlex.split, entry.examples):
        if f"--{name}" in words:
            following = words[words.index(f"--{name}") + 1 :]
            if own := list(takewhile(lambda word: not word.startswith("--"), following)):
                yield own


def _values_in_presets() -> dict[str, list[Any]]:
    found = defaultdict(list)
    for path in sorted(PRESETS.glob("*.toml")):
        for table in tables_of(tomllib.loads(path.read_text("utf-8"))):
            for name, value in table.items():
                found[name].append(value)
    return found


def _words(value: Any) -> list[str]:
    return [] if isinstance(value, bool) else words_of(value)
