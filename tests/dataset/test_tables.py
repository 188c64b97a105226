"""Rows to the lines of a table, against Python's own reader of them."""

import csv
import io
import random

import numpy as np

from glyphmill.dataset import tables
from glyphmill.dataset.row_sums import row_sums
from glyphmill.values import Vector

KINDS = {
    "whole": [0, -3, 7, 10**9],
    "numbers": [1, 1.0, -0.0, 1e-7, 0.1 + 0.2],
    "large": [2, 10**9 + 1, 10**400, float("inf"), float("nan")],
    "truths": [True, 1, False, 0],
    "arrays": [np.float32(0.1), np.int64(4)],
    "lists": [Vector((0.5, 1 / 3)), Vector((2.0,))],
    "mixed": [Vector((1.0,)), None, 3, "3", "TRUE", "[", "5. "],
    "text": ["007", 'a"b', "a\tb", "a\r\nb", "\u2028"],
    "shared": [0.25],
    "absent": [None],
}


def random_rows(chance, count):
    rows = [{name: chance.choice(values) for name, values in KINDS.items()} for _ in range(count)]
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def test_records_read_back_as_the_values_are_spelled():
    for count in (1, 2, 50):
        rows = random_rows(random.Random(count), count)
        table = {name: tables.as_cells(own) for name, own in tables.by_column(rows, list(KINDS)).items()}
        text = b"\n".join(tables.records(table, count)).decode()
        expected = [[str(row.get(name, "")) for name in KINDS] for row in rows]
        assert list(csv.reader(io.StringIO(text, newline=""), delimiter="\t")) == expected
        assert table["shared"] == ["0.25"]


def test_a_blocks_sums_are_those_of_its_cells_taken_one_by_one():
    values = tables.by_column(random_rows(random.Random(0), 50), list(KINDS))
    table = {name: tables.as_cells(own) for name, own in values.items()}
    rows = tables.by_row(table.values(), 50)
    expected = [row_sums({name: [cell] for name, cell in zip(table, row, strict=True)}, 1)[0] for row in rows]
    assert row_sums(table, 50, values).tolist() == row_sums(table, 50).tolist() == expected
