import random
import textwrap
import unicodedata
from itertools import accumulate, pairwise

import pytest
import regex
from fontTools.ttLib import TTFont

from glyphmill import GlyphmillWarning
from tests.support import FONTS
from tests.text.sources.corpus.support import GERMAN, lines, prose, rows, saved

# Each as its words, with the signs that cling to them.
UNSPACED = {
    "th": "วัน นี้ อากาศ ดี มาก เรา จึง ไป เที่ยว ทะเล กับ เพื่อน และ กิน อาหาร อร่อย",
    "km": "ខ្ញុំ ចង់ ទៅ ផ្សារ ទិញ ត្រី និង បន្លែ សម្រាប់ គ្រួសារ",
    "am": "ዛሬ፡ ጠዋት፡ ወደ፡ ገበያ፡ ሄጄ፡ ብዙ፡ ነገር፡ ገዛሁ።",
    "zh": "他 说： “今 天 天 气 很 好， 我 们 去 （公 园） 吧。”",
    "ja": "今 日 は 「雨」 で す が、 駅 ま で 歩 き ま す。",
}


@pytest.mark.parametrize("seed", range(4))
def test_the_lines_of_a_small_file_give_it_back(seed):
    text, chance = prose(1500, seed), random.Random(seed)
    low = chance.randint(1, 40)
    high = low + chance.randint(10, 40)
    cut = lines(saved(text), 100, length=(low, high), random_seed=seed)
    assert text.startswith(" ".join(cut) + " ")
    assert all(low <= len(line) <= high for line in cut)


