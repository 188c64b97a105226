"""The recorded results belong to today's budgets, and the docs show them."""

import json
import shlex
import shutil

import pytest

from experiments import grid, records, report
from tests.test_docs import blocks


@pytest.mark.parametrize("study", grid.STUDIES)
def test_recorded_cells_follow_their_budget(study):
    cells = records.every_cell(study)
    assert cells and all(map(records.follows_its_budget, cells))


def test_the_pages_tables_are_fresh():
    page = report.PAGE.read_text(encoding="utf-8")
    assert report.with_fresh_tables(page) == page
    assert report.with_fresh_tables(page.replace("1-shot | Naive |", "1-shot | Stale |")) == page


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
