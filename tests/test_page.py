import json
import pickle
import random

import pytest

from glyphmill.errors import GlyphmillError
from glyphmill.page import MAX_CELL, Block, Mark, PageText, page_cells, page_of
from glyphmill.values import Colour

TEXTS = [
    PageText('say "\\x"', 1.2345, 20, 12, 1, 0.5, 80, -3, True, {"stroke_fill": Colour(1, 2, 3), "rotation": None}),
    PageText("שלום", 5, 40, 12),
]
MARKS = (
    Mark("line", (0, 0, 5, 5, 9, 0), 1, Colour(9, 9, 9), (2, 1), 3, (0, 4)),
    Mark("bars", (0, 0, 9, 9), pattern="101 011"),
    Mark("picture", (0, 0, 9, 9), photo="a.jpg", crop=(0, 0.25, 1, 0.5)),
)
BLOCKS = [Block("table", (0, 0, 90, 90)), Block("cell", (0, 0, 9, 9), 0, "total", 0, 0, 2, 1, 5, MARKS)]
CELLS = {name: str(value) for name, value in page_cells(100, 200, TEXTS, BLOCKS).items()}


def test_a_page_is_read_back_from_its_cells():
    page = page_of(CELLS)
    assert page.blocks == tuple(BLOCKS) and page.texts[1] == TEXTS[1] and page[:2] == (100, 200)
    assert page.texts[0] == TEXTS[0]._replace(x=1.23, cells={"stroke_fill": "(1, 2, 3)", "rotation": None})
    assert CELLS["text"] == 'say "\\x"\nשלום' and page.photos == {"a.jpg"}
    assert pickle.loads(pickle.dumps(page)) == page and len({page.texts, page_of(CELLS).texts}) == 1


def test_a_cell_leaves_out_the_defaults():
    assert json.loads(CELLS["page_texts"])[1] == {"text": "שלום", "x": 5, "y": 40, "em": 12}


def text(**fields):
    return {"page_texts": json.dumps([{"text": "a", "x": 1, "y": 1, "em": 9} | fields])}


def block(**fields):
    return {"page_blocks": json.dumps([{"kind": "a", "box": [0, 0, 1, 1]} | fields] * 2)}


def mark(**fields):
    return block(marks=[{"shape": "box", "points": [0, 0, 1, 1]} | fields])


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"page_texts": ""}, "has no page_texts"),
        ({"page_texts": "[{"}, "is not JSON"),
        ({"page_texts": "[" * 100_000}, "is not JSON"),
        ({"page_texts": " " * MAX_CELL + "[]"}, "the limit is 4,000,000"),
        ({"page_texts": "[1]"}, "an object for each text"),
        ({"page_texts": '[{"text": "a"}]'}, "text 0: it has no x"),
        ({"page_texts": json.dumps([{"text": "a" * 1000, "x": 1, "y": 1, "em": 9}] * 61)}, "the limit is 60,000"),
        ({"page_width": "20000", "page_height": "20000"}, "the limit is 40,000,000"),
        ({"page_width": "nan"}, "is not a number from"),
        (text(text="a" * 1001), "up to 1,000 characters"),
        (text(text="a\nb"), "one line of text"),
        (text(text=" "), "one line of text"),
        (text(x=float("nan")), "x: nan is not a number"),
        (text(em="9"), "em: 9 is not a number"),
        (text(ankor=1), "Did you mean anchor"),
        (text(block=2), "names block 2"),
        (text(cells={"a": [1]}), "an object of label columns"),
        (text(cells={"family_name": "\ud800"}), "not UTF-8"),
        (block(parent=0), "block 0: its parent must be an earlier block"),
        (block(box=[5, 0, 1, 1]), "in that order"),
        (block(kind="<b>"), "a word in small letters"),
        (mark(shape="star"), "mark 0: shape: it takes one of"),
        (mark(shape="line"), "needs a width"),
        (mark(shape="bars", pattern="1 10"), "equally long"),
        (mark(dashes=[1]), "in pairs"),
        (mark(copies=20_000), "40,000 marks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_cell_is_named(cells, said):
    with pytest.raises(GlyphmillError, match=said):
        page_of(CELLS | cells)


def test_no_value_in_any_field_gives_another_error():
    chooser, refused = random.Random(0), 0
    values = [None, True, -1, 0, 1.5, 1e400, 10**400, "", "x", [], [[]], [0] * 4, ["0"] * 4, {}, [{}]]
    for _ in range(1500):
        texts, blocks = (json.loads(CELLS[name]) for name in ("page_texts", "page_blocks"))
        entry, kind = chooser.choice(
            [(texts[0], PageText), (blocks[1], Block), *((m, Mark) for m in blocks[1]["marks"])]
        )
        entry[chooser.choice(kind._fields)] = chooser.choice(values)
        try:
            page_of(CELLS | {"page_texts": json.dumps(texts), "page_blocks": json.dumps(blocks)})
        except GlyphmillError:
            refused += 1
    assert 1000 < refused < 1500
