"""croissant.json: the export in MLCommons' Croissant 1.1, from which search engines and `mlcroissant` read it."""

import json
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from glyphmill.exporting.huggingface.citations import BIBTEX
from glyphmill.exporting.huggingface.description import TAGS, Column, Description, files_of

_TERMS = (
    "arrayShape citeAs column containedIn equivalentProperty extract field fileObject fileProperty fileSet format "
    "includes isArray isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
)
# The standard's own, in whole. These addresses are names, which nothing fetches.
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: {"@id": f"cr:{term}", "@type": "@json"} for term in ("data", "examples")},
    **{term: {"@container": "@language"} for term in ("name", "description")},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
_TYPES = {
    "image": "sc:ImageObject",
    "string": "sc:Text",
    "bool": "sc:Boolean",
    "int64": "cr:Int64",
    "uint64": "cr:UInt64",
    "float64": "cr:Float64",
}


def croissant(about: Description) -> bytes:
    """Each part is a record set of its own, so that a reader opens only that part's files."""
    dataset = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": about.name,
        "description": about.summary,
        "version": "1.0.0",
        "datePublished": datetime.now(UTC).date().isoformat(),
        **({"license": about.licence_address} if about.licence else {}),
        **({"inLanguage": about.languages} if about.languages else {}),
        "keywords": [*TAGS, *about.tasks],
        "citeAs": BIBTEX,
        "distribution": [
            {"@type": "cr:FileSet", **_named(f"{part}-files"), "includes": files_of(part)}
            | {"encodingFormat": "application/x-parquet"}
            for part in about.parts
        ],
        "recordSet": [
            {"@type": "cr:RecordSet", **_named(part), "description": f"The images of the split {part}."}
            | {"field": [_field(part, column) for column in about.columns]}
            for part in about.parts
        ],
    }
    return f"{json.dumps(dataset, indent=1)}\n".encode()


def _named(*names: str) -> dict[str, str]:
    return {"@id": "/".join(quote(name, safe="") for name in names), "name": names[-1]}


def _field(part: str, column: Column, key: Column | None = None) -> dict[str, Any]:
    """Of a column, or of one key of its boxes."""
    own = key or column
    field: dict[str, Any] = {"@type": "cr:Field", **_named(part, column.name, *([key.name] if key else []))}
    field |= {"description": own.meaning} if own.meaning else {}
    field |= {"isArray": True, "arrayShape": ",".join(["-1"] * own.depth)} if own.depth else {}
    if own.keys:
        return field | {"subField": [_field(part, column, key) for key in own.keys]}
    source = {"fileSet": {"@id": f"{part}-files"}, "extract": {"column": column.name}}
    if key or own.dtype == "image":
        source["transform"] = {"jsonPath": f"['{key.name if key else 'bytes'}']"}
    return field | {"dataType": _TYPES[own.dtype], "source": source}
