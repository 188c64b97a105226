"""The folder for Hugging Face, read by `datasets`, the Hub's parser of cards and `mlcroissant`, all offline."""

import re
from pathlib import Path

import numpy as np
import pytest

from glyphmill.exporting.huggingface import card
from tests.exporting.support import TRICKY, boxes_in, exported, write
from tests.support import ROOT, Dataset

datasets = pytest.importorskip("datasets")
mlcroissant = pytest.importorskip("mlcroissant")
hub = pytest.importorskip("huggingface_hub")


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.fixture(scope="module")
def tricky(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tricky")
    table = [{"text": text, "a b/c": at} for at, text in enumerate(TRICKY)]
    varied = {"rotation": (-5, 5), "chance": {"rotation": 0.5}, "output_mask": True, "output_boxes": True}
    source = Dataset(write(folder, table=table, **varied))
    return source, exported(source, "huggingface", folder / "to", split="1,1,1", label_name="text", licence="MIT")


@pytest.mark.parametrize("streaming", [False, True])
def test_datasets_gives_each_label_with_its_image(tricky, streaming):
    source, folder = tricky
    parts = datasets.load_dataset(str(folder), streaming=streaming)
    assert list(parts) == ["train", "validation", "test"]
    features = parts["train"].features
    assert all(part.features == features for part in parts.values())
    assert features["label"] == datasets.ClassLabel(names=sorted(TRICKY)) and features["mask"] == datasets.Image()
    rows = sorted((row for part in parts.values() for row in part), key=lambda row: row["a b/c"])
    assert [row["text"] for row in rows] == [features["label"].int2str(row["label"]) for row in rows] == TRICKY
    for column, name in (("image", "image_name"), ("mask", "mask_name")):
        assert all(map(np.array_equal, (row[column] for row in rows), source.pixels(name)))
    assert [row["rotation"] for row in rows] == [float(own) if own else None for own in source.column("rotation")]
    assert rows[0]["background_color"] == [255, 255, 255]
    assert rows[0]["word_boxes"][0]["polygon"] == boxes_in(source)[0]["words"][0]["polygon"]


def test_the_card_and_the_files_state_the_same_features(tricky):
    facts = hub.DatasetCard.load(tricky[1] / "README.md").data
    assert (facts.license, facts.size_categories) == ("mit", ["n<1K"])
    alone = datasets.load_dataset_builder(str(tricky[1])).info.features
    schema = pytest.importorskip("pyarrow.parquet").read_schema(tricky[1] / "data/test-00000.parquet")
    assert alone == datasets.Features.from_arrow_schema(schema)


def test_classes_too_many_for_the_card_still_load(monkeypatch):
    monkeypatch.setattr(card, "MOST_CLASSES_LISTED", 1)
    folder = exported(Dataset(write("out", text=["b", "a"])), "huggingface")
    assert "class_label" not in (folder / "README.md").read_text("utf-8")
    assert datasets.load_dataset(str(folder))["train"].features["label"].names == ["a", "b"]


def test_the_cards_example_runs_on_a_page(hidden, capsys):
    text = (exported(hidden, "huggingface") / "README.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
    assert str([box["polygon"] for box in boxes_in(hidden)[0]["lines"]]) in capsys.readouterr().out


def test_mlcroissant_finds_no_fault_and_reads_every_record(tricky, caplog):
    source, folder = tricky
    described = mlcroissant.Dataset(folder / "croissant.json")
    assert not (described.metadata.issues.errors or described.metadata.issues.warnings or caplog.records)
    parts = ("train", "validation", "test")
    records = [{key.partition("/")[2]: own[key] for key in own} for part in parts for own in described.records(part)]
    records.sort(key=lambda record: record["a%20b%2Fc"])
    assert [record["text"].decode() for record in records] == TRICKY
    assert [record["noise_seed"] for record in records] == list(map(int, source.column("noise_seed")))
    assert all(map(np.array_equal, (record["image"] for record in records), source.pixels()))


def test_mlcroissant_reads_the_boxes_of_a_page(hidden):
    (record,) = mlcroissant.Dataset(exported(hidden, "huggingface") / "croissant.json").records("train")
    for level in ("words", "blocks"):
        name = f"train/{level[:-1]}_boxes"
        assert [box[f"{name}/polygon"] for box in record[name]] == [
            own["polygon"] for own in boxes_in(hidden)[0][level]
        ]


def test_the_manuals_examples_run(run):
    page = (ROOT / "docs/sharing.md").read_text("utf-8")
    for line in re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines():
        assert run.status(f"{line.removeprefix('glyphmill ').replace('1000', '20')} -p 1") == 0, run.err
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
    assert Path("kana/licences/LICENSE-UNICODE.txt").is_file()


def test_datasets_learns_the_sizes_of_the_splits_from_the_card(tricky):
    splits = datasets.load_dataset_builder(str(tricky[1])).info.splits
    assert splits.total_num_examples == len(TRICKY) and all(own.num_bytes for own in splits.values())
