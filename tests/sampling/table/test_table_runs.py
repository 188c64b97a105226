"""--table and `glyphmill labels` on the command line, and what becomes of such a dataset."""

import csv
import html
import json
import re
import shutil
from itertools import islice
from operator import eq
from pathlib import Path

import numpy as np
import pytest

from glyphmill import Episodes, FreshEpisodes, Synthesizer
from glyphmill.text.titled_tables import read_table
from tests.support import Dataset, edit_table, tree
from tests.test_docs import blocks

CLEAN = (
    "text,rotation,ensure_square_layout,stroke_fill,source_image_name,My note\n"
    '007,12.5,true,"200,0,0",a.png,=1+1\n'
    'NA,-3,false,,b.png,"a, ""b"""\n'
    '"""",,,"0,0,90",,007\n'
)
SAVED = {
    "german": "\ufeffsep=;\r\nMeine Zeilen;;;;;;\r\n;;;;;;\r\n"
    "Text;Rotation;Ensure Square Layout;STROKE_FILL ;source_image_name;My note;\r\n"
    '007;12,5;WAHR;200,0,0;a.png;=1+1;\r\nNA;-3,0;FALSCH;;b.png;"a, ""b""";\r\n;;;;;;\r\n"""";;;0,0,90;;007;\r\n',
    "pandas": "\ttext\trotation\tensure_square_layout\tstroke_fill\tsource_image_name\tMy note\n"
    '0\t007\t12.5\tTrue\t(200, 0, 0)\ta.png\t=1+1\n1\tNA\t-3.0\tFalse\t\tb.png\t"a, ""b"""\n'
    '2\t""""\t\t\t(0, 0, 90)\t\t007\n',
    "joined": "text\trotation\tensure_square_layout\tstroke_fill\tsource_image_name\tMy note\n"
    '007\t12.5\t1\t200,0,0\ta.png\t=1+1\nNA\t-3\t0\t\tb.png\ta, "b"\n"\t\t\t0,0,90\t\t007',
}


