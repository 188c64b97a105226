"""Which samples a folder holds, what their files are called and how they are stored."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from glyphmill.dataset.stores.common import ROWS_A_FILE

# Past this many loose files, listing and copying one folder gets slow.
MOST_FILES_IN_ONE_FOLDER = 1_000_000
ROWS_A_SUBFOLDER = 10_000
SHARDS = "shard-*-of-*"
_INDEX = re.compile(r"_(\d{1,18})(?:_mask|_clusters)?\.\w+$")


class Arrangement(NamedTuple):
    """The manifest's `layout`. Format 1 has none, and means these defaults."""

    format: str = "folder"
    rows_a_file: int = 0  # or a subfolder; 0 if they are all in one
    shard: int = 0
    shards: int = 0  # 0 if this is the whole dataset

    def indices(self, count: int) -> range:
        """Of a job of `count` samples."""
        shards = self.shards or 1
        return range(self.shard * count // shards, (self.shard + 1) * count // shards)

    @property
    def shard_name(self) -> str:
        return f"shard-{self.shard:05d}-of-{self.shards:05d}"

    def file_name(self, dataset: str, index: int, ending: str) -> str:
        subfolder = f"{index // self.rows_a_file:05d}/" if self.rows_a_file and self.format == "folder" else ""
        return f"{subfolder}{dataset}_{index}{ending}"


def arrangement_of(manifest: Mapping[str, Any] | None) -> Arrangement:
    return Arrangement(**(manifest or {}).get("layout", {}))


def choose_arrangement(format: str, files: int, rows_a_block: int) -> Arrangement:
    """A packed file is what an interrupted run does again, so it holds fewer samples when they are large."""
    if format == "folder":
        return Arrangement(format, ROWS_A_SUBFOLDER if files > MOST_FILES_IN_ONE_FOLDER else 0)
    return Arrangement(format, 0 if format == "lmdb" else min(ROWS_A_FILE, 100 * rows_a_block))


def file_endings(options: Mapping[str, Any]) -> dict[str, str]:
    """Of each file of a sample, by the column that names it."""
    endings = {"image_name": f".{options['extension']}"}
    if options.get("output_mask"):
        endings["mask_name"] = f"_mask.{options['extension']}"
    if options.get("output_cluster_mask"):
        endings["cluster_mask_name"] = "_clusters.png"
    return endings


def index_in(name: str) -> int | None:
    """The sample's index, from the name of one of its files."""
    return int(found[1]) if (found := _INDEX.search(name)) else None
