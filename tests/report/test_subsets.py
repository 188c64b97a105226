"""Which rows a report counts, and which images it holds."""

import json
import shlex

import pytest

from glyphmill.cli.main import main
from glyphmill.report import grid
from glyphmill.report import page as pages
from tests.report.test_report import report
from tests.support import Dataset


@pytest.fixture(scope="module")
def turned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turned")
    flags = "--text 7 007 a A b --rotation -20 20 --scale_x 0.6 0.9 --chance rotation=0.5 scale_x=0.5 -c 60 -rsd 1"
    assert main([*flags.split(), "-p", "1", "--output_dir", str(folder), "--output_subdir", "set"]) == 0
    return Dataset(folder / "set")


@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        ("text=7", lambda row: row["text"] == "7"),
        ("text=a text=b", lambda row: row["text"] in "ab"),
        ("text!=a text~a", lambda row: row["text"] == "A"),
        ("'rotation < 5'", lambda row: float(row["rotation"] or 0) < 5),
        ("'scale_x>0.8' 'Scale-X<=1'", lambda row: float(row["scale_x"] or 1) > 0.8),
        ("rotation=0", lambda row: not row["rotation"]),
        ("rotation!=", lambda row: row["rotation"]),
        ("font_file~NOTO", lambda row: "noto" in row["font_file"]),
        ("'row>=10' 'row<20' label_length=1", lambda row: 10 <= int(row[""]) < 20 and len(row["text"]) == 1),
    ],
)
def test_a_subset_is_shown_and_counted(run, turned, where, wanted):
    page, rows = report(run, turned.folder, f"--where {where}"), list(filter(wanted, turned.rows))
    assert 0 < len(rows) == page.data["count"] < 60
    assert page.shown("image_name") == [row["image_name"] for row in rows]
    assert sum(font["images"] for font in page.data["fonts"]) == len(rows)


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("rotation", "need quotes"),
        ("rotaton<5", "Did you mean rotation"),
        ("rotation<5,5", "with a point: 5.5"),
        ("rotation=5,5", "with a point: 5.5"),
        ("text=z", "No row"),
    ],
)
def test_a_wrong_condition_is_explained(run, turned, where, cause):
    assert cause in run.refused(f"report {turned.folder} --where {shlex.quote(where)}")


def test_every_class_character_font_and_bar_has_an_image(run, monkeypatch):
    monkeypatch.setattr(pages, "SAMPLE_SIZE", 5)
    dataset = run("--text ab ba aab b ж --rotation -30 30 --chance rotation=0.98 -c 400 -s 16 -rsd 0")
    page = report(run, dataset.folder)
    assert len(page.data["images"]) < 150
    for name in ("text", "font_file"):
        assert set(page.shown(name)) == set(dataset.column(name))
    bars = [
        {float(cell) // 2 if cell else None for cell in cells("rotation")} for cells in (page.shown, dataset.column)
    ]
    assert bars[0] == bars[1]


def test_a_rare_character_has_an_image_and_examples_shrink_to_fit(run, monkeypatch):
    dataset = run("--dict greek --font notosans.ttf --equal_char -c 1 -s 128 --background image -rsd 0")
    assert sum(map(len, dataset.image_bytes())) > 500_000
    monkeypatch.setattr(grid, "MOST_BYTES", 250_000)
    page = report(run, dataset.folder)
    assert page.shown("text") == dataset.column("text")
    assert len(json.dumps(page.data["images"])) < 250_000
