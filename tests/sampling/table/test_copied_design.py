"""The rows of a grid or a tie, edited and given back as a table."""

import pytest

from glyphmill import Synthesizer

pytestmark = pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")
DESIGN = ("text_level", "rotation_level", "rotation_tie_held")


def tied_rows():
    tie = {"rotation": "choice(-30,30)", "tie": "rotation=text:1"}
    return list(Synthesizer(text=["a", "b"], count=12, random_seed=1, **tie).rows())


def cells(rows, names):
    return [tuple(row[name] for name in names) for row in rows]


def test_a_tie_no_longer_holds_where_its_source_is_edited():
    first, *others = tied_rows()
    edited = first | {"text": "ab".replace(first["text"], "")}
    again = Synthesizer.from_rows([edited, *others]).rows()
    assert cells(again, DESIGN) == [(None, first["rotation_level"], None), *cells(others, DESIGN)]


@pytest.mark.parametrize("rotation", [5, None])
def test_levels_stay_true_in_rows_that_the_recipe_fills(rotation):
    first, *others = [row | {"noise_seed": None} for row in tied_rows()]
    again = Synthesizer.from_rows([first | {"rotation": rotation}, *others], rotation=[-9, 9]).rows()
    assert cells(again, DESIGN) == [(first["text_level"], None, None), *cells(others, DESIGN)]


def test_a_column_that_only_looks_like_a_level_is_kept():
    rows = [row | {"text_level": "easy"} for row in Synthesizer(text=["a", "b", "c"], random_seed=1).rows()]
    assert {row["text_level"] for row in Synthesizer.from_rows(rows).rows()} == {"easy"}


def grid_rows(**options):
    return list(Synthesizer(**{"text": ["a", "b"], "grid": "text rotation=0,30", "random_seed": 1} | options).rows())


@pytest.mark.parametrize("edited", [0, 2])
def test_a_level_whose_two_rows_disagree_is_emptied_whichever_was_edited(edited):
    rows = grid_rows()
    rows[edited]["rotation"] = 5
    assert [row["rotation_level"] for row in Synthesizer.from_rows(rows).rows()] == [None, 1, None, 1]


def test_levels_are_emptied_once_their_column_no_longer_tells_them_apart():
    levelled = [row | {"rotation": 0} for row in grid_rows()]
    without = [{name: own for name, own in row.items() if name != "rotation"} for row in grid_rows()]
    for rows in (levelled, without):
        again = cells(Synthesizer.from_rows(rows).rows(), ("text_level", "rotation_level"))
        assert again == [(0, None), (0, None), (1, None), (1, None)]


def test_a_cell_that_was_eased_is_still_marked_in_the_copy():
    rows = [sample.row for sample in Synthesizer(text=["a", "b"], grid="text blur=0,30", random_seed=1)]
    marks = [sample.row["eased"] for sample in Synthesizer.from_rows(rows)]
    assert marks == [row["eased"] for row in rows] and marks[1] and not marks[0]
