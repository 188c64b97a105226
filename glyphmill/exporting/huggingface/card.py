"""The dataset card: README.md, whose front matter tells `datasets` and the Hub what the folder holds."""

import json
from collections.abc import Sequence
from typing import Any

from glyphmill.exporting.huggingface.citations import BIBTEX
from glyphmill.exporting.huggingface.description import TAGS, Column, Description, files_of
from glyphmill.exporting.huggingface.markup import code_block, document, folded, front_matter, plain, table
from glyphmill.text.languages import primary

_SIZES = ("1K", "10K", "100K", "1M", "10M", "100M", "1B", "10B", "100B", "1T")
# Every load reads the front matter, slowly. The Parquet files hold the same features.
MOST_CLASSES_LISTED = 10_000
_NOT_GLYPHMILLS = "The maker added this column."


def card(
    about: Description, pictures: Sequence[str], parting: str, remaking: Sequence[str], credits: Sequence[str]
) -> bytes:
    """The other arguments are paragraphs of Markdown."""
    licence = (
        f"The maker of this dataset shares it under [{about.licence}]({about.licence_address})."
        if about.licence
        else "The maker has not chosen a licence for this dataset."
    )
    return document(
        [
            front_matter(_facts(about)),
            f"# {plain(about.name)}",
            plain(about.summary),
            *pictures,
            "## Loading",
            code_block("python", _example(about)),
            "On the Hub, give the repository's name in place of the folder's. `streaming=True` reads rows as needed.",
            "## Splits",
            _splits(about),
            parting,
            "## Columns",
            *_columns(about.columns),
            "## How it was made",
            *remaking,
            "## Licences",
            f"{licence} What went into it keeps its own terms, which were read from the files and may be incomplete.",
            *credits,
            "## Citation",
            "Please cite glyphmill and the two papers whose methods it builds on.",
            code_block("bibtex", BIBTEX),
        ]
    )


def _facts(about: Description) -> dict[str, Any]:
    splits = [{"name": part, "num_bytes": about.bytes_in[part], "num_examples": n} for part, n in about.parts.items()]
    info: dict[str, Any] = {"splits": splits}
    if sum(len(own.classes) for own in about.columns) <= MOST_CLASSES_LISTED:
        info = {"features": [{"name": own.name, **_feature(own)} for own in about.columns]} | info
    files = [{"split": part, "path": files_of(part)} for part in about.parts]
    return {
        "pretty_name": about.name,
        "license": about.licence and about.licence.lower(),
        "language": sorted(set(map(primary, about.languages))),
        "language_bcp47": [own for own in about.languages if own != primary(own)],
        "task_categories": about.tasks,
        "size_categories": [size_category(about.size)],
        "annotations_creators": ["machine-generated"],
        "tags": TAGS,
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": info,
    }


def size_category(count: int) -> str:
    at = len(str(count)) - len("999")
    return "n<1K" if at < 1 else "n>1T" if at >= len(_SIZES) else f"{_SIZES[at - 1]}<n<{_SIZES[at]}"


def _feature(column: Column) -> dict[str, Any]:
    if column.classes:
        return {"dtype": {"class_label": {"names": {str(at): name for at, name in enumerate(column.classes)}}}}
    value: Any = [{"name": key.name, **_feature(key)} for key in column.keys] or column.dtype
    for _ in range(column.depth):
        value = {"list": value}
    return value if column.depth else {"dtype": value}


def _example(about: Description) -> str:
    part = next(iter(about.parts))
    lines = [
        "from datasets import load_dataset\n",
        f"dataset = load_dataset({json.dumps(about.name, ensure_ascii=False)})  # the folder that holds this file",
        f'row = dataset["{part}"][0]',
        'print(row["image"].size, row["text"])',
    ]
    for own in about.columns:
        if own.classes:
            lines.append(f'print(dataset["{part}"].features["{own.name}"].int2str(row["{own.name}"]))')
    if boxes := next((own.name for own in about.columns if own.keys), None):
        lines.append(f'print([box["polygon"] for box in row["{boxes}"]])')
    return "\n".join(lines)


def _splits(about: Description) -> str:
    counts = {"Images": about.parts} | ({"Classes": about.classes_in} if about.classes_in else {})
    return table(["Split", *counts], ([part, *(f"{own[part]:,}" for own in counts.values())] for part in about.parts))


def _columns(columns: Sequence[Column]) -> list[str]:
    def listed(some: Sequence[Column]) -> str:
        rows = ([plain(own.name), _type(own), plain(own.meaning or _NOT_GLYPHMILLS)] for own in some)
        return table(["Column", "Type", "Meaning"], rows)

    first = [own for own in columns if own.dtype in ("image", "struct") or own.classes or own.name == "text"]
    others = [own for own in columns if own not in first]
    return [
        listed(first),
        "The other columns say how each image was made, some in the words of an instruction to glyphmill. A null "
        "means that the setting does not apply to that image. An em is the size of the font.",
        folded(f"{len(others)} more columns", listed(others)),
    ]


def _type(column: Column) -> str:
    if column.classes:
        return f"class label, of {len(column.classes):,}"
    own = f"({', '.join(key.name for key in column.keys)})" if column.keys else column.dtype
    return "list of " * column.depth + own
