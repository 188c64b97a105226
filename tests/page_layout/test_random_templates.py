"""Templates that are put together at random: each gives whole pages, or one message."""

import random
import warnings
from pathlib import Path

import pytest
import tomlkit

from glyphmill.errors import GlyphmillError
from glyphmill.page import page_of
from tests.page_layout.support import source

HOLDERS = ("stack", "row", "columns", "table", "pair")
LEAVES = (
    "line",
    "heading",
    "paragraph",
    "list",
    "box",
    "comb",
    "checkbox",
    "rule",
    "space",
    "picture",
    "barcode",
    "stamp",
)
KEYS = {
    "width": ["fit", 3, 12, "40%", "100%"],
    "height": [0, 2, 8, "50%"],
    "size": [0.7, 2, [0.8, 1.5]],
    "align": ["center", "end", "justify"],
    "before": [1, "10%"],
    "border": [0.1],
    "padding": [0, 2],
    "x": [0, "60%"],
    "y": [3],
    "angle": [10, 90],
    "bold": [True],
    "vary": [True],
}


def random_block(dice, fields, depth=0, is_repeated=False):
    """It adds to `fields` those that the page must show."""
    kind = dice.choice(HOLDERS if dice.random() < 0.8 - 0.3 * depth else LEAVES)
    block = {"kind": kind} | {key: dice.choice(own) for key, own in KEYS.items() if dice.random() < 0.06}
    if dice.random() < 0.12:
        block["repeat"], is_repeated = dice.choice([0, 2, "fill"]), True

    def inner(is_repeated=is_repeated):
        return random_block(dice, fields, depth + 1, is_repeated)

    if kind == "pair":
        block |= {"key": inner(True), "value": inner(), "spread": dice.random() < 0.5}
    elif kind in HOLDERS:
        block["columns" if kind == "table" else "blocks"] = [inner() for _ in range(dice.randrange(4))]
    elif kind not in ("rule", "space", "picture") and not is_repeated and dice.random() < 0.4:
        fields[name := f"f{len(fields)}"] = f"Q{len(fields)}Z"
        block["field"] = name
    return block


def check(seed):
    dice, fields = random.Random(seed), {"first": "QZ"}
    page = {"width": dice.choice([20, 45]), "em_size": 16} | dice.choice([{}, {"aspect": 1.4}, {"aspect": 0.5}])
    page["blocks"] = [{"field": "first"}, *(random_block(dice, fields) for _ in range(3))]
    Path("page.toml").write_text(tomlkit.dumps({"page": page}))
    direction = dice.choice(["auto", "rtl", "vertical"])
    try:
        with warnings.catch_warnings(action="ignore"):
            rows = source("page.toml", [fields], text="some plain words", direction=direction).rows(range(2))
    except GlyphmillError as error:
        assert "the text does not fit" in str(error)
        return False
    for page in map(page_of, rows):
        assert [own for own in fields.values() if own not in page.transcription] == []
        assert all(0 <= own.x <= page.width and 0 <= own.y <= page.height for own in page.texts)
    return True


@pytest.mark.parametrize("first", [0, 10])
def test_every_field_is_on_the_sheet_or_the_run_is_refused(first):
    assert sum(map(check, range(first, first + 10))) >= 5
