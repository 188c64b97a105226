"""`glyphmill verify` finds each kind of fault, in every format, and names the file."""

import json
import os
import random
import shutil
from pathlib import Path

import lmdb
import pytest

from tests.support import own_font, tree

FLAGS = "--dict ascii_digits -eqchr -c 1 -esl -rsd 0 --font notosans.ttf -om --output_boxes"
DATA, TABLE = Path("out/set/data"), Path("out/set/label/raw_labels.csv")


def problems(run, flags=""):
    before = tree("out")
    status = run.status(f"verify out/set {flags}")
    found = [line for line in run.out.splitlines() if line.split(":")[0].islower()]
    assert status == bool(found) and tree("out") == before, run.err
    return found


def swap(one, other):
    first, second = one.read_bytes(), other.read_bytes()
    one.write_bytes(second)
    other.write_bytes(first)


def forget_checksums():
    """As the first release wrote it."""
    Path("out/set/checksums.txt").unlink()
    manifest = json.loads((path := Path("out/set/manifest.json")).read_bytes())
    del manifest["checksums_sha256"]
    path.write_text(json.dumps(manifest))


def relabel():
    TABLE.write_text(TABLE.read_text().replace("\t3\t51\t", "\t8\t56\t"))


@pytest.mark.parametrize("with_checksums", [True, False])
@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (lambda: None, []),
        (lambda: (DATA / "set_4_mask.png").unlink(), [("missing", "set_4_mask.png")]),
        (lambda: shutil.copy(DATA / "set_1.png", DATA / "set_10.png"), [("extra", "set_10.png")]),
        (lambda: os.truncate(DATA / "set_2.png", 90), [("damaged", "set_2.png")]),
        (
            lambda: swap(DATA / "set_5.png", DATA / "set_6.png"),
            [("mismatched", "set_5.png"), ("mismatched", "set_6.png")],
        ),
        (lambda: Path("out/set/label/boxes.jsonl").write_text("{}\n"), [("mismatched", "boxes.jsonl")]),
        (TABLE.unlink, [("missing", "raw_labels.csv")]),
    ],
)
def test_faults_of_a_folder(run, fault, expected, with_checksums):
    run(FLAGS, name="set")
    if not with_checksums:
        forget_checksums()
    fault()
    found = problems(run)
    assert len(found) == len(expected), found
    assert all(line.startswith(kind) and name in line for line, (kind, name) in zip(found, expected, strict=True))


def test_an_edited_label_is_named(run):
    run(FLAGS, name="set")
    relabel()
    assert problems(run)[1:] == ["mismatched: The row of set_3.png is not the one that was written."]
    forget_checksums()
    assert "set_3.png" in problems(run)[1] and "is not what its row draws" in run.out


def test_deleted_and_doubled_rows(run):
    run(FLAGS, name="set")
    *kept, _ = TABLE.read_text().splitlines()
    TABLE.write_text("\n".join([*kept, kept[1]]))
    assert [line.split(":")[0] for line in problems(run)] == ["extra", "missing", "extra", "extra"]
    assert "another row for set_0.png" in run.out and "no row for sample 9" in run.out


def test_rows_that_cannot_be_drawn_again_do_not_pass(run):
    own_font("kalam.ttf", "mine.ttf")
    run("--font mine.ttf -c 2", name="set")
    forget_checksums()
    os.rename("mine.ttf", "out/moved.ttf")
    assert problems(run)[0].startswith("unchecked") and "mine.ttf is missing" in run.out
    assert problems(run, "--font_dir out") == problems(run, "--no_redraw") == [] and "are not found" in run.out


@pytest.mark.parametrize("format", ["lmdb", "parquet", "webdataset"])
def test_faults_of_a_packed_file(run, format):
    image = run(FLAGS).image_bytes()[3]
    run(f"{FLAGS} --format {format}", name="set")
    (path,) = DATA.iterdir()
    whole = path.read_bytes()
    assert problems(run, "--redraw") == []
    if format != "parquet":  # which is compressed
        path.write_bytes(whole.replace(image, image[:60] + bytes([image[60] ^ 1]) + image[61:]))
        assert [line.split(" in ")[0] for line in problems(run)] == ["damaged: set_3.png"]
    for size in (0, *random.Random(0).sample(range(len(whole) - 1024), 3)):
        path.write_bytes(whole[:size])
        assert problems(run)[0].startswith(("damaged", "missing"))
    path.unlink()
    assert [line.split(":")[0] for line in problems(run)] == ["missing"]
    run(f"{FLAGS} --format {format} --dict greek", name="other")
    shutil.copy(Path("out/other/data", path.name), path)
    assert "other labels for sample 0" in problems(run)[0] and "extra" in run.out


def test_a_label_edited_inside_lmdb(run):
    run(f"{FLAGS} --format lmdb", name="set")
    with lmdb.open(str(DATA)) as env, env.begin(write=True) as database:
        database.put(b"label-000000004", b"8")
    (found,) = problems(run)
    assert "other labels for sample 3" in found


def test_a_dataset_without_a_manifest(run):
    run("--text i W -eqchr -c 1 --font notosans.ttf", name="set")
    for name in ("manifest.json", "checksums.txt"):
        Path("out/set", name).unlink()
    assert problems(run) == []
    swap(DATA / "set_0.png", DATA / "set_1.png")
    assert [line.split(" in ")[0] for line in problems(run)] == ["mismatched: set_0.png", "mismatched: set_1.png"]
    assert "not a dataset" in run.refused("verify out/set/data")


@pytest.mark.parametrize("inside", ["data", "label/raw_labels.csv", "manifest.json"])
def test_a_path_inside_a_dataset_leads_to_the_dataset(run, inside):
    folder = run("-c 1").folder
    assert run.refused(f"verify {folder / inside}").endswith(f"Did you mean {folder}?")
