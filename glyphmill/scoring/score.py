"""A dataset and a reader's guesses, each read once, to a `Score`."""

import shlex
from collections.abc import Iterator, Mapping
from itertools import compress, islice
from os import PathLike
from typing import Any

import numpy as np

from glyphmill.dataset.cells import numbered_rows
from glyphmill.dataset.columns import TEXT_COLUMNS, find_column
from glyphmill.dataset.reading import StoredDataset, open_dataset
from glyphmill.dataset.subset import Subset
from glyphmill.dataset.write.appending import Progress
from glyphmill.easing import EASED
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.design_options import held_column
from glyphmill.recipes.layers import find_option
from glyphmill.scoring import notes
from glyphmill.scoring.comparing import Comparison, Marks
from glyphmill.scoring.design import FONT, designed_factors, tie_sources
from glyphmill.scoring.factors import Factors
from glyphmill.scoring.groupings import Grouping
from glyphmill.scoring.like_failures import LikeFailures
from glyphmill.scoring.names import Names
from glyphmill.scoring.options import DEFAULT_ROWS, FRESH_ROWS, ORDERS, SCORING, WHERE
from glyphmill.scoring.predictions import Predictions, matched, open_predictions
from glyphmill.scoring.ranking import failures_among, percent, ranked, scored_groups, worst_first
from glyphmill.scoring.results import Character, Confusion, Failure, Group, Score, Tie
from glyphmill.system.user_folders import expanded
from glyphmill.text.label_order import label_in

_OPTIONS = {option.name: option for option in (WHERE, *SCORING, *FRESH_ROWS)}
_BLOCK_ROWS = 2048
_SIDES = {"True": "held", "False": "broken"}  # of a tie


def score_predictions(
    dataset: str | PathLike[str], predictions: Predictions, progress: Progress | None = None, **options: Any
) -> Score:
    """Score a model's guesses, and find what its failures have in common. This is `glyphmill score`.

    Args:
        dataset: This is the dataset's folder.
        predictions: This is a file of guesses, or a dict or a pandas Series of guesses by the image's name. It may also
            be a list or an array with a guess for every image, in the dataset's order.
        progress: This function is called from time to time with the number of images done, and their total.
        **options: These are the flags of `score`, such as `ignore_case` and `skip_missing`.

    Returns:
        A Score.

    Example:
        >>> guesses = {"codes_0.png": "001", "codes_1.png": "NA"}
        >>> score = glyphmill.score_predictions("out/codes", guesses, skip_missing=True)
        >>> score
        <Score of 2 images: accuracy 50.0%, CER 20.0%, WER 50.0%>
    """
    given = {find_option(name, _OPTIONS, "score has no option"): value for name, value in options.items()}
    values = {name: option.read(given.get(name), f"--{name}") for name, option in _OPTIONS.items()}
    stored, table = open_dataset(dataset), values["like_failures"]
    if not table and (idle := [option.name for option in FRESH_ROWS if values[option.name] is not None]):
        raise GlyphmillError(f"--{idle[0]} does nothing without --like_failures.")
    like_failures = table and LikeFailures(stored, expanded(table))
    score = (scoring := Scoring(stored, predictions, values, progress)).score()
    if like_failures:
        count, seed = values["count"] or DEFAULT_ROWS, values["random_seed"] or 0
        score.command = like_failures.write(score, scoring.label_column, count, seed)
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
            of_classes=not is_text, **{name: bool(options[name]) for name in (*notes.IGNORED, "graphemes")}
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
        wrong = compress(zip(self.rows, self.labels, self.guesses, marks.edits.tolist(), strict=True), ~marks.right)
        failures = [Failure(row, self._image_names[row], label, guess, n) for row, label, guess, n in wrong]
        notes.warn_of_slips(failures)
        return Score(
            accuracy=percent(marks.right.sum(), len(self.rows)),
            cer=percent(marks.edits.sum(), marks.lengths.sum()),
            wer=percent(marks.word_edits, marks.words),
            images=len(self.rows),
            missing=int((~self._answered).sum()),
            unknown=len(given.unknown),
            repeated=given.repeated,
            outside=len(given.by_row) - int(self._answered.sum()),
            notes=[*self._how_it_was_done(), notes.verdict(factors, failed, meaning)],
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
        for name, source in tie_sources(self.dataset).items():
            held = self._factors.by_value(held_column(name), self._kept)
            levels = self._factors.by_factor(source, self._kept)
            if held and levels and not held.is_empty().all():
                held.groups = [own | {"name": _SIDES.get(own["value"], own["name"])} for own in held.groups]
                worst = _worst_group(levels, held, self.marks)
                yield Tie(name, source, scored_groups(held, self.marks), worst)

    def _how_it_was_done(self) -> Iterator[str]:
        yield notes.of_comparing(self._comparison, self.label_column)
        if not self._answered.all():
            right = None if self._options["skip_missing"] else int(self.marks.right.sum())
            yield notes.of_missing(self._answered, right, self._factors)
        yield from notes.of_others(self._given, int(self._answered.sum()))
        # A design's levels are shown as they were asked for.
        eased = self._factors.by_value(EASED, self._kept) if designed_factors(self.dataset) else None
        if eased and (count := int((~eased.is_empty()).sum())):
            yield notes.of_easing(count)


def _worst_group(levels: Grouping, held: Grouping, marks: Marks) -> Group:
    """In a merged dataset, some images may have no tie. They are in no such group."""
    pairs = [(f"{level['name']}, {side['name']}", side["value"]) for level in levels.groups for side in held.groups]
    both = Grouping("", [], levels.codes * len(held.groups) + held.codes, [{"name": name} for name, _ in pairs])
    tied = {name for name, cell in pairs if cell}
    return next(group for group in scored_groups(both, marks) if group.name in tied)
