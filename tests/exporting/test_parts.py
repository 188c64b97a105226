"""An export's parts, and its care for the user's files."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from glyphmill.dataset.reading import open_dataset
from glyphmill.exporting import splits, writer
from glyphmill.exporting.export import export_dataset
from tests.exporting.support import left_out, paddle_lines, write
from tests.support import Dataset, own_font, tree

LISTS = {"train": "train.txt", "validation": "val.txt", "test": "test.txt"}


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    options = {"dict": ["basic_latin_lowercase", "basic_latin_uppercase"], "count": 200, "blur": (0, 3), "size": 16}
    return Dataset(write(tmp_path_factory.mktemp("letters"), **options))


def parts_of(dataset, name="to", **options):
    """The rows in each part."""
    folder = export_dataset(dataset.folder, to="paddleocr", output_dir=name, **options).folder
    lists = {part: paddle_lines(folder, file) for part, file in LISTS.items() if (folder / file).exists()}
    return {part: [dataset.rows[int(path.stem)] for path, _ in lines] for part, lines in lists.items()}


@pytest.mark.parametrize(
    ("by", "key", "sizes"),
    [
        ("image", lambda row: row["image_name"], [120, 40, 40]),
        ("class", lambda row: row["text"], None),
        ("text", lambda row: row["text"].lower(), None),
        ("font", lambda row: row["family_name"], None),
        ("Blur-Radius", lambda row: row["blur_radius"], [2, 1, 1]),
    ],
)
def test_no_value_is_in_two_parts(run, letters, by, key, sizes):
    parts = parts_of(letters, split_by=by, split=(60, 20, 20))
    assert list(parts) == list(LISTS)
    assert Counter(row["image_name"] for rows in parts.values() for row in rows) == Counter(
        letters.column("image_name")
    )
    values = [set(map(key, rows)) for rows in parts.values()]
    assert sum(map(len, values)) == len(set().union(*values))
    assert sizes in (None, list(map(len, values)))


def test_only_a_seed_changes_the_parts(run, letters):
    first, again = (parts_of(letters, name, split="8,1,1") for name in "ab")
    assert first == again != parts_of(letters, "c", split="8,1,1", random_seed=1)


def test_past_the_groups_that_are_counted_the_shares_still_hold(run, letters, monkeypatch):
    monkeypatch.setattr(splits, "_MOST_COUNTED", 10)
    assert list(map(len, parts_of(letters, split="2,1,1").values())) == pytest.approx([100, 50, 50], abs=20)


def test_a_family_has_the_part_that_font_split_gives_it(run, letters):
    held_out = run("--font_split test --font_split_shares 60,20,20 -c 100 -s 16 -rsd 0").column("family_name")
    parts = parts_of(letters, split_by="font", split="60,20,20")
    assert {row["family_name"] for row in parts["test"]} == set(held_out) & set(letters.column("family_name"))


def test_few_fonts_fill_every_part_and_a_mixed_text_joins_none(run):
    dataset = run("--text ก ა 'กกก ა' -c 3 --font notosansthai.ttf notosansgeorgian.ttf")
    assert run.status(f"export {dataset.folder} --to paddleocr --output_dir to --split_by font --split 999,1,0") == 0
    assert "too few" in run.err
    assert left_out("to") == ["กกก ა"]
    assert len(paddle_lines(Path("to"))) == len(paddle_lines(Path("to"), "val.txt")) == 1


@pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")
def test_a_font_that_is_only_a_fallback_is_in_one_part(run):
    def with_thai(name, **options):
        parts = parts_of(dataset, name, split_by="font", split="1,1", **options)
        assert len(parts) == 2
        return [part for part, rows in parts.items() if any(row["fallback_fonts"] for row in rows)]

    Path("mine").mkdir()
    own_font("notosansthai.ttf", Path("mine/thai.ttf"))
    dataset = run(
        "--text жук აბ 'жук ก' 'აბგ ก' -c 40 -s 16 -rsd 0 --font caveat.ttf notosansgeorgian.ttf mine/thai.ttf"
    )
    assert "thai.ttf" not in dataset.column("font_file")
    found = [with_thai(f"seed{seed}", random_seed=seed) for seed in range(6)]
    assert set(map(tuple, found)) == {("train",), ("validation",)}

    Path("mine").rename("moved")
    assert with_thai("lost", random_seed=0) == []
    assert "--font_dir" in Path("lost/left_out.jsonl").read_text()
    assert with_thai("again", random_seed=0, font_dir="moved") == found[0]


def test_a_datasets_own_parts_are_kept(run):
    dataset = run("--dict alphabets/meta -c 40 -s 16 -rsd 0")
    for name, source, options, column in [
        ("a", dataset, {}, "split"),
        ("b", both := run("--dict alphabets/meta -c 40 -s 16 -rsd 0 --image_split 1,1,1"), {}, "image_split"),
        ("c", both, {"split_by": "split"}, "split"),
    ]:
        parts = parts_of(source, name, **options)
        assert {part: {row[column] for row in rows} for part, rows in parts.items()} == {p: {p} for p in LISTS}
    assert parts_of(dataset, split_by="none") == {"train": dataset.rows}


def test_very_many_images_go_into_subfolders(run, letters, monkeypatch):
    monkeypatch.setattr(writer, "_MOST_IN_ONE_FOLDER", 100)
    monkeypatch.setattr(writer, "_IN_A_SUBFOLDER", 80)
    assert parts_of(letters) == {"train": letters.rows}
    assert Counter(path.parent.name for path in Path("to").rglob("*.png")) == {"00000": 80, "00001": 80, "00002": 40}
    assert all(path.exists() for path, _ in paddle_lines(Path("to")))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--to paddle", "Did you mean paddleocr"),
        ("", "--to is needed"),
        ("--to coco --split 1", "2 or 3 numbers"),
        ("--to coco --split_by fnt", "Did you mean font"),
        ("--to coco --split_by none --split 1,1,1", "--split does nothing"),
        ("--to coco --split_by text", "too few (2) to fill 3 parts"),
        ("--to coco --target fields", "With --to donut"),
        ("--to coco --label_order visual", "--label_order does not go with --to coco"),
        ("--to automl", "images of one size"),
        ("--to automl --is_regression", "needs --label_name"),
        ("--to automl -ir -l font_file", "its font_file is not a number (2)"),
        ("--to imagefolder -l colour", "no column colour"),
        ("--to coco --output_dir out/set1/coco", "inside the dataset"),
        ("--to coco --output_dir s3://bucket/set", "not a URL"),
        ("--to coco --output_dir out", "is not empty"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(run, flags, cause):
    run("--text i WW -c 2 --font notosans.ttf")
    assert cause in run.refused(f"export out/set1 --output_dir out/to {flags}")
    assert not Path("out/to").exists()


@pytest.mark.parametrize("name", ["doctr", "lmdb"])
def test_a_damaged_image_stops_the_export(run, name):
    path = run("-c 3").folder / "data/set1_2.png"
    path.write_bytes(path.read_bytes()[:-30])
    assert "set1_2.png changed after" in run.refused(f"export out/set1 --to {name} --output_dir out/to")


def test_nothing_shows_until_all_is_written(run, letters):
    def interrupt(done, total):
        assert [path.name for path in Path("to").iterdir()] == [".unfinished"]
        if done > 100:
            shutil.copytree("to", "killed")
            raise KeyboardInterrupt

    Path("to").mkdir()
    with pytest.raises(KeyboardInterrupt):
        export_dataset(letters.folder, interrupt, to="easyocr", output_dir="to")
    assert list(Path("to").iterdir()) == [] and tree("killed")
    assert "was killed" in run.refused(f"export {letters.folder} --to easyocr --output_dir killed")
    assert export_dataset(letters.folder, to="easyocr", output_dir="to").parts == {"train": 200}
    assert sorted(path.name for path in Path("to").iterdir()) == ["export.json", "train"]


def test_omniprints_folder_of_alphabets_is_exported_as_one(run):
    for name in ("hebrew", "greek"):
        folder = write("out/both", name, dict=name, count=3)
        for file in ("manifest.json", "checksums.txt"):
            next(folder.rglob(file)).unlink()
    assert run.status("export out/both --to imagefolder --output_dir to -l text_set") == 0
    assert json.loads(Path("to/classes.json").read_text()) == {"0": "greek", "1": "hebrew"}
    assert [len(list(folder.iterdir())) for folder in Path("to/train").iterdir()] == [3, 3]
    assert "holds no boxes" in run.refused("export out/both --to coco --output_dir out/coco")


@pytest.mark.parametrize("stored_as", ["lmdb", "parquet", "webdataset"])
def test_packed_shards_give_what_one_folder_gives(run, stored_as):
    recipe = "--text 'one two' three -c 5 -rsd 0"
    export_dataset(run(recipe).folder, to="coco", output_dir="wanted")
    for shard in ("0/2", "1/2"):
        assert run.status(f"{recipe} --format {stored_as} --shard {shard} --output_dir o --output_subdir set1") == 0
    export_dataset("o/set1", to="coco", output_dir="to")
    assert tree("to") == tree("wanted")


def test_an_export_with_no_validation_part_says_how_to_get_one(run):
    dataset = run("--text 'با با' -c 10").folder
    assert run.status(f"export {dataset} --to paddleocr --output_dir whole") == 0
    assert "--split 90,10" in run.out and "arabic_dict.txt as character_dict_path" in run.out
    assert run.status(f"export {dataset} --to paddleocr --output_dir parted --split 90,10") == 0
    assert "9 train, 1 validation." in run.out and "--split" not in run.out


def test_a_part_that_the_stored_split_leaves_empty_is_pointed_out(run):
    for name in "abc":
        Path(f"{name}.txt").write_text(f"{name} " * 2000)
    dataset = run("--corpus a.txt b.txt c.txt --image_split 1,1,1 -c 3 -rsd 0")
    assert run.status(f"export {dataset.folder} --to paddleocr --output_dir to") == 0
    empty = [part for part in LISTS if part not in dataset.column("image_split")]
    assert len(empty) == 2 and f"No image is left for {' or '.join(empty)}." in run.err


def test_a_stored_split_is_exported_without_the_manifest(run):
    dataset = run("--image_split 1,1,1 -c 20 -rsd 0")
    (dataset.folder / "manifest.json").unlink()
    (dataset.folder / "checksums.txt").unlink()
    assert list(parts_of(dataset)) == list(LISTS)


def test_a_row_that_shows_no_font_leaves_that_font_in_its_family(run):
    dataset = run(
        "--text mill '<u>mill</u>' mill --markup -c 3 --font caveat.ttf --pen_width 0.1 --movement_cursive 1 -rsd 0"
    )
    other = run("--text mill -c 1 --font oswald.ttf")
    assert run.status(f"merge {dataset.folder} {other.folder} --output_dir all --output_subdir both") == 0
    borrowing = {"spans": json.dumps([{"start": 0, "end": 1, "styles": "hand", "file": "caveat.ttf", "weight": 400}])}
    for seed in range(8):
        splitter = splits.Splitter(open_dataset("all/both"), "font", (1, 1, 0), seed, "text")
        assert not splitter.refusal(borrowing, splitter.part(1, dataset.rows[1]))
