"""What the page may name. Any word that could be a path must be on a list: bundled, or given at the start."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from glyphmill.distributions import Curve, Levels
from glyphmill.errors import suggestion
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.options import FIRST_FONT
from glyphmill.options import Option
from glyphmill.pixels.photos import NAMED_FOLDERS
from glyphmill.recipes.kinds import tables_of
from glyphmill.recipes.output_options import RUN
from glyphmill.recipes.page_options import TEMPLATE, bundled_templates
from glyphmill.studio.fields import Refused
from glyphmill.system.assets import BUNDLED_PREFIX
from glyphmill.text.list_files import bundled_alphabets, bundled_list, own_file, suggested_alphabets
from glyphmill.text.sources.random_strings import LETTERS
from glyphmill.text.sources.words.lists import BUILT_IN
from glyphmill.transforms._morphology import KernelType
from glyphmill.value_types import Choice, Number, Rgb, Switch, ValueType

# Only the command that starts the studio gives these. They run code, or say where to write or connect.
FIXED = ("config", "plugin", *(option.name for option in RUN))
# Their words are never opened as files. Those of any other option, a plug-in's too, may be.
_FREE_TEXT = {
    "text", "pattern", "language", "text_column", "exclude_fonts", "font_odds", "font_features", "template_part",
    "chance", "kind_shares", "tie", "hold_out",
    "grid", "kinds",  # What they give to other options is checked as theirs.
}  # fmt: skip
_CLOSED_TYPES = (Switch, Number, Choice, Rgb, KernelType)  # They take numbers and a few fixed names.
_ALPHABETS = ("dict", "textfile", "random_strings")
# Without the brackets, the answer would tell whether the working folder holds a file or a folder of that name.
_CHARACTERS = re.compile(r"\[[^/\\:]+\]")


class Allowed:
    def __init__(self, options: Mapping[str, Option], at_the_start: Iterable[Mapping[str, Any]]) -> None:
        self._options, self._given = options, defaultdict[str, dict[str, None]](dict)
        for values in (*at_the_start, {name: option.default for name, option in options.items()}):
            for name, word in self._names_in(values):
                self._given[name][word] = None

    def names(self, option: Option) -> list[str]:
        """For its field to suggest."""
        return list(dict.fromkeys([*self._given[option.name], *_bundled(option)]))

    def check(self, layer: Mapping[str, Any]) -> None:
        """`layer` holds the page's values as they were parsed, so no shorthand hides a name."""
        if fixed := [name for name in FIXED if name in layer]:
            raise Refused(f"--{fixed[0]} can be given only in the command that starts the studio.", fixed[0])
        for name, word in self._names_in(layer):
            if word not in self._given[name] and not _needs_no_file(self._options[name], word):
                raise Refused(
                    f"--{name}: {word!r} is not bundled, and was not given when the studio was started."
                    f"{self._hint(name, word)} "
                    f"To use a file or value of your own, start the studio with --{name}."
                    + " Characters go in brackets, as in [A-Z0-9]."
                    * (name == "random_strings"),
                    name,
                )

    def _hint(self, name: str, word: str) -> str:
        return suggested_alphabets(word) if name in _ALPHABETS else suggestion(word, self.names(self._options[name]))

    def _names_in(self, values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        for table in tables_of(values):
            for name, value in table.items():
                if is_limited(self._options[name]):
                    yield from ((name, word) for word in _words(value))


def is_limited(option: Option) -> bool:
    parts = item_of(option.type), getattr(option.type, "key", Switch())
    return option.name not in _FREE_TEXT and not all(isinstance(part, _CLOSED_TYPES) for part in parts)


def item_of(value_type: ValueType) -> ValueType:
    return getattr(value_type, "item", value_type)


def _words(value: Any) -> Iterator[str]:
    """All in it but numbers."""
    if isinstance(value, Levels | Mapping):
        value = value.levels if isinstance(value, Levels) else list(value.items())
    if isinstance(value, list | tuple):
        for part in value:
            yield from _words(part)
    elif not isinstance(value, int | float | Curve | None):
        yield str(value)


def _bundled(option: Option) -> list[str]:
    if option.name in _ALPHABETS:
        return [*bundled_alphabets(), *[LETTERS] * (option.name == "random_strings")]
    if option.name == "font":
        return [*(font.file.name for font in bundled_fonts()), FIRST_FONT]
    if option.is_folder and option.of_a_transform:
        return list(NAMED_FOLDERS)
    return {"words": list(BUILT_IN), TEMPLATE: bundled_templates()}.get(option.name, [])


def _needs_no_file(option: Option, word: str) -> bool:
    name = word.removeprefix(BUNDLED_PREFIX)
    known = (
        word in (bundled := _bundled(option))
        or (option.name == "font" and word.lower() in (own.rpartition(".")[0] for own in bundled))
        or (option.name == "words" and name in bundled)
        or (option.name in _ALPHABETS and bundled_list(name))
        or (option.name == "random_strings" and _CHARACTERS.fullmatch(word))
    )
    # A file of that name in the working folder would be read in place of the bundled one.
    return bool(known) and (option.name == TEMPLATE or not own_file(word))
