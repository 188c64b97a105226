"""What fuzzing and re-saved files brought to light, and a slice of the fuzzing itself."""

import json
import sqlite3
import sys
from pathlib import Path

import pytest

from glyphmill import Synthesizer
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads.sources import SOURCES_FILE, SourceRow, read_sources, table_bytes
from glyphmill.font_library.downloads.urls import read_url_list
from glyphmill.system import file_cache
from tests.support import one

SMALL = "--text ab --font kalam.ttf -c 2 -rsd 0"


@pytest.mark.skipif(sys.platform != "linux", reason="uses fork and resource limits")
@pytest.mark.parametrize(
    ("kind", "cases"),
    [
        ("recipe", 25),
        ("distribution", 20),
        ("design", 20),
        ("pattern", 30),
        ("rows", 20),
        ("settings", 20),
        ("urls", 200),
        ("table", 10),
        ("word_list", 10),
        ("markup", 10),
        ("corpus", 8),
        ("predictions", 10),
        ("template", 8),
        ("records", 8),
        ("page_rows", 6),
        ("studio", 10),
        ("help_words", 20),
    ],
)
def test_mutated_input_works_or_is_refused_in_one_line(kind, cases):
    from parser_fuzz import outcomes

    found = list(outcomes(kind, 0, range(cases)))
    assert [case for case in found if case[2] not in ("worked", "refused")] == []
    assert {outcome for *_, outcome in found} == {"worked", "refused"}


def test_a_message_is_one_short_line_whatever_it_quotes(run):
    Path("recipe.toml").write_text('"a\\nb\\u001b" = 1')
    assert r"unknown key, a\nb\x1b." in run.refused("--config recipe.toml")
    message = run.refused(f"--rotation {'9' * 100_000}.0")
    assert len(message) < 1100 and "--rotation" in message and "is not between" in message


def test_a_number_too_long_for_python_is_refused(run):
    run(SMALL, name="set")
    Path("long.toml").write_text(f"count = {'9' * 5000}")
    assert "long.toml is not valid TOML" in run.refused("--config long.toml")
    assert "long.toml" in run.refused(f"{SMALL} --font_verdicts long.toml")
    Path("out/set/manifest.json").write_text(f'{{"count": {"9" * 5000}}}')
    assert "manifest.json is damaged" in run.refused("render out/set")


def test_an_endless_line_is_no_url(tmp_path):
    (path := tmp_path / "urls.txt").write_text(f"# {'x' * 10_000}\nhttps://example.com/{' ' * 10_000}a.ttf")
    with pytest.raises(GlyphmillError, match="line 2, is too long"):
        read_url_list(path)


def test_a_row_with_half_of_a_transform_is_refused(run):
    table = run(f"{SMALL} --outline 255,0,0 --outline_size 7", name="set").folder / "label/raw_labels.csv"
    head, _, tail = table.read_text().rpartition("\t7\t")
    table.write_text(f"{head}\t\t{tail}")
    assert "has outline but no outline_size" in run.refused("render out/set")
    with pytest.raises(GlyphmillError, match="has outline but no outline_size"):
        Synthesizer(text="R", font="notosans.ttf").render(one().row | {"outline": "255,0,0"})


def test_spaces_round_a_named_value_change_nothing(run):
    dataset = run(SMALL, name="set")
    table = dataset.folder / "label/raw_labels.csv"
    table.write_text(spaced := table.read_text().replace("\tRGB\t", "\t RGB \t"))
    assert " RGB " in spaced and run("render out/set").image_bytes() == dataset.image_bytes()


@pytest.mark.parametrize("word", [{"polygon": [[0, 0]]}, {"text": "a", "polygon": [["0", "0"]]}, "ab"])
def test_boxes_of_another_shape_are_refused(run, word):
    path = run(f"{SMALL} --output_boxes", name="set").folder / "label/boxes.jsonl"
    first, second = path.read_text().splitlines()
    path.write_text(f"{first}\n{json.dumps(json.loads(second) | {'words': [word]})}\n")
    assert "damaged in the boxes of set_1.png" in run.refused("export out/set --to coco --output_dir out/coco")


def test_empty_rows_among_the_sources_of_fonts_are_passed_over(tmp_path):
    row = SourceRow("a.ttf", "https://example.com/a", "a.ttf", "OFL-1.1", "", "serif")
    (path := tmp_path / SOURCES_FILE).parent.mkdir()
    path.write_bytes(table_bytes([SourceRow._fields, row]))
    path.write_text(path.read_text() + "\t\t\t\t\t\n  \n")
    assert read_sources(tmp_path) == {row.source: [row]}


def test_files_are_examined_though_the_cache_is_full(tmp_path, monkeypatch):
    def full():
        cache = sqlite3.connect(tmp_path / "cache")
        cache.execute("CREATE TABLE IF NOT EXISTS known (key BLOB PRIMARY KEY, value TEXT)")
        cache.execute("PRAGMA max_page_count = 1")
        return cache

    monkeypatch.setattr(file_cache, "_open", full)
    (path := tmp_path / "file").write_text("x")
    facts = "more than a page " * 1000
    assert file_cache.examine_once([path], "test", lambda _: [facts]) == [(file_cache.sha256_of(path), facts)]
