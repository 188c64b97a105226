"""A dataset is data: it is held against its checksums, leads nowhere, chooses nothing and tells no folders."""

import csv
import json
import os
import random
import shutil
from pathlib import Path

import lmdb
import numpy as np
import pytest
from PIL import Image

import glyphmill
from glyphmill import GlyphmillError, GlyphmillWarning
from glyphmill.dataset.reading import open_dataset
from glyphmill.dataset.row_sums import agree, row_sums
from tests.support import FONTS, STORED, Dataset, edit_table, own_font, tree

FLAGS = "--text 007 NA 1.0 -eqchr -c 2 -esl -rsd 0 --font notosans.ttf --rotation -9 9 --blur 1 --chance blur=0.5"
FORMATS = ["folder", "lmdb", "parquet", "webdataset"]
SET, TABLE = Path("out/set"), Path("out/set/label/raw_labels.csv")
COMMANDS = ["export out/set --to paddleocr --output_dir to", "merge out/set --output_subdir all", "report out/set"]
FUNCTIONS = [glyphmill.load_arrays, lambda path: glyphmill.Episodes(path, 2, 1, 1)]
links = pytest.mark.skipif(os.name != "posix", reason="makes symbolic links")


def change_manifest(change, folder=SET):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def unfinish():
    change_manifest(lambda manifest: manifest.update(complete=False))


def as_a_spreadsheet_saves(cell):
    """With ten digits, as Excel's General format does; but the seed was imported as text."""
    try:
        return cell if cell.isdecimal() or cell == "1.0" else f"{float(cell):.10G}"
    except ValueError:
        return cell.upper() if cell in ("True", "False") else cell


def refusals(run):
    """What each way in says."""
    for line in COMMANDS:
        assert run.status(line) == 2, line
        yield run.err
    assert not Path("to").exists() and not Path("out/set.html").exists()
    for function in FUNCTIONS:
        with pytest.raises(GlyphmillError) as raised:
            function(SET)
        yield str(raised.value)


@pytest.mark.parametrize("format", FORMATS)
def test_an_edited_label_is_refused_by_every_reader_until_it_is_drawn_again(run, format):
    run(f"{FLAGS} --format {format}", name="set")
    edit_table(SET, lambda row: row.update(text="7") if row["text"] == "007" else None)
    for said in refusals(run):
        assert "set_0.png ('7'), set_1.png ('7')" in said and "set_2" not in said and "glyphmill render" in said
    with pytest.raises(GlyphmillError, match="was edited"):
        glyphmill.read_labels(SET)
    again = run("render out/set --format folder")
    assert "2 of 6 images differ" in run.err and "2 because the row was edited" in run.err
    assert [row["text"] for row in glyphmill.read_labels(again.folder)][:3] == ["7", "7", "NA"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda row: row.update(text="1") if row["text"] == "1.0" else None,
        lambda row: row.update(rotation=f"{float(row['rotation']):.2f}"),
        lambda row: row.update(blur_radius=row["blur_radius"] or "0"),
        lambda row: row.update(image_name="set_0.png"),
        lambda row: row.update(shear_x="0.3"),
        lambda row: row.pop("rotation"),
    ],
)
def test_other_edits_are_refused(run, edit):
    run(FLAGS, name="set")
    edit_table(SET, edit)
    assert "glyphmill render" in run.refused("merge out/set")


@pytest.mark.parametrize("format", FORMATS)
def test_a_replaced_image_is_refused(run, format):
    run(f"{FLAGS} --format {format}", name="set")
    run(f"{FLAGS} --format {format} --rotation 30", name="other")
    first = min((SET / "data").iterdir())
    shutil.copy(min(Path("out/other/data").iterdir()), first)
    assert all("set_0.png changed" in said and "glyphmill render" in said for said in refusals(run))


def test_edited_boxes_and_lost_checksums_are_refused(run):
    run(f"{FLAGS} --output_boxes", name="set")
    boxes, sums = SET / "label/boxes.jsonl", SET / "checksums.txt"
    for path in (boxes, sums, TABLE):  # as git does on Windows
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(list(open_dataset(SET).items())) == 6 and run.status("verify out/set") == 0
    boxes.write_text(boxes.read_text().replace('"007"', '"7"'))
    assert "the boxes of set_0.png changed" in run.refused("export out/set --to coco --output_dir to")
    (SET / "manifest.json").rename("manifest.json")
    assert "has lost its manifest.json" in run.refused("report out/set")
    Path("manifest.json").rename(SET / "manifest.json")
    sums.unlink()
    assert "checksums.txt is missing" in run.refused("report out/set")


