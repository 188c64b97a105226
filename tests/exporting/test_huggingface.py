"""The folder for Hugging Face, read by pyarrow and by parsers of YAML and Markdown."""

import getpass
import json
import random
import re
import shutil
import socket
from html.parser import HTMLParser
from pathlib import Path

import pyarrow.parquet
import pytest
import yaml
from markdown_it import MarkdownIt

import glyphmill
from glyphmill.exporting.huggingface import card, shards
from glyphmill.exporting.huggingface.markup import code_block, front_matter, plain, table
from glyphmill.exporting.huggingface.meanings import meanings
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.transform_files import load_pipeline
from tests.exporting.support import TRICKY, boxes_in, exported, write
from tests.support import FONTS, ROOT, STORED, Dataset, tree

PIECES = [*TRICKY, *"\\`|*_[]()<>&#~$!@:\n \"'", "\u2028", "\x85", "\u202e", "😀", "\U000e0041", "www.a.org", "```"]
PLUGIN = """
from glyphmill.outline import Outline
def transform(outline: Outline, *, logo: str = "") -> Outline:
    return outline
"""


def rows_of(folder, part="*"):
    files = sorted(Path(folder).glob(f"data/{part}-*.parquet"))
    return [row for file in files for row in pyarrow.parquet.read_table(file).to_pylist()]


def card_of(folder):
    _, facts, body = re.split(r"^---\n", (folder / "README.md").read_text("utf-8"), maxsplit=2, flags=re.MULTILINE)
    return yaml.safe_load(facts), body


def class_names(folder):
    features = card_of(folder)[0]["dataset_info"]["features"]
    labels = (own for own in features if isinstance(own.get("dtype"), dict))
    return {own["name"]: list(own["dtype"]["class_label"]["names"].values()) for own in labels}


def shared(name="to", **options):
    export = {own: options.pop(own) for own in ("label_name", "split", "split_by", "licence") if own in options}
    return exported(Dataset(write("out", f"of_{name}", **options)), "huggingface", name, **export)


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.links = [], "", []
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.text += "\n" * (tag == "br")
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def random_texts(count):
    chooser = random.Random(0)
    return ["".join(chooser.choices(PIECES, k=chooser.randint(1, 6))) for _ in range(count)]


def test_any_text_survives_the_front_matter():
    values = {"names": {str(at): text for at, text in enumerate(random_texts(300))}, "list": [{"a": PIECES, "b": 7}]}
    first, *inside, last = front_matter(values).splitlines()
    assert first == last == "---" and "---" not in inside
    assert yaml.safe_load("\n".join(inside)) == values


def test_any_text_stays_text_in_markdown():
    for text in (f"a{own}z" for own in random_texts(300) if own.replace("\n", "").isprintable()):
        cell = Rendered(table(["T"], [[plain(text)]]))
        assert set(cell.tags) <= {"table", "thead", "tbody", "tr", "th", "td", "br"}
        assert cell.tags.count("td") == 1 and cell.text.strip().endswith(text)
        block = Rendered(code_block("sh", text))
        assert (block.tags, block.text) == (["pre", "code"], f"{text}\n\n")


def test_labels_are_exact_and_the_card_shows_them_as_text():
    folder = shared("<b>a|b", text=TRICKY, label_name="text", split="1,1,1")
    rows, names = rows_of(folder), class_names(folder)["label"]
    assert sorted(row["text"] for row in rows) == names == sorted(TRICKY)
    assert all(names[row["label"]] == row["text"] for row in rows)
    page = Rendered(card_of(folder)[1])
    assert not {"b", "script"} & set(page.tags) and page.text.startswith("<b>a|b\n")
    assert all((folder / link).is_file() for link in page.links if not link.startswith("https://"))


