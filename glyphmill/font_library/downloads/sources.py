"""metadata/sources.tsv: where each font of a download folder came from."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from glyphmill.errors import GlyphmillError
from glyphmill.system.text_files import read_text

SOURCES_FILE = Path("metadata", "sources.tsv")


class SourceRow(NamedTuple):
    font_file: str
    source: str
    original_name: str
    license: str
    license_file: str
    category: str


def read_sources(folder: Path) -> dict[str, list[SourceRow]]:
    """The rows by source; none if nothing was downloaded to the folder."""
    path = folder / SOURCES_FILE
    if not path.exists():
        return {}
    refusal = GlyphmillError(
        f"{path} is not a table of {', '.join(SourceRow._fields)}. Move it away, or use another folder."
    )
    try:
        table = [cells for cells in csv.reader(io.StringIO(read_text(path)), csv.excel_tab) if "".join(cells).strip()]
    except csv.Error:
        raise refusal from None
    if table[:1] != [list(SourceRow._fields)] or any(len(cells) != len(table[0]) for cells in table):
        raise refusal
    by_source: dict[str, list[SourceRow]] = {}
    for row in map(SourceRow._make, table[1:]):
        by_source.setdefault(row.source, []).append(row)
    return by_source


def table_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """As all tables in metadata/ are spelled."""
    text = io.StringIO()
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="backslashreplace")
