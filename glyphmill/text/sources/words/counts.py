"""The words of a list or table, each with its count where the file has counts."""

import re
from collections.abc import Sequence

from glyphmill.errors import some, warn
from glyphmill.text.list_tables import COUNT_TITLE, KEEP_WHOLE, NUMERIC, WHOLE_LINES, WORD_TITLE, Grid, Table
from glyphmill.text.table_files import NUMBER_MARKS, TITLE_ROWS, Row, number_in, without_total

_LEAST_SHUFFLED_RANKS = 6
Counted = list[tuple[str, float]]


def counted_words(table: Table, column: str | None) -> Counted:
    if column == WHOLE_LINES:
        return _evenly(table.entries(column))
    if column is not None and (grid := table.grid_with(column)):
        return _of_column(table, grid, column)
    separators = table.marks + [" "] * any(" " in line.strip() for line in table.lines.values())
    for reading in (_with_known_titles, _without_titles):
        for separator in separators:
            if (counted := reading(table, separator)) is not None:
                return counted
    if grid := table.grid():
        return _without_counts(table, grid)
    words = table.plain()
    if all(len(word) > 2 and word[0] == word[-1] == '"' for word in words):
        words = [word[1:-1].replace('""', '"') for word in words]
    return _evenly(words)


def _of_column(table: Table, grid: Grid, column: str) -> Counted:
    """Only a column whose title says that it is a count weighs."""
    word, rows = table.column(grid, column)
    counts = [at for at in _titled(COUNT_TITLE, grid.first) if at != word]
    if len(counts) > 1:
        table.refuse(grid.first, "has several columns of counts. Keep one.")
    if counts and grid.is_titled:
        return _counted(table, rows, word, counts[0], len(grid.first.cells))
    return _evenly([row.cells[word] for row in rows])


def _with_known_titles(table: Table, separator: str) -> Counted | None:
    """Lines above the row of titles are a heading, and columns with other titles are ignored."""
    for title in table.line_rows(separator, TITLE_ROWS):
        words, counts = _titled(WORD_TITLE, title), _titled(COUNT_TITLE, title)
        if not (words and counts):
            continue
        rows = table.body(Grid(separator, title), titled=True)
        # `word count` may itself be an entry of a plain list.
        if separator == " " and not any(NUMERIC.fullmatch(cell) for row in rows for cell in row.cells):
            return None
        if len(counts) > 1:
            table.refuse(title, "has several columns of counts. Keep one.")
        if separator == " " and words < counts and len(title.cells) == 2:
            rows = _split_at_last_space(table, rows)
        return _counted(table, rows, words[0], counts[0], len(title.cells))
    return None


def _without_titles(table: Table, separator: str) -> Counted | None:
    """Words with a number after each. Titles that are not known may stand above them."""
    rows = table.line_rows(separator)
    if separator == " ":
        return _spaced(table, rows)
    if all(len(row.cells) == 1 for row in rows):
        # Empty columns of a spreadsheet, if every line has them.
        padded = separator == "\t" or all(line.endswith(separator) for line in table.lines.values())
        return _evenly([row.cells[0] for row in rows]) if padded else None
    while not any(row.cells[0] for row in rows):
        rows = [Row(row.number, row.cells[1:]) for row in rows]
    with_number = [row for row in rows if len(row.cells) > 1 and any(map(NUMERIC.fullmatch, row.cells))]
    grid = found if (found := table.grid()) and found.separator == separator else None
    if grid and (not with_number or not any(map(NUMERIC.fullmatch, grid.first.cells))):
        return _without_counts(table, grid)
    if separator != "\t" and 2 * len(with_number) <= len(rows) - (len(rows) > 2):
        return None
    if separator == "," and all(NUMERIC.fullmatch(table.lines[row.number]) for row in with_number):
        if len(with_number) < len(rows):
            return None
        table.refuse(rows[0], f"may be one number or a word and its count. Add a first row word,count. {KEEP_WHOLE}")
    if grid and not all(len(row.cells) == 2 and NUMERIC.fullmatch(row.cells[1]) for row in with_number):
        table.ask_for_a_column(grid)
    return _after_any_titles(table, rows)