def test_characters_are_classes_and_alphabets_lie_above_them():
    folder = shared(dict=["ascii_digits", "greek"], equal_char=True, count=1, split_by="class")
    names, rows = class_names(folder), rows_of(folder)
    assert names["super_label"] == ["ascii_digits", "greek"] and names["label"][:10] == list("0123456789")
    assert [(names["label"][row["label"]], names["super_label"][row["super_label"]]) for row in rows] == [
        (row["text"], row["text_set"]) for row in rows
    ]
    schemas = [pyarrow.parquet.read_schema(file) for file in folder.glob("data/*")]
    assert len(schemas) == 3 and len({schema.metadata[b"huggingface"] for schema in schemas}) == 1
    assert card_of(folder)[0]["task_categories"] == ["image-classification", "image-to-text"]


def test_words_are_no_classes_but_a_column_can_be():
    assert class_names(shared("words", text=["a", "an"])) == {}
    folder = shared(text=["an"], count=4, grid=["rotation=-10,5,20"], label_name="rotation")
    assert list(map(float, class_names(folder)["label"])) == [-10, 5, 20]


def test_a_column_of_the_users_keeps_the_name_label():
    folder = shared(table=[{"text": "a", "label": "007"}, {"text": "b", "label": "x"}])
    assert [(row["label"], row["label_"]) for row in rows_of(folder)] == [("007", 0), ("x", 1)]


def test_boxes_are_those_stored(hidden):
    (row,), (stored,) = rows_of(exported(hidden, "huggingface")), boxes_in(hidden)
    for level in stored.keys() - {"image_name"}:
        for found, box in zip(row[f"{level[:-1]}_boxes"], stored[level], strict=True):
            assert {key: found[key] for key in box} == box
    assert [box["text"] for box in row["word_boxes"] if box["ignore"]] == ["Blue"]


def test_cuts_are_lines_without_classes_or_boxes(hidden):
    rows = rows_of(folder := exported(hidden, "huggingface", cut="lines"))
    assert "Paper" in [row["text"] for row in rows] and not {"label", "line_boxes"} & rows[0].keys()
    assert "notosans.ttf" in card_of(folder)[1] and "--cut lines" in card_of(folder)[1]
    with pytest.raises(glyphmill.GlyphmillError, match="does not go with --cut"):
        exported(hidden, "huggingface", "other", cut="lines", label_name="text")


