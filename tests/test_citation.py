import yaml

from glyphmill.exporting.huggingface.citations import BIBTEX
from glyphmill.version import __version__
from tests.support import ROOT

CITATION = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))


def test_it_names_this_version():
    assert CITATION["version"] == __version__


def test_a_dataset_card_cites_the_same_works():
    entries = BIBTEX.replace("{", "").replace("}", "").split("@")[1:]
    for entry, work in zip(entries, [CITATION, *CITATION["references"]], strict=True):
        authors = (own.get("name") or f"{own['family-names']}, {own['given-names']}" for own in work["authors"])
        facts = [work[key] for key in ("title", "year", "url", "journal", "collection-title", "version") if key in work]
        assert [fact for fact in (" and ".join(authors), *facts) if str(fact) not in entry] == []
