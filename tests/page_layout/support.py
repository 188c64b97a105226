"""Pages from templates that are written in the tests."""

import json
from pathlib import Path

from glyphmill.dataset.sources.synthesis import synthesis_of
from glyphmill.page import page_of
from glyphmill.recipes.recipe import build_recipe


def source(template, records=None, **options):
    """In the working folder, which is the test's own."""
    if "\n" in template:
        Path("page.toml").write_text(template, encoding="utf-8")
        template = "page.toml"
    if records:
        Path("records.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        options["records"] = "records.jsonl"
    fonts = {} if "language" in options or "font" in options else {"font": "notosans.ttf"}
    return synthesis_of(build_recipe({"template": template, "random_seed": 0, **fonts, **options}))


def pages(template, records=None, count=1, **options):
    return [page_of(row) for row in source(template, records, **options).rows(range(count))]


def lines(page, kind=None):
    return [own.text for own in page.texts if kind in (None, page.blocks[own.block].kind)]