@pytest.mark.parametrize(("limit", "value"), [("MOST_ROWS", 2), ("MOST_BYTES", 1)])
def test_files_end_at_their_limit(monkeypatch, limit, value):
    monkeypatch.setattr(shards, limit, value)
    folder = shared(text=list("abcde"))
    assert len(list(folder.glob("data/*"))) == -(-5 // value)
    assert [row["text"] for row in rows_of(folder)] == list("abcde")


@pytest.mark.parametrize(
    "line",
    [
        "--preset scene --count 4",
        "--text 007 no 1.50 'a b' --count 4 --font notosans.ttf --format lmdb --shard 1/2",
        "--text a b --grid text rotation=0,20 --hold_out text=a rotation=20 --background image",
    ],
)
def test_the_cards_commands_make_the_same_folder(run, monkeypatch, line):
    assert run.status(f"{line} -rsd 3 -p 1 --output_subdir set") == 0, run.err
    source = next(Path("out/set").glob("shard-*"), "out/set")
    split = "" if "--hold_out" in line else "--split 1,1 --random_seed 0"
    assert run.status(f"export {source} --to huggingface --licence mit {split} --output_dir first") == 0, run.err
    first, commands = tree("first"), re.search(r"```sh\n(.*?)\n```", card_of(Path("first"))[1], re.DOTALL)[1]
    Path("elsewhere").mkdir()
    monkeypatch.chdir(Path(shutil.copy("first/recipe.toml", "elsewhere")).parent)
    for command in commands.splitlines():
        assert run.status(f"{command.removeprefix('glyphmill ')} -p 1") == 0, run.err
    again = tree("first")
    assert [name for name in first if first[name] != again[name] and name != "croissant.json"] == []
    assert {"train", "test" if "--hold_out" in line else "validation"} == {
        own["name"] for own in card_of(Path("first"))[0]["dataset_info"]["splits"]
    }


def test_nothing_tells_of_the_maker(run, tmp_path):
    (home := tmp_path / "ada_secret").mkdir()
    shutil.copy(FONTS / "notosans.ttf", home / "mine.ttf")
    shutil.copy(ROOT / "glyphmill/backgrounds/images/brick.jpg", home)
    (home / "stamp.py").write_text(PLUGIN)
    (home / "rows.csv").write_text(
        f"text,scan_image_name\n/usr/bin/env,{home}/1.png\nb,s3://key:ada_secret@bucket/2.png\n"
    )
    flags = f"--font_dir {home} --background image --image_dir {home} --plugin {home}/stamp.py --logo {home}/logo.png"
    run(f"{flags} --table {home}/rows.csv --output_dir out", "set")
    assert run.status(f"export {tmp_path}/out/set --to huggingface --font_dir {home} --output_dir {home}/to") == 0
    assert "logo, scan" in run.err and "licence: brick.jpg, The maker's own rows.csv" in run.out
    rows = rows_of(home / "to")
    assert [(row["text"], row["scan_image_name"]) for row in rows] == [
        ("/usr/bin/env", "FOLDER/1.png"),
        ("b", "FOLDER/2.png"),
    ]
    footers = [pyarrow.parquet.read_metadata(file).metadata for file in home.glob("to/data/*")]
    everything = str([rows, footers, tree(home / "to")])
    for secret in ("ada_secret", tmp_path.name, str(ROOT), f"{getpass.getuser()}@", f"@{socket.gethostname()}"):
        assert secret not in everything


def test_a_held_out_font_is_named_without_its_folder_and_a_held_out_text_exactly(run):
    Path("ada_secret").mkdir()
    shutil.copy(FONTS / "kalam.ttf", "ada_secret/mine.ttf")
    held_out = "--hold_out font=ada_secret/mine.ttf text=/usr/bin"
    flags = f"--text a /usr/bin --grid text font=ada_secret/mine.ttf,notosans.ttf {held_out} --random_seed 1"
    made = run(flags, "set")
    assert run.status("export out/set --to huggingface --output_dir to") == 0
    assert "ada_secret" not in str([tree(made.folder), tree(Path("to"))])
    Path("again.toml").write_text(Path("to/recipe.toml").read_text().replace("FOLDER", "ada_secret"))
    assert run("--config again.toml").column("image_split") == made.column("image_split")
    assert made.column("image_split").count("test") == 1
    run(f"{flags} --resume", "set")


def test_classes_that_look_like_paths_stay_apart(run):
    Path("rows.csv").write_text("text,topic\na,/bird/other\nb,/fish/other\n")
    run("--table rows.csv --font notosans.ttf", "set")
    assert run.status("export out/set --to huggingface --label_name topic --output_dir to") == 0
    assert [(row["topic"], row["label"]) for row in rows_of(Path("to"))] == [("/bird/other", 0), ("/fish/other", 1)]


def test_the_card_credits_what_was_used_and_claims_no_licence():
    folder = shared(words="english", count=3, font=["notosans.ttf", "robotoslab.ttf"], background="image")
    (facts, body), rows = card_of(folder), rows_of(folder)
    assert "license" not in facts and "license" not in json.loads((folder / "croissant.json").read_text())
    assert facts["language"] == ["en"] and "Not known" not in body and "wordfreq" not in body
    assert set(re.findall(r"\w+\.jpg", body)) == {row["background_image_name"] for row in rows}
    fonts = (folder / "licences/fonts.md").read_text()
    known = {"notosans.ttf": "OFL-1.1", "robotoslab.ttf": "Apache-2.0"}
    assert dict(re.findall(r"\| (\w+\.ttf) \| (\S+)", fonts)) == {r["font_file"]: known[r["font_file"]] for r in rows}
    assert "Kevin Atkinson" in (folder / "licences/LICENSE-SCOWL.txt").read_text()


def test_words_of_another_language_are_credited_to_wordfreq():
    pytest.importorskip("wordfreq")
    facts, body = card_of(shared(language="pt-BR", count=2, licence="cc-by-sa-4.0"))
    assert (facts["language"], facts["language_bcp47"], facts["license"]) == (["pt"], ["pt-BR"], "cc-by-sa-4.0")
    assert "Robyn Speer" in body and "SCOWL" not in body


def test_a_pattern_without_words_owes_nothing_to_a_word_list():
    body = card_of(shared(pattern=["No <number>"], language="de", count=1))[1]
    assert "CLDR" in body and "wordfreq" not in body and "SCOWL" not in body


def test_a_font_that_has_moved_is_unknown_until_it_is_found():
    Path("fonts").mkdir()
    Path("fonts/mine.ttf").write_bytes((FONTS / "notosans.ttf").read_bytes() + bytes(4))
    dataset = Dataset(write("out", text=["a"], font_dir="fonts"))
    Path("fonts").rename("moved")
    assert "| **Not known** | 1 | mine.ttf |" in card_of(exported(dataset, "huggingface"))[1]
    assert "| OFL-1.1 | 1 | mine.ttf |" in card_of(exported(dataset, "huggingface", "found", font_dir="moved"))[1]


@pytest.mark.parametrize("stored", sorted(STORED.glob("dataset-*")), ids=lambda path: path.name)
def test_stored_datasets_are_shared(stored):
    folder = glyphmill.export_dataset(stored, to="huggingface", output_dir="to").folder
    labels = glyphmill.read_labels(stored)
    assert sorted(row["text"] for row in rows_of(folder)) == sorted(row["text"] for row in labels)
    assert ("No single command" in card_of(folder)[1]) == ("merged" in stored.name)


def test_the_recipe_of_an_old_plugin_has_its_flags_of_today(run):
    glyphmill.export_dataset(stored := STORED / "dataset-with-snap", to="huggingface", output_dir="to")
    recipe = Path("to/recipe.toml")
    recipe.write_text(recipe.read_text().replace("FOLDER", STORED.as_posix()))
    again = run("--config to/recipe.toml")
    assert set(again.column("snap_tie")) - {""} == set(Dataset(stored).column("tie")) - {""} == {"1.5"}


def test_a_folder_of_datasets_is_shared_though_one_has_no_manifest():
    write("out", "new", dict=["greek"], count=1)
    folder = write("out", text=["a", "b"])
    for name in ("manifest.json", "checksums.txt"):
        (folder / name).unlink()
    body = card_of(to := glyphmill.export_dataset("out", to="huggingface", output_dir="to").folder)[1]
    assert "No single command" in body and "source was not recorded" in body and len(rows_of(to)) == 3
    assert "greek" in (to / "recipe.toml").read_text()


def test_every_column_of_ours_is_explained():
    columns = {*CORE_COLUMNS, *(name for transform in load_pipeline() for name in transform.own_columns)}
    for stored in STORED.glob("dataset-*/manifest.json"):
        manifest = json.loads(stored.read_text("utf-8"))
        columns.update(() if manifest["plugins"] else manifest["measured_columns"])
    assert [name for name, meaning in meanings(columns, (), False).items() if not meaning] == []


def test_a_meaning_says_nothing_twice_and_nothing_of_ranges():
    known = meanings(["blur_radius", "pre_elastic", "sensor_noise", "faded"], (), False)
    assert [meaning.count(". ") for meaning in known.values()] == [0, 0, 0, 1]
    assert known["faded"].startswith("Fade the print")  # Its own help does not say what the effect is.


def test_the_card_counts_the_classes_that_each_split_has(run):
    folder = glyphmill.Synthesizer(dict="ascii_digits", count=30, random_seed=0).write()
    glyphmill.export_dataset(folder, to="huggingface", split="80,10,10", output_dir="to")
    for part in ("train", "validation", "test"):
        rows = rows_of("to", part)
        assert f"| {part} | {len(rows)} | {len({row['text'] for row in rows})} |" in card_of(Path("to"))[1]


def test_size_categories_are_the_hubs():
    found = [card.size_category(count) for count in (1, 999, 1000, 28_180, 10**6, 10**12 - 1, 10**12)]
    assert found == ["n<1K", "n<1K", "1K<n<10K", "10K<n<100K", "1M<n<10M", "100B<n<1T", "n>1T"]


def test_a_blank_page_has_an_empty_text_and_no_lines(blank):
    (row,) = rows_of(exported(blank, "huggingface"))
    assert (row["text"], row["line_boxes"]) == ("", [])
