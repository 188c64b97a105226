"""The JSON of a page is its text, or the record that filled it."""

import json

from tests.exporting.support import SALE, exported, left_out, write, write_pages
from tests.support import ROOT, Dataset

NESTED = """
[page]
width = 20
em_size = 24
blocks = [
    { field = "total" },
    { each = "shop.orders", blocks = [
        { kind = "pair", key = "Order", value = { field = "number" } },
        { kind = "table", each = "items", border = 0.05, columns = [{ heading = "Item", field = "what.name" }] },
        { field = "currency" },
    ] },
    { kind = "list", each = "tags" },
    { each = "people", field = "name" },
    { kind = "checkbox", field = "paid", text = "Paid" },
    { field = "total", text = "Total {total}" },
    { field = "address", max_lines = 3, width = 5 },
]
"""


def parses(folder):
    lines = (folder / "train/metadata.jsonl").read_text("ascii").splitlines()
    assert all((folder / "train" / json.loads(line)["file_name"]).exists() for line in lines)
    return [json.loads(json.loads(line)["ground_truth"])["gt_parse"] for line in lines]


def test_the_fields_of_a_page_are_its_record(curled):
    assert parses(exported(curled, "donut", target="fields")) == [SALE]


def test_lists_may_lie_in_lists(tmp_path):
    items = [[{"what": {"name": name}} for name in names] for names in (["ink", "pen"], ["pad"])]
    record = {
        "total": "9.00",
        "shop": {"orders": [{"number": str(at), "items": own} for at, own in enumerate(items)]},
        "currency": "EUR",
        "tags": ["new", "cheap"],
        "people": [{"name": "Ada"}, {"name": "Bo"}],
        "paid": True,
        "address": "東京都港区芝公園四丁目",
    }
    dataset = write_pages(tmp_path, NESTED, [record], font=None)
    assert dataset.rows[0]["text"].split("\n")[-1] != record["address"]
    assert parses(exported(dataset, "donut", target="fields")) == [
        record | {"paid": {"text": "Paid", "checked": "yes"}}
    ]


def test_a_form_gives_its_record_with_its_tick_boxes():
    example = ROOT / "examples/own_form"
    files = {"template": str(example / "form.toml"), "records": str(example / "records.jsonl")}
    first, second = parses(exported(Dataset(write("out", count=2, **files)), "donut", target="fields"))
    record = json.loads((example / "records.jsonl").read_text("utf-8").splitlines()[0])
    assert first == record | {"renewal": "yes", "address": record["address"].replace("\n", " ")}
    assert second["renewal"] == "no"


def test_what_is_hidden_is_not_in_the_json(hidden):
    text = " ".join(hidden.rows[0]["text"].replace("Blue ", "").split())
    assert parses(exported(hidden, "donut", "text")) == [{"text_sequence": text}]
    items = [{"price": "4.50"}, SALE["items"][1]]
    assert parses(exported(hidden, "donut", target="fields")) == [SALE | {"items": items}]


def test_a_blank_page_has_an_empty_text_and_no_fields(run, blank):
    assert parses(exported(blank, "donut")) == [{"text_sequence": ""}]
    assert "no page has" in run.refused(f"export {blank.folder} --to donut --target fields --output_dir out/to")


def test_a_text_never_becomes_one_of_donuts_tokens():
    folder = exported(Dataset(write("out", text=["a\nb <c>", "</s>", "<s_total>", "1<sep/>2"])), "donut")
    assert parses(folder) == [{"text_sequence": "a b <c>"}] and len(left_out(folder)) == 3
