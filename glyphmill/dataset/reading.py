"""Reading a stored dataset, whatever its format: glyphmill's or OmniPrint's, whole or in shards.

    dataset = open_dataset("out/meta3")
    for row in dataset.rows():              # dicts of strings, exactly as stored
        png = dataset.file(row)             # in any order; dataset.file(row, "mask_name")
    for row, files, boxes in dataset.items():
        png = files["image_name"]

Nothing is handed out that its checksum contradicts: the table is checked on opening, and files and boxes as they are
read. A dataset can be pickled and forked. Failures are `GlyphmillError`s.
"""

import re
import shlex
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from os import PathLike
from pathlib import Path
from typing import Any

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import SHARDS, index_in
from glyphmill.dataset.checksums import ROW_SUM
from glyphmill.dataset.edited_rows import Edits
from glyphmill.dataset.links import check_inside
from glyphmill.dataset.manifest import MANIFEST, Manifest, differences
from glyphmill.dataset.part import Part
from glyphmill.dataset.row_sums import respelled
from glyphmill.dataset.stores.common import FIELDS, Cells, Item, Missing
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.sampling.label_rules import check_seed
from glyphmill.system.file_cache import sha256_of
from glyphmill.system.user_folders import expanded

__all__ = ["Item", "StoredDataset", "open_dataset"]
_ROWS_NAMED = 5


class StoredDataset:
    """A dataset on disk, as `open_dataset` returns it. Its length is the number of its rows.

    All that it hands out has been held against the checksums. It can be pickled and forked, so it suits the workers
    of a data loader.

    Attributes:
        columns: This list names the columns of the label table.
        manifest: This dict holds `manifest.json`. It is None for a dataset of OmniPrint's.

    Example:
        >>> dataset = open_dataset("out/codes")
        >>> row = next(dataset.rows())
        >>> row["rotation"], dataset.file(row)[1:4]
        ('10.0', b'PNG')
    """

    def __init__(self, folder: Path, parts: Sequence[Part]) -> None:
        self.folder, self.parts = folder, parts
        self._in_shards = all(part.arrangement.shards for part in parts)
        # None for OmniPrint's own, and for a folder of datasets. Of shards, the first one's, which describes the job.
        self.manifest: Manifest | None = parts[0].manifest if len(parts) == 1 or self._in_shards else None
        self.format = parts[0].arrangement.format
        # Without the unnamed column of row numbers.
        self.columns = list(dict.fromkeys(name for part in parts for name in part.header if name))
        self.file_columns = [name for name in FIELDS if all(name in part.header for part in parts)]
        self.has_boxes = all(part.has_boxes for part in parts)
        self.box_levels = frozenset.intersection(*(part.box_levels for part in parts))
        for part in parts:
            _check_table(part)

    def __repr__(self) -> str:
        return f"<StoredDataset {self.folder}, format {self.format}>"

    def __len__(self) -> int:
        return self._count

    def rows(self) -> Iterator[Cells]:
        """Read the rows in order, exactly as they are stored.

        Returns:
            An iterator of dicts. Each has every column, and each cell is a string, which is empty if it has no value.
        """
        for part in self.parts:
            yield from self._rows_of(part)

    def file(self, row: Mapping[str, str], column: str = "image_name") -> bytes:
        """Read an image or a mask. The files can be read in any order.

        Args:
            row: This is one of the rows. Only the cell that names the file is needed.
            column: This is `image_name`, `mask_name` or `cluster_mask_name`.

        Returns:
            The bytes of the encoded file.
        """
        if column not in FIELDS or not (name := row.get(column)):
            raise Missing(f"{self.folder} has no {column} for {row.get('image_name') or 'one of its rows'}.")
        return _file(self._part_with(name), name, column)

    def boxes(self) -> Iterator[dict[str, Any]]:
        """Read the boxes of a dataset that was written with `output_boxes`.

        Returns:
            An iterator with a dict for each row, which has `image_name`, `clusters`, `words` and `lines`.
        """
        if not self.has_boxes:
            raise GlyphmillError(f"{self.folder} has no boxes. `glyphmill render --output_boxes` adds them.")
        return (boxes for part in self.parts for _, boxes in _with_boxes(part, self._rows_of(part)))

    def items(self, columns: Sequence[str] | None = None, boxes: bool = True) -> Iterator[Item]:
        """Read the rows in order, each with its files and boxes.

        Args:
            columns: These are the columns whose files are wanted. Without it, all files are read.
            boxes: With False, stored boxes are not read.

        Returns:
            An iterator of `(row, files, boxes)`. `files` is a dict by column, and `boxes` is None if there are none.
        """
        columns = self.file_columns if columns is None else columns
        for part in self.parts:
            own = [column for column in columns if column in part.header]
            rows = self._rows_of(part)
            for row, found in _with_boxes(part, rows) if boxes and self.has_boxes else zip(rows, repeat(None)):
                yield Item(row, {column: _file(part, row[column], column) for column in own}, found)

    def _rows_of(self, part: Part) -> Iterator[Cells]:
        blank = dict.fromkeys(self.columns, "") if part.header[1:] != self.columns else None
        saved_again = part.manifest.get("columns", ()) if part.manifest and not part.as_written else ()
        for row in part.numbered_rows():
            row.pop("", None)
            for name in saved_again:
                row[name] = respelled(name, row[name])
            yield blank | row if blank else row

    @cached_property
    def _count(self) -> int:
        return sum(1 for part in self.parts for _ in part.numbered_rows())

    def _part_with(self, name: str) -> Part:
        if len(self.parts) == 1:
            return self.parts[0]
        if self._in_shards:
            return self.parts[bisect_right(self.parts, index_in(name) or 0, key=lambda part: part.indices.start) - 1]
        if (part := self._owners.get(_stem(name))) is None:
            raise Missing(f"{self.folder} holds no {name}.")
        return part

    @cached_property
    def _owners(self) -> dict[str, Part]:
        owners: dict[str, Part] = {}
        for part in self.parts:
            for stem in {_stem(row["image_name"]) for row in part.numbered_rows()}:
                if (other := owners.setdefault(stem, part)) is not part:
                    raise GlyphmillError(
                        f"{other.folder} and {part.folder} both call their files {stem}_N. `glyphmill merge` them."
                    )
        return owners