def test_a_large_file_is_read_in_passages_from_all_over():
    text = prose(60_000)
    cut = rows(saved(text), 400)
    assert all(row["text"] == text[row["document_start"] : row["document_end"]] for row in cut)
    for at, (before, after) in enumerate(pairwise(cut), 1):
        assert (after["document_start"] == before["document_end"] + 1) == bool(at % 20)
    assert all(text[row["document_start"] - 1] == " " for row in cut)
    assert {row["document_start"] * 10 // len(text) for row in cut} == set(range(10))
    assert len({row["text"] for row in cut}) == 400
    assert rows("book.txt", 1, random_seed=1)[0]["document_start"] != cut[0]["document_start"]


def test_long_lines_follow_each_other_too():
    text = prose(20_000)
    assert " ".join(lines(saved(text), 20, length=(900, 1000))) in f"{text} {text}"


@pytest.mark.parametrize("language", UNSPACED)
@pytest.mark.parametrize("size", [2000, 20_000])
def test_scripts_without_spaces_break_between_words(language, size):
    words = UNSPACED[language].split()
    words *= size // len("".join(words))
    text, legal = "".join(words), set(accumulate(map(len, words), initial=0))
    for row in rows(saved(text), 60, length=(6, 20), language=language):
        assert {row["document_start"], row["document_end"]} <= legal
        assert row["text"] == text[row["document_start"] : row["document_end"]]


def test_a_line_that_was_wrapped_in_the_file_gains_no_space_in_chinese():
    text = "".join(UNSPACED["zh"].split()) * 20
    wrapped = "\n".join(text[at : at + 7] for at in range(0, len(text), 7))
    cut = lines(saved(wrapped), 20, length=(5, 15))
    assert text.startswith("".join(cut))
    assert not any(line[0] in "，。：）”" for line in cut)


def test_words_are_counted_in_any_script():
    assert {len(line.split()) for line in lines(saved(prose(900)), words_per_line=(3, 5))} == {3, 4, 5}
    amharic = "".join(UNSPACED["am"].split()) * 40
    assert {len(regex.findall(r"\w+", line)) for line in lines(saved(amharic), words_per_line=3)} == {3}


def test_a_paragraph_ends_its_line_unless_that_would_be_too_short():
    name = saved("Chapter One\n\nIt was a dark\nand stormy night.\n \n\nAll slept.\n")
    assert lines(name, 3, line_width=40) == ["Chapter One", "It was a dark and stormy night.", "All slept."]
    assert lines(name, 1, length=(40, 60)) == ["Chapter One It was a dark and stormy night."]


def test_a_width_is_filled_in_the_font_of_each_image():
    text, fonts = prose(1500), ["notosans.ttf", "notoserif.ttf"]
    options = {"font": fonts, "line_width": 12, "case": ["keep", "upper"], "font_weight": 400}
    cut = rows(saved(text), 60, **options)
    opened = {name: TTFont(FONTS / name) for name in fonts}

    def width(line, row):
        font = opened[row["font_file"]]
        glyphs = map(font.getBestCmap().get, map(ord, line.upper() if row["text"].isupper() else line))
        return sum(font["hmtx"][glyph][0] for glyph in glyphs) / font["head"].unitsPerEm

    assert text.startswith(" ".join(row["text"] for row in cut).lower())
    for row, following in pairwise(cut):  # Kerning is left out here.
        assert width(row["text"], row) < 12.3
        assert width(f"{row['text']} {following['text'].lower().split()[0]}", row) > 11.9


def test_hyphens_stand_between_syllables_and_lose_no_letter():
    syllables = (
        "Stadt-ver-wal-tung ver-öf-fent-lich-te ges-tern aus-führ-li-che Un-ter-su-chun-gen über Was-ser-ver-sor-gung "
        "be-nach-bar-ten Ge-mein-den Ver-schie-de-ne Sach-ver-stän-di-ge emp-fah-len da-r-auf-hin um-fang-rei-che "
        "Er-neu-e-run-gen sämt-li-cher Lei-tun-gen ob-wohl nie-mand not-wen-di-gen Aus-ga-ben über-neh-men woll-te"
    )
    legal = {
        (word[:at].replace("-", ""), word[at:].replace("-", ""))
        for word in syllables.split()
        for at in range(len(word))
        if word[at] == "-"
    }
    cut = lines(saved(GERMAN * 20), 100, length=(25, 40), language="de", hyphenation=1)
    broken = [(line.split()[-1][:-1], after.split()[0].strip(".,")) for line, after in pairwise(cut) if line[-1] == "-"]
    assert len(broken) > 30
    assert set(broken) <= legal
    assert (GERMAN * 20).startswith("\n".join(cut).replace("-\n", "").replace("\n", " ").rstrip("-"))
    assert all(25 <= len(line) <= 40 for line in cut)
    assert not any("-" in line for line in lines("book.txt", length=(25, 40), language="de", hyphenation=0))


def test_without_a_language_only_soft_hyphens_break_a_word():
    with pytest.warns(GlyphmillWarning, match="no --language"):
        assert not any("-" in line for line in lines(saved(GERMAN), hyphenation=1))
    name = saved("aaaa bbb\xadccc\xadddd eee\xad\nfff")
    assert lines(name, 2, length=(11, 12), hyphenation=1)[0] == "aaaa bbbccc-"
    assert lines(name, 1, line_width=50) == ["aaaa bbbcccddd eeefff"]


def test_a_line_ends_at_a_no_break_space_only_if_it_must():
    assert set(lines(saved("ab cd\xa0ef " * 50), length=(2, 6))) == {"ab", "cd ef"}
    text = prose(900)
    assert text.startswith(" ".join(lines(saved(text.replace(" ", "\xa0")), 40, length=(20, 40))))


def test_what_has_no_break_is_passed_over():
    text = f"one two {'x' * 9000} three four"
    assert lines(saved(text), 2, length=(7, 12)) == ["one two", "three four"]


def test_untidy_text_gives_the_lines_of_tidy_text():
    text = GERMAN * 5
    forms = [
        textwrap.fill(text, 60, initial_indent="\t", subsequent_indent="  "),
        "\n\n" + text.replace(". ", ".  ") + "\n\n\n",
        unicodedata.normalize("NFD", text),
        text.replace("ver", "ver\xad").replace(" die", " \ufeffdie\u200b"),
    ]
    tidy = lines(saved(text), 50, words_per_line=4, hyphenation=0)
    assert [lines(saved(form), 50, words_per_line=4, hyphenation=0) for form in forms] == [tidy] * len(forms)


def test_a_width_is_filled_where_a_line_needs_several_fonts():
    cut = rows(saved("ภาษาไทย ქართული " * 40), 5, font=["notosansthai.ttf", "notosansgeorgian.ttf"], line_width=12)
    assert all(row["fallback_fonts"] and 15 <= len(row["text"]) <= 25 for row in cut)
