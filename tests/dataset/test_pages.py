"""Datasets of pages: written, resumed, drawn again, changed, merged and reported."""

import csv
import gc
import json
import re
import shutil
import weakref
from itertools import islice
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill import Synthesizer
from glyphmill.dataset.reading import open_dataset
from glyphmill.dataset.sources.replay import Replay
from glyphmill.errors import GlyphmillError
from glyphmill.page import page_of
from tests.support import Dataset, edit_table, own_font, tree

TEMPLATE = """
[page]
width = 14
aspect = 0.8
margin = 1
blocks = [
    { kind = "heading", text = "Menu", style = { font = "monospace", stroke_fill = "200,0,0" } },
    { kind = "paragraph", text = "Soup of the day, with bread" },
    { kind = "picture", height = 2 },
]
"""
FLAGS = "--template menu.toml --em_size 16 --font notosans.ttf -c 3 -rsd 1 --skew -3 3 --blur 3.0 -om --output_boxes"


@pytest.fixture
def menu(run):
    Path("menu.toml").write_text(TEMPLATE)
    return run(FLAGS, "menu")


def ok(run, line):
    assert run.status(line) == 0, run.out + run.err


def items(folder):
    return list(open_dataset(folder).items())


def fonts_of(row):
    return {own.cells.get("font_file", row["font_file"]) for own in page_of(row).texts}


@pytest.mark.parametrize("format", ["folder", "lmdb", "parquet", "webdataset"])
def test_shards_of_pages_in_any_format_are_drawn_again_as_stored(run, menu, format):
    for shard in (0, 1):
        ok(run, f"{FLAGS} --format {format} --shard {shard}/2 --output_dir shards --output_subdir menu -p 1")
    ok(run, "render shards/menu --output_dir again --output_subdir menu -p 1")
    assert "all as stored" in run.out and items("again/menu") == items("shards/menu") == items(menu.folder)


def test_a_run_that_stopped_within_the_lines_of_a_row_is_resumed(run, menu):
    whole, table, manifest = tree("out"), menu.folder / "label/raw_labels.csv", menu.folder / "manifest.json"
    table.write_bytes(table.read_bytes().rpartition(b"Menu\n")[0] + b"Menu\n")
    kept = {
        key: own
        for key, own in json.loads(manifest.read_text()).items()
        if not re.match("(labels|boxes|checksums)_", key)
    }
    manifest.write_text(json.dumps(kept | {"complete": False}))
    run(f"{FLAGS} --resume", "menu")
    assert tree("out") == whole


def test_what_is_set_reaches_every_text(run, menu):
    changed = run("render out/menu --set blur=off stroke_fill=0,0,200 font=notoserif.ttf")
    assert changed.column("text") == menu.column("text") and len(fonts_of(menu.rows[0])) == 2
    assert set().union(*map(fonts_of, changed.rows)) == {"notoserif.ttf"}
    for pixels, mask in zip(changed.pixels(), changed.pixels("mask_name"), strict=True):
        assert {tuple(own) for own in pixels[mask == 255].tolist()} == {(0, 0, 200)}
    ok(run, f"verify {changed.folder} --redraw -p 1")

    heavy, by_hand = (
        run("render out/menu --set font_weight=800"),
        run("render out/menu --set pen_width=0.08 hand_warp=0.1"),
    )
    for line in next(open_dataset(heavy.folder).boxes())["lines"][1:]:
        (left, top), (right, bottom) = (
            np.min(line["polygon"], axis=0).astype(int),
            np.max(line["polygon"], axis=0).astype(int),
        )
        inks = [own.pixels("mask_name")[0][top:bottom, left:right].sum() for own in (heavy, menu)]
        assert inks[0] > 1.2 * inks[1]
    assert page_of(heavy.rows[0]).texts[0].cells["font_weight"] > 400
    assert by_hand.image_bytes()[0] != menu.image_bytes()[0]
    ok(run, f"verify {by_hand.folder} --redraw -p 1")


def test_what_only_a_layout_can_change_is_refused(run, menu):
    for change in ("text=abc", "size=300", "margins=0.2"):
        assert f"cannot change the {change.partition('=')[0]} of a page" in run.refused(
            f"render out/menu --set {change}"
        )
    assert "holds pages" in run.refused("--table out/menu/label/raw_labels.csv")


def test_edited_pages_are_drawn_with_or_without_text_and_however_long_their_cells(run, menu):
    def edit(row):
        texts = json.loads(row["page_texts"])
        blocks = json.loads(row["page_blocks"]) + [{"kind": "group", "box": [0, 0, 9, 9]}] * 4500
        if row[""] == "0":
            row |= {"page_texts": "[]", "text": ""}
        elif row[""] == "1":
            row |= {
                "page_texts": json.dumps([texts[0] | {"text": "Lunch"}]),
                "text": "",
                "page_blocks": json.dumps(blocks),
            }

    edit_table(menu.folder, edit)
    csv.field_size_limit(131_072)
    assert run.status("verify out/menu") == 1
    edited = run("render out/menu", "edited")
    assert edited.column("text") == ["", "Lunch", menu.rows[2]["text"]] and len(edited.rows[1]["page_blocks"]) > 131_072
    assert not edited.pixels("mask_name")[0].any()
    for line in ("verify out/edited --redraw -p 1", "report out/edited --output r.html", "merge out/edited"):
        ok(run, line)
    assert run("render out/edited --set font=notoserif.ttf").column("text") == edited.column("text")


