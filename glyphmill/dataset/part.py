"""One folder with a table of labels: a dataset, or a shard or an alphabet of one.

It follows no link out of the folder. `reading.py` holds it to its checksums, as all but `render` and `verify` must.
"""

import json
import math
import os
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import arrangement_of, index_in
from glyphmill.dataset.checksums import Checksums
from glyphmill.dataset.column_types import Types, types_named
from glyphmill.dataset.later_columns import own_names
from glyphmill.dataset.links import Files, check_inside, entries_under
from glyphmill.dataset.manifest import MANIFEST, read_manifest
from glyphmill.dataset.stores.common import FIELDS, Cells, Missing, Store
from glyphmill.dataset.stores.formats import PACKED
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.core_options import CORE_COLUMNS
from glyphmill.recipes.output_options import BOX_LEVELS
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.system.file_cache import sha256_of


class Part:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        for name in (tables.LABELS, tables.BOXES, tables.CHECKSUMS):
            check_inside(self.folder / name, self.folder)
        self.manifest = read_manifest(folder) if (folder / MANIFEST).exists() else None
        self.arrangement = arrangement_of(self.manifest)
        self.indices = self.arrangement.indices(self.manifest["count"] if self.manifest else 0)
        self.checksums = Checksums(self.folder, self.manifest or {}, self.indices)
        self.is_packed = self.arrangement.format in PACKED
        self._files = Files(self.folder)
        self._store: tuple[int, Store] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_store": None}

    @property
    def _table(self) -> Path:
        if not (path := self.folder / tables.LABELS).is_file():
            raise GlyphmillError(f"{path} is missing.")
        return path

    @cached_property
    def labels_sha256(self) -> str:
        return sha256_of(self._table)

    @property
    def as_written(self) -> bool:
        """Whether the table is, byte for byte, the one that its manifest vouches for."""
        return self.manifest is not None and self.labels_sha256 == self.manifest.get("labels_sha256")

    @cached_property
    def header(self) -> list[str]:
        """With the unnamed column of row numbers."""
        typed = next(tables.read_cells(path := self._table))
        header = [name if name == name.strip().casefold() else self._respelled(name) for name in typed]
        header = list(map(own_names(self.manifest).get, header, header)) if self.manifest else header
        tables.check_header(header, ("image_name", "text"), path)
        return header

    @cached_property
    def column_types(self) -> Types:
        """Those that its manifest records, which before format 4 is none."""
        return types_named((self.manifest or {}).get("column_types", {}))

    @property
    def known_columns(self) -> set[str]:
        """Those that glyphmill may have written."""
        listed = (name for key in ("columns", "measured_columns") for name in (self.manifest or {}).get(key, ()))
        return {*CORE_COLUMNS, *column_options(load_pipeline()), *listed}

    def _respelled(self, name: str) -> str:
        """One of our columns, saved in another case or with spaces round it. Any other keeps its name."""
        return plain if (plain := name.strip().casefold()) in self.known_columns | {""} else name

    def numbered_rows(self) -> Iterator[Cells]:
        """The row's number is its cell under the empty name."""
        header = self.header
        return (dict(zip(header, cells, strict=True)) for cells in islice(tables.read_cells(self._table), 1, None))

    @property
    def file_columns(self) -> list[str]:
        return [name for name in FIELDS if name in self.header]

    def file(self, name: str, column: str) -> bytes:
        if self.is_packed:
            if (index := index_in(name)) is None or index not in self.indices:
                raise Missing(f"{self.folder} holds no {name}.")
            return self.store.read(index - self.indices.start, column)
        try:
            return self._files.read(name)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            raise Missing(f"{self._files.prefix}{name} is missing.") from None

    @property
    def store(self) -> Store:
        if self._store is None or self._store[0] != os.getpid():
            check_inside(data := self.folder / "data", self.folder)
            for name, _ in entries_under(data) if data.is_dir() else ():
                check_inside(data / name, self.folder)
            self._store = os.getpid(), PACKED[self.arrangement.format](data, "part", self.arrangement.rows_a_file)
        return self._store[1]

    @property
    def has_boxes(self) -> bool:
        return (self.folder / tables.BOXES).is_file()

    @property
    def box_levels(self) -> frozenset[str]:
        """Those that are stored."""
        recipe = (self.manifest or {}).get("recipe", {})
        return frozenset(recipe.get("box_levels") or BOX_LEVELS if self.has_boxes else ())

    def with_boxes(self, rows: Iterator[Cells]) -> Iterator[tuple[Cells, dict[str, Any]]]:
        """Boxes go by the image's name, since rows may have been deleted or sorted."""
        offsets: dict[str, int] = {}
        with (self.folder / tables.BOXES).open("rb") as file:
            for row in rows:
                if (boxes := self._next_boxes(file)).get("image_name") != (name := row["image_name"]):
                    offsets = offsets or self._offsets(file)
                    if name not in offsets:
                        raise GlyphmillError(f"{self.folder / tables.BOXES} has no boxes for {name}.")
                    file.seek(offsets[name])
                    boxes = self._next_boxes(file)
                if not _well_formed(boxes):
                    raise GlyphmillError(f"{self.folder / tables.BOXES} is damaged in the boxes of {name}.")
                yield row, boxes

    def _next_boxes(self, file: BinaryIO) -> dict[str, Any]:
        try:
            return dict(json.loads(next((line for line in file if line.strip()), b"{}")))
        except (ValueError, TypeError, RecursionError) as error:
            raise GlyphmillError(f"{self.folder / tables.BOXES} is damaged ({error}).") from None

    def _offsets(self, file: BinaryIO) -> dict[str, int]:
        offsets, offset = {}, file.seek(0)
        while boxes := self._next_boxes(file):
            offsets[str(boxes.get("image_name"))], offset = offset, file.tell()
        return offsets


def _well_formed(boxes: dict[str, Any]) -> bool:
    try:
        found = [*boxes["clusters"], *boxes["words"], *boxes["lines"]]
        paths = [*(box["polygon"] for box in found), *(line["baseline"] for line in boxes["lines"])]
        finite = math.isfinite(sum(x + y for path in paths for x, y in path))
        return finite and all(isinstance(box["text"], str) for box in found)
    except (KeyError, TypeError, ValueError, OverflowError):
        return False
