"""Packed formats, subfolders and reading, against the formats' own readers and the plain folder."""

import json
import multiprocessing
import os
import pickle
import random
import shutil
import sys
from pathlib import Path

import lmdb
import pyarrow.parquet
import pytest
from webdataset.tariterators import group_by_keys, tar_file_expander

from glyphmill import Synthesizer
from glyphmill.dataset import arrangement
from glyphmill.dataset.reading import open_dataset
from glyphmill.dataset.stores.common import Item
from glyphmill.dataset.stores.formats import PACKED
from tests.support import tree

FLAGS = "--text NA 007 'a,\"b' null -c 11 -rsd 2 --font notosans.ttf -rtn -5 5 -om --output_boxes --output_cluster_mask"
FORMATS = ["folder", *PACKED]


def write_packed(format, folder, items):
    with PACKED[format](folder) as packed:
        for item in items:
            packed.add(Item(*item))
    return packed.count


@pytest.fixture(autouse=True)
def small_files(monkeypatch):
    monkeypatch.setattr(arrangement, "ROWS_A_FILE", 4)


def by_own_reader(format, folder):
    """Each sample's label, image and mask."""
    if format == "lmdb":
        with lmdb.open(str(folder), readonly=True, lock=False) as env, env.begin() as db:
            numbers = range(1, int(db.get(b"num-samples")) + 1)
            found = [[db.get(b"%s-%09d" % (key, n)) for key in (b"label", b"image", b"mask")] for n in numbers]
        return [(label.decode(), image, mask) for label, image, mask in found]
    if format == "parquet":
        return [
            (r["text"], r["image"]["bytes"], r["mask"]["bytes"]) for r in pyarrow.parquet.read_table(folder).to_pylist()
        ]
    samples = []
    for path in sorted(folder.glob("*.tar")):
        with path.open("rb") as file:
            samples += group_by_keys(tar_file_expander([{"url": path.name, "stream": file}]))
    assert len({sample["__key__"] for sample in samples}) == len(samples)
    return [(sample["txt"].decode(), sample["png"], sample["mask.png"]) for sample in samples]


@pytest.mark.parametrize("format", PACKED)
def test_a_format_holds_what_the_folder_does_and_is_drawn_again(run, format):
    plain = run(f"{FLAGS} --output_dir out", name="set")
    assert run.status(f"{FLAGS} --format {format} --output_dir packed --output_subdir set") == 0, run.err
    masks = [Path("out/set/data", name).read_bytes() for name in plain.column("mask_name")]
    expected = list(zip(plain.column("text"), plain.image_bytes(), masks, strict=True))
    assert by_own_reader(format, Path("packed/set/data")) == expected
    assert list(open_dataset("packed/set").items()) == list(open_dataset("out/set").items())

    assert run.status("render packed/set --output_dir same --output_subdir set") == 0, run.err
    assert by_own_reader(format, Path("same/set/data")) == expected
    assert run.status("render packed/set --format folder --output_dir loose --output_subdir set") == 0, run.err
    assert tree("loose/set/data") == tree("out/set/data")
    assert f"format was {format}" in run.refused(f"{FLAGS} --output_dir packed --output_subdir set --resume")


@pytest.mark.parametrize("format", PACKED)
def test_any_label_and_any_bytes_are_packed_exactly(tmp_path, format):
    chance = random.Random(0)
    texts = ["", " x ", "a\tb\r\n", "\u2028", "=1+1", "2024-01-05", "\0", "𝔊"]
    samples = [(text, chance.randbytes(chance.choice([1, 511, 512, 5000])), chance.randbytes(3)) for text in texts]
    names = {"image_name": "a.b.PNG", "mask_name": "m.png"}
    items = (({"text": text} | names, {"image_name": image, "mask_name": mask}) for text, image, mask in samples)
    assert write_packed(format, tmp_path, items) == len(texts)
    assert by_own_reader(format, tmp_path) == samples