def _without_counts(table: Table, grid: Grid) -> Counted:
    """No choice is needed of a column called word, or of the only one that is not of numbers."""
    titles, rows = grid.first.cells, table.body(grid, titled=True)
    words = [title for title in titles if title.lower() in ("word", "words")] or [
        title
        for at, title in enumerate(titles)
        if title and not all(NUMERIC.fullmatch(cell) for row in rows for cell in row.cells[at : at + 1])
    ]
    if len(words) != 1:
        table.ask_for_a_column(grid)
    if not _titled(COUNT_TITLE, grid.first):
        _warn_of_no_count(table, some([repr(title) for title in titles if title not in ("", *words)]))
    return _of_column(table, grid, words[0])


def _spaced(table: Table, rows: Sequence[Row]) -> Counted | None:
    """`the 5021` has a count, but `Route 66` has none."""
    if all(len(cells) == 2 and cells[0].isdigit() and cells[1].isalpha() for _, cells in rows):
        table.refuse(rows[0], f"begins with a number. If it is a count, add a first row: count word. {KEEP_WHOLE}")
    counted = [row for row in rows if len(row.cells) > 1 and NUMERIC.fullmatch(row.cells[-1])]
    telling = [row for row in counted if len(row.cells) == 2 and _is_plain_word(row.cells[0])]
    if len(counted) < len(rows) and (2 * len(counted) <= len(rows) or not telling):
        return None
    if not telling:
        table.refuse(rows[0], f"may end in a count. If it does, add a first row: word count. {KEEP_WHOLE}")
    return _after_any_titles(table, _split_at_last_space(table, rows))


def _after_any_titles(table: Table, rows: Sequence[Row]) -> Counted:
    titles = rows[0].cells
    if len(titles) == 2 and WORD_TITLE.fullmatch(titles[0]) and not NUMERIC.fullmatch(titles[1]):
        _warn_of_no_count(table, repr(titles[1]))
        return _evenly([word for word, _ in _counted(table, rows[1:], 0, 1, 2)])
    counted = _counted(table, rows, 0, 1, 2)
    if not _are_ranks([count for _, count in counted]):
        return counted
    _warn_of_no_count(table, "a column that numbers the lines")
    return _evenly([word for word, _ in counted])


def _are_ranks(numbers: list[float]) -> bool:
    """Each of 1, 2, 3 ... once. A few in another order may well be counts."""
    ordered = numbers if len(numbers) < _LEAST_SHUFFLED_RANKS else sorted(numbers)
    return len(numbers) > 2 and any(ordered == list(range(first, first + len(numbers))) for first in (0, 1))


def _warn_of_no_count(table: Table, what: str) -> None:
    warn(f"{table.path}: words are drawn evenly, with {what} not taken for a count. A column titled count weighs.")


def _counted(table: Table, rows: Sequence[Row], word: int, count: int, width: int) -> Counted:
    for row in rows:
        if len(row.cells) > width:
            table.refuse(row, "has more columns than expected. Name them in a first row, word and count among them.")
        if len(row.cells) <= max(word, count) or not row.cells[word] or not NUMERIC.fullmatch(row.cells[count]):
            table.refuse(row, f"is not a word and its count, in a file that seems to have counts. {KEEP_WHOLE}")
    rows = without_total(rows)
    return list(zip((row.cells[word] for row in rows), _counts(table, rows, count), strict=True))


def _counts(table: Table, rows: Sequence[Row], column: int) -> list[float]:
    """With decimal points or decimal commas, whichever the whole column allows."""
    readings = [[number_in(row.cells[column], *marks) for row in rows] for marks in NUMBER_MARKS]
    whole = [[count for count in reading if count is not None] for reading in readings if None not in reading]
    if not whole:
        table.refuse(rows[max(r.index(None) for r in readings)], "has a count that is not a number from 0 to 1e30.")
    for row, one, other in zip(rows, whole[0], whole[-1], strict=True):
        if one != other:
            table.refuse(row, "has a count that may have decimals or thousands. Write it without the separator.")
    return whole[0]


def _evenly(words: Sequence[str]) -> Counted:
    return [(word, 1.0) for word in words]


def _titled(kind: re.Pattern[str], row: Row) -> list[int]:
    return [at for at, cell in enumerate(row.cells) if kind.fullmatch(cell)]


def _split_at_last_space(table: Table, rows: Sequence[Row]) -> list[Row]:
    return [Row(row.number, table.lines[row.number].strip().rsplit(None, 1)) for row in rows]


def _is_plain_word(cell: str) -> bool:
    return not cell[:1].isupper() and any(map(str.isalpha, cell))
