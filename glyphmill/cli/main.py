"""`glyphmill`: picks the command, and turns every expected failure into one line and an exit status."""

import atexit
import errno
import gc
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from glyphmill.errors import GlyphmillError, one_line, suggestion

# Each is a module here whose `run` takes the words after the command.
COMMANDS = (
    "studio", "preview", "labels", "render", "fit", "export", "merge", "report", "score", "verify", "alphabets",
    "fonts download", "fonts build", "fonts audit", "fonts list",
)  # fmt: skip


def main(arguments: Sequence[str] | None = None) -> int:
    # Images are small, so thread pools only cost: each worker is one thread.
    for variable in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    gc.set_threshold(200_000)  # Blocks of rows are many small objects, and hold no cycles.
    atexit.register(gc.freeze)  # A last collection would take a tenth of a short run.
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return _run(list(sys.argv[1:] if arguments is None else arguments))
    except GlyphmillError as error:
        return _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}.{' Make room. ' + _notes(error) if full else ''}")
    except MemoryError:
        return _fail("Out of memory. Lower --size or --nb_processes.")
    except KeyboardInterrupt as interrupt:
        print(f"\nInterrupted. {_notes(interrupt)}".rstrip(), file=sys.stderr)
        return 130


def _run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    asks_help = ["--help"] if arguments[:1] in (["help"], ["--help"], ["-h"]) else []
    rest = arguments[len(asks_help) :]
    for command in COMMANDS:
        if rest[: len(words := command.split())] == words:
            module = importlib.import_module(f"glyphmill.cli.{'_'.join(words)}")
            return int(module.run([*asks_help, *rest[len(words) :]]))
    arguments = [*asks_help, *rest]
    if arguments[:1] == ["fonts"]:
        listed = ", ".join(f"`glyphmill {command}`" for command in COMMANDS if command.startswith("fonts"))
        if arguments[1:] in ([], ["-h"], ["--help"]):
            print(f"The font commands are {listed}. Each has its own --help.")
            return 0
        raise GlyphmillError(f"There is no command fonts {arguments[1]}. The font commands are {listed}.")
    if arguments and not arguments[0].startswith("-"):
        raise GlyphmillError(f"There is no command {arguments[0]}.{_instead_of(arguments[0])}")
    from glyphmill.cli.generate import generate

    return generate(arguments)


def _instead_of(command: str) -> str:
    from glyphmill.recipes.core_options import PRESET_NAMES

    if command.lower().endswith(".toml"):
        return f" To run a recipe, give --config {command}."
    if command in PRESET_NAMES:
        return f" To run a preset, give --preset {command}."
    if command in ("episodes", "episode"):
        return " Episodes are made in Python, by glyphmill.Episodes."
    return suggestion(command, COMMANDS) or " See `glyphmill --help`."


def _notes(error: BaseException) -> str:
    return " ".join(getattr(error, "__notes__", ()))


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"glyphmill: warning: {message}", file=sys.stderr)


def _fail(message: str) -> int:
    print(f"glyphmill: error: {one_line(message.rstrip())}", file=sys.stderr)
    return 2