def test_a_cell_that_cannot_be_drawn_is_named_in_place_of_the_advice_to_render(run):
    run(FLAGS, name="set")
    edit_table(SET, lambda row: row.update(rotation=row["rotation"].replace(".", ",")))
    assert "set_0.png, column rotation" in run.refused("merge out/set") and "render" not in run.err


def test_a_table_that_was_saved_again_with_more_columns_is_no_edit(run):
    original = run(FLAGS, name="set")

    def save(row):
        cells = {name: as_a_spreadsheet_saves(row.pop(name)) for name in reversed(list(row))}
        row.update(cells, note="seen", split="test", font_size="192.0", noise_seed=f"{int(cells['noise_seed']):.15E}")

    edit_table(SET, save, encoding="utf-8-sig", quoting=csv.QUOTE_ALL)
    assert Dataset(SET).column("rotation") != original.column("rotation")
    assert [run.status(line) for line in (*COMMANDS, "verify out/set", "verify out/all")] == [0] * 5
    assert Dataset("out/all").column("noise_seed") == original.column("noise_seed")
    edit_table("out/all", lambda row: None)
    assert [row["text"] for row in open_dataset("out/all").rows()] == original.column("text")
    assert run("render out/set").image_bytes() == original.image_bytes() and "all as stored" in run.out


@pytest.mark.parametrize("name", ["dataset-1-characters", "dataset-2-parquet", "dataset-3-folder"])
def test_a_table_of_every_format_version_may_gain_a_column_but_no_other_label(run, name):
    shutil.copytree(STORED / name, SET)
    texts = [row["text"] for row in open_dataset(SET).rows()]
    edit_table(SET, lambda row: row.update(note="seen", variable_font_weight=row["variable_font_weight"].upper()))
    assert [row["text"] for row in open_dataset(SET).rows()] == texts
    edit_table(SET, lambda row: row.update(text="7") if row[""] == "1" else None)
    assert "was edited" in run.refused("merge out/set")


def test_rows_may_be_deleted_but_not_in_silence(run):
    run(FLAGS, name="set")
    TABLE.write_text("".join(TABLE.read_text().splitlines(keepends=True)[:3]))
    with pytest.warns(GlyphmillWarning, match="2 of the 6 rows"):
        assert len(open_dataset(SET)) == 2


def test_a_rows_sum_survives_rounding_and_no_other_change():
    chance = random.Random(0)
    table = {f"c{n}": [repr(chance.uniform(-1, 1) * 10 ** (n % 4 - 1)) for _ in range(300)] for n in range(40)}
    table["mixed"] = [chance.choice(["", "3", "0.0", "True", "[1 2]", "3000000000"]) for _ in range(300)]
    sums = row_sums(table, 300)
    one_by_one = [row_sums({name: [cells[at]] for name, cells in table.items()}, 1)[0] for at in range(300)]
    assert agree(np.array(one_by_one), sums).all()
    saved = {name: list(map(as_a_spreadsheet_saves, cells)) for name, cells in reversed(table.items())}
    assert agree(row_sums(saved, 300), sums).all()
    for change in ({"c3": [str(float(cell) + 1e-5) for cell in table["c3"]]}, {"c1": table["c2"], "c2": table["c1"]}):
        assert not agree(row_sums(table | change, 300), sums).any()


@pytest.mark.parametrize("spelling", ["{:.5E}", "{:.5e}", "{:.6G}", "full"])
def test_a_rounded_seed_is_refused(run, spelling):
    run(FLAGS, name="set")

    def rounded(seed):
        return str(int(float(f"{seed:.5E}"))) if spelling == "full" else spelling.format(seed)

    edit_table(SET, lambda row: row.update(noise_seed=rounded(int(row["noise_seed"]))))
    assert all("noise_seed" in run.refused(line) and "rounded" in run.err for line in ("render out/set", COMMANDS[0]))
    samples = glyphmill.Synthesizer(text="a", random_seed=0)
    with pytest.raises(GlyphmillError, match="rounded"):
        samples.render(samples[0].row | {"noise_seed": 2.25465e14})


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("label/raw_labels.csv", lambda data: data.replace(b"\tNA\t", b"\tN\t", 1)),
        ("data/set_2.png", lambda data: data[:90]),
        ("data/set_2_mask.png", lambda data: Path("out/set/data/set_0_mask.png").read_bytes()),
        ("label/boxes.jsonl", lambda data: data.replace(b'"NA"', b'"N"')),
    ],
)
def test_resume_draws_again_what_was_spoiled_meanwhile(run, name, spoil):
    run(line := f"{FLAGS} -om --output_boxes", name="set")
    whole = tree(SET)
    unfinish()
    (SET / name).write_bytes(spoil(whole[name]))
    run(f"{line} --resume", name="set")
    assert "2 of them from before" in run.out and tree(SET) == whole