@pytest.mark.parametrize("format", ["parquet", "webdataset"])
def test_an_interruption_leaves_only_whole_files(tmp_path, format):
    item = Item({"text": "a", "image_name": "i.png", "mask_name": "m.png"}, {"image_name": b"i", "mask_name": b"m"})
    with pytest.raises(KeyboardInterrupt), PACKED[format](tmp_path, "part", 2) as store:
        for _ in range(5):
            store.add(item)
        raise KeyboardInterrupt
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["part-000000", "part-000001"]
    assert by_own_reader(format, tmp_path) == [("a", b"i", b"m")] * 4


def test_lmdb_grows_with_its_content(tmp_path):
    image = bytes(20_000)
    write_packed("lmdb", tmp_path, (({"text": "x"}, {"image_name": image}) for _ in range(1500)))
    assert 1500 * 20_000 < (tmp_path / "data.mdb").stat().st_size < 2 * 1500 * 20_000


@pytest.mark.parametrize("format", FORMATS)
def test_files_are_read_in_any_order_and_from_other_processes(run, format):
    expected = run(FLAGS).image_bytes()
    run(f"{FLAGS} --format {format}", name="set")
    dataset = open_dataset("out/set")
    rows, order = list(dataset.rows()), random.Random(1).sample(range(11), 11)
    assert len(dataset) == 11 and {row["text"] for row in rows} == {"NA", "007", 'a,"b', "null"}
    for reader in (dataset, pickle.loads(pickle.dumps(dataset))):
        assert [reader.file(rows[at]) for at in order] == [expected[at] for at in order]
    if os.name == "posix":
        child = multiprocessing.get_context("fork").Process(
            target=lambda: os._exit(list(map(dataset.file, rows)) != expected)
        )
        child.start()
        child.join()
        assert child.exitcode == 0


@pytest.mark.parametrize(
    ("format", "lost"), [("lmdb", "data.mdb"), ("parquet", "*1.parquet"), ("webdataset", "*1.tar")]
)
def test_resume_mends_a_packed_file_that_was_cut_short(run, format, lost):
    run(line := f"{FLAGS} --format {format}", name="set")
    whole = tree("out/set")
    os.truncate(next(Path("out/set/data").glob(lost)), 9000)
    assert run.status(f"{line} --output_subdir set --resume") == 0, run.err
    assert tree("out/set") == whole and ("4 of them from before" in run.out) == (format != "lmdb")


def test_many_files_go_into_subfolders(run, monkeypatch):
    flat = run(FLAGS, name="flat")
    monkeypatch.setattr(arrangement, "MOST_FILES_IN_ONE_FOLDER", 32)
    monkeypatch.setattr(arrangement, "ROWS_A_SUBFOLDER", 5)
    nested = run(FLAGS, name="set")
    assert nested.column("mask_name")[4:6] == ["00000/set_4_mask.png", "00001/set_5_mask.png"]
    assert nested.image_bytes() == flat.image_bytes() and run.status("verify out/set") == 0
    whole = tree("out/set")
    shutil.rmtree("out/set/data/00001")
    assert run.status(f"{FLAGS} --output_subdir set --resume") == 0 and tree("out/set") == whole
    assert run.status(f"{FLAGS} --output_subdir flat --resume") == 0 and "11 of them from before" in run.out
    layouts = [json.loads(Path(f"out/{name}/manifest.json").read_bytes())["layout"] for name in ("flat", "set")]
    assert [own["rows_a_file"] for own in layouts] == [0, 5]


def test_a_missing_extra_is_named_before_anything_is_written(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "lmdb", None)
    assert 'pip install ".[lmdb]"' in run.refused("--format lmdb")


def test_python_writes_a_format(run):
    folder = Synthesizer(text="a", count=3, format="webdataset").write()
    assert [path.name for path in (folder / "data").iterdir()] == ["part-000000.tar"]
