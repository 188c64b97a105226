"""How glyphmill speaks to its user: one error type, one warning type."""

import difflib
import unicodedata
import warnings
from collections.abc import Iterable, Sequence


class GlyphmillError(ValueError):
    """Bad input. The message names the cause, and the command line prints it without a traceback."""


class DoesNotFit(GlyphmillError):
    """A row's text cannot be shown legibly in its image. Another draw of the same recipe may do."""


class GlyphmillWarning(UserWarning):
    """Something was left out or looks unintended, and the run goes on."""


def warn(message: str) -> None:
    warnings.warn(message, GlyphmillWarning, stacklevel=2)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' with the closest known names, or '' when none is close."""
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
