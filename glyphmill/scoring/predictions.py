"""A reader's guesses, from a table or from Python, each matched to its image."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, cast

from glyphmill.errors import GlyphmillError, counted, some, warn
from glyphmill.sampling.cells import as_text
from glyphmill.scoring.names import Names, is_a_key, looks_like_a_name
from glyphmill.system.user_folders import expanded
from glyphmill.text.list_tables import NUMERIC
from glyphmill.text.table_files import Row, TableFile
from glyphmill.text.titled_tables import MAX_COLUMNS, folded

Predictions = str | PathLike[str] | Mapping[Any, Any] | Collection[Any]
_SAMPLE = 2000  # rows that tell the columns apart
_GUESS_TITLE = re.compile(r"(^|_)(guess|pred|hyp|ocr|output|result|recogni[sz]|rec_text|answer)")
_OTHER_TITLE = re.compile(
    r"(^|_)(conf(idence)?|score|p|prob(ability|a)?|logit|loss|time|seconds|ms|correct|cer|wer|id|idx|index|"
    r"unnamed:|gt|truth|true|target|expected|ref|reference)s?(_|$)|^#?$"
)


class Entry(NamedTuple):
    place: int  # its row, for messages
    name: str
    guess: str


@dataclass
class Guesses:
    by_row: dict[int, str] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    repeated: int = 0


def matched(entries: Iterable[Entry], names: Names, source: str) -> Guesses:
    guesses, keys = Guesses(), 0
    for place, name, guess in entries:
        if (row := names.row_of(name)) is None:
            guesses.unknown.append(name)
        elif (earlier := guesses.by_row.get(row)) is None:
            guesses.by_row[row], keys = guess, keys + is_a_key(name)
        elif earlier.strip() == guess.strip():
            guesses.repeated += 1
        else:
            raise GlyphmillError(
                f"{source}, row {place}: {name} is guessed again, as {guess[:40]!r} after {earlier[:40]!r}. "
                "Keep one guess for each image."
            )
    if not guesses.by_row:
        _no_match(source, guesses.unknown[:2], names.example)
    if keys == max(guesses.by_row) + 1 < len(names):
        warn(
            f"{source} names its images by keys, which are taken for the dataset's first {keys:,} rows. The keys of a "
            "shard, or of one part of an export, count only its own samples: use the image_name of their rows there."
        )
    return guesses


def _no_match(source: str, found: Sequence[str], example: str) -> NoReturn:
    has = f"It has {some([repr(cell[:60]) for cell in found])}" if found else "It is empty"
    hint = " Put a tab or a comma between a name and its guess." * (len(found) == 1 and " " in found[0])
    raise GlyphmillError(
        f"{source} names no image of the dataset. {has}, and the dataset has names such as {example}.{hint}"
    )


def open_predictions(given: Predictions) -> "PredictionsFile | PredictionsDict | PredictionsList":
    if isinstance(given, str | PathLike):
        return PredictionsFile(expanded(given))
    if (axes := getattr(given, "ndim", 1)) != 1:
        raise GlyphmillError(f"The predictions have {axes} axes. Give one guess for each image, such as one column.")
    if hasattr(given, "items"):
        return PredictionsDict(cast(Mapping[Any, Any], given))
    if isinstance(given, list | tuple) or hasattr(given, "tolist"):
        return PredictionsList(cast(Any, given).tolist() if hasattr(given, "tolist") else given)
    raise GlyphmillError(f"The predictions are a file, a dict, a list or an array, not a {type(given).__name__}.")


class PredictionsDict(NamedTuple):
    """Or a pandas Series. None, NaN and NA are empty guesses."""

    guesses: Mapping[Any, Any]
    name: str = "The dict"

    def entries(self, *_: object) -> Iterator[Entry]:
        for place, (name, guess) in enumerate(self.guesses.items()):
            if (text := as_text(guess)) and not isinstance(guess, str | Real):
                raise GlyphmillError(f"The guess for {name} is a {type(guess).__name__}, not a text or a number.")
            yield Entry(place, str(name), text)


class PredictionsList(NamedTuple):
    """In the order of the dataset's rows."""

    guesses: Collection[Any]
    name: str = "The list"

    def entries(self, names: Names, *_: object) -> Iterator[Entry]:
        if len(self.guesses) != len(names):
            raise GlyphmillError(
                f"The list has {counted(len(self.guesses), 'guess', 'guesses')}, and the dataset has "
                f"{counted(len(names), 'image')}. To score only some, give a dict of guesses by image_name."
            )
        return PredictionsDict(dict(zip(names.in_order, self.guesses, strict=True))).entries()


