"""A labels file gives the same texts however it was saved, or a message that names the cause."""

import csv
import io
import json

import pytest

from glyphmill import GlyphmillError, GlyphmillWarning, Synthesizer
from glyphmill.fitting import crops as reading
from glyphmill.fitting.crops import read_crops
from glyphmill.fitting.transcriptions import Labels, make_up, told_by
from tests.fitting.support import bars, saved

TEXTS = ["Total 12,50", "3", 'a "b" c', "Café; thé", "NA", "one two three"]
CROPS = [f"crops/{at}.png" for at in range(len(TEXTS))]
PAIRS = list(zip(CROPS, TEXTS, strict=True))


def table(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def read(folder, name, content, column=None, crops=CROPS):
    (folder / name).write_bytes(content.encode())
    return Labels(folder / name, column).of(crops)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tabs.txt", "".join(f"{name}\t{text}\n" for name, text in PAIRS)),
        ("spaces.txt", "".join(f"{at} {text}\n" for at, text in enumerate(TEXTS))),
        ("unquoted.csv", "filename,words\n" + "".join(f"{name},{text}\n" for name, text in PAIRS)),
        ("untitled.csv", "".join(f"{name},{text}\n" for name, text in PAIRS)),
        ("excel.csv", "\ufeffMy labels\r\n\r\n" + table([("Datei", "Inhalt"), *PAIRS], delimiter=";")),
        ("text-first.csv", table([(text, name) for name, text in PAIRS])),
        ("windows.tsv", "".join(f"C:\\Data\\Crops\\{at}.PNG\t{text}\r\n" for at, text in enumerate(TEXTS))),
        ("pandas.csv", table([("", "file", "label", "n"), *((5 - at, *own, 1) for at, own in enumerate(PAIRS))])),
        ("doctr.json", json.dumps(dict(PAIRS))),
        ("list.json", json.dumps([{"image": name, "text": text, "box": [1, 2]} for name, text in PAIRS])),
        ("metadata.jsonl", "".join(json.dumps({"file_name": name, "text": text}) + "\n" for name, text in PAIRS)),
    ],
    ids=lambda own: own if len(own) < 20 else "",
)
def test_every_way_of_saving_labels_reads_the_same(tmp_path, name, content):
    assert read(tmp_path, name, content) == dict(enumerate(TEXTS))


def test_a_folder_of_text_files(tmp_path):
    for at, text in enumerate(TEXTS):
        (tmp_path / f"{at}{'.gt' * (at % 2)}.txt").write_text(f"{text}\n", encoding="utf-8")
    assert Labels(tmp_path).of(CROPS) == dict(enumerate(TEXTS))


def test_a_dataset_is_labelled_by_its_own_table(tmp_path):
    folder = Synthesizer(text=TEXTS, count=6, random_seed=0).write(output_dir=tmp_path, nb_processes=1)
    crops, _ = read_crops(folder, Labels(folder / "label/raw_labels.csv"))
    assert sorted(crop.text for crop in crops) == sorted(TEXTS)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (table([(name, "Ann", text) for name, text in PAIRS]), 3),
        (table([("file", "by", "says"), *((name, "Ann", text) for name, text in PAIRS)], delimiter="\t"), "Says"),
        ("".join(f"{name} ok 154 19 {text}\n" for name, text in PAIRS), "5"),
    ],
    ids=["untitled", "titled", "spaces"],
)
def test_among_several_columns_the_user_chooses(tmp_path, content, column):
    with pytest.raises(GlyphmillError, match=r"has the columns 2 .* --labels_column"):
        read(tmp_path, "labels.txt", content)
    with pytest.raises(GlyphmillError, match="has no column 40"):
        read(tmp_path, "labels.txt", content, 40)
    assert read(tmp_path, "labels.txt", content, column) == dict(enumerate(TEXTS))


def test_rows_that_name_no_one_crop_are_counted(tmp_path):
    content = table([*PAIRS, ("gone.png", "x"), ("7.png", "y"), ("b/7.png", "z")])
    with pytest.warns(GlyphmillWarning, match="left out 2 of its rows.*gone.png, 7.png"):
        found = read(tmp_path, "labels.csv", content, crops=[*CROPS, "a/7.png", "b/7.png"])
    assert found == dict(enumerate(TEXTS)) | {7: "z"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("words.txt", "mill\nglyph\n", "has texts for 0 of the crops.*such as crops/0.png"),
        ("names.txt", "\n".join(CROPS), "has texts for 0 of the crops"),
        ("empty.json", "", "has texts for 0 of the crops"),
        ("cut.json", '{"0.png": ', "is not valid JSON"),
        ("nested.json", '{"data_list": []}', "must hold an object of names and texts"),
    ],
)
def test_a_file_without_labels_is_refused(tmp_path, name, content, cause):
    with pytest.raises(GlyphmillError, match=cause):
        read(tmp_path, name, content)


def test_the_few_crops_with_a_text_are_in_the_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MOST_CROPS", 12)
    (tmp_path / "labels.csv").write_text(table(PAIRS), encoding="utf-8")
    crops, _ = read_crops(saved(tmp_path / "crops", [bars()] * 60), Labels(tmp_path / "labels.csv"))
    assert sorted(crop.text or "" for crop in crops) == [""] * 6 + sorted(TEXTS)


def test_the_make_up_of_a_text():
    assert make_up("Ab CD e 12.5") == {"digits": 3 / 9, "signs": 1 / 9, "upper": 3 / 5, "title": 1 / 2}
    assert make_up("水车") == {"digits": 0, "signs": 0}


def test_transcriptions_in_one_case_say_nothing_of_case():
    assert told_by(["TOTAL 1", None]) == told_by(["total"]) == ["digits", "signs"]
    assert "upper" in told_by(["TOTAL", "due"]) and not told_by([None])


def test_the_ground_truth_wins_over_a_reading_beside_it(tmp_path):
    for at, text in enumerate(TEXTS):
        (tmp_path / f"{at}.gt.txt").write_text(text, "utf-8")
        (tmp_path / f"{at}.txt").write_text("misread")
    assert Labels(tmp_path).of(CROPS) == dict(enumerate(TEXTS))
