"""A dataset, read once, as one page that needs no other file."""

import base64
import hashlib
import html
import json
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from string import Template
from typing import Any

from glyphmill.dataset.cells import ROW, columns_of, label_column, neutral_values
from glyphmill.dataset.columns import TEXT_COLUMNS
from glyphmill.dataset.links import check_place
from glyphmill.dataset.manifest import assets
from glyphmill.dataset.reading import StoredDataset, open_dataset
from glyphmill.dataset.stores.common import FIELDS, Cells
from glyphmill.dataset.subset import Subset
from glyphmill.dataset.write.appending import Progress
from glyphmill.errors import GlyphmillError
from glyphmill.page import BLOCKS, TEXTS
from glyphmill.report.command import commands
from glyphmill.report.coverage import PAGE_FONTS, Coverage, with_page_fonts
from glyphmill.report.grid import Reservoir, examples, grid_cells, needs_of
from glyphmill.report.histograms import Histogram
from glyphmill.report.licences import Licences
from glyphmill.report.scores import WRONG, Scores
from glyphmill.scoring.score import Scoring
from glyphmill.system.replacing import check_replaceable, drafted
from glyphmill.values import SPAN_COLUMNS

SAMPLE_SIZE = 2000
_HERE = Path(__file__).parent
_MARK = '<meta name="generator" content="glyphmill report">'
_BLOCK_ROWS = 2048
_MOST_FAILURES = 500  # that are shown besides those in the sample
_NO_FACTORS = (ROW, *FIELDS, "noise_seed", "unicode_code_point", PAGE_FONTS, *SPAN_COLUMNS)


def write_report(folder: Path, path: Path, options: Mapping[str, Any], progress: Progress) -> tuple[int, int]:
    """How many images the page shows, and how many rows it counts. `options` are the command's flags."""
    dataset = open_dataset(folder)
    check_place(path, folder, "--output")
    if path.suffix.lower() not in (".html", ".htm"):
        raise GlyphmillError(f"--output: the report is an HTML page, so {path} must end in .html.")
    check_replaceable(path, _MARK, "report")
    if not len(dataset):
        raise GlyphmillError(f"{folder} has no rows.")
    scores = Scores(Scoring(dataset, options["predictions"], options)) if options["predictions"] else None
    data = _surveyed(dataset, options["where"] or (), options["count"], scores, progress)
    data["commands"] = commands(dataset, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafted(path, f".{path.name}.{os.getpid()}.part") as draft:
        draft.write_bytes(_page(folder.resolve().name, data).encode(errors="backslashreplace"))
    return len(data["images"]), data["count"]


def _surveyed(
    dataset: StoredDataset, where: Sequence[str], most_images: int | None, scores: Scores | None, progress: Progress
) -> dict[str, Any]:
    label, subset, neutral = label_column(dataset), Subset(dataset, where), neutral_values(dataset)
    sample, coverage, count = Reservoir(most_images or SAMPLE_SIZE), Coverage(label), 0
    failures = Reservoir(min((most_images or SAMPLE_SIZE) + 1, 2 * _MOST_FAILURES) // 2)
    added, completed = (scores.columns, scores.added_to) if scores else ([], iter)
    names, has_pages = [*columns_of(dataset), *added], TEXTS in dataset.columns
    names = [PAGE_FONTS if name == TEXTS else name for name in names if name != BLOCKS]

    def all_rows() -> Iterator[tuple[int, Cells]]:
        return ((number, with_page_fonts(row) if has_pages else row) for number, row in completed(subset))

    histograms = {name: Histogram(name, is_text=name in (*TEXT_COLUMNS, *added)) for name in names}
    rows = all_rows()
    while block := dict(islice(rows, _BLOCK_ROWS)):
        sample.add(block.items())
        failures.add(own for own in block.items() if scores and own[1][scores.result] == WRONG)
        for name, histogram in histograms.items():
            histogram.add([row[name] for row in block.values()])
        coverage.add(list(block.values()))
        count += len(block)
        progress(max(block) + 1, len(dataset))
    if not count:
        raise GlyphmillError(f"No row of {dataset.folder} meets --where {shlex.join(where)}.")
    columns = [
        histogram.described() | {"hidden": name in (*_NO_FACTORS, *added), "neutral": neutral.get(name)}
        for name, histogram in histograms.items()
    ]
    labels = list(histograms[label].values or ())
    # Labels that hardly recur, as lines of text do, are no classes.
    classes = labels if len(labels) * 2 <= count else ()
    charts = [column for column in columns if not column["hidden"]]
    needs, drawn = needs_of(label, classes, coverage.occurrences, coverage.images, charts), sample.shuffled()
    wanted = {**dict(failures.shuffled()), **examples(needs, chain(drawn, all_rows()))}
    manifest, licences = dataset.manifest, Licences()
    about = [f"seed {manifest['seed']}"] if manifest and "merged_from" not in manifest else []
    files = {n: f for part in dataset.parts if part.manifest for n, f in assets(part.manifest, "fonts").items()}
    return {
        "count": count,
        "subset": f"Only the rows where {shlex.join(where)}: {count:,} of {len(dataset):,}." if where else "",
        "about": about,
        "label": label,
        "columns": columns,
        "images": grid_cells(dataset, names, wanted, drawn, most_images),
        "score": scores and scores.described(),
        "characters": coverage.characters(),
        "fonts": [font | licences.of(files.get(font["file"])) for font in coverage.fonts()],
        "unused_fonts": len(files.keys() - coverage.images.keys()),
    }


def _page(name: str, data: dict[str, Any]) -> str:
    def text(file: str) -> str:
        return (_HERE / file).read_text(encoding="utf-8")

    script = "".join(map(text, ("basics.js", "filters.js", "grid.js", "counts.js", "scores.js")))
    return Template(text("page.html")).substitute(
        name=html.escape(name),
        style=text("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no < in it, no label can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