def _file(part: Part, name: str, column: str) -> bytes:
    data = part.file(name, column)
    if part.checksums.usable and part.checksums.differences(index_in(name), None, {column: data}):
        raise _changed(part, name)
    return data


def _with_boxes(part: Part, rows: Iterator[Cells]) -> Iterator[tuple[Cells, dict[str, Any]]]:
    may_differ = sha256_of(part.folder / tables.BOXES) != (part.manifest or {}).get("boxes_sha256")
    for row, boxes in part.with_boxes(rows):
        name = row["image_name"]
        if may_differ and part.checksums.usable and part.checksums.differences(index_in(name), None, None, boxes):
            raise _changed(part, f"the boxes of {name}")
        yield row, boxes


def _check_table(part: Part) -> None:
    """Against the checksums. OmniPrint's folders have none, and 0.1.0 hashed only whole tables."""
    path = part.folder / tables.CHECKSUMS
    if part.manifest is None:
        if path.exists() and "noise_seed" in part.header:
            raise GlyphmillError(
                f"{part.folder} has lost its {MANIFEST}. Put it back, or delete {path.name} to read the rest unchecked."
            )
        return
    if "checksums_sha256" in part.manifest and not part.checksums.usable:
        raise GlyphmillError(f"{path} {'has changed' if path.exists() else 'is missing'}. {_render(part)}")
    if not part.as_written:
        _check_rows(part)
    if part.manifest.get("edited"):
        warn(f"{part.folder} was merged from edited tables, so its labels are unchecked. {_render(part)}")


def _check_rows(part: Part) -> None:
    edits, path = Edits(part), part.folder / tables.LABELS
    if edits.lost_columns:
        lost = some(edits.lost_columns)
        raise GlyphmillError(f"{path} cannot be checked, since it has lost the column {lost}. {_render(part)}")
    named, count, total = list[str](), 0, 0
    for row, is_edited in edits:
        total, count = total + 1, count + is_edited
        if is_edited and len(named) < _ROWS_NAMED:
            _check_readable(row, f"{path}, the row of {row['image_name']}")
            named.append(f"{row['image_name']} ({row['text'][:40]!r})")
    if count and not part.checksums.usable:
        raise GlyphmillError(f"{path} was edited, so its labels may be false. {_render(part)}")
    if count:
        rest = f" and {count - len(named):,} more" if count > len(named) else ""
        rounding = " In a dataset of this age, a rounded number counts too." * (ROW_SUM not in part.checksums.words)
        raise GlyphmillError(
            f"{path} was edited, perhaps by a spreadsheet, and no longer describes {', '.join(named)}{rest}."
            f"{rounding} Undo the edit, or draw new images. {_render(part)}"
        )
    if total < len(part.indices):
        warn(f"{path} has {total:,} of the {len(part.indices):,} rows that were written.")


