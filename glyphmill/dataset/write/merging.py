"""Putting shards, or different datasets, together as one dataset. The inputs are only read."""

import json
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice
from pathlib import Path, PurePosixPath
from typing import Any

from glyphmill.dataset import tables
from glyphmill.dataset.arrangement import choose_arrangement
from glyphmill.dataset.column_types import names_of
from glyphmill.dataset.decoding import if_whole
from glyphmill.dataset.manifest import MANIFEST, with_arrangement
from glyphmill.dataset.part import Part
from glyphmill.dataset.reading import StoredDataset, missing_shards, other_job, whole_parts
from glyphmill.dataset.schema import types_of_rows
from glyphmill.dataset.stores.common import Cells, Item
from glyphmill.dataset.stores.formats import check_installed
from glyphmill.dataset.write import merged_manifest
from glyphmill.dataset.write.appending import Block, Progress, Saver, Tally, Written, append_blocks
from glyphmill.dataset.write.folder import check_free
from glyphmill.dataset.write.merged_manifest import Renamed
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.page import BLOCKS, TEXTS, PageTexts, is_page, page_of
from glyphmill.values import PHOTO_COLUMN, SPAN_COLUMNS, whole_cell

_BLOCK_BYTES, _BLOCK_ROWS = 2**23, 512
_SWITCHES = {"mask_name": "output_mask", "cluster_mask_name": "output_cluster_mask"}


def merge(
    datasets: Sequence[Path], folder: Path, format: str | None, resume: bool, progress: Progress | None = None
) -> Written:
    """Rows keep their order and are numbered again, and files are named after the new dataset."""
    parts = _parts(datasets, folder)
    check_installed(format := format or parts[0].arrangement.format)
    check_free(folder, resume)
    files = _the_same(parts, _files_of)
    _the_same(parts, lambda part: {"box_levels": part.box_levels})
    opened = [StoredDataset(part.folder, [part]) for part in parts]
    _the_same(parts, lambda part: {"label_order": "visual" if "logical_text" in part.header else "logical"})
    if (foreign := [part for part in parts if not part.manifest]) and format != "folder":
        raise GlyphmillError(f"{foreign[0].folder} has no manifest, so it merges only into a folder. Export that.")
    counts = list(map(len, opened))
    manifest, renamed = merged_manifest.of_datasets(parts, counts)
    if _are_one_job(parts) and all(part.as_written for part in parts) and parts[0].manifest:
        manifest = merged_manifest.of_job(parts[0].manifest)
    columns = tables.ordered(name for part in parts for name in part.header if name)
    arrangement = choose_arrangement(format, sum(counts) * len(parts[0].file_columns), _BLOCK_ROWS)
    if format != "folder" and format == parts[0].arrangement.format:
        arrangement = arrangement._replace(rows_a_file=parts[0].arrangement.rows_a_file)
    types = types_of_rows(chain.from_iterable(own.rows() for own in opened), columns, parts)
    manifest |= {"name": folder.name, "columns": columns, "column_types": names_of(types)}
    manifest["recipe"] = manifest["recipe"] | (files if foreign else {})  # It says which files have checksums.

    def blocks(saver: Saver, left: range) -> Generator[tuple[Block, Tally], None, None]:
        items = chain.from_iterable(map(_items, opened, renamed, _first_writers(parts)))
        for first, block in _blocks(items, left.start):
            rows = [item.row for item in block]
            contents = {column: [item.files[column] for item in block] for column in block[0].files}
            boxes = [item.boxes for item in block if item.boxes is not None]
            tally = Tally(len(rows), fonts={row.get("font_file", "") for row in rows})
            yield saver.save(first, rows, contents, boxes), tally

    written = append_blocks(blocks, folder, with_arrangement(manifest, arrangement), files, resume, progress)
    if foreign:  # Its rows do not say all that decides their pictures, so the result is OmniPrint's kind of dataset.
        for name in (MANIFEST, tables.CHECKSUMS):
            (folder / name).unlink()
    return written


def _parts(datasets: Sequence[Path], folder: Path) -> list[Part]:
    parts: dict[Path, Part] = {}
    for dataset in datasets:
        if folder.resolve().is_relative_to(dataset.resolve()):
            raise GlyphmillError(f"{folder} lies inside {dataset}, which is only read. Choose another place for it.")
        for part in whole_parts(dataset):
            if parts.setdefault(part.folder.resolve(), part) is not part:
                raise GlyphmillError(f"{part.folder} is given twice.")
    found = list(parts.values())
    if any(other_job(found[0], part) for part in found):
        return found
    found.sort(key=lambda part: part.arrangement.shard)
    if missing := missing_shards(found):
        warn(f"The job's {some(missing)} {'is' if len(missing) == 1 else 'are'} not among these.")
    return found


