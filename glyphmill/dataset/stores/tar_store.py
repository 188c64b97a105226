"""WebDataset: tar files in which the members of a sample are adjacent and share a key."""

import json
import tarfile
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from glyphmill.dataset.stores.common import FIELDS, Item, Labels, Missing, NumberedFiles, reading

_END = bytes(2 * tarfile.BLOCKSIZE)
_INDEXED_FILES = 1024
# For images and each kind of mask, the samples' offsets and sizes in turn. 0 stands for none.
_Index = defaultdict[str, "array[int]"]


class TarStore(NumberedFiles):
    suffix = ".tar"

    def __init__(self, *place: Any, **labels: Any) -> None:
        super().__init__(*place, **labels)
        self._index = lru_cache(_INDEXED_FILES)(_index)

    def _is_whole(self, path: Path) -> bool:
        return path.is_file() and _has_its_end(path)

    @contextmanager
    def _writing(self, file: BinaryIO, first: Item) -> Iterator[None]:
        self._file = file
        yield
        file.write(_END)

    def _write(self, item: Item) -> None:
        members = {}
        for column, data in item.files.items():
            ending = PurePosixPath(item.row[column]).suffix[1:].lower()
            members[ending if column == "image_name" else f"{FIELDS[column]}.{ending}"] = data
        members |= {"txt": item.row["text"].encode(), "json": json.dumps(item.row).encode()}
        if item.boxes is not None:
            members["boxes.json"] = json.dumps(item.boxes).encode()
        for field, data in members.items():
            member = tarfile.TarInfo(f"{self.first_key + self.count:09d}.{field}")
            member.size = len(data)
            self._file.write(member.tobuf(tarfile.USTAR_FORMAT) + data + bytes(-len(data) % tarfile.BLOCKSIZE))

    def read(self, position: int, column: str) -> bytes:
        path, at = self.path(position), position % self.rows_a_file
        if not (found := self._index(path)[FIELDS[column]][2 * at : 2 * at + 2]) or not found[0]:
            raise Missing(f"{path} has no {FIELDS[column]} for its sample {at}.")
        with path.open("rb", buffering=0) as file:
            file.seek(found[0])
            return file.read(found[1])

    def labels(self, path: Path) -> Labels:
        with reading(path), path.open("rb") as file:
            for sample in list(_samples(path)):
                texts = {"txt": "", "json": "{}", "boxes.json": "null"}
                for field in sample.keys() & texts.keys():
                    file.seek(sample[field][0])
                    texts[field] = file.read(sample[field][1]).decode(errors="replace")
                yield texts["txt"], json.loads(texts["json"]), json.loads(texts["boxes.json"])


def _has_its_end(path: Path) -> bool:
    """Readers take a tar that is cut between two members for a shorter one."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(_END)))
        return file.read() == _END


def _samples(path: Path) -> Iterator[dict[str, tuple[int, int]]]:
    """By field, the offset and size of each sample's members."""
    with reading(path, tarfile.TarError):
        if not _has_its_end(path):
            raise tarfile.ReadError("it is cut short")
        with tarfile.open(path, "r:") as archive:
            for _, members in groupby(archive, lambda member: member.name.partition(".")[0]):
                yield {member.name.partition(".")[2]: (member.offset_data, member.size) for member in members}


def _index(path: Path) -> _Index:
    index: _Index = defaultdict(lambda: array("q"))
    for at, sample in enumerate(_samples(path)):
        for field, place in sample.items():
            if not field.endswith(("txt", "json")):
                places = index[field.rpartition(".")[0] or "image"]
                places.extend([0] * (2 * at - len(places)))
                places.extend(place)
    return index
