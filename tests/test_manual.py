"""The manual is whole: each page can be found, its reference tables are complete, and its commands run."""

import re
import shutil

import pytest

from glyphmill.text.sources.check_digits import CHECKS
from glyphmill.text.sources.named.catalogue import NAMES
from tests.test_docs import ROOT, blocks

DOCS = ROOT / "docs"


def test_links_lead_from_the_readme_to_every_page():
    reached = [ROOT.resolve() / "README.md"]
    for page in reached:
        targets = re.findall(r"\]\((?!https?:)([^)#]+\.md)", page.read_text(encoding="utf-8"))
        reached += {(page.parent / target).resolve() for target in targets} - {*reached}
    assert [page.name for page in DOCS.glob("*.md") if page.resolve() not in reached] == []


def test_text_md_names_every_pattern_and_check_digit():
    page = (DOCS / "text.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", page, re.MULTILINE))
    assert [name for name in NAMES if f"`{name}`" not in first_cells] == []
    assert [name for name in CHECKS if f"`<{name}:" not in first_cells] == []


def test_the_glossary_is_in_alphabetical_order():
    terms = re.findall(r"^## (.+)", (DOCS / "glossary.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert len(terms) > 1 and terms == sorted(terms)


@pytest.mark.parametrize("page", ["text", "corpus", "words-and-lines", "styles", "fonts", "true-labels"])
def test_the_commands_that_draw_run(run, page):
    shutil.copy(ROOT / "LICENSE", ".")
    lines = re.findall(r"^glyphmill ((?:preview|--).*?)(?:  #.*)?$", "".join(blocks(f"docs/{page}.md", "sh")), re.M)
    assert lines
    for line in lines:
        assert run.status(f"{line} --count 2 -rsd 0") == 0, run.err
