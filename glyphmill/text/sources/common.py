"""What a source of text is, and the random choices that lists, random strings and patterns share."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Distribution, Uniform
from glyphmill.errors import GlyphmillError, warn
from glyphmill.randomness import Draws, Floats
from glyphmill.text.syllables import flaw

Columns = dict[str, list[Any]]
Bounds = tuple[int, int]


class WhyNot(Protocol):
    def __call__(self, text: str, shaped: bool = False) -> str:
        """Why a text cannot be drawn; empty if it can. `shaped` looks closer, and takes longer."""


class Source(Protocol):
    @property
    def name(self) -> str:
        """For messages, and for `text_set` where its texts have no set of their own."""

    @property
    def characters(self) -> set[str]:
        """Before casing."""

    @property
    def code_points(self) -> Bounds:
        """Of its shortest and longest text."""

    @property
    def content(self) -> str:
        """Everything that its draws depend on, for the hash."""

    def choose(self, draws: Draws) -> Columns:
        """`text` and `text_set` at least."""


def report_ill_formed(examples: Sequence[str], what: str) -> None:
    """They are drawn again. `what` is such as 'lines of --corpus'."""
    if ill := [(text, why) for text in examples if (why := flaw(text))]:
        example = f"such as {ill[0][0][:40]!r}: {ill[0][1]}"
        if len(ill) == len(examples):
            raise GlyphmillError(f"The {what} are ill-formed, {example}.")
        warn(f"Skipped about {len(ill) / len(examples):.1%} of the {what} as ill-formed, {example}.")


def weighted(draws: Draws, name: str, running_total: Floats) -> NDArray[np.int64]:
    return np.asarray(place_among(running_total, draws.uniform(name)))


def place_among(running_total: Floats, fraction: float | Floats) -> Any:
    """The position, or positions, that a fraction of all the weights falls on."""
    return running_total[:-1].searchsorted(fraction * running_total[-1], "right")


def parts_of(draws: Draws, counts: NDArray[np.int64]) -> Draws:
    """Draws for the parts of each text, such as its words, one text after another."""
    places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    # Wrapping round is harmless, as the factor is odd.
    return Draws(f"{draws.key} parts", np.repeat(draws.indices, counts) * 1_000_003 + places)


def regrouped(parts: list[Any], counts: NDArray[np.int64]) -> list[list[Any]]:
    return [parts[stop - count : stop] for stop, count in zip(np.cumsum(counts).tolist(), counts.tolist(), strict=True)]


def counts_of(wanted: int | Distribution) -> Distribution:
    return wanted if isinstance(wanted, Distribution) else Uniform((wanted, wanted))


def between(draws: Draws, name: str, wanted: Distribution) -> NDArray[np.int64]:
    return np.array(draws.value(name, wanted), np.int64)