class PredictionsFile:
    """Its names tell which column holds them, and where its rows of data begin."""

    def __init__(self, path: Path) -> None:
        self.name, self._file = str(path), TableFile(path)

    def entries(self, names: Names, labels: Mapping[int, str], column: str | None) -> Iterator[Entry]:
        separator, at, first = self._names_in(names)
        titles, start = self._titles(separator, at, first)
        rows = (row for row in self._file.rows(separator, start) if row.cells != titles)  # Joined files repeat them.
        sample = list(islice(rows, _SAMPLE))
        widths = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
        # Guesses seldom hold a tab, but most may hold a comma.
        width = max(widths, key=widths.__getitem__, default=2) if separator == "\t" else min(widths, default=2)
        if titles and len(titles) == width - 1 and at and not NUMERIC.fullmatch(sample[0].cells[at]):
            titles = ["", *titles]  # R gives its column of row names no title.
        width = len(titles) or width
        if not (titles or widths):
            raise GlyphmillError(f"{self.name} has only names. Put a tab or a comma, and the guess, after each.")
        columns = _Columns(self.name, titles, sample, width, at)
        truths = [None if own is None else labels.get(own) for own in map(names.row_of, columns.cells(at))]
        guess_at = columns.named(column) if column else columns.of_guesses(truths)
        for row in chain(sample, rows):
            cells = row.cells if len(row.cells) == width else columns.evened(row)
            yield Entry(row.number, cells[at], cells[guess_at])

    def _names_in(self, names: Names) -> tuple[str, int, int]:
        """The separator, the column of the names, and the first row that has one."""
        for separator in dict.fromkeys([self._file.separator, *self._file.separators]):
            found = (
                (at, row.number)
                for row in self._file.rows(separator)
                for at, cell in enumerate(row.cells[:MAX_COLUMNS])
                if names.row_of(cell) is not None
            )
            if places := list(islice(found, _SAMPLE)):
                at = Counter(at for at, _ in places).most_common(1)[0][0]
                return separator, at, next(number for own, number in places if own == at)
        top = self._file.top(self._file.separator)
        _no_match(self.name, top[-1].cells[:4] if top else (), names.example)

    def _titles(self, separator: str, at: int, first: int) -> tuple[list[str], int]:
        """They are the row above the first name, known or not. Also the number of that name's row."""
        above: list[str] = []
        for number, cells in self._file.rows(separator):
            if number == first or looks_like_a_name("".join(cells[at : at + 1])):
                break
            above = cells
        return (above if sum(map(bool, above)) > 1 else []), number


@dataclass
class _Columns:
    path: str
    titles: list[str]  # empty if it has none
    sample: list[Row]
    width: int
    of_names: int

    def cells(self, at: int) -> list[str]:
        return ["".join(row.cells[at : at + 1]).strip() for row in self.sample]

    def evened(self, row: Row) -> list[str]:
        if any(map(str.strip, row.cells[self.width :])):
            raise GlyphmillError(
                f"{self.path}, row {row.number}, has more cells than the other rows. Put quotation marks round a guess "
                "that holds the separator, or write the table with tabs."
            )
        return row.cells + [""] * (self.width - len(row.cells))

    def named(self, column: str) -> int:
        """By its title, or else by its number."""
        others = self._others()
        titled = {folded(self.titles[at]): at for at in reversed(others)} if self.titles else {}
        places = {str(at + 1): at for at in others} | titled
        if folded(column) not in places:
            self._ask(f"has no column of guesses called {column[:60]}", others)
        return places[folded(column)]

    def of_guesses(self, truths: Sequence[str | None]) -> int:
        """Never the one that scores best, which could be a copy of the labels."""
        others = self._others()
        titled = {at: folded(self.titles[at]) for at in others} if self.titles else {}
        likely = [at for at in others if not (titled and _OTHER_TITLE.search(titled[at]))]
        likely = [at for at in likely if _GUESS_TITLE.search(titled.get(at, ""))] or likely
        if len(likely) > 1:
            likely = [at for at in likely if any(self.cells(at))] or likely[:1]
        if len(likely) > 1:
            likely = [at for at in likely if not _is_bookkeeping(self.cells(at), truths)]
        if len(likely) != 1:
            self._ask("does not say which column holds the guesses", likely or others)
        return likely[0]

    def _others(self) -> list[int]:
        return [at for at in range(min(self.width, MAX_COLUMNS)) if at != self.of_names]

    def _ask(self, fault: str, among: Sequence[int]) -> NoReturn:
        shown = self.titles or self.evened(self.sample[0])
        columns = some([f"{at + 1} ({shown[at].strip()[:30]!r})" for at in among], 12)
        raise GlyphmillError(f"{self.path} {fault}. Give --guess_column with one of these: {columns}.")


def _is_bookkeeping(cells: Sequence[str], truths: Sequence[str | None]) -> bool:
    """An index or a confidence: numbers that all differ or have decimals, where the labels are not such numbers."""
    filled = list(filter(None, cells))
    if not all(map(NUMERIC.fullmatch, filled)) or 5 * sum(map(str.__eq__, cells, map(str, truths))) > len(cells):
        return False
    return len(set(filled)) == len(cells) or not all(map(str.isdecimal, filled))
