"""The tutorial works as written, and teaches what it says."""

import re
from pathlib import Path

import pytest
from run_tutorial import PAGE, follow


def test_a_network_learns_real_digits_and_gains_from_the_better_recipe(run):
    pytest.importorskip("sklearn")
    page = PAGE.read_text(encoding="utf-8")
    smaller = page.replace("count = 5000", "count = 1500\nnb_processes = 1")
    assert smaller != page
    follow(smaller, Path("docs"))

    out = run.capsys.readouterr().out
    printed, _, written = map(float, re.findall(r"([\d.]+)% of the real digits", out))
    assert printed > 55 and written > printed + 2
    assert "read wrongly: shear_x" in out
    rows = re.findall(r"^printed_\d\.png \d \S+", page, re.MULTILINE)
    assert rows and all(row in out for row in rows)
