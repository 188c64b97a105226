import pytest

from glyphmill.text.sources.patterns import Pattern


def test_an_escaped_name_needs_no_list_of_words(run):
    """Amharic has none."""
    assert run(r"--pattern '\<word>' --language am --count 1").column("text") == ["<word>"]


def test_only_a_name_that_is_used_brings_its_words_into_the_hash():
    pytest.importorskip("wordfreq")
    assert len(Pattern("(a|<word>)", "de").content) > 10_000
    assert Pattern("(a|<marked>)", "de").content != Pattern("(a|<marked>)", "fr").content
    assert len(Pattern("[<word>]", "de").content) < 100
