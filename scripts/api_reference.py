"""docs/api.md, from the signatures and docstrings of the public names.

It reads the source and imports none of it, so that it needs no PyTorch.
"""

import ast
import copy
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
INTRODUCTION = """\
<!-- Made by scripts/build_pictures.py from the docstrings. Do not edit. -->
# API reference

This page describes every public name of the Python library. `help()` shows the same texts. Whatever is not listed here
may change between releases. [Python and notebooks](notebooks.md) is the place to start, and the [glossary](glossary.md)
explains the terms.

The examples follow on from one another. They assume `import glyphmill`, and that the name being described is imported.
"""
# By section and module: each public name, followed by its public members.
SECTIONS = {
    "Drawing": {
        "glyphmill": [
            "Synthesizer seed options characters columns from_rows take rows render write",
            "Sample image mask boxes cluster_mask",
        ]
    },
    "Stored datasets": {
        "glyphmill": ["read_labels", "render_dataset", "export_dataset"],
        "glyphmill.dataset.reading": ["open_dataset", "StoredDataset rows file boxes items"],
    },
    "Arrays and episodes": {
        "glyphmill": ["load_arrays", "Arrays select", "Episodes batch", "FreshEpisodes batch", "Episode"]
    },
    "Scoring and fitting": {"glyphmill": ["score_predictions", "Score totals as_dict", "fit_recipe", "Fit save"]},
    "Errors": {"glyphmill": ["GlyphmillError", "GlyphmillWarning"]},
    "PyTorch": {
        "glyphmill.torch": [
            *("SampleStream set_epoch", "SampleDataset set_epoch", "collate", "PaddedBatch"),
            *("CtcCollate class_count decode", "CtcBatch"),
            *("episode_batches", "episode_tensors", "EpisodeTensors", "image_tensor"),
        ]
    },
    "For plug-ins": {
        "glyphmill.outline": ["Outline ink_points moved"],
        "glyphmill.stages": [
            *("Style", "Sheet", "Frame", "Ink", "Layers", "Picture recoloured filtered"),
            *("Lettering outline", "Record", "Guard text_lost", "TextLost", "Reach"),
        ],
        "glyphmill.randomness": ["Noise signed fractions normal seed", "Draws uniform below among value"],
        "glyphmill.rows": ["Rows column update must_check"],
        "glyphmill.options": ["Flag", "Risk"],
        "glyphmill.values": ["Colour"],
    },
}
_NOTES = {
    "PyTorch": 'These need the extra `torch`, which `pip install ".[torch]"` installs in a clone.',
    "For plug-ins": "[Writing a transform](writing-a-transform.md) explains how these fit together. Each example is a "
    "whole plug-in file, but for\nits imports.",
}
_HEADINGS = {"Args": "Argument", "Attributes": "Attribute"}


class Definition(NamedTuple):
    module: str
    node: ast.ClassDef | ast.FunctionDef

    @property
    def sections(self) -> dict[str, str]:
        """Of its docstring, by heading. The opening has the empty one."""
        parts = re.split(r"\n\n(Args|Returns|Attributes|Example):\n", ast.get_docstring(self.node) or "")
        return dict(zip(["", *parts[1::2]], map(textwrap.dedent, parts[::2]), strict=True))

    @property
    def is_property(self) -> bool:
        return any(ast.unparse(decorator).endswith("property") for decorator in self.node.decorator_list)

    def member(self, name: str) -> "Definition | None":
        """Its own, or that of a base class."""
        if own := _last(self.node.body, name):
            return Definition(self.module, own)
        bases = (found(self.module, ast.unparse(base)) for base in getattr(self.node, "bases", ()))
        return next(filter(None, (base.member(name) for base in bases if base)), None)

    def parameters(self) -> ast.arguments | None:
        """Without their types, which the docstring tells in words. None is for a class that users do not make."""
        if isinstance(self.node, ast.ClassDef):
            made_by = self.member("__init__") if "Args" in self.sections else None
            return made_by.parameters() if made_by else None
        plain = copy.deepcopy(self.node.args)
        plain.args = [own for own in plain.args if own.arg not in ("self", "cls")]
        for own in ast.walk(plain):
            if isinstance(own, ast.arg):
                own.annotation = None
        return plain


def found(module: str, name: str) -> Definition | None:
    """It follows the imports within glyphmill."""
    if own := _last(body := _body(module), name):
        return Definition(module, own)
    for line in body:
        if isinstance(line, ast.ImportFrom) and name in (alias.name for alias in line.names):
            source = f"{module}.{line.module}" if line.level else str(line.module)
            return found(source, name) if source.startswith("glyphmill") else None
    return None


def public(section: str) -> Iterator[tuple[str, Definition, dict[str, Definition]]]:
    """Each full name, with its definition and those of its members."""
    for module, entries in SECTIONS[section].items():
        for name, *members in map(str.split, entries):
            definition = _needed(found(module, name), name)
            yield f"{module}.{name}", definition, {own: _needed(definition.member(own), own) for own in members}


def api_page() -> str:
    contents, blocks = ["| Section | Names |", "| --- | --- |"], []
    for section in SECTIONS:
        blocks += [f"## {section}", *filter(None, [_NOTES.get(section)])]
        names = []
        for path, definition, members in public(section):
            names.append(name := path.rpartition(".")[2])
            properties = {own: member.sections[""] for own, member in members.items() if member.is_property}
            blocks += [f"### {name}", *_described(path, definition, properties)]
            for own in (own for own in members if own not in properties):
                blocks += [f"#### {name}.{own}", *_described(own, members[own], {})]
        contents.append(f"| {section} | {', '.join(f'[`{name}`](#{name.lower()})' for name in names)} |")
    return "\n".join([INTRODUCTION, *contents, "", "\n\n".join(blocks), ""])


def _described(path: str, definition: Definition, properties: dict[str, str]) -> Iterator[str]:
    sections, parameters = definition.sections, definition.parameters()
    yield f"`{path}({ast.unparse(parameters)})`" if parameters else f"`{path}`"
    yield sections[""]
    for heading, title in _HEADINGS.items():
        entries = dict(re.findall(r"^(\S+): (.*(?:\n .*)*)", sections.get(heading, ""), re.MULTILINE))
        if entries := entries | (properties if heading == "Attributes" else {}):
            rows = (f"| `{name}` | {' '.join(words.split())} |" for name, words in entries.items())
            yield "\n".join([f"| {title} | Meaning |", "| --- | --- |", *rows])
    if returned := sections.get("Returns"):
        yield f"It returns {returned[0].lower()}{returned[1:]}"
    if (example := sections.get("Example", "")).startswith(">>>"):
        yield f"```pycon\n{example}\n```"
    elif example:
        yield f"```python\n{example}\n```".replace("\n\ndef ", "\n\n\ndef ")  # as ruff formats it


@cache
def _body(module: str) -> list[ast.stmt]:
    path = ROOT.joinpath(*module.split("."))
    file = next(filter(Path.is_file, (path / "__init__.pyi", path / "__init__.py", path.with_suffix(".py"))))
    return ast.parse(file.read_bytes()).body


def _last(body: list[ast.stmt], name: str) -> ast.ClassDef | ast.FunctionDef | None:
    """Overloads come before it."""
    named = [own for own in body if isinstance(own, ast.ClassDef | ast.FunctionDef) and own.name == name]
    return named[-1] if named else None


def _needed(definition: Definition | None, name: str) -> Definition:
    if not (definition and definition.sections[""]):
        raise SystemExit(f"The public name {name} is missing, or has no docstring.")
    return definition
