"""Inspecting fonts in child processes, so that one which crashes or hangs FreeType costs only itself.

These are plain subprocesses: multiprocessing would import the user's script again, and refuses daemonic callers.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.system.workers import usable_cores

# Processor time, so that a busy machine does not condemn a font.
BASE_SECONDS, SECONDS_A_MB, MOST_SECONDS = 15.0, 30.0, 600.0
WAITING_FACTOR = 10
MOST_CHILDREN = 8
_FONTS_WORTH_A_CHILD = 4
# What the font itself brings about. After any other end, the next run tries again.
_OWN_FAULT = {-getattr(signal, name, 0) for name in ("SIGSEGV", "SIGBUS", "SIGABRT", "SIGFPE", "SIGILL", "SIGPROF")}


def inspect_files(paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    """What `inspection.inspect_file` gives for each, in order."""
    cores = usable_cores()
    children = _Children()
    with ThreadPoolExecutor(min(cores, MOST_CHILDREN, len(paths) // _FONTS_WORTH_A_CHILD + 1)) as threads:
        try:
            yield from _with_progress(threads.map(children.inspect, paths), len(paths))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            children.kill()
            threads.shutdown()
            children.close()


def _with_progress(answers: Iterator[dict[str, Any]], count: int) -> Iterator[dict[str, Any]]:
    if count < 20 or not (sys.stderr and sys.stderr.isatty()):
        return answers
    from tqdm import tqdm

    return iter(tqdm(answers, "Auditing new fonts", count, leave=False, unit=" fonts", delay=1))


class _Children:
    """One child for each thread, replaced when it dies."""

    def __init__(self) -> None:
        self._own, self._lock = threading.local(), threading.Lock()
        self._all: set[subprocess.Popen[bytes]] = set()
        self._killed = False

    def inspect(self, path: Path) -> dict[str, Any]:
        child = self._own.child = getattr(self._own, "child", None) or self._start()
        assert child.stdin and child.stdout
        seconds = min(BASE_SECONDS + SECONDS_A_MB * path.stat().st_size / 2**20, MOST_SECONDS)
        with contextlib.suppress(OSError):  # A dead child shows in the missing answer.
            child.stdin.write(f"{json.dumps([str(path.absolute()), seconds, WAITING_FACTOR * seconds])}\n".encode())
            child.stdin.flush()
        if (answer := child.stdout.readline()).endswith(b"\n"):
            return dict(json.loads(answer))
        self._own.child = None
        status = self._bury(child)
        too_slow = status in (1, -getattr(signal, "SIGPROF", 0))
        problem = "takes too long to read." if too_slow else "crashes the font engine."
        return {"problem": problem, "passing": status not in _OWN_FAULT}

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "glyphmill.font_library.audit.inspection_child"]
        # The caller's script may have found this package by changing sys.path.
        settings = {"PYTHONPATH": os.pathsep.join(_import_path()), "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        with self._lock:
            if self._killed:
                raise GlyphmillError("The font audit was stopped.")
            pipe = subprocess.PIPE
            child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | settings
            )
            self._all.add(child)
        assert child.stdout
        # A site hook may print before the child does.
        if not any(line.rstrip().endswith(b"ready") for line in child.stdout):
            raise GlyphmillError(f"The font audit did not start. To see why, run: {' '.join(command)}")
        return child

    def kill(self) -> None:
        with self._lock:
            self._killed = True
            for child in self._all:
                child.kill()

    def close(self) -> None:
        for child in list(self._all):
            self._bury(child)

    def _bury(self, child: subprocess.Popen[bytes]) -> int:
        with contextlib.suppress(OSError), child:  # Leaving the block closes its pipes and waits.
            pass
        with self._lock:
            self._all.discard(child)
        return child.wait()


def _import_path() -> list[str]:
    """Without the script's own folder, where a file such as random.py would hide a library."""
    return [*map(str, sys.path[1:]), str(Path(__file__).parents[3])]
