"""Templates, the records that fill them, and the cells that hold a stored page."""

import copy
import json
import random
import shutil
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

import glyphmill
from fuzzing.calls import FONT, Case, command, dataset, draw_and_verify, stored_table
from fuzzing.mutations import damage_tree, in_toml, mutated_bytes, tables_in
from glyphmill.dataset import tables

FORM = Path(__file__).parents[2] / "examples" / "own_form"
BUNDLED = sorted((Path(glyphmill.__file__).parent / "templates").glob("*.toml"))
TEMPLATES = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in [*BUNDLED, FORM / "form.toml"]}
BLOCKS = tables_in(*TEMPLATES.values())
# Small, so that most of the time goes to reading and laying out.
SMALL = {"font": [FONT, "caveat.ttf", "notosanshebrew.ttf"], "words": "words.txt", "count": 1, "output_boxes": True}
BILL = {
    "shop": {"name": "Mill & Co", "address": ["1 Mill Lane", "Whitby"]}, "number": 17, "date": "3 May", "total": 9.5,
    "items": [{"name": "Ink", "quantity": 2, "price": "4.75", "amount": "9.50", "is_several": True}],
}  # fmt: skip
RECORDS = {"form": json.loads((FORM / "records.jsonl").read_text(encoding="utf-8").splitlines()[0]), "receipt": BILL}
STORED = f"--template showcase --font {FONT} --words words.txt --em_size 10 --count 1 --output_boxes"


def template(chance: random.Random) -> Case:
    name = chance.choice([*TEMPLATES, "slip", "slip", "showcase", "form"])
    tree, options = copy.deepcopy(TEMPLATES[name]), _beside_a_form(name)
    given = " ".join(damage_tree(chance, tree, BLOCKS) for _ in range(chance.choice((1, 1, 1, 3))))
    text = "".join(f"{in_toml(key)} = {in_toml(value)}\n" for key, value in tree.items())
    given += _write(chance, "page.toml", text)
    options |= chance.choice(({}, {}, {}, {"language": "he", "words": "hebrew.txt"}, {"direction": "vertical"}))
    Path("hebrew.txt").write_text("שלום\nעולם\n", encoding="utf-8")
    return f"{name} {options} {given}", partial(draw_and_verify, SMALL | options | {"template": "page.toml"})


def records(chance: random.Random) -> Case:
    name = chance.choice(list(RECORDS))
    record = copy.deepcopy(RECORDS[name])
    given = " ".join(damage_tree(chance, record, tables_in(*RECORDS.values())) for _ in range(chance.choice((1, 2))))
    given += _write(chance, "records.jsonl", f"{json.dumps(record)}\n")
    options = {"template": FORM / "form.toml"} if name == "form" else {"template": name, "em_size": 10}
    return f"{name} {given}", partial(draw_and_verify, SMALL | options | {"records": "records.jsonl"})


def page_rows(chance: random.Random) -> Case:
    shutil.copytree(dataset(STORED), "case/set")
    header, row = tables.read_cells(path := "case/set" / tables.LABELS)
    at = header.index(chance.choice(("page_texts", "page_blocks")))
    tree = json.loads(row[at])
    given = damage_tree(chance, tree, tables_in(json.loads(row[at])))
    row[at] = json.dumps(tree)
    path.write_text(stored_table([header, row]), encoding="utf-8")
    return f"{header[at]} {given}", partial(command, ["render", "case/set", "-p", "1", "--output_dir", "case/out"])


def _beside_a_form(name: str) -> dict[str, Any]:
    shutil.copy(FORM / "blank.png", ".")
    return {"records": FORM / "records.jsonl"} if name == "form" else {"em_size": 10}


def _write(chance: random.Random, name: str, text: str) -> str:
    """Now and then the bytes are damaged too, and it says so."""
    is_damaged = chance.random() < 0.15
    Path(name).write_bytes(mutated_bytes(chance, text) if is_damaged else text.encode(errors="replace"))
    return " and its bytes" * is_damaged