def _check_readable(row: Cells, where: str) -> None:
    """What `render` would refuse is named at once, such as a decimal comma."""
    check_seed(row.get("noise_seed", ""), where)
    for name, option in column_options(load_pipeline()).items():
        if cell := row.get(name):
            option.read_cell(cell, f"{where}, column {name}")


def _changed(part: Part, what: str) -> GlyphmillError:
    return GlyphmillError(
        f"{part.folder}: {what} changed after it was written. `glyphmill verify` lists all such files. {_render(part)}"
    )


def _render(part: Part) -> str:
    folder = part.folder.parent if part.arrangement.shards else part.folder
    return f"`glyphmill render {shlex.quote(str(folder))}` makes a copy whose images show what the rows now say."


def _stem(name: str) -> str:
    """What the names of a run's files share."""
    return name.rpartition("/")[2].rpartition(".")[0].removesuffix("_mask").removesuffix("_clusters").rpartition("_")[0]


def open_dataset(path: str | PathLike[str]) -> StoredDataset:
    """Open a stored dataset of any format, to read it one sample at a time.

    Args:
        path: This is the folder of one run, a folder of shards, or a folder with one dataset for each alphabet.

    Returns:
        A StoredDataset.

    Example:
        >>> from glyphmill.dataset.reading import open_dataset
        >>> len(open_dataset("out/codes"))
        4
    """
    return StoredDataset(folder := expanded(path), whole_parts(folder))


def whole_parts(folder: Path) -> list[Part]:
    parts = find_parts(folder)
    if unfinished := [str(part.folder) for part in parts if part.manifest and not part.manifest["complete"]]:
        raise GlyphmillError(f"{some(unfinished, 3)} is unfinished. Run its command again with --resume first.")
    if parts[0].folder != folder.absolute() and (missing := missing_shards(parts)):
        raise GlyphmillError(f"{folder} lacks {some(missing)}.")
    return parts


def find_parts(folder: Path) -> list[Part]:
    if re.match(r"\w\w+:/", str(folder)) and not folder.exists():
        raise GlyphmillError(f"{folder} looks like a URL. Copy the dataset to a folder, or mount its store.")
    whole = [above for above in folder.parents[:2] if (above / tables.LABELS).exists()]
    if whole and (folder.is_file() or (folder.name in ("data", "label") and folder.parent == whole[0])):
        raise GlyphmillError(f"{folder} is not a dataset, but a part of one. Did you mean {whole[0]}?")
    if not folder.is_dir():
        raise GlyphmillError(f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}.")
    if shards := sorted(path.parent for path in folder.glob(f"{SHARDS}/{MANIFEST}")):
        return _parts_in(folder, shards)
    if (folder / tables.LABELS).exists() or (folder / MANIFEST).exists():
        return [Part(folder)]
    inside = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
    if sharded := [path for path in inside if any(path.glob(SHARDS))]:
        raise GlyphmillError(f"{folder} is not a dataset: it has no {MANIFEST}. Did you mean {sharded[0]}?")
    if not (found := [path for path in inside if (path / tables.LABELS).exists()]):
        raise GlyphmillError(f"{folder} is not a dataset: it has no {MANIFEST} and no {tables.LABELS.as_posix()}.")
    return _parts_in(folder, found)


def _parts_in(folder: Path, folders: Sequence[Path]) -> list[Part]:
    for path in folders:
        check_inside(path, folder)
    return list(map(Part, folders))


def missing_shards(parts: Sequence[Part]) -> list[str]:
    """Of the job that these shards, in order, belong to. Shards of different jobs are refused."""
    first = parts[0]
    if not any(part.arrangement.shards for part in parts):
        return []
    for part in parts[1:]:
        if changed := other_job(first, part):
            raise GlyphmillError(f"{first.folder} and {part.folder} are not shards of one job: {some(changed)}.")
    present = {part.arrangement.shard for part in parts}
    if len(present) < len(parts):
        raise GlyphmillError(f"{first.folder.parent} holds the same shard twice.")
    return [first.arrangement._replace(shard=n).shard_name for n in range(first.arrangement.shards) if n not in present]


def other_job(one: Part, other: Part) -> list[str]:
    """What shows that two parts are not shards of the same job."""
    if not (one.manifest and other.manifest and one.arrangement.shards and other.arrangement.shards):
        return ["one is not a shard"]
    if one.arrangement.shards != other.arrangement.shards:
        return [f"one job has {one.arrangement.shards} shards and the other {other.arrangement.shards}"]
    return differences(one.manifest, other.manifest | {"layout": one.manifest["layout"]})
