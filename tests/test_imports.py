"""Imports between the package's folders point one way, in the order that pyproject.toml gives."""

import shutil
import subprocess
import sys

from tests.support import ROOT

LINT = [sys.executable, "-c", "from importlinter.cli import lint_imports_command as lint; lint(['--no-cache'])"]


def test_imports_point_down():
    linted = subprocess.run(LINT, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert linted.returncode == 0, linted.stdout + linted.stderr


def test_an_import_that_points_up_is_found(tmp_path):
    shutil.copytree(ROOT / "glyphmill", tmp_path / "glyphmill", ignore=shutil.ignore_patterns("fonts", "__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "glyphmill/text/stray.py").write_text("def late():\n    import glyphmill.pixels.colours\n")
    linted = subprocess.run(LINT, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert linted.returncode and "glyphmill.text is not allowed to import glyphmill.pixels" in linted.stdout
