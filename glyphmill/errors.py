"""How glyphmill speaks to its user: one error type, one warning type."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

LONGEST_MESSAGE = 4000
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")


class GlyphmillError(ValueError):
    """The error that glyphmill raises for bad input. It is a ValueError whose message names the cause in one line.

    Example:
        >>> try:
        ...     glyphmill.Synthesizer(rotaton=10)
        ... except glyphmill.GlyphmillError as error:
        ...     print("Did you mean" in str(error))
        True
    """

    def __str__(self) -> str:
        return one_line(super().__str__())


class GlyphmillWarning(UserWarning):
    """The warning that glyphmill gives when something was left out or looks unintended, and the run goes on.

    Example:
        >>> import warnings
        >>> with warnings.catch_warnings(action="error", category=glyphmill.GlyphmillWarning):
        ...     samples = glyphmill.Synthesizer(text="Any warning stops this.")
    """


def warn(message: str) -> None:
    warnings.warn(message, GlyphmillWarning, stacklevel=2)


def one_line(message: str) -> str:
    """Short enough to read and with no control characters, whatever input it quotes."""
    if len(message) > LONGEST_MESSAGE:
        message = f"{message[: LONGEST_MESSAGE // 8]} ... {message[-LONGEST_MESSAGE // 8 :]}"
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], message)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' with the closest known names, or '' when none is close."""
    import difflib

    by_folded = {name.casefold(): name for name in known}
    folded = typed.casefold()
    close = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0.7)
    close += [name for name in by_folded if len(folded) > 3 and folded in name and name not in close]
    return f" Did you mean {' or '.join(by_folded[name] for name in close[:3])}?" if close else ""


def some(items: Sequence[str], most: int = 5) -> str:
    """A list short enough for a one-line message."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def describe_character(character: str) -> str:
    shown = f" {character}" if character.isprintable() else ""
    name = unicodedata.name(character, "")
    return f"U+{ord(character):04X}{shown}" + (f" ({name})" if name else "")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def whole(name: str, value: Any, least: int) -> int:
    """Checks an argument that was given in Python."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise GlyphmillError(f"{name} is a whole number from {least} up, not {value!r}.")
    return int(value)
