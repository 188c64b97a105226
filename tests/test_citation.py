import yaml

from glyphmill.version import __version__
from tests.support import ROOT

CITATION = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))


def test_it_names_this_version():
    assert CITATION["version"] == __version__
