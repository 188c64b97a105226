"""What a maker of records is given, and finding a maker by its name."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from glyphmill.page_layout import makers
from glyphmill.page_layout.dice import Dice
from glyphmill.page_layout.phrases import Patterns
from glyphmill.page_layout.records import Record


@dataclass(frozen=True)
class Supply:
    language: str | None
    kind: str  # of the recipe's kinds, or empty
    dice: Dice
    words: Callable[[int], str]  # so many of the recipe's own
    draws: Callable[[str], bool]  # whether the fonts have all the characters of a text
    patterns: Patterns

    def pattern(self, pattern: str) -> str:
        """A text of a named pattern, or of one that is spelled out."""
        return self.patterns.text([pattern], self.dice)

    def digits(self, text: str) -> str:
        """In the page's digits."""
        return self.patterns.in_digits(text, self.dice)


def maker_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(makers.__path__) if not module.name.startswith("_")]


def made_record(maker: str, supply: Supply) -> Record:
    return dict(importlib.import_module(f"{makers.__name__}.{maker}").make(supply))
