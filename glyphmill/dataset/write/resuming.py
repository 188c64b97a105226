"""What a resumed run may keep: the samples at the start of its folder that are as their checksums say."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat, takewhile
from pathlib import Path

from glyphmill.dataset import tables
from glyphmill.dataset.part import Part
from glyphmill.dataset.row_sums import row_sums
from glyphmill.dataset.stores.common import Damaged, Missing
from glyphmill.dataset.tables import BOXES, CHECKSUMS, LABELS
from glyphmill.errors import GlyphmillError
from glyphmill.version import __version__


def sound_samples(folder: Path, columns: Sequence[str], endings: Mapping[str, str]) -> int:
    """How many there are. A table with other columns or row numbers is the user's work, and is refused."""
    part, done = Part(folder), 0
    if _has_rows(part, columns):
        if not (folder / CHECKSUMS).exists():
            _add_checksums(part)
        with suppress(Missing, Damaged):
            for _ in takewhile(bool, _soundness(part, endings)):
                done += 1
    if not done and part.is_packed:  # A damaged database could crash its writer.
        for path in part.store.paths(len(part.indices)):
            path.unlink(missing_ok=True)
    return done


def cut_back(folder: Path, columns: Sequence[str], done: int, with_boxes: bool) -> None:
    """Leave the lines of that many samples."""
    if not done:
        (folder / LABELS).write_bytes(tables.header_line(columns))
    os.truncate(folder / LABELS, sum(map(len, islice(tables.whole_records(folder / LABELS), 1 + done))))
    for name in (CHECKSUMS, *([BOXES] if with_boxes else [])):
        (folder / name).touch()
        os.truncate(folder / name, sum(map(len, islice(_whole_lines(folder / name), done))))


def _has_rows(part: Part, columns: Sequence[str]) -> bool:
    path = part.folder / LABELS
    records = tables.whole_records(path) if path.exists() else iter(())
    if next(records, header := tables.header_line(columns)) != header:
        maker = (part.manifest or {})["glyphmill_version"]
        why = "It was edited" if maker == __version__ else f"It was begun by glyphmill {maker}"
        raise GlyphmillError(f"{path} has other columns than this run writes. {why}, so it is left as it is.")
    index = None
    for index, record in enumerate(records, part.indices.start):
        if not record.startswith(b"%d\t" % index):
            raise GlyphmillError(f"{path} does not go on with row {index}. It was edited, so it is left as it is.")
    return index is not None


def _soundness(part: Part, endings: Mapping[str, str]) -> Iterator[bool]:
    dataset = (part.manifest or {})["name"]
    records = islice(tables.whole_records(part.folder / LABELS), 1, None)
    box_lines = _whole_lines(part.folder / BOXES) if "boxes" in part.checksums.words else repeat(b"")
    # A packed file has its own copy of the labels, which is the one that trainers read.
    copies = chain.from_iterable(map(part.store.labels, part.store.paths(len(part.indices)))) if part.is_packed else ()
    for index, record, box_line in zip(part.indices, records, box_lines, strict=False):
        contents = {"row": record.partition(b"\t")[2][:-1]} | ({"boxes": box_line} if box_line else {})
        for column, ending in endings.items():
            contents[column] = part.file(part.arrangement.file_name(dataset, index, ending), column)
        is_sound = not part.checksums.differences(index, None, contents)
        if copies:
            label, row, boxes = next(copies, ("", {}, None))
            is_sound &= label == row.get("text") and not part.checksums.differences(index, row, None, boxes)
        yield is_sound


def _add_checksums(part: Part) -> None:
    """For a finished dataset that has none. Its manifest vouches for its table, and an image must at least be whole."""
    from glyphmill.dataset.decoding import checked  # It loads Pillow, which a run that saves PNG does without.

    rows = part.numbered_rows() if part.as_written else iter(())
    with (part.folder / CHECKSUMS).open("wb") as file, suppress(GlyphmillError):
        for row, boxes in part.with_boxes(rows) if "boxes" in part.checksums.words else zip(rows, repeat(None)):
            del row[""]
            contents = [tables.record(row.values())]
            for column in part.file_columns:
                contents.append(data := part.file(row[column], column))
                checked(data, row[column])
            contents += [tables.boxes_line(boxes)] if boxes else []
            sums = row_sums({name: [cell] for name, cell in row.items()}, 1)
            file.write(part.checksums.lines([[own] for own in contents], sums))


def _whole_lines(path: Path) -> Iterator[bytes]:
    with suppress(FileNotFoundError), path.open("rb") as file:
        yield from (line for line in file if line.endswith(b"\n"))
