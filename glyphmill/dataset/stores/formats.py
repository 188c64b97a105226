"""Writing any stream of samples as LMDB, Parquet or WebDataset.

    with packer("parquet", Path("export/data"), name="train") as packed:
        for item in dataset.items():
            packed.add(item)

An `Item` is `(row, files, boxes)`. The row's cells are strings, and its `text` is the label. `files` holds encoded
images by the column that names them (`image_name`, `mask_name`, `cluster_mask_name`), and the row holds those names,
for their endings. `boxes` is a dict, or left out. All items of a stream have the same columns and files.

| Format | The folder gets | A sample is |
| --- | --- | --- |
| lmdb | `data.mdb` (so one folder a split) | `image-`, `label-`, `row-`, `mask-`, `cluster_mask-`, `boxes-000000001` |
| parquet | `NAME-000000.parquet` | `image`, `mask`, `cluster_mask`, the row's columns, `boxes` |
| webdataset | `NAME-000000.tar` | `000000000.png`, `.txt`, `.json`, `.mask.png`, `.cluster_mask.png`, `.boxes.json` |

All three hold any label. Files of the same names are replaced, so the caller sees that the folder is free.
"""

from pathlib import Path
from typing import NamedTuple

from glyphmill.dataset.stores.common import ROWS_A_FILE, Item, Packer, PackReader, extra
from glyphmill.dataset.stores.lmdb_store import LmdbPacker, LmdbReader
from glyphmill.dataset.stores.parquet_store import ParquetPacker, ParquetReader
from glyphmill.dataset.stores.tar_store import TarPacker, TarReader

__all__ = ["PACKED", "Item", "check_installed", "packer"]


class Format(NamedTuple):
    packer: type[Packer]
    reader: type[PackReader]
    needs: str | None


PACKED = {
    "lmdb": Format(LmdbPacker, LmdbReader, "lmdb"),
    "parquet": Format(ParquetPacker, ParquetReader, "pyarrow"),
    "webdataset": Format(TarPacker, TarReader, None),
}


def check_installed(format: str) -> None:
    """Call this before anything is written: it names the extra that is missing."""
    if format in PACKED and (module := PACKED[format].needs):
        extra(module)


def packer(format: str, folder: Path, name: str = "part", rows_a_file: int = ROWS_A_FILE, first_key: int = 0) -> Packer:
    check_installed(format)
    return PACKED[format].packer(folder, name, rows_a_file, first_key)