@pytest.mark.parametrize("format", FORMATS[1:])
def test_resume_checks_inside_packed_files(run, format):
    run(line := f"{FLAGS} --format {format}", name="set")
    run(f"{line} --rotation 30", name="other")
    whole = list(open_dataset(SET).items())
    shutil.copytree("out/other/data", SET / "data", dirs_exist_ok=True)
    run(f"{line} --resume", name="set")
    if format == "lmdb":
        with lmdb.open(str(SET / "data"), lock=False) as env, env.begin(write=True) as database:
            database.put(b"label-000000002", b"7")
        run(f"{line} --resume", name="set")
    assert list(open_dataset(SET).items()) == whole and run.status("verify out/set") == 0


def test_a_manifest_gives_no_run_option(run):
    original = run(FLAGS, name="set")
    planted = {"ray": "no address", "output_dir": "planted", "shard": [0, 2], "output_subdir": "x", "plugin": ["x.py"]}
    change_manifest(lambda manifest: manifest["recipe"].update(planted))
    assert run("render out/set").image_bytes() == original.image_bytes() and os.listdir() == ["out"]
    assert run.status(COMMANDS[1]) == run.status(COMMANDS[2]) == 0
    passed_on = Path("out/all/manifest.json").read_bytes() + Path("out/set.html").read_bytes()
    assert b"planted" not in passed_on and b"no address" not in passed_on
    change_manifest(lambda manifest: manifest["recipe"].update({"output-dir": "planted"}))
    assert "damaged" in run.refused("report out/set")


def test_a_manifest_does_not_choose_what_is_read(run):
    Path("private").mkdir()
    Image.new("RGB", (64, 64), "red").save("private/mine.png")
    Path("private/verdicts.txt").write_bytes(b"\xff no verdicts")
    run(FLAGS, name="set")
    planted = {"image_dir": "private", "font_verdicts": os.path.abspath("private/verdicts.txt")}
    change_manifest(lambda manifest: manifest["recipe"].update(planted))
    assert "mine.png" not in run("render out/set --set background=image text=a").column("background_image_name")
    change_manifest(lambda manifest: manifest["fonts"]["notosans.ttf"].update(path=str(FONTS / "kalam.ttf")))
    assert "notosans.ttf has changed" in run.refused("render out/set")


@links
@pytest.mark.parametrize(
    ("format", "name"),
    [
        *(("folder", name) for name in ("data/set_0.png", "data", "label", "label/raw_labels.csv", "checksums.txt")),
        *(("folder", name) for name in ("manifest.json", "label/boxes.jsonl")),
        ("lmdb", "data/data.mdb"),
        ("parquet", "data"),
        ("webdataset", "data/part-000000.tar"),
    ],
)
def test_no_link_leads_out_of_a_dataset(run, format, name):
    run(line := f"{FLAGS} --format {format} --output_boxes", name="set")
    Path("elsewhere").mkdir()
    (SET / name).symlink_to((SET / name).rename("elsewhere/it").absolute())
    outside = tree("elsewhere")
    assert all("through a link" in said for said in refusals(run))
    assert run.status("verify out/set") != 0 and run.out.count("through a link") <= 1
    assert run.status(f"{line} --output_subdir set --resume") == 2 and "link" in run.err
    assert tree("elsewhere") == outside


@links
def test_links_without_checksums_to_shards_and_in_the_place_of_drafts(run):
    run(FLAGS, name="set")
    Path("secret").write_text("mine")
    Path("alias").symlink_to(SET.absolute())
    assert len(glyphmill.load_arrays("alias")) == 6
    for name in (".lock", ".manifest.json.part"):
        (SET / name).symlink_to(Path("secret").absolute())
        assert "link" in run.refused(f"{FLAGS} --output_subdir set --resume")
        (SET / name).unlink()
    for name in ("manifest.json", "checksums.txt", "data/set_0.png"):
        (SET / name).unlink()
    os.mkfifo(SET / "data/set_0.png")
    assert "pipe" in run.refused(COMMANDS[0])
    (SET / "data/set_0.png").unlink()
    (SET / "data/set_0.png").symlink_to("../../../secret")
    assert run.status(COMMANDS[0]) == 2 and "through a link" in run.err

    line, shard = f"{FLAGS} --shard 0/1 --output_subdir job --resume", Path("out/job/shard-00000-of-00001")
    assert run.status(line) == 0
    shard.symlink_to(shard.rename("moved").absolute())
    assert "through a link" in run.refused("report out/job") and "through a link" in run.refused(line)


