"""The files of a corpus. Each is read once from end to end, and after that only where a line is wanted."""

import hashlib
import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.system.assets import files_under, name_with_hash
from glyphmill.system.text_files import pieces_of
from glyphmill.text.labels import CharacterSet, spelled_in_utf8

SUFFIXES = (".txt", ".text", ".md")


class Document(NamedTuple):
    name: str
    path: Path
    size: int  # in characters, without the white space at its end
    starts: tuple[int, ...]  # of its pieces, in characters
    bytes_before: tuple[int, ...]  # each of them

    def text(self, start: int, stop: int) -> str:
        first, stop = bisect_right(self.starts, start) - 1, min(stop, self.size)
        skipped, text = self.starts[first], ""
        for piece in pieces_of(self.path, self.bytes_before[first]):
            if skipped + len(text := text + piece.text) >= stop:
                return text[start - skipped : stop - skipped]
        raise GlyphmillError(f"{self.path} has changed since this run began.")


class Contents(NamedTuple):
    documents: list[Document]
    characters: set[str]
    sha256: str  # of the texts, however they were saved and whatever they are called


def read_documents(names: Sequence[str]) -> Contents:
    """Files with the same text are one document, so that no split has it in two parts."""
    characters, found = CharacterSet(), dict[str, Document]()
    for path in (path for name in names for path in _files(name)):
        digest, document = _read(path, characters)
        if document.size:
            found.setdefault(digest, document)
    if not found:
        raise GlyphmillError(f"{names[0]} holds no text to draw.")
    namesakes = Counter(document.name for document in found.values())
    documents = [
        own._replace(name=spelled_in_utf8(name_with_hash(own.path, digest))) if namesakes[own.name] > 1 else own
        for digest, own in found.items()
    ]
    return Contents(documents, characters.members(), hashlib.sha256("".join(found).encode()).hexdigest())


def _files(name: str) -> list[Path]:
    path = Path(name).absolute()
    if os.path.isfile(path):
        return [path]
    if not os.path.exists(path):
        raise GlyphmillError(f"There is no file or folder {name}.")
    if not os.path.isdir(path):
        raise GlyphmillError(f"--corpus jumps about in its files, and {name} is a pipe or a device. Save it as a file.")
    if not (paths := files_under(path, SUFFIXES)):
        raise GlyphmillError(f"{name} holds no file that ends in {', '.join(SUFFIXES)}. Name other files one by one.")
    return paths


def _read(path: Path, characters: CharacterSet) -> tuple[str, Document]:
    """The white space at its end, which may lie in several pieces, counts for neither the hash nor the size."""
    digest, read, starts, bytes_before = hashlib.sha256(), 0, [], []
    sha256, size = "", 0
    for text, before in pieces_of(path):
        if b"\0" in (data := text.encode()):
            raise GlyphmillError(f"{path} is not plain text, or is UTF-16 with no byte-order mark. Save it as UTF-8.")
        blank = text[len(text.rstrip()) :]
        digest.update(memoryview(data)[: len(data) - len(blank.encode())])
        if blank != text:
            sha256, size = digest.hexdigest(), read + len(text) - len(blank)
        digest.update(blank.encode())
        characters.add(text, data)
        starts.append(read)
        bytes_before.append(before)
        read += len(text)
    return sha256, Document(spelled_in_utf8(path.name), path, size, tuple(starts), tuple(bytes_before))
