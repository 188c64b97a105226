import re
import subprocess
import sys

import pytest

from tests.support import ROOT

PROGRAM = """\
from pathlib import Path
from glyphmill.synthesizer import Synthesizer
Synthesizer(preset="meta3", rotation=(-10, 10), blur="off", size=None, font_dir=[Path()], chance={"blur": 0.5})
Synthesizer(plugin="ripple.py", ripple=0.03, shear_x="normal(0,1)", grid={"blur": [0, 1]}, tie="font=text")
Synthesizer(rotation={"much": 1})  # wrong
Synthesizer(count=2.5)  # wrong
Synthesizer(plugin="ripple.py", ripple=0.03, output_mask="yes")  # wrong
"""


def test_mypy_refuses_wrong_types_and_takes_a_plug_ins_own_option(tmp_path):
    pytest.importorskip("mypy")
    (program := tmp_path / "program.py").write_text(PROGRAM)
    files = [program, "glyphmill/synthesizer.py", "glyphmill/recipes/keywords.pyi"]
    command = [sys.executable, "-m", "mypy", "--follow-imports=skip", "--cache-dir", tmp_path, *files]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    wrong = [str(number) for number, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")]
    assert re.findall(r"program\.py:(\d+): error", said) == wrong, said
