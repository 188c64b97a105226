"""Tags to spans, and spans that follow their text."""

import html
import random
import re

import pytest

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.text.markup import parsed
from glyphmill.text.sources.corpus.documents import read_documents
from glyphmill.text.sources.corpus.stretches import Stretch


def shown(text, spans):
    return [(text[span.start : span.end], span.styles) for span in spans or ()]


@pytest.mark.parametrize(
    ("marked", "label", "spans"),
    [
        ("a <b>b <i>c</i></b>", "a b c", [("b ", "bold"), ("c", "bold italic")]),
        ("<B>a<i>b</b>c</I>", "abc", [("a", "bold"), ("b", "bold italic"), ("c", "italic")]),
        ("1 < 2 > 0 & P<<1 &lt;b&gt; &amp;lt;", "1 < 2 > 0 & P<<1 <b> &lt;", []),
        ("<sc>Straße so</sc>", "STRASSE so", [("TRASSE", "small_caps")]),
        ("<sc>NATO</sc>", "NATO", [("NATO", "small_caps")]),
        ("a<sup>,</sup> b<sub>'</sub>", "a, b'", []),
        ("a<u> </u>b", "a b", []),
        ("<b>e</b>\u0301e", "ée", [("é", "bold")]),
        ("كتا<b>ب</b> <b>ل</b>ام", "كتاب لام", [("ب", "bold"), ("لا", "bold")]),
        ("क्<b>षि</b>ति ក្<b>រ</b>ង เ<b>ก</b>ม", "क्षिति ក្រង เกม", [("क्षि", "bold"), ("ក្រ", "bold"), ("เก", "bold")]),
    ],
)
def test_tags(marked, label, spans):
    found = parsed(marked, "--text", None)
    assert (found.text, shown(*found)) == (label, spans)


def test_whatever_html_escapes_comes_back():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices(["<", ">", "&", "b", "/", "lt;", "<b>", "&amp;", " "], k=8))
        assert parsed(html.escape(text, quote=False), "--text", None) == (text, None)


@pytest.mark.parametrize(
    ("marked", "cause"),
    [("<b>a", "<b> is never closed"), ("a</b>", "</b> closes nothing"), ("a<br>", "<br> is no tag"),
     ("x<y", "Write &lt;"), ("<b=2>a</b>", "no tag"), ("<size=9>a</size>", "from 0.5 to 2"),
     ("<size>a</size>", "as in <size=1.5>"), ("<b>" * 11 + "a", "more than 10"), ("<b></b>", "no visible character")],
)  # fmt: skip
def test_a_mistake_is_named(run, marked, cause):
    assert cause in run.refused(f"--markup --text '{marked}'")


def test_without_the_flag_tags_are_text():
    row = Synthesizer(text="<b>a</b> &lt;")[0].row
    assert row["text"] == "<b>a</b> &lt;"
    assert "spans" not in row


def test_spans_follow_their_words_through_case_signs_and_lines(tmp_path):
    (path := tmp_path / "list.txt").write_text("<b>maß</b>\n\u200b<u>fuß</u>\nder\nmaße\n")
    options = {"words_per_line": (1, 6), "punctuation": 0.5, "case": ["upper", "title", "keep"], "count": 60}
    for row in Synthesizer(dict=path, markup=True, random_seed=0, **options).source.sampler.rows(range(60)):
        found = re.findall(r"\b(?:ma|fu)(?:ß|ss)\b", row["text"], re.IGNORECASE)
        assert shown(row["text"], row["spans"]) == [(w, "bold" if w[0] in "mM" else "underline") for w in found]


@pytest.mark.parametrize("source", ["textfile", "dict", "words", "corpus"])
def test_every_file_of_texts_takes_markup(tmp_path, source):
    (path := tmp_path / "own.txt").write_text("<b>mill</b>\n\n<sc>Race</sc>\n")
    samples = Synthesizer(**{source: path}, markup=True, count=12, random_seed=0)
    found = {(own.row["text"], *shown(own.row["text"], own.row["spans"])) for own in samples}
    assert found == {("mill", ("mill", "bold")), ("RACE", ("ACE", "small_caps"))}
    assert set("millRACE") <= set(samples.characters)


@pytest.mark.parametrize("paragraph", ["\n\n", "\f", "\u2029"])
def test_a_corpus_is_cut_by_its_plain_text_and_a_style_goes_on_in_the_next_line(tmp_path, paragraph):
    (path := tmp_path / "book.txt").write_text(f"aa bb <i>cc dd ee ff gg</i> hh <b>ii{paragraph}jj kk ll", "utf-8")
    rows = [own.row for own in Synthesizer(corpus=path, markup=True, length=(1, 8), words_per_line=3, count=4)]
    assert [(row["text"], shown(row["text"], row["spans"])) for row in rows] == [
        ("aa bb cc", [("cc", "italic")]),
        ("dd ee ff", [("dd ee ff", "italic")]),
        ("gg hh ii", [("gg", "italic"), ("ii", "bold")]),
        ("jj kk ll", []),
    ]


def test_in_a_corpus_a_tag_may_be_cut_by_the_reading_but_not_by_the_end_of_the_file(tmp_path):
    (path := tmp_path / "book.txt").write_text("<size=1.5>a</size> " * 300)
    (document,) = read_documents([str(path)]).documents
    assert all(set(Stretch(document, offset, None, markup=True).text) == {"a", " "} for offset in range(19))
    path.write_text("aa bb cc when x<y")
    with pytest.raises(GlyphmillError, match="<y is no tag"):
        Synthesizer(corpus=path, markup=True)


def test_a_function_gives_markup_and_its_mistakes_are_named():
    row = Synthesizer(text=lambda _: "m<sup>2</sup>", markup=True)[0].row
    assert (row["text"], shown(row["text"], row["spans"])) == ("m2", [("2", "superscript")])
    with pytest.raises(GlyphmillError, match="never closed"):
        Synthesizer(text=lambda _: "m<sup>2", markup=True)


def test_a_soft_hyphen_that_goes_moves_the_spans():
    row = Synthesizer(text="wa\xadter <b>mill</b>", markup=True, wrap=30)[0].row
    assert (row["text"], shown(row["text"], row["spans"])) == ("water mill", [("mill", "bold")])
