"""docs/api.md has every public name, its docstrings describe every argument, and their examples are true."""

import ast
import doctest
import importlib
import re
from pathlib import Path

import pytest
from api_reference import SECTIONS, public

import glyphmill

TORCH, PLUG_INS = "PyTorch", "For plug-ins"


def imported(path):
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def names_in(section):
    return {path.rpartition(".")[2]: imported(path) for path, _, _ in public(section)}


def test_every_public_name_is_listed():
    listed = {path for section in SECTIONS for path, _, _ in public(section)}
    assert {f"glyphmill.{name}" for name in glyphmill.__all__ if name != "__version__"} <= listed


def test_every_name_for_torch_is_listed():
    pytest.importorskip("torch")
    assert names_in(TORCH).keys() == set(importlib.import_module("glyphmill.torch").__all__)


@pytest.mark.parametrize("section", SECTIONS)
def test_each_docstring_has_its_arguments_and_an_example(section):
    for path, definition, members in public(section):
        assert "Example" in definition.sections, path
        for own in (definition, *members.values()):
            parameters = [arg.arg for arg in ast.walk(own.parameters() or ast.Pass()) if isinstance(arg, ast.arg)]
            described = re.findall(r"^\**(\w+): ", own.sections.get("Args", ""), re.MULTILINE)
            assert sorted(described) == sorted(parameters), (path, own.node.name)


@pytest.mark.parametrize("left_out", [{TORCH, PLUG_INS}, {PLUG_INS}], ids=["plain", "torch"])
def test_the_examples_give_what_they_say(run, left_out):
    if TORCH not in left_out:
        pytest.importorskip("torch")
    names, examples = {"glyphmill": glyphmill}, []
    for section in (own for own in SECTIONS if own not in left_out):
        names |= names_in(section)
        for _, definition, members in public(section):
            examples += [own.sections.get("Example", "") for own in (definition, *members.values())]
    test = doctest.DocTestParser().get_doctest(
        "\n\n".join(e for e in examples if e.startswith(">>>")), names, "", "", 0
    )
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried > 10 and not failed, run.capsys.readouterr().out


@pytest.mark.parametrize(("path", "definition"), [own[:2] for own in public(PLUG_INS)], ids=names_in(PLUG_INS))
def test_each_example_of_a_plugin_changes_the_sample(tmp_path, path, definition):
    imports = ["import cv2", "import numpy as np", "from typing import Annotated"]
    imports += ["from {} import {}".format(*own.rsplit(".", 1)) for own, _, _ in public(PLUG_INS)]
    (plugin := Path(tmp_path, "mine.py")).write_text("\n".join([*imports, definition.sections["Example"]]))
    options = {"template": "slip"} if path.endswith("Sheet") else {"text": "mill", "font": "notosans.ttf"}
    plain, changed = (glyphmill.Synthesizer(**options, plugin=own, random_seed=0)[0] for own in (None, plugin))
    assert changed.image.tobytes() != plain.image.tobytes() or changed.measured.keys() > plain.measured.keys()
