"""Opening folders that OmniPrint wrote, and tables that were saved again."""

import shutil
from pathlib import Path

import pytest

from glyphmill import GlyphmillError
from glyphmill.dataset.reading import open_dataset

FLAGS = "--text NA 007 'a,\"b' null -c 11 -rsd 2 --font notosans.ttf -rtn -5 5 -om --output_boxes --output_cluster_mask"


def omniprint_folder(folder, texts, extra=""):
    """As OmniPrint writes one: no manifest, and an array with a line break in a quoted cell."""
    (folder / "label").mkdir(parents=True)
    (folder / "data").mkdir()
    table = "\timage_name\ttext\tperspective_params" + (f"\t{extra}" if extra else "") + "\n"
    for index, text in enumerate(texts):
        (folder / "data" / f"{folder.name}_{index}.png").write_bytes(text.encode())
        table += f'{index}\t{folder.name}_{index}.png\t{text}\t"[1 2\n 3]"' + "\t98.0" * bool(extra) + "\n"
    (folder / "label/raw_labels.csv").write_text(table, encoding="utf-8")


def test_omniprints_alphabets_are_one_dataset(tmp_path):
    omniprint_folder(tmp_path / "n_ko_1", ["NA"], "unicode_code_point")
    omniprint_folder(tmp_path / "n_ko", ["ߊ", "007"])
    dataset = open_dataset(tmp_path)
    rows = list(dataset.rows())
    assert dataset.manifest is None and [row["unicode_code_point"] for row in rows] == ["", "", "98.0"]
    assert [dataset.file(row).decode() for row in rows] == [row["text"] for row in rows] == ["ߊ", "007", "NA"]
    assert [item.row for item in dataset.items()] == rows and rows[0]["perspective_params"] == "[1 2\n 3]"
    shutil.copytree(tmp_path / "n_ko", tmp_path / "copy")
    with pytest.raises(GlyphmillError, match="both call their files"):
        open_dataset(tmp_path).file(rows[0])


def test_a_name_does_not_lead_out_of_the_dataset(tmp_path):
    omniprint_folder(tmp_path / "set", ["a"])
    (tmp_path / "mine.png").write_bytes(b"mine")
    for name in ("../../mine.png", str(tmp_path / "mine.png")):
        with pytest.raises(GlyphmillError, match="not a file inside data"):
            open_dataset(tmp_path / "set").file({"image_name": name})


def test_boxes_follow_rows_that_were_deleted_and_sorted(run):
    rows = run(FLAGS, name="set").rows
    path = Path("out/set/label/raw_labels.csv")
    header, *lines = path.read_text().splitlines()
    path.write_bytes("\r\n".join(["\ufeff" + header.upper(), lines[7], lines[2], " ", lines[3]]).encode())
    dataset = open_dataset("out/set")
    assert [boxes["image_name"] for boxes in dataset.boxes()] == ["set_7.png", "set_2.png", "set_3.png"]
    assert [(item.boxes["lines"][0]["text"], item.row["rotation"]) for item in dataset.items()] == [
        (rows[at]["text"], rows[at]["rotation"]) for at in (7, 2, 3)
    ]
