"""What a score says in sentences: how it was reckoned, what stands out, and what may be amiss with the guesses."""

import shlex
from collections.abc import Iterator, Sequence

from glyphmill.dataset.columns import is_number
from glyphmill.errors import counted, some, warn
from glyphmill.scoring.comparing import Comparison
from glyphmill.scoring.evidence import Failed
from glyphmill.scoring.factors import Factors, Kept
from glyphmill.scoring.predictions import Guesses
from glyphmill.scoring.ranking import percent
from glyphmill.scoring.results import Factor, Failure
from glyphmill.text.label_order import is_right_to_left

IGNORED = {
    "ignore_case": "letter case",
    "ignore_spaces": "white space",
    "ignore_punctuation": "punctuation and symbols",
}


def of_comparing(comparison: Comparison, label_column: str) -> str:
    if comparison.of_classes:
        how = f"Guesses are compared whole with the column {label_column}, and numbers as numbers."
    else:
        unit = "grapheme" if comparison.graphemes else "code point"
        how = f"Texts are compared in NFC, without white space at their ends, by {unit}."
    ignored = [what for name, what in IGNORED.items() if getattr(comparison, name)]
    return how + (f" Ignored: {'; '.join(ignored)}." if ignored else "")


def of_missing(answered: Kept, right: int | None, factors: Factors) -> str:
    """`right` counts the right guesses, and is None where the missing ones are skipped."""
    others = int(answered.sum())
    lead = f"No guess is given for {counted(len(answered) - others, 'image')}."
    if right is None:
        return f"{lead} They are left out."
    return (
        f"{lead} They count as wrong, with all their characters. --skip_missing scores the other {others:,} alone, "
        f"of which {percent(right, others):.2f}% are right.{_split_that_was_read(answered, factors)}"
    )


def _split_that_was_read(answered: Kept, factors: Factors) -> str:
    for column in ("image_split", "split"):
        read, rest = factors.by_value(column, answered), factors.by_value(column, ~answered)
        if read and rest and len(read.groups) == 1 and read.groups[0] not in rest.groups:
            condition = shlex.quote(f"{column}={read.groups[0]['value']}")
            return f" The guesses are for one split, which --where {condition} chooses."
    return ""


def of_others(given: Guesses, used: int) -> Iterator[str]:
    """Of the guesses that do not count."""
    if unknown := given.unknown:
        listed = some([repr(name[:60]) for name in unknown], 3)
        yield f"The dataset has no image for {counted(len(unknown), 'name')}, whose guesses are left out: {listed}."
    if given.repeated:
        yield f"Left out as repeats of an earlier name and guess: {counted(given.repeated, 'row')}."
    if outside := len(given.by_row) - used:
        yield f"Left out by --where: {counted(outside, 'guess', 'guesses')}."


def of_easing(count: int) -> str:
    return (
        f"{count:,} of the images were eased to keep their labels true, and may be easier than their levels say. "
        "--where eased= leaves them out, and a dataset made with --as_asked has none."
    )


def verdict(factors: Sequence[Factor], failed: Failed, meaning: str) -> str:
    if failed.all() or not failed.any():
        return "All images fare alike, so no factor can stand out."
    if mattering := [factor.name for factor in factors if factor.matters]:
        return f"These factors tell most about which images {meaning}: {some(mattering, 8)}."
    return f"No factor tells which images {meaning} any better than chance could, in {counted(len(failed), 'image')}."


def warn_of_slips(failures: Sequence[Failure]) -> None:
    """Failures that are more likely the file's than the reader's."""
    pairs = [(own.label, own.guess.strip()) for own in failures if own.guess]
    turned = sum(any(map(is_right_to_left, label)) and sorted(label) == sorted(guess) for label, guess in pairs)
    if turned > 1 and 4 * turned > len(pairs):
        warn(f"{turned:,} guesses have the right characters in another order. See --label_order.")
    respelled = [(a, b) for a, b in pairs if is_number(a) and is_number(b) and float(a) == float(b)]
    if len(respelled) > 1 and 4 * len(respelled) > len(pairs):
        warn(
            f"{len(respelled):,} guesses count as wrong but are the same number as their label, as "
            f"{respelled[0][1]} for {respelled[0][0]}. A spreadsheet or pandas may have taken them for numbers."
        )
