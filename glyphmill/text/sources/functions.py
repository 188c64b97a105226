"""Texts from a Python function."""

import inspect
from typing import Any

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws
from glyphmill.text.labels import MAX_TEXT, checked_label
from glyphmill.text.markup import parsed
from glyphmill.text.sources.common import Bounds, Columns
from glyphmill.values import Function

_EXAMPLES, _REPEATED = 512, 32


class FunctionTexts:
    name = "function"
    code_points: Bounds = 1, MAX_TEXT

    def __init__(self, function: Function, markup: bool, language: str | None) -> None:
        """Only its first texts tell what it is: they stand for it in the hash, and give its known characters."""
        self._function, self._called = function, f"The text function {function.name}"
        self._markup, self._language = markup, language
        try:
            inspect.signature(function.plain).bind(None)
        except (TypeError, ValueError):
            raise GlyphmillError(f"{self._called} must take one argument, a NumPy random Generator.") from None
        examples = self.choose(Draws("examples", np.arange(_EXAMPLES)))["text"]
        if self.choose(Draws("examples", np.arange(_REPEATED)))["text"] != examples[:_REPEATED]:
            raise GlyphmillError(
                f"{self._called} gives other texts for the same random numbers, so the seed would not repeat this "
                "run. Take all that is random from the generator that it is given, and keep nothing between calls."
            )
        self.characters, self.content = set("".join(examples)), "\0".join(examples)

    def choose(self, draws: Draws) -> Columns:
        texts = [self._checked(self._function(np.random.default_rng(seed))) for seed in draws.below("text", 2**53)]
        columns: Columns = {"text": texts, "text_set": [self.name] * len(texts)}
        if self._markup:
            marked = [parsed(text, self._called, self._language) for text in texts]
            columns |= {"text": [own.text for own in marked], "spans": [own.spans for own in marked]}
        return columns

    def _checked(self, text: Any) -> str:
        if not isinstance(text, str):
            raise GlyphmillError(f"{self._called} must return a str, and returned {text!r:.40}.")
        return checked_label(str(text), self._called)
