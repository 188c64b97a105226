"""Rows of cells, with no titles assumed."""

import csv
import random

import pytest

from glyphmill import GlyphmillError
from glyphmill.text.table_files import TableFile

AWKWARD = ["007", "NA", '"', '"Hello', 'say "hi"', '"Hello"', "a, b", "a;b", " x ", "", 'b"', "=1+1", "é\u2028"]


def rows_of(tmp_path, content, name="table.csv"):
    (tmp_path / name).write_bytes(content.encode())
    return [(row.number, *row.cells) for row in TableFile(tmp_path / name).rows()]


@pytest.mark.parametrize("separator", "\t;,")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_what_the_csv_module_writes_comes_back(tmp_path, separator, quoting):
    choose = random.Random(0).choices
    for _ in range(40):
        rows = [["0.png", "x"], *([f"{at}.png", cell] for at, cell in enumerate(choose([*AWKWARD, "a\nb"], k=5), 1))]
        with open(tmp_path / "table.txt", "w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
        assert list(TableFile(tmp_path / "table.txt").rows()) == list(enumerate(rows, 1))


def test_cells_that_a_program_joined_with_tabs_stay_as_they_are(tmp_path):
    choose = random.Random(0).choices
    for _ in range(300):
        rows = [(at, f"{at}.png", cell) for at, cell in enumerate(choose(AWKWARD, k=4), 1)]
        assert rows_of(tmp_path, "".join(f"{name}\t{cell}\n" for _, name, cell in rows), "table.tsv") == rows


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('a,"\nb,x\nc,"\n', [(1, "a", '"'), (2, "b", "x"), (3, "c", '"')]),
        ('a,"x,y"\nb,"\n', [(1, "a", "x,y"), (2, "b", '"')]),
        ('a,"x\ny"\n\n,\nb,z', [(1, "a", "x\ny"), (4, "b", "z")]),
        ("sep=|\na|b,c\n", [(1, "a", "b,c")]),
        ('a, b\nc, "d, e"\n', [(1, "a", "b"), (2, "c", "d, e")]),
        (
            "Guesses, one\na;1,5\nb;2,5\nc",
            [(1, "Guesses, one"), (2, "a", "1,5"), (3, "b", "2,5"), (4, "c")],
        ),
        ("a,b\r\n\ufeffc,d\r\n", [(1, "a", "b"), (2, "c", "d")]),
    ],
)
def test_rows_are_numbered_as_a_spreadsheet_does(tmp_path, content, rows):
    assert rows_of(tmp_path, content) == rows


def test_a_workbook_and_a_file_past_the_limit_are_refused(tmp_path):
    with pytest.raises(GlyphmillError, match="Save it as CSV"):
        rows_of(tmp_path, "PK", "table.xlsx")
    (tmp_path / "big.csv").write_bytes(b"a\n" * 2**20)
    with pytest.raises(GlyphmillError, match="limit of 1 MB"):
        TableFile(tmp_path / "big.csv", 2**20)
