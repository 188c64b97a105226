"""The recorded results belong to today's budgets, and the docs show them."""

import json
import re
import shlex
import shutil

import pytest

pytest.importorskip("torch")
pytest.importorskip("matplotlib")

from experiments import grid, records, report
from tests.test_docs import blocks


@pytest.mark.parametrize("study", grid.STUDIES)
def test_recorded_cells_follow_their_budget(study):
    cells = records.every_cell(study)
    assert cells and all(map(records.follows_its_budget, cells))


def test_the_pages_tables_are_fresh():
    page = report.PAGE.read_text(encoding="utf-8")
    assert report.with_fresh_tables(page) == page
    assert report.with_fresh_tables(page.replace("1-shot | ProtoNet |", "1-shot | Stale |")) == page


def unrecorded_figures(page):
    """Numbers with a decimal point that a study's prose quotes, and that none of its generated tables holds."""
    for section in re.split(r"^## ", page, flags=re.MULTILINE):
        if tables := "".join(re.findall(r"<!-- table: \w+ -->\n((?:\|.*\n)*)", section)):
            prose = re.sub(r"^\|.*|`.*?`", "", section, flags=re.MULTILINE)
            held, quoted = (set(re.findall(r"(?<![\d.])\d+\.\d+(?!\.?\d)", text)) for text in (tables, prose))
            yield from quoted - held


def test_every_figure_in_the_prose_is_a_recorded_one():
    page = report.PAGE.read_text(encoding="utf-8")
    assert not list(unrecorded_figures(page))
    assert list(unrecorded_figures(page.replace("## 3. ", "It once got 12.345.\n\n## 3. "))) == ["12.345"]


def test_a_studys_cells_of_one_preset_had_the_same_images():
    for study, setting in (("few_shot", "dataset"), ("metadata_episodes", "dataset"), ("training_episodes", "study")):
        cells = records.recorded(study)
        assert len({(cell[setting], *cell["inputs"]) for cell in cells}) == len({cell[setting] for cell in cells})


def test_the_grids_commands_and_the_pages_parse():
    lines = "".join(blocks("docs/experiments.md", "sh")).splitlines()
    words = [shlex.split(line.removeprefix("python -m experiments."), comments=True) for line in lines]
    documented = [command for command in words if command[0] in grid.STUDIES]
    assert {command[0] for command in documented} == set(grid.STUDIES)
    for name, *flags in [*documented, *grid.commands("mnist.npz")]:
        grid.STUDIES[name].protocol(grid.STUDIES[name].parse(flags))


def test_recording_replaces_a_cell_and_leaves_out_one_with_a_changed_protocol(tmp_path, monkeypatch):
    first, *others = records.every_cell("few_shot")
    monkeypatch.setattr(records, "FOLDER", shutil.copytree(records.FOLDER, tmp_path / "results"))
    (folder := tmp_path / "out" / "few_shot").mkdir(parents=True)
    (folder / "again.json").write_text(json.dumps(first | {"accuracy": 1.5}))
    (folder / "changed.json").write_text(
        json.dumps(first | {"seed": 99, "protocol": first["protocol"] | {"episodes": 1}})
    )
    records.record(folder.parent)
    assert records.every_cell("few_shot") == [first | {"accuracy": 1.5}, *others]