def test_a_faulty_cell_is_named_with_its_row(run, menu):
    edit_table(menu.folder, lambda row: row.update(page_texts=row["page_texts"].replace('"em"', '"size"')))
    assert re.search("row 0.*page_texts: text 0: 'size' is not one of its fields", run.refused("render out/menu"))


def test_a_faulty_cell_of_the_last_page_is_found_before_anything_is_written(run, menu):
    edit_table(
        menu.folder, lambda row: row[""] == "2" and row.update(page_texts=row["page_texts"].replace("(200,", "(900,"))
    )
    assert re.search("row 2: page_texts, stroke_fill: 900 is not between", run.refused("render out/menu"))


def test_the_alternatives_of_a_change_are_not_tried_on_whole_pages(run, menu):
    first, *others = Replay(menu.folder, {"background": "choice(image,quasicrystal,gaussian_noise)"}, {}).trials()
    assert (
        first.row["text"] == menu.rows[0]["text"]
        and len(others) == 3
        and not any("\n" in own.row["text"] for own in others)
    )


def test_fonts_and_photos_that_only_cells_name_are_checked_merged_and_reported(run):
    for at, bundled in enumerate(["courierprime.ttf", "firacode.ttf"]):
        Path(f"own{at}/photos").mkdir(parents=True)
        own_font(bundled, f"own{at}/own.ttf")
        Image.new("RGB", (64, 64), (200 * at, 90, 0)).save(f"own{at}/photos/dish.png")
        Path(f"own{at}/menu.toml").write_text(TEMPLATE.replace("height = 2", 'height = 2, photos = "photos"'))
        made = run(f"--template own{at}/menu.toml --em_size 16 --font cairo.ttf own{at}/own.ttf -c 1 -rsd 2")
        edit_table(made.folder, lambda row: row.update(page_texts=re.sub(r"\w+.ttf", "own.ttf", row["page_texts"])))
        run(f"render {made.folder}", f"part{at}")
    ok(run, "merge out/part0 out/part1 --output_subdir both")
    rows = Dataset("out/both").rows
    assert len(fonts := set().union(*map(fonts_of, rows))) == 3 and page_of(rows[0]).photos != page_of(rows[1]).photos
    ok(run, "verify out/both --redraw -p 1")
    ok(run, "report out/both --output r.html")
    data = json.loads(re.search('id="data"[^>]*>(.*?)</script>', Path("r.html").read_text(), re.DOTALL)[1])
    assert {font["file"] for font in data["fonts"] if font["licence"]} == fonts
    shutil.move("own1/photos", "moved")
    assert "dish" in run.refused("render out/both")
    run("render out/both --image_dir moved")
    Path("own0/own.ttf").unlink()
    assert "own.ttf" in run.refused("render out/both --image_dir moved")


def test_pages_are_previewed_at_their_size_and_scored(run, menu):
    ok(run, f"preview {FLAGS} --output sheet.png")
    sheet = np.asarray(Image.open("sheet.png"))
    assert len(sheet) > max(map(len, menu.pixels())) and (sheet == (0, 190, 0)).all(axis=2).any()
    guesses = {row["image_name"]: row["text"].replace("Menu", "Mena", at) for at, row in enumerate(menu.rows)}
    with open("guesses.csv", "w", newline="") as file:
        csv.writer(file).writerows([("image_name", "guess"), *guesses.items()])
    ok(run, "score out/menu guesses.csv --all")
    assert "1 of 3 images" in run.out and "page_texts" not in run.out
    assert "not pages" in run.refused("score out/menu guesses.csv --like_failures more.csv")


def test_a_sample_is_drawn_again_from_its_row_and_freed_without_the_collector(run, menu):
    samples = Synthesizer(template="menu.toml", em_size=16, skew=3, blur=3.0, random_seed=1)
    gc.disable()
    try:
        sample = samples[1]
        assert samples.render(sample.row).image == sample.image and sample.boxes["blocks"] and sample.mask
        pixels = weakref.ref(sample.pixels)
        del sample
        assert pixels() is None
    finally:
        gc.enable()


def test_a_stream_gives_fresh_pages_with_their_boxes(run, menu):
    pytest.importorskip("torch")
    from glyphmill.torch import CtcCollate, SampleStream

    samples = Synthesizer(template="menu.toml", em_size=16, skew=(-5, 5), random_seed=1)
    samples.block_size = 2
    drawn = list(islice(SampleStream(samples, target=attrgetter("boxes")), 3))
    assert len({str(boxes) for _, boxes in drawn}) == 3
    assert all(len(image) == 3 and boxes["lines"][0]["text"] == "Menu" for image, boxes in drawn)
    with pytest.raises(GlyphmillError, match="CTC reads one horizontal line"):
        CtcCollate(samples)


def test_a_new_font_is_tried_on_a_few_slips_and_not_with_each_of_the_presets_alternatives(run):
    run("--preset page --count 1 --em_size 9 --random_seed 0", "made")
    assert len(Replay(Path("out/made"), {"font": "notosans.ttf"}, {}).trials()) < 20
