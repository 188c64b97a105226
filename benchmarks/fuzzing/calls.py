"""What a case does with its input: draw, write, verify, or run a command."""

import contextlib
import io
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from glyphmill import Synthesizer
from glyphmill.cli.main import main as command_line
from glyphmill.dataset import tables

MOST_WRITTEN = 12
FONT = "notosans.ttf"
Case = tuple[str, Callable[[], object]]  # what is given, and the call


class Refusal(Exception):
    """What the command line said."""


@cache
def dataset(flags: str) -> Path:
    if not (folder := Path(f"set{zlib.crc32(flags.encode())}")).exists():
        command(f"--count 2 {flags} -rsd 1 -p 1 --output_dir . --output_subdir {folder}".split())
    return folder


def stored_table(rows: Iterable[Iterable[str]]) -> str:
    """As a dataset holds it. It is text, since a damaged cell may have no UTF-8."""
    return "".join("\t".join(map(tables._quoted, row)) + "\n" for row in rows)


def draw(**options: Any) -> None:
    samples = Synthesizer(random_seed=0, **options)
    samples.take([0, len(samples) - 1])


def draw_and_verify(options: dict[str, Any]) -> None:
    """A small dataset is written too, and must be what its rows draw."""
    if len(samples := Synthesizer(random_seed=0, **options)) > MOST_WRITTEN:
        samples.take([0, len(samples) - 1])
        return
    folder = samples.write(output_dir="case", nb_processes=1)
    try:
        assert not command(["verify", str(folder), "-p", "1", "--redraw"]), "verify finds faults"
    except Refusal as refusal:
        raise AssertionError(f"verify refuses it: {refusal}") from None


def command(arguments: list[str]) -> int:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors := io.StringIO()):
        try:
            status = command_line(arguments)
        except SystemExit as leaving:  # as argparse does after --help
            status = int(leaving.code or 0)
    if "error: Out of memory" in errors.getvalue():
        raise MemoryError
    if status == 2:
        raise Refusal(errors.getvalue().partition("glyphmill: error: ")[2].removesuffix("\n"))
    return status