def _are_one_job(parts: Sequence[Part]) -> bool:
    return len(parts) == 1 > parts[0].arrangement.shards or (
        len(parts) == parts[0].arrangement.shards and not any(other_job(parts[0], part) for part in parts)
    )


def _files_of(part: Part) -> dict[str, Any]:
    """As the options that make them."""
    if (first := next(part.numbered_rows(), None)) is None:
        raise GlyphmillError(f"{part.folder / tables.LABELS} has no rows.")
    if "boxes_sha256" in (part.manifest or {}) and not part.has_boxes:
        raise GlyphmillError(f"{part.folder / tables.BOXES} is missing.")
    extension = PurePosixPath(first["image_name"]).suffix[1:]
    switches = {switch: column in part.header for column, switch in _SWITCHES.items()}
    return {"extension": extension, "output_boxes": part.has_boxes} | switches


def _the_same(parts: Sequence[Part], options_of: Callable[[Part], Mapping[str, Any]]) -> Mapping[str, Any]:
    first = options_of(parts[0])
    for part in parts[1:]:
        if other := [f"--{name}" for name, value in options_of(part).items() if value != first[name]]:
            advice = "" if "label_order" in first else " `glyphmill render` makes a copy of one that fits the other."
            raise GlyphmillError(f"{parts[0].folder} and {part.folder} differ in {some(other)}.{advice}")
    return first


def _first_writers(parts: Sequence[Part]) -> list[int]:
    """Another seed or other texts give other writers, who are numbered on from those before them."""
    keys, counts = [], Counter[Any]()
    for part in parts:
        own = part.manifest or {}
        keys.append(key := part.folder if "merged_from" in own else (own.get("seed"), own.get("texts_sha256")))
        cells = (row["writer"] for row in part.numbered_rows()) if "writer" in part.header else ()
        counts[key] = max(counts[key], max((n + 1 for n in map(whole_cell, cells) if n is not None), default=0))
    firsts = dict(zip(counts, accumulate(counts.values(), initial=0), strict=False))
    return [firsts[key] for key in keys]


def _items(dataset: StoredDataset, renamed: Renamed, first_writer: int) -> Iterator[Item]:
    for item in dataset.items():
        for column, data in () if dataset.parts[0].checksums.usable else item.files.items():
            if not if_whole(data):  # It must not get a checksum that vouches for it.
                raise GlyphmillError(f"{dataset.folder}: {item.row[column]} is damaged. See `glyphmill verify`.")
        if item.boxes is not None:
            del item.boxes["image_name"]
        if first_writer and (writer := whole_cell(item.row.get("writer", ""))) is not None:
            item.row["writer"] = str(first_writer + writer)
        yield item._replace(row=_with_names(item.row, renamed)) if any(renamed.values()) else item


def _with_names(row: Cells, renamed: Renamed) -> Cells:
    fonts, photos = renamed["fonts"], renamed["photos"]
    row = row | {name: photos.get(cell, cell) for name, cell in row.items() if name.endswith(PHOTO_COLUMN)}
    if is_page(row):
        page = page_of(row).with_photos(photos)
        texts = PageTexts(own._replace(cells=_with_fonts(own.cells, fonts)) for own in page.texts)
        row |= {TEXTS: str(texts), BLOCKS: str(page.blocks)}
    return _with_fonts(row, fonts)


def _with_fonts(given: Mapping[str, Any], fonts: Mapping[str, str]) -> dict[str, Any]:
    cells = {name: fonts.get(cell, cell) if name == "font_file" else cell for name, cell in given.items()}
    for column in filter(cells.get, SPAN_COLUMNS):
        spans = json.loads(cells[column])
        named = [own | {"file": fonts[own["file"]]} if own.get("file") in fonts else own for own in spans]
        cells[column] = json.dumps(named, ensure_ascii=False)
    return cells


def _blocks(items: Iterator[Item], first: int) -> Iterator[tuple[int, list[Item]]]:
    """Those from `first` on, each with its first index."""
    block, size = [], 0
    for item in islice(items, first, None):
        block.append(item)
        if (size := size + sum(map(len, item.files.values()))) > _BLOCK_BYTES or len(block) == _BLOCK_ROWS:
            yield first, block
            first, block, size = first + len(block), [], 0
    if block:
        yield first, block
