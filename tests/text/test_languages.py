import pytest

from glyphmill.text.languages import language_tag, letters, script


@pytest.mark.parametrize(
    ("typed", "tag", "written_in"),
    [
        ("pt_br", "pt-BR", "Latn"),
        ("DEU", "de", "Latn"),
        ("iw", "he", "Hebr"),
        ("sr", "sr", "Cyrl"),
        ("sr-latn-rs", "sr-Latn-RS", "Latn"),
        ("zh_tw", "zh-TW", "Hant"),
        ("cmn", "cmn", "Hans"),
        ("de-CH-1996", "de-CH-1996", "Latn"),
        ("es-419", "es-419", "Latn"),
        ("qaa-Cyrl", "qaa-Cyrl", "Cyrl"),
        ("sux", "sux", ""),
    ],
)
def test_tags_and_their_scripts(typed, tag, written_in):
    assert language_tag(typed) == language_tag(tag) == tag and script(tag) == written_in


@pytest.mark.parametrize(("typed", "said"), [("German", "Did you mean de"), ("xx", "such as"), ("\udcff", "such as")])
def test_what_is_no_tag_is_refused(typed, said):
    with pytest.raises(ValueError, match=said):
        language_tag(typed)


def test_letters_follow_script_and_region():
    assert "".join(letters(None)) == "abcdefghijklmnopqrstuvwxyz"
    assert set(letters("de-AT")) - set(letters("de-CH")) == {"ß"}
    assert "ж" in letters("sr") and "ž" in letters("sr-Latn") and letters("sr-ME") == letters("sr-Latn")
    assert not letters("ur-Deva") and not letters("sux")
