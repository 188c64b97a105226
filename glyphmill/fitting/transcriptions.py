"""What the crops say, where the user knows it. Only shares and lengths are ever taken from it."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.pixels.images import SUFFIXES
from glyphmill.system.assets import files_under
from glyphmill.system.text_files import read_text
from glyphmill.text.labels import MAX_TEXT
from glyphmill.text.list_tables import NUMERIC, Table
from glyphmill.text.table_files import TITLE_ROWS

_FEWEST_TEXTS = 5
_MOST_BYTES, _MOST_COLUMNS = 32 * 2**20, 12  # The names stand in one of the first so many.
_TEXT_TITLES = ("text", "(text|transcript(ion)?|(ground[ _]?)?truth|gt)s?", "(label|word|line|sentence)s?")  # in turn
_SUFFIX = re.compile(f"({'|'.join(map(re.escape, [*SUFFIXES, '.gt.txt', '.txt']))})$")
Cells = list[str]


def make_up(text: str) -> dict[str, float]:
    """Its shares of digits and signs, of capitals among its cased letters, and of words that begin with one."""
    kinds = Counter(unicodedata.category(c) for c in text if not c.isspace())
    words = [word for word in text.split() if word.upper() != word]
    counts = {
        "digits": (kinds["Nd"], kinds.total()),
        "signs": (sum(count for kind, count in kinds.items() if kind[0] in "PS"), kinds.total()),
        "upper": (kinds["Lu"], kinds["Lu"] + kinds["Ll"]),
        "title": (sum(word[0].isupper() for word in words), len(words)),
    }
    return {name: part / whole for name, (part, whole) in counts.items() if whole}


def told_by(texts: Iterable[str | None]) -> list[str]:
    """The shares for which these can be trusted. They are often put in one case, whatever the images show."""
    known = "".join(filter(None, texts))
    return ["digits", "signs"] * bool(known) + ["upper", "title"] * (known.lower() != known != known.upper())


class _Names:
    """The crops, by any end of their paths that is theirs alone, with or without the suffix."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._places: dict[str, int | None] = {}
        for position, path in enumerate(paths):
            for end in _ends(path):
                self._places[end] = None if end in self._places else position

    def find(self, name: str) -> int | None:
        return next((self._places[end] for end in _ends(name) if end in self._places), None)

    def score(self, column: Sequence[str]) -> int:
        """A column of row numbers may match the crops' names too, so a suffix counts again."""
        return sum({at: 1 + ("." in cell) for cell in column if cell and (at := self.find(cell)) is not None}.values())


def _ends(path: str) -> list[str]:
    """The longest first."""
    parts = re.split(r"[/\\]", _SUFFIX.sub("", unicodedata.normalize("NFC", path).casefold()))
    return ["/".join(parts[start:]) for start in range(len(parts))]


