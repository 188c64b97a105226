"""What the stores share."""

import importlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple, Self

from glyphmill.dataset.column_types import Types
from glyphmill.errors import GlyphmillError
from glyphmill.system.replacing import drafted

Cells = dict[str, str]
Labels = Iterator[tuple[str, Cells, dict[str, Any] | None]]  # for each sample: what a trainer reads, its row, its boxes
# What a packed format calls each file, by the column that names it.
FIELDS = {"image_name": "image", "mask_name": "mask", "cluster_mask_name": "cluster_mask"}
ROWS_A_FILE = 10_000
_EXTRAS = {"lmdb": "lmdb", "pyarrow": "parquet", "ray": "ray", "fsspec": "ray"}


class Item(NamedTuple):
    """One sample as it is stored."""

    row: Cells
    files: Mapping[str, bytes]  # by the column that names the file
    boxes: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return f"<Item {self.row.get('image_name')}, {self.row.get('text', '')[:40]!r}>"


class Missing(GlyphmillError):
    """A file that a row names is not there."""


class Damaged(GlyphmillError):
    """A file that holds many samples cannot be read."""


def extra(module: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        name = _EXTRAS[module.partition(".")[0]]  # Unlike the bare package, it holds the versions that work.
        raise GlyphmillError(f'This needs {error.name}. In your clone, run: pip install ".[{name}]"') from None


@contextmanager
def reading(path: Path, *damage: type[Exception]) -> Iterator[None]:
    """`damage` is what the format's library raises."""
    damage += UnicodeError, json.JSONDecodeError
    try:
        yield
    except FileNotFoundError:
        raise Missing(f"{path} is missing.") from None
    except damage as error:
        raise Damaged(f"{path} is damaged ({' '.join(str(error).split())}).") from None


class Store(ABC):
    """A folder of packed samples, for one process to read or, in a `with` block, to add to.

    Leaving the block by an exception keeps only what was already whole. Files of the same names are replaced.
    """

    needs: str | None = None  # the library, if it is an extra

    def __init__(
        self,
        folder: Path,
        name: str = "part",
        rows_a_file: int = ROWS_A_FILE,
        first_key: int = 0,
        *,
        types: Types | None = None,
    ) -> None:
        """`types` are those of the columns to be added, for a format that keeps types."""
        self.folder, self.name, self.rows_a_file, self.first_key = folder, name, rows_a_file, first_key
        self.types, self.count = types, 0
        self._unfinished = ExitStack()

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *failure: Any) -> None:
        self._unfinished.__exit__(*failure)

    @abstractmethod
    def keep(self, rows: int, total: int) -> int:
        """Go on after the first `rows` samples of `total`, or after as many of them as are whole. Returns that."""

    @abstractmethod
    def add(self, item: Item) -> None:
        """All items have the same columns and files. The row names those files, and its `text` is the label."""

    @abstractmethod
    def path(self, position: int) -> Path:
        """The file that holds this sample."""

    def paths(self, count: int) -> list[Path]:
        return [self.path(position) for position in range(0, count, self.rows_a_file or count or 1)]

    @abstractmethod
    def read(self, position: int, column: str) -> bytes: ...

    @abstractmethod
    def labels(self, path: Path) -> Labels: ...


class NumberedFiles(Store):
    """Each holds `rows_a_file` samples, and takes its name only when it is whole."""

    suffix: str

    def keep(self, rows: int, total: int) -> int:
        while self.count < rows:
            stop = min(self.count + self.rows_a_file, total)
            if stop > rows or not self._is_whole(self.path(self.count)):
                break
            self.count = stop
        return self.count

    def add(self, item: Item) -> None:
        if self.count % self.rows_a_file == 0:
            self._unfinished.enter_context(self._drafting(self.path(self.count), item))
        self._write(item)
        self.count += 1
        if self.count % self.rows_a_file == 0:
            self._unfinished.close()

    def path(self, position: int) -> Path:
        return self.folder / f"{self.name}-{position // self.rows_a_file:06d}{self.suffix}"

    @contextmanager
    def _drafting(self, path: Path, first: Item) -> Iterator[None]:
        # Through Python, so that a full disk is an OSError with its number.
        with drafted(path, f".{self.name}.part") as draft, draft.open("wb") as file, self._writing(file, first):
            yield

    @abstractmethod
    def _is_whole(self, path: Path) -> bool: ...

    @abstractmethod
    def _writing(self, file: BinaryIO, first: Item) -> AbstractContextManager[None]:
        """Begins and ends the file."""

    @abstractmethod
    def _write(self, item: Item) -> None: ...