def write(content, name="rows.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode())
    return name


def manifest_of(dataset):
    return json.loads((dataset.folder / "manifest.json").read_text())


@pytest.mark.parametrize("kind", SAVED)
def test_a_saved_table_gives_what_the_clean_one_gives(run, kind):
    clean = run(f"--table {write(CLEAN)} --random_seed 0 --output_dir out", "set")
    assert clean.column("text") == ["007", "NA", '"'] and clean.column("My note") == ["=1+1", 'a, "b"', "007"]
    wanted = tree(clean.folder)
    shutil.rmtree("out")
    assert tree(run(f"--table {write(SAVED[kind])} --random_seed 0", "set").folder) == wanted


def test_an_error_has_the_row_as_the_spreadsheet_numbers_it(run):
    write('Title\n\ntext,size\n"a\nb",32\n\nc,2\n')
    assert "rows.csv, row 6, column size: 2 is not between" in run.refused("--table rows.csv")
    assert "Save it as CSV" in run.refused(f"--table {write('PK', 'rows.xlsx')}")
    assert "Parquet keeps the column image" in run.refused("--format parquet --table " + write("text,image\na,b"))
    assert "--table cannot go with --grid" in run.refused("--table rows.csv --grid text")


def test_a_recipe_file_names_a_table_beside_it_and_its_count_gives_way(run):
    write(CLEAN, "mine/rows.csv")
    assert len(run("--config " + write('table = "rows.csv"', "mine/a.toml")).rows) == 3
    assert len(run(f"--config {write('count = 50', 'mine/b.toml')} --table mine/rows.csv").rows) == 3


def test_the_manifest_and_the_report_say_that_the_table_defines_the_data(run, tmp_path):
    made = run(f"--table {tmp_path / write(CLEAN, 'secret/rows.csv')} --preset meta3 --no_ensure_square_layout")
    assert manifest_of(made)["table"] | {"sha256": ""} == {
        "defines_the_data": True, "name": "rows.csv", "sha256": "", "rows": 3,
        "own_columns": ["source_image_name", "My note"],
    }  # fmt: skip
    assert run.status(f"report {made.folder} --output page.html") == 0
    page = html.unescape(Path("page.html").read_text())
    assert "secret" not in page + json.dumps(manifest_of(made))
    command = re.search(r'"glyphmill (--[^"]*--table FOLDER/rows.csv[^"]*)"', page)[1]
    assert run(command.replace("FOLDER", "secret")).image_bytes() == made.image_bytes()
    folder = Synthesizer.from_rows([{"text": "a"}]).write(nb_processes=1)
    assert run.status(f"report {folder} --output python.html") == 0
    assert "rows that were given in Python" in Path("python.html").read_text()


def test_resume_goes_on_with_the_same_table_and_notices_another(run):
    made = run(f"--table {write(CLEAN)}", "set")
    whole = tree(made.folder)
    (made.folder / "data" / made.column("image_name")[1]).unlink()
    write(CLEAN.replace("007\n", "008\n"))
    assert "the table has changed" in run.refused("--table rows.csv --output_subdir set --resume")
    assert tree(run(f"--table {write(SAVED['german'])} --resume", "set").folder) == whole


def test_shards_and_workers_give_the_same_dataset(run):
    line = f"--table {write(CLEAN)} --count 400 --size 16 --random_seed 0"
    whole = run(f"{line} -p 2")
    for shard in range(2):
        assert run.status(f"{line} --shard {shard}/2 --output_subdir job -p 1") == 0
    assert run.status("merge out/job --output_subdir merged") == 0
    assert Dataset("out/merged").image_bytes() == whole.image_bytes()


def test_own_columns_survive(run):
    made = run(f"--table {write(CLEAN)} --format folder")
    notes = made.column("My note")
    assert run(f"render {made.folder}").image_bytes() == made.image_bytes()
    assert run(f"render {made.folder} --set rotation=0").column("My note") == notes
    assert run.status(f"merge {made.folder} {run('--count 1').folder} --output_subdir both") == 0
    assert Dataset("out/both").column("My note") == [*notes, ""]
    assert "table" not in manifest_of(Dataset("out/both"))
    assert run.status(f"verify {made.folder} --redraw -p 1") == 0
    assert run.status("preview --table rows.csv") == 0
    assert run.status(f"export {made.folder} --to webdataset --split_by none --output_dir tars") == 0
    assert b'"My note": "=1+1"' in next(Path("tars").rglob("*.tar")).read_bytes()


def test_a_stream_goes_round_the_table_with_new_values():
    pytest.importorskip("torch")
    from glyphmill.torch import SampleStream

    samples = Synthesizer.from_rows([{"text": "a", "id": 1}, {"text": "b", "id": 2}], preset="meta3")
    items = list(islice(SampleStream(samples, "id"), 30))
    assert {label for _, label in items} == {1, 2} and len({image.numpy().tobytes() for image, _ in items}) == 30


def test_episodes(run):
    rows = [{"text": text, "rotation": angle, "id": f"{text}{angle}"} for text in "abcde" for angle in (-20, 20)]
    samples = Synthesizer.from_rows(rows, preset="meta3", count=2, random_seed=0)
    for episodes in (
        Episodes(samples.write(nb_processes=1), 3, 1, 2, split="all", columns=["id", "text"]),
        FreshEpisodes(samples, 3, 1, 2, split="all", columns=["id", "text"]),
    ):
        columns = episodes[0].query_columns
        assert [own[0] for own in columns["id"]] == list(columns["text"]) and len(set(columns["text"])) == 3


@pytest.mark.parametrize(
    "recipe",
    [
        "--preset meta5 --dict greek --count 1",
        "--preset scene --count 40",
        "--preset document --count 12",
        "--preset handwriting --count 16",
        "--preset digits --count 30",
        "--text 'a <b>b</b> שלום' =1+1 007 --markup --label_order visual --count 3",
        "--text a b --grid text blur=0,9 --ensure_square_layout",
    ],
)
def test_whole_rows_give_their_pictures_again(run, recipe):
    made = run(f"{recipe} --random_seed 3")
    of_its_marks = run.err if "--grid" in recipe else ""  # They stay in the copy.
    shutil.copy(made.folder / "label/raw_labels.csv", "copy.csv")
    again = run("--table copy.csv --blur 1 --rotation 20")
    assert again.image_bytes() == made.image_bytes() and run.err == of_its_marks
    assert "--grid" in recipe or not any(again.column("eased"))
    for name in set(made.columns) - {"image_name"}:
        assert [row.get(name, "") for row in again.rows] == made.column(name), name
    assert run.status(f"labels {recipe} --random_seed 3 --output rows.tsv") == 0
    is_the_first_row = map(
        eq, made.column("font_file"), read_table(Path("rows.tsv"), ["font_file"]).columns["font_file"]
    )
    same = list(map(eq, run("--table rows.tsv").image_bytes(), made.image_bytes()))
    assert same == list(is_the_first_row) and sum(same) >= 0.9 * len(same)


@pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")
def test_rows_are_guarded_as_a_plain_runs_unless_they_give_their_noise():
    plain = Synthesizer(preset="digits", count=150, random_seed=1)
    drawn = plain[:]
    tabled = Synthesizer.from_rows([{"id": at} for at in range(150)], preset="digits", random_seed=1)
    assert all(np.array_equal(one.pixels, other.pixels) for one, other in zip(drawn, tabled, strict=True))
    eased = [row for row, own in zip(plain.rows(), drawn, strict=True) if row["noise_seed"] != own.row["noise_seed"]]
    assert all("noise_seed" in sample.row["eased"] for sample in Synthesizer.from_rows(eased, preset="digits"))
    seeded = Synthesizer.from_rows([{"noise_seed": 5}] * 30, preset="digits")
    assert len(eased) > 10 and {sample.row["noise_seed"] for sample in seeded} == {5}


def test_an_edited_copy_gives_what_render_gives(run):
    made = run("--preset meta3 --dict greek russian --count 1 --random_seed 0")
    edits = iter([{"text": "ж"}, {"text": "Q"}, {"rotation": ""}, {"font_file": made.rows[0]["font_file"]}])
    edit_table(made.folder, lambda row: row.update(next(edits, {})))
    rendered, tabled = run(f"render {made.folder}"), run(f"--table {made.folder}/label/raw_labels.csv")
    assert tabled.image_bytes() == rendered.image_bytes()
    for name in ("text_set", "unicode_code_point", "family_name", "rotation"):
        assert tabled.column(name) == rendered.column(name)


def test_a_whole_row_takes_no_flag_and_without_its_seed_is_filled(run):
    made = run("--count 2")
    edit_table(made.folder, lambda row: row.update(padding="0.1"))
    assert "row 2, column padding: the row is whole" in run.refused(f"--table {made.folder}/label/raw_labels.csv")
    edit_table(made.folder, lambda row: row.update(noise_seed=""))
    again = run(f"--table {made.folder}/label/raw_labels.csv --rotation 5")
    assert "files get new names" in run.err
    assert (again.column("rotation"), again.column("font_file")) == (["5.0"] * 2, made.column("font_file"))


def test_a_level_that_an_edit_made_false_is_emptied(run):
    made = run("--text a b c --grid text rotation=0,30")
    edit_table(made.folder, lambda row: row.update(rotation="7" if row[""] == "0" else row["rotation"]))
    again = run(f"--table {made.folder}/label/raw_labels.csv")
    assert again.column("rotation_level") == ["", *made.column("rotation_level")[1:]] and "rotation_level" in run.err


def test_labels_outlast_a_spreadsheet_and_replace_no_file(run):
    recipe = "--text =1+1 007 1/2 é --rotation -9 9 --count 4 --random_seed 0"
    assert run.status(f"labels {recipe}") == 0
    assert "exists" in run.refused(f"labels {recipe}")
    with open("out/labels.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert not any(re.match(r"[=+@]|0\d|\d/\d|\d{12}", cell) for row in rows for cell in row)
    as_saved = [
        [f"{float(c):.10g}".replace(".", ",") if re.fullmatch(r"-?\d+\.\d+", c) else c for c in r] for r in rows
    ]
    with open("saved.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(as_saved)
    plain, saved = run(recipe), run("--table saved.csv")
    assert saved.column("text") == plain.column("text")
    assert all(map(np.array_equal, saved.pixels(), plain.pixels()))


def test_rows_are_those_of_the_samples_and_come_at_once_from_a_huge_grid():
    samples = Synthesizer(preset="meta4", dict="greek", count=1, random_seed=0)
    assert all(row.items() <= sample.row.items() for row, sample in zip(samples.rows(), samples, strict=True))
    assert next(Synthesizer(grid={"rotation": range(1000), "shear_x": [0, 0.1]}, count=10**6).rows())["rotation"] == 0


def test_the_examples_in_the_docs_run(run):
    write(blocks("docs/tables.md", "csv")[0])
    for line in "".join(blocks("docs/tables.md", "sh")).splitlines():
        if line.startswith("cp "):
            shutil.copy(*line.split()[1:])
        else:
            assert run.status(f"{line.removeprefix('glyphmill ')} --random_seed 0 -p 1") == 0, run.err
    exec(blocks("docs/tables.md", "python")[0], {})
    assert run.capsys.readouterr().out == "9 30.0 3\n"


@pytest.mark.parametrize(("encoding", "advice"), [("cp1252", 'as "CSV UTF-8"'), ("utf-8-sig", "an English name")])
def test_a_german_spreadsheet_is_told_what_to_change(run, encoding, advice):
    Path("rows.csv").write_text("Text;stroke_fill\nStraße;rot\n", encoding=encoding)
    assert run.status("--table rows.csv") != 0 and advice in run.err
