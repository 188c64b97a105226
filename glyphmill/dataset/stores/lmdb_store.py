"""LMDB, with the keys of deep-text-recognition-benchmark, PARSeq and PaddleOCR."""

import errno
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from glyphmill.dataset.stores.common import FIELDS, Damaged, Item, Labels, Missing, Store, extra, reading
from glyphmill.errors import GlyphmillError

_COUNT = b"num-samples"
_BYTES_A_COMMIT = 4 * 2**20
_FIRST_MAP_SIZE = 16 * 2**20


def _key(field: str, position: int) -> bytes:
    return f"{field}-{position + 1:09d}".encode()


class LmdbStore(Store):
    needs = "lmdb"

    def __enter__(self) -> Self:
        super().__enter__()
        self._pending: list[tuple[bytes, bytes]] = []
        self._pending_bytes = 0
        try:
            _opened(path := self.path())
        except (Missing, Damaged):
            path.unlink(missing_ok=True)
        with _writing(path):
            self._env = extra("lmdb").open(bytes(self.folder), _FIRST_MAP_SIZE, lock=False, mode=0o777)
        return self

    def __exit__(self, *failure: Any) -> None:
        with self._env:
            if not any(failure):
                self._commit()

    def path(self, position: int = 0) -> Path:
        return self.folder / "data.mdb"

    def keep(self, rows: int, total: int) -> int:
        """Samples past that point are simply written over."""
        with self._env.begin() as transaction:
            self.count = min(rows, int(transaction.get(_COUNT, b"0")))
        return self.count

    def add(self, item: Item) -> None:
        values = {FIELDS[column]: data for column, data in item.files.items()}
        values |= {"label": item.row["text"].encode(), "row": json.dumps(item.row).encode()}
        if item.boxes is not None:
            values["boxes"] = json.dumps(item.boxes).encode()
        self._pending += [(_key(field, self.count), value) for field, value in values.items()]
        self._pending_bytes += sum(map(len, values.values()))
        self.count += 1
        if self._pending_bytes > _BYTES_A_COMMIT:
            self._commit()

    def _commit(self) -> None:
        pairs = sorted([*self._pending, (_COUNT, b"%d" % self.count)])
        # In plain order, each page is left with room for one more large value. Every third key comes later, to fill it.
        pairs = [pair for at, pair in enumerate(pairs) if at % 3] + pairs[::3]
        with _writing(path := self.path()):
            while True:
                try:
                    with self._env.begin(write=True) as transaction:
                        transaction.cursor().putmulti(pairs)
                    break
                except extra("lmdb").MapFullError:
                    self._env.set_mapsize(self._env.info()["map_size"] * 3 // 2 // 2**16 * 2**16)
        self._pending, self._pending_bytes = [], 0
        # LMDB may leave a free last page unwritten, which would pass for a file cut short.
        if path.stat().st_size < (size := _size_in_use(self._env)):
            os.truncate(path, size)

    def read(self, position: int, column: str) -> bytes:
        if (data := self._get(key := _key(FIELDS[column], position))) is None:
            raise Missing(f"{self.path()} has no {key.decode()}.")
        return data

    def labels(self, path: Path) -> Labels:
        if _crashes(self._database):
            raise Damaged(f"{path} is damaged: a reader crashes on it.")
        if not (count := self._get(_COUNT) or b"").isdigit() or int(count) > path.stat().st_size:
            raise Damaged(f"{path} is damaged: it does not say how many samples it holds.")
        with reading(path):
            for position in range(int(count)):
                label, row, boxes = (self._get(_key(field, position)) for field in ("label", "row", "boxes"))
                yield (label or b"").decode(), json.loads(row or "{}"), json.loads(boxes or "null")

    @cached_property
    def _database(self) -> "_Opened":
        return _opened(self.path())

    def _get(self, key: bytes) -> bytes | None:
        try:
            with self._database.env.begin() as transaction:
                return transaction.get(key)
        except extra("lmdb").Error as error:
            raise Damaged(f"{self.path()} is damaged ({error}).") from None


def _size_in_use(env: Any) -> int:
    return int((env.info()["last_pgno"] + 1) * env.stat()["psize"])


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except extra("lmdb").Error as error:
        if (code := getattr(error, "code", 0)) <= 0:
            raise GlyphmillError(f"Cannot write {path}: {error}.") from None
        # LMDB reports a write that the disk took only in part as EIO.
        code = errno.ENOSPC if code == errno.EIO else code
        raise OSError(code, os.strerror(code), str(path)) from None


class _Opened:
    def __init__(self, path: Path) -> None:
        self.folder, lmdb = bytes(path.parent), extra("lmdb")
        with reading(path, lmdb.Error):
            self.env = lmdb.open(self.folder, readonly=True, lock=False, readahead=False)
        # Reading a mapped page past the end of the file would kill the process.
        if _size_in_use(self.env) > path.stat().st_size:
            self.env.close()
            raise Damaged(f"{path} is damaged: it is cut short.")


# A process may open a database only once, and a forked one inherits it.
_OPEN: WeakValueDictionary[Path, _Opened] = WeakValueDictionary()


def _opened(path: Path) -> _Opened:
    if not path.is_file():
        raise Missing(f"{path} is missing.")
    if (opened := _OPEN.get(path := path.resolve())) is None:
        opened = _OPEN[path] = _Opened(path)
    return opened


def _crashes(database: _Opened) -> bool:
    """LMDB trusts the sizes in its pages, so a damaged one can kill a process. Another process tries it first."""
    walk = f"import lmdb\nfor _ in lmdb.open({database.folder!r}, readonly=True, lock=False).begin().cursor(): pass"
    return subprocess.run([sys.executable, "-P", "-c", walk], capture_output=True).returncode < 0
