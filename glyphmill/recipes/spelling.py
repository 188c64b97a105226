"""Options written out again, as the words of a command or as TOML. Both read back as the same recipe."""

import json
import re
from collections.abc import Mapping
from typing import Any

from glyphmill.distributions import Distribution
from glyphmill.recipes.design_options import DESIGN

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)
_PARTED_AT_SPACES = {option.name for option in DESIGN}  # if they are given as one string


def flags(given: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in given.items():
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no_{name}")
        elif any(re.match(r"-(?![\d.])", word) for word in words_of(value)):  # It would be taken for a flag.
            words += [f"--{name}={word}" for word in words_of(value)]
        else:
            words += [f"--{name}", *words_of(value)]
    return words


def words_of(value: Any) -> list[str]:
    """Those that follow the flag."""
    if isinstance(value, Mapping) and any(isinstance(own, Mapping) for own in value.values()):
        return [json.dumps(value, separators=(",", ":"))]
    if isinstance(value, Mapping):
        return [f"{name}={share}" for name, share in value.items()]
    is_several = isinstance(value, list) or (isinstance(value, tuple) and isinstance(value, Distribution))
    return [_word(part) for part in value] if is_several else [_word(value)]


def _word(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def toml_of(given: Mapping[str, Any]) -> str:
    """A line for each option. Paths stay as they are given, and a recipe file's are read relative to that file."""
    import tomlkit

    return tomlkit.dumps({name: toml_value(value, name in _PARTED_AT_SPACES) for name, value in given.items()})


def toml_value(value: Any, keeps_list: bool = False) -> Any:
    import numpy as np
    import tomlkit

    if value is None or isinstance(value, bool):
        return bool(value)
    if isinstance(value, dict):  # A table with a heading would take in the keys that follow.
        (table := tomlkit.inline_table()).update({name: toml_value(item) for name, item in value.items()})
        return table
    if isinstance(value, list | tuple | range | np.ndarray):
        return toml_value(value[0]) if len(value) == 1 and not keeps_list else list(map(toml_value, value))
    word = str(value)
    # Only what reads back as the same word loses its quotes: --text 1.50 is not 1.5.
    return json.loads(word) if _PLAIN_NUMBER.fullmatch(word) and str(json.loads(word)) == word else word
