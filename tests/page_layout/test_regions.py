import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill import Synthesizer
from glyphmill.errors import GlyphmillError
from tests.page_layout.support import lines, pages
from tests.test_docs import ROOT, blocks

EXAMPLE = ROOT / "examples/own_form"
FORM = tomllib.loads((EXAMPLE / "form.toml").read_text(encoding="utf-8"))["page"]


@pytest.fixture(autouse=True)
def example(own_folder):
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)


def form(regions, more=""):
    return f'[page]\nimage = "blank.png"\n{more}\n[page.regions]\n{regions}\n'


def filled_in(**options):
    return Synthesizer(template="form.toml", records="records.jsonl", random_seed=0, **options)[0]


def bounds(box):
    return np.concatenate([np.min(box["polygon"], axis=0), np.max(box["polygon"], axis=0)])


@pytest.mark.parametrize(
    "hand", [{}, {"pen_width": 0.12, "hand_width": 1.5, "hand_slant": 1.2, "movement_cursive": 1}, {"language": "ar"}]
)
def test_entries_lie_in_their_regions_and_digits_in_their_cells(hand):
    boxes, found = filled_in(**hand).boxes, {}
    for line in boxes["lines"]:
        if field := boxes["blocks"][line["block"]].get("field"):
            found.setdefault(field, []).append(line["text"])
            overhang = FORM["regions"][field.split(".")[-1]]["at"] - bounds(line)
            assert max(*overhang[:2], *-overhang[2:]) < 2, line
    assert found["books.title"] == ["On Growth and Form", "Flatland"] and found["name"] == ["Ada Byron"]
    (card,) = (own for own in boxes["lines"] if own["text"] == "00417736")
    digits = np.array([bounds(own)[::2] for own in boxes["clusters"] if card["start"] <= own["start"] < card["end"]])
    assert ((digits - 200) // 36).tolist() == [[at, at] for at in range(8)]


def test_the_forms_own_words_are_printed_again_and_nothing_else_changes():
    sample, blank = filled_in(pen_width=0.12, hand_slant=0.5), np.asarray(Image.open("blank.png")).astype(int)
    by_text, is_kept = {own["text"]: own for own in sample.boxes["lines"]}, np.asarray(sample.mask) == 0
    for own in FORM["printed"]:
        left, top, right, bottom = own["at"]
        overhang = own["at"] - bounds(by_text[own["text"]])
        assert max(*overhang[:2], *-overhang[2:]) < 2 and "ignore" not in by_text[own["text"]]
        window = np.s_[top:bottom, left:right]
        assert (sample.pixels[window][is_kept[window]] == blank[top - 3, left - 3]).all()
        ink = sample.pixels[window][np.asarray(sample.mask)[window] == 255]
        assert abs(ink - np.array([(20, 50, 110), (255, 255, 255)][top < 84])).max() < 25
        is_kept[window] = False
    is_kept[285:320, 575:612] = False  # the tick
    assert np.array_equal(sample.pixels[is_kept], blank[is_kept])
    assert sample.row["text"].split("\n")[:4] == ["Library card", "Name", "Ada Byron", "Address"]
    assert sample.row["page_texts"][0].cells["pen_width"] is None


def test_tick_boxes_follow_their_field():
    template = form(
        "a = { at = [0, 0, 20, 20], tick = true }\nb = { at = [30, 0, 50, 20], field = 'kind', tick = 'paper' }"
    )
    records = [
        {"a": True, "kind": "Paper"},
        {"a": "Nein", "kind": ["web", "paper"]},
        {"a": "x", "kind": "web"},
        {"a": 0},
    ]
    ticked = [
        [(own.kind == "checked_box", bool(own.marks)) for own in p.blocks[1:]] for p in pages(template, records, 4)
    ]
    assert [[a and b for a, b in own] for own in ticked] == [[True, True], [False, True], [True, False], [False, False]]
    assert all(a == b for own in ticked for a, b in own)


def test_without_records_a_region_takes_any_text():
    template = form("a = { at = [0, 0, 400, 40], pattern = 'X-\\d' }\nb = { at = [0, 50, 400, 90], text = 'Same' }")
    (first, second) = lines(pages(template)[0])
    assert first[:2] == "X-" and second == "Same"
    assert [lines(own) for own in pages(template, [{"a": ""}, {"a": "Mine"}], 2)] == [["Same"], ["Mine", "Same"]]


@pytest.mark.parametrize(
    ("template", "record", "message"),
    [
        (form("a = [200, 110, 100, 40]"), "x", r"regions\.a\.at: it takes \[left, top, right, bottom\]"),
        (form("a = [200, 110, 1000, 140]"), "x", r"regions\.a: it lies outside the image, which has 900 x 520"),
        (form("a = { cells = 3 }"), "x", r"regions\.a: it needs at"),
        (form("a = [0, 0, 60, 30]"), "far too long for it", r"line 1, in page\.toml, page\.regions\.a: .* not fit"),
        (form("a = { at = [0, 0, 90, 30], cells = 3 }"), "1234", "4 characters, and the comb has 3 cells"),
        (form("b = { at = [0, 0, 90, 60], field = '.', each = 'a', rows = 2 }"), [1, 2, 3], "more entries than the 2"),
        (form("a = [0, 0, 60, 30]").replace("blank.png", "none.png"), "x", "there is no file or folder"),
        (form("a = [0, 0, 60, 30]").replace("blank.png", "form.toml"), "x", "form.toml is damaged or of a kind"),
        ("[page.regions]\na = [0, 0, 60, 30]", "x", "need the form"),
        (form("", "blocks = [{ kind = 'region', field = 'a' }]"), "x", "only in the regions"),
    ],
)
def test_a_mistake_is_named(template, record, message):
    with pytest.raises(GlyphmillError, match=message):
        pages(template, [{"a": record}])


def test_the_guide_leads_to_a_training_set(run):
    regions, printed = (tomllib.loads(own) for own in blocks("docs/own-forms.md", "toml"))
    assert regions["page"]["regions"].items() <= FORM["regions"].items() and printed["printed"] == FORM["printed"][:2]
    for line in "".join(blocks("docs/own-forms.md", "sh")).splitlines():
        line = line.removeprefix("glyphmill ").replace("1000", "2 -p 1 -rsd 0").replace("preview", "preview --count 2")
        assert run.status(line) == 0, run.err
    assert run.status("verify out/hand") == 0, run.err
    first = json.loads(next(Path("for_donut").rglob("metadata.jsonl")).read_text(encoding="utf-8").splitlines()[0])
    fields = json.loads(first["ground_truth"])["gt_parse"]
    assert fields["card"] == "00417736" and fields["books"][1] == {"title": "Flatland", "due": "17 May"}
    assert len(list(Path("for_kraken").rglob("*.xml"))) == 2
