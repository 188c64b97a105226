"""A dataset and a reader's guesses, each read once, to a `Score`."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.dataset.cells import numbered_rows
from glyphmill.dataset.columns import TEXT_COLUMNS, find_column, is_number
from glyphmill.dataset.reading import StoredDataset, open_dataset
from glyphmill.dataset.subset import Subset
from glyphmill.dataset.write.appending import Progress
from glyphmill.easing import EASED
from glyphmill.errors import GlyphmillError, counted, some, warn
from glyphmill.recipes.design_options import held_column
from glyphmill.recipes.recipe import find_option
from glyphmill.scoring.comparing import Comparison, Marks
from glyphmill.scoring.design import FONT, designed_factors, tie_sources
from glyphmill.scoring.factors import Factors
from glyphmill.scoring.groupings import Grouping
from glyphmill.scoring.like_failures import LikeFailures
from glyphmill.scoring.names import Names
from glyphmill.scoring.options import DEFAULT_ROWS, FRESH_ROWS, ORDERS, SCORING, WHERE
from glyphmill.scoring.predictions import Predictions, matched, open_predictions
from glyphmill.scoring.ranking import failures_among, percent, ranked, scored_groups, worst_first
from glyphmill.scoring.results import Character, Confusion, Factor, Failure, Score, Tie
from glyphmill.text.label_order import is_right_to_left, label_in

_OPTIONS = {option.name: option for option in (WHERE, *SCORING, *FRESH_ROWS)}
_BLOCK_ROWS = 2048
_SIDES = {"True": "held", "False": "broken"}  # of a tie
_IGNORED = {
    "ignore_case": "letter case",
    "ignore_spaces": "white space",
    "ignore_punctuation": "punctuation and symbols",
}


def score_predictions(
    dataset: str | PathLike[str], predictions: Predictions, progress: Progress | None = None, **options: Any
) -> Score:
    """`glyphmill score`, of a file or a dict of guesses by name. Options are named as its flags are."""
    given = {find_option(name, _OPTIONS, "score has no option"): value for name, value in options.items()}
    values = {name: option.read(given.get(name), f"--{name}") for name, option in _OPTIONS.items()}
    stored, table = open_dataset(dataset), values["like_failures"]
    if not table and (idle := [option.name for option in FRESH_ROWS if values[option.name] is not None]):
        raise GlyphmillError(f"--{idle[0]} does nothing without --like_failures.")
    like_failures = table and LikeFailures(stored, Path(table).expanduser())
    score = (scoring := Scoring(stored, predictions, values, progress)).score()
    if like_failures and score.failures:
        count, seed = values["count"] or DEFAULT_ROWS, values["random_seed"] or 0
        score.command = like_failures.write(score, scoring.label_column, count, seed)
    elif like_failures:
        warn(f"No image failed, so {table} is not written.")
    return score


class Scoring:
    """Its `rows` are those that count, and `labels`, `guesses` and `marks` are in step with them."""

    def __init__(
        self,
        dataset: StoredDataset,
        predictions: Predictions,
        options: Mapping[str, Any],
        progress: Progress | None = None,
    ) -> None:
        self.dataset, self._options = dataset, options
        self.label_column = find_column(options["label_name"] or "text", dataset, "--label_name")
        is_text = self.label_column in TEXT_COLUMNS
        if idle := [name for name in ("label_order", "graphemes") if options[name] and not is_text]:
            raise GlyphmillError(f"--{idle[0]} is for texts, and does not go with --label_name {self.label_column}.")
        self._comparison = Comparison(
            of_classes=not is_text, **{name: bool(options[name]) for name in (*_IGNORED, "graphemes")}
        )
        source = open_predictions(predictions)
        self._factors, self._image_names = Factors(dataset), list[str]()
        labels = self._gather(progress)
        names = Names(self._image_names)
        self._given = given = matched(source.entries(names, labels, options["guess_column"]), names, source.name)
        self._answered = answered = np.array([row in given.by_row for row in labels])
        if not answered.any():
            raise GlyphmillError(f"None of the guesses is for a row that meets --where {shlex.join(options['where'])}.")
        self._kept = answered if options["skip_missing"] else np.ones_like(answered)
        self.rows = list(compress(labels, self._kept))
        self.labels, self.guesses = [labels[row] for row in self.rows], list(map(given.by_row.get, self.rows))
        self.marks = Marks(self.labels, self.guesses, self._comparison)

    def _gather(self, progress: Progress | None) -> dict[int, str]:
        """The labels of the chosen rows."""
        where, order = self._options["where"] or (), ORDERS.get(self._options["label_order"])
        subset, rows, labels = Subset(self.dataset, where), numbered_rows(self.dataset), dict[int, str]()
        total = sum(len(part.indices) for part in self.dataset.parts)
        while block := list(islice(rows, _BLOCK_ROWS)):
            self._image_names += [row["image_name"] for _, row in block]
            chosen = {number: row for number, row in block if row in subset}
            labels |= {n: label_in(order, row) if order else row[self.label_column] for n, row in chosen.items()}
            self._factors.add(list(chosen.values()))
            if progress:
                progress(done := len(self._image_names), max(done, total))
        if not labels:
            fault = f"no row that meets --where {shlex.join(where)}" if self._image_names else "no rows"
            raise GlyphmillError(f"{self.dataset.folder} has {fault}.")
        return labels

    def score(self) -> Score:
        marks, given = self.marks, self._given
        failed, meaning = failures_among(marks)
        factors = ranked(self._factors.groupings(self._kept), marks, failed, self._factors.siblings(self._kept))
        fonts = self._factors.by_value(FONT, self._kept)
        characters = [Character(own, n, percent(n - marks.misread[own], n)) for own, n in marks.occurrences.items()]
        wrong = np.flatnonzero(~marks.right).tolist()
        failures = [
            Failure(
                row := self.rows[at], self._image_names[row], self.labels[at], self.guesses[at], int(marks.edits[at])
            )
            for at in wrong
        ]
        self._warn_of_slips(failures)
        return Score(
            accuracy=percent(marks.right.sum(), len(self.rows)),
            cer=percent(marks.edits.sum(), marks.lengths.sum()),
            wer=percent(marks.word_edits, marks.words),
            images=len(self.rows),
            missing=int((~self._answered).sum()),
            unknown=len(given.unknown),
            repeated=given.repeated,
            outside=len(given.by_row) - int(self._answered.sum()),
            notes=[self._how_compared(), *self._how_counted(), *self._of_easing(), _verdict(factors, failed, meaning)],
            factors=factors,
            ties=list(self._ties()),
            fonts=worst_first(scored_groups(fonts, marks)) if fonts else [],
            characters=sorted(characters, key=lambda own: (own.accuracy, -own.count, own.character)),
            confusions=[
                Confusion(*pair, n) for pair, n in sorted(marks.confusions.items(), key=lambda own: (-own[1], own[0]))
            ],
            failures=failures,
        )

    def _ties(self) -> Iterator[Tie]:
        designed = self._factors.designed(self._kept)
        for name, source in tie_sources(self.dataset).items():
            if (held := self._factors.by_value(held_column(name), self._kept)) and (levels := designed.get(source)):
                held.groups = [own | {"name": _SIDES.get(own["value"], own["name"])} for own in held.groups]
                parts = [{"name": f"{a['name']}, {b['name']}"} for a in levels.groups for b in held.groups]
                parted = Grouping(name, [], levels.codes * len(held.groups) + held.codes, parts)
                yield Tie(name, source, scored_groups(held, self.marks), scored_groups(parted, self.marks)[0])

    def _how_compared(self) -> str:
        if self._comparison.of_classes:
            how = f"Guesses are compared whole with the column {self.label_column}, and numbers as numbers."
        else:
            unit = "grapheme" if self._comparison.graphemes else "code point"
            how = f"Texts are compared in NFC, without white space at their ends, by {unit}."
        ignored = [what for name, what in _IGNORED.items() if self._options[name]]
        return how + (f" Ignored: {'; '.join(ignored)}." if ignored else "")

    def _how_counted(self) -> Iterator[str]:
        given, answered = self._given, int(self._answered.sum())
        if missing := len(self._answered) - answered:
            lead = f"No guess is given for {counted(missing, 'image')}"
            if self._options["skip_missing"]:
                yield f"{lead}. They are left out."
            else:
                yield (
                    f"{lead}. They count as wrong, with all their characters. --skip_missing scores the other "
                    f"{answered:,} alone, of which {percent(self.marks.right.sum(), answered):.2f}% are right."
                    f"{self._split_that_was_read()}"
                )
        if unknown := given.unknown:
            listed = some([repr(name[:60]) for name in unknown], 3)
            yield f"The dataset has no image for {counted(len(unknown), 'name')}, whose guesses are left out: {listed}."
        if given.repeated:
            yield f"Left out as repeats of an earlier name and guess: {counted(given.repeated, 'row')}."
        if outside := len(given.by_row) - answered:
            yield f"Left out by --where: {counted(outside, 'guess', 'guesses')}."

    def _of_easing(self) -> Iterator[str]:
        """Only for a design, whose levels are shown as they were asked for."""
        eased = self._factors.by_value(EASED, self._kept)
        if eased and designed_factors(self.dataset) and (count := int((~eased.is_empty()).sum())):
            yield (
                f"{count:,} of the images were eased to keep their labels true, and may be easier than their levels "
                "say. --where eased= leaves them out, and a dataset made with --as_asked has none."
            )

    def _split_that_was_read(self) -> str:
        for column in ("image_split", "split"):
            read = self._factors.by_value(column, self._answered)
            rest = self._factors.by_value(column, ~self._answered)
            if read and rest and len(read.groups) == 1 and read.groups[0] not in rest.groups:
                condition = shlex.quote(f"{column}={read.groups[0]['value']}")
                return f" The guesses are for one split, which --where {condition} chooses."
        return ""

    def _warn_of_slips(self, failures: Sequence[Failure]) -> None:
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


def _verdict(factors: Sequence[Factor], failed: NDArray[np.bool_], meaning: str) -> str:
    if failed.all() or not failed.any():
        return "All images fare alike, so no factor can stand out."
    if mattering := [factor.name for factor in factors if factor.matters]:
        return f"These factors tell most about which images {meaning}: {some(mattering, 8)}."
    return f"No factor tells which images {meaning} any better than chance could, in {counted(len(failed), 'image')}."
