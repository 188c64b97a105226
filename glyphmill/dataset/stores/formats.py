"""The packed formats, by the names that --format gives them. All three hold any label.

| Format | The folder gets | A sample is |
| --- | --- | --- |
| lmdb | `data.mdb` (so one folder a split) | `image-`, `label-`, `row-`, `mask-`, `cluster_mask-`, `boxes-000000001` |
| parquet | `NAME-000000.parquet` | `image`, `mask`, `cluster_mask`, the row's columns, `boxes` |
| webdataset | `NAME-000000.tar` | `000000000.png`, `.txt`, `.json`, `.mask.png`, `.cluster_mask.png`, `.boxes.json` |
"""

from glyphmill.dataset.stores.common import Store, extra
from glyphmill.dataset.stores.lmdb_store import LmdbStore
from glyphmill.dataset.stores.parquet_store import ParquetStore
from glyphmill.dataset.stores.tar_store import TarStore

PACKED: dict[str, type[Store]] = {"lmdb": LmdbStore, "parquet": ParquetStore, "webdataset": TarStore}


def check_installed(format: str) -> None:
    """Call this before anything is written: it names the extra that is missing."""
    if format in PACKED and (module := PACKED[format].needs):
        extra(module)
