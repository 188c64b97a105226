"""What is known about users' fonts and photos, kept by content so that each is examined once."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Any

from glyphmill.system.user_folders import cache_folder


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digests_of(paths: Sequence[Path]) -> list[str]:
    """Each file's SHA-256. An unchanged file is hashed once, and `places_of` knows it from then on."""
    if not paths:
        return []
    with closing(_open()) as cache:
        digests = [_digest(cache, path) for path in paths]
        _commit(cache)
    return digests


def places_of(digests: Collection[str]) -> dict[str, list[Path]]:
    """Where this user has had files with these hashes, the latest first."""
    places: dict[str, list[Path]] = {digest: [] for digest in digests}
    with closing(_open()) as cache:
        for key, digest in cache.execute("SELECT key, value FROM known WHERE length(value) = 64 ORDER BY rowid DESC"):
            if digest in places:
                places[digest].append(Path(os.fsdecode(key).rsplit(" ", 3)[0]))
    return places


def examine_once(
    paths: Sequence[Path], kind: str, examine: Callable[[list[Path]], Iterable[Any]]
) -> list[tuple[str, Any]]:
    """Each file's SHA-256 and its facts. `examine` gives JSON values, in order, for the files not seen before.

    `kind` names the examination and its version. A dict in which "passing" is true is not remembered.
    """
    digests = digests_of(paths)
    with closing(_open()) as cache:
        facts = {digest: _recall(cache, f"{kind} {digest}") for digest in digests}
        unseen = {digest: path for digest, path in zip(digests, paths, strict=True) if facts[digest] is None}
        answers = examine(list(unseen.values())) if unseen else ()
        with closing(answers) if isinstance(answers, Generator) else nullcontext():
            for digest, found in zip(unseen, answers, strict=True):
                facts[digest] = json.dumps(found)
                if not (isinstance(found, dict) and found.get("passing")):
                    _remember(cache, f"{kind} {digest}", facts[digest])
                    _commit(cache)
    return [(digest, json.loads(facts[digest] or "")) for digest in digests]


def _open() -> sqlite3.Connection:
    schema = "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS known (key BLOB PRIMARY KEY, value TEXT)"
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        cache = sqlite3.connect(cache_folder() / "files.sqlite", timeout=120)
        cache.executescript(f"{schema}; REPLACE INTO known VALUES ('writable', '')")
    except (OSError, sqlite3.Error):
        # A read-only home costs time, never the run.
        cache = sqlite3.connect(":memory:")
        cache.executescript(schema)
    return cache


def _digest(cache: sqlite3.Connection, path: Path) -> str:
    status = path.stat()
    key = f"{path.absolute()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if (digest := _recall(cache, key)) is None:
        digest = sha256_of(path)
        _remember(cache, key, digest)
    return digest


def _recall(cache: sqlite3.Connection, key: str) -> str | None:
    found = cache.execute("SELECT value FROM known WHERE key = ?", (os.fsencode(key),)).fetchone()
    return str(found[0]) if found else None


def _remember(cache: sqlite3.Connection, key: str, value: str | None) -> None:
    with suppress(sqlite3.OperationalError):  # A full disk costs time, never the run.
        cache.execute("REPLACE INTO known VALUES (?, ?)", (os.fsencode(key), value))


def _commit(cache: sqlite3.Connection) -> None:
    with suppress(sqlite3.OperationalError):
        cache.commit()