class Labels(NamedTuple):
    path: Path
    column: str | int | None = None

    def of(self, crops: Sequence[str]) -> dict[int, str]:
        """The texts of the crops that have these paths, by their positions."""
        names = _Names(crops)
        if self.path.is_dir():
            # Beside NAME.gt.txt, NAME.txt holds what a recognizer read. The later file wins.
            paths = sorted(files_under(self.path, [".txt"]), key=lambda path: path.name.lower().endswith(".gt.txt"))
            files = {names.find(path.as_posix()): path for path in paths}
            found = [(at, read_text(path, _MOST_BYTES)) for at, path in files.items() if at is not None]
        else:
            found = self._in_rows(names)
        texts = {at: " ".join(text.split())[:MAX_TEXT] for at, text in found if text.strip()}
        if len(texts) < _FEWEST_TEXTS:
            raise GlyphmillError(
                f"{self.path} has texts for {len(texts)} of the crops, and {_FEWEST_TEXTS} are needed. Give a table "
                f"with each crop's file name, such as {crops[0]}, and its text, or a folder of NAME.gt.txt files."
            )
        return texts

    def _in_rows(self, names: _Names) -> list[tuple[int, str]]:
        """The separator and the column of names are those that name most crops."""
        readings = self._readings()
        ways = [(separator, at) for separator in readings for at in range(_MOST_COLUMNS)]
        separator, at = max(ways, key=lambda way: names.score([_cell(row, way[1]) for row in readings[way[0]]]))
        rows = [(names.find(_cell(row, at)), row) for row in readings[separator]]
        if not (named := [(place, row) for place, row in rows if place is not None]):
            return []
        start = rows.index(named[0])
        if lost := [_cell(row, at)[:40] for place, row in rows[start:] if place is None]:
            warn(f"{self.path}: left out {len(lost):,} of its rows, which name no crop or several: {some(lost, 3)}.")
        above = [row for _, row in rows[: min(start, TITLE_ROWS)]]
        cells = self._text_cells(above, [row for _, row in named], at, separator)
        return [(place, separator.join(row[cells])) for place, row in named]

    def _readings(self) -> dict[str, list[Cells]]:
        """Its rows, for each separator that it may have."""
        table = Table(self.path, _MOST_BYTES)
        if self.path.suffix.lower() in (".json", ".jsonl"):
            return {"\t": self._json_rows(table.text)}
        readings = {own: [row.cells for row in table.line_rows(own)] for own in table.marks}
        return readings | {" ": [line.split() for line in table.lines.values()]}

    def _json_rows(self, text: str) -> list[Cells]:
        parts = text.split("\n") if self.path.suffix.lower() == ".jsonl" else [text]
        try:
            found = [json.loads(part) for part in parts if part.strip()]
        except (ValueError, RecursionError) as error:
            raise GlyphmillError(f"{self.path} is not valid JSON: {error}.") from None
        if len(found) == 1 and isinstance(whole := found[0], list | dict):
            found = whole if isinstance(whole, list) else [{"image": name, "text": whole[name]} for name in whole]
        if not all(isinstance(own, dict) and not isinstance(own.get("text"), list | dict) for own in found):
            raise GlyphmillError(f"{self.path} must hold an object of names and texts, or an object for each crop.")
        titles = list(dict.fromkeys(title for own in found for title in own))[:100]
        return [titles, *(["" if own.get(title) is None else str(own[title]) for title in titles] for own in found)]

    def _text_cells(self, above: list[Cells], rows: list[Cells], name: int, separator: str) -> slice:
        """Which cells of a row hold its text. Many tools write it last, with no quotation marks round separators."""
        used = sorted({at for row in rows for at, cell in enumerate(row) if cell} - {name})
        asked = "" if self.column is None else str(self.column).strip()
        for wanted in [re.escape(asked)] if asked else _TEXT_TITLES:
            for titles in above[::-1]:
                if len(found := [at for at in used if re.fullmatch(wanted, _cell(titles, at), re.IGNORECASE)]) == 1:
                    return slice(found[0], found[0] + 1 if titles[found[0] + 1 :] else None)
        if numbered := [at for at in used if asked == str(at + 1)]:
            return slice(numbered[0], None if separator == " " else numbered[0] + 1)
        if not asked and (len(used) < 2 or (name < used[0] and _run_on([row[used[0] :] for row in rows], separator))):
            return slice(name) if used and used[0] < name else slice(min(used, default=name + 1), None)
        first = next((row for row in above[::-1] if len(row) == len(rows[0])), rows[0])
        columns = some([f"{at + 1} {_cell(first, at)[:30]!r}" for at in used], 12)
        lead = f"has no column {asked}. It " if asked else ""
        raise GlyphmillError(f"{self.path} {lead}has the columns {columns}. Choose that of texts with --labels_column.")


def _cell(row: Cells, at: int) -> str:
    return row[at] if at < len(row) else ""


def _run_on(rows: Sequence[Cells], separator: str) -> bool:
    """Whether each row is the pieces of one text. Columns would be in nearly all rows, and after spaces, numbers."""
    if separator == " ":
        columned = sum(len(row) > 2 and all(map(NUMERIC.fullmatch, row[1:3])) for row in rows)
    else:
        columned = sum(len(row) > 1 for row in rows)
    return separator in " ,;" and columned < 0.9 * len(rows)