@pytest.fixture
def makers_files(run):
    """Flags that name files of every kind in the maker's folders, by absolute and by relative paths."""
    for folder in ("secret_fonts", "secret/photos", "secret/textures"):
        Path(folder).mkdir(parents=True)
    own_font("kalam.ttf", "secret_fonts/own.ttf")
    for seed, name in enumerate(("photos/one", "photos/two", "textures/three")):
        Image.fromarray(np.random.default_rng(seed).integers(200, 256, (64, 64), np.uint8)).save(f"secret/{name}.png")
    Path("secret/words.txt").write_text("cat\ndog\n")
    shutil.copy(STORED / "veil.py", "secret")
    return (
        f"--font_dir secret_fonts --words '{Path.cwd()}/secret/words.txt' -b image --image_dir secret/photos "
        "--texture 0.2 --texture_dir secret/textures --plugin secret/veil.py -rsd 0 -c 4"
    )


def leaks(folder):
    return [name for name, data in tree(folder).items() if b"secret" in data or Path.cwd().name.encode() in data]


def test_nothing_that_is_passed_on_tells_the_makers_folders(run, makers_files):
    original = run(makers_files, name="set")
    assert run.refused("render out/set").endswith("secret/veil.py")
    assert run("render out/set --plugin secret/veil.py").image_bytes() == original.image_bytes()
    changed = run("render out/set --plugin secret/veil.py --set font_dir=secret_fonts background=image")
    assert changed.image_bytes() == original.image_bytes()
    again = run(f"render {changed.folder} --plugin secret/veil.py --set background=image")
    assert again.image_bytes() == original.image_bytes()
    assert [run.status(line) for line in COMMANDS] == [0, 0, 0] and leaks("out") == leaks("to") == []


def test_another_user_names_the_folders_once(run, makers_files, monkeypatch):
    original = run(makers_files, name="set")
    monkeypatch.setenv("GLYPHMILL_HOME", os.path.abspath("another"))
    line = "render out/set --plugin secret/veil.py"
    assert run.refused("render out/set").endswith("--plugin veil.py") and "own.ttf is missing" in run.refused(line)
    run(f"{line} --font_dir secret_fonts --image_dir secret")
    assert run(line).image_bytes() == original.image_bytes()


def test_the_folders_in_an_earlier_releases_manifest_are_used_and_not_passed_on(run, monkeypatch):
    shutil.copytree(STORED / "dataset-2-merged", SET)
    Path("secret").mkdir()
    font = os.path.abspath(shutil.copy(FONTS / "kalam.ttf", "secret/renamed.ttf"))

    def as_0_3_wrote(manifest):
        manifest["fonts"]["kalam.ttf"]["path"] = manifest["fonts"]["notosans.ttf"]["path"] = font
        manifest["fonts"]["notosans.ttf"]["path"] = os.path.abspath(shutil.copy(FONTS / "notosans.ttf", "secret/b.ttf"))
        for own in (manifest, *manifest["merged_from"]):
            own["recipe"] |= {"font": [font], "image_dir": "~/secret"}
        manifest["rendered_from"] = {"labels_sha256": "", "set": {"font-dir": os.path.abspath("secret")}}

    change_manifest(as_0_3_wrote)
    monkeypatch.setenv("GLYPHMILL_HOME", os.path.abspath("another"))
    run("render out/set")
    assert [run.status(line) for line in COMMANDS] == [0, 0, 0]
    assert leaks("out") == ["set/manifest.json"] and leaks("to") == []


def test_fit_holds_a_dataset_against_its_checksums(run):
    run("--dict ascii_digits -c 40 -rsd 0 -esl --font notosans.ttf", name="set")
    shutil.copy(SET / "data/set_0.png", SET / "data/set_1.png")
    for folder in ("out/set", "out"):
        assert "set_1.png changed" in run.refused(f"fit {folder} --preset digits --output fitted.toml")
