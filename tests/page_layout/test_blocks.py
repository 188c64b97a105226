import re
from itertools import combinations, pairwise
from pathlib import Path

import cv2
import numpy as np
import pyphen
import pytest
import zxingcpp

from glyphmill.drawing.pages.measuring import Measurer
from glyphmill.errors import GlyphmillError
from glyphmill.page import PageBlocks, page_of
from tests.page_layout.support import lines, pages, source
from tests.pages import near
from tests.support import grey

ARABIC = "ذهب الولد إلى المدرسة وقرأ كتابا جديدا عن النجوم"
JAPANESE = "今日は山の上で本を読みました。"
PROSE = "[page]\nwidth = 30\nheight = 16\nblocks = [{kind = 'columns', blocks = [{%s}]}]"
FILLING = "kind = 'paragraph', repeat = 'fill', lines = [2, 7]"


@pytest.mark.parametrize(
    "options",
    [
        {"language": "en"},
        {"language": "en", "fixed_pitch": 0.6, "scale_x": 1.2, "styles": {"bold": 0.5}},
        {"language": "ar", "text": ARABIC},
        {"language": "ja", "text": JAPANESE, "direction": "vertical"},
    ],
)
def test_no_text_is_narrowed_or_leaves_its_block_or_meets_another(options):
    """By the extents of the outlines that are drawn."""
    made = source("showcase", **options)
    measurer = Measurer(made.recipe.transforms, made.generator.fonts.values())
    for row in made.rows(range(2)):
        page, boxes = page_of(row), []
        texts = [own for own in page.texts if page.blocks[own.block].kind != "stamp"]
        assert len(texts) > 30
        for own, extent in zip(texts, measurer.extents(row, [(own.text, own.cells) for own in texts]), strict=True):
            assert extent.length * own.em <= own.room, own
            start = np.array([own.x, own.y])
            start[int("direction" in options)] -= own.anchor * extent.length * own.em
            box = np.tile(start, 2) + np.array(extent[1:5]) * own.em
            overhang = np.array(page.blocks[own.block].box) - box
            assert max(*overhang[:2], *-overhang[2:]) < 0.4 * own.em, own
            boxes.append(box)
        for a, b in combinations(boxes, 2):
            assert min(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])) < 0.5


def test_a_corpus_runs_on_through_paragraphs_and_columns():
    Path("book.txt").write_text(" ".join(f"w{at}" for at in range(20_000)))
    for page in pages(PROSE % FILLING, count=3, corpus="book.txt"):
        numbers = [int(word[1:]) for line in lines(page) for word in line.split()]
        assert len(numbers) > 40
        assert {(after - before) % 20_000 for before, after in pairwise(numbers)} == {1}
        assert sum(own.kind == "column" for own in page.blocks) == 2


def test_a_page_keeps_to_the_documents_of_its_split():
    Path("books").mkdir()
    for name in "abcdef":
        Path("books", f"{name}.txt").write_text(f"{name * 3} " * 3000)
    parts = {}
    for row in source(PROSE % FILLING, corpus="books", image_split=[1, 1, 1]).rows(range(12)):
        for word in set(row["text"].split()):
            parts.setdefault(word, set()).add(row["image_split"])
    assert len(parts) > 3
    assert {len(own) for own in parts.values()} == {1}


def test_justified_lines_end_together_and_words_break_where_their_language_allows():
    words = "extraordinary responsibilities of the international communication department are a considerable burden"
    template = PROSE % "kind = 'paragraph', lines = 'fill', align = 'justify', hyphenate = true, size = 0.7"
    (sample,) = source(template, text=words, language="en", font="notosans.ttf").samples([0])
    shown, rules = sample.row["text"].split("\n"), pyphen.Pyphen(lang="en_US")
    broken = [(a.split()[-1][:-1], b.split()[0]) for a, b in pairwise(shown) if a.endswith("-")]
    assert len(broken) > 2
    assert all(start + end in words.split() and len(start) in rules.positions(start + end) for start, end in broken)
    column = [own for own in sample.boxes["lines"] if own["block"] == sample.boxes["lines"][0]["block"]]
    edge = max(x for x, _ in sample.boxes["blocks"][column[0]["block"]]["polygon"])
    assert sum(abs(max(x for x, _ in own["polygon"]) - edge) < 5 for own in column) >= 0.7 * len(column)


SIDES = """
    [page]
    width = 20
    aspect = 1.5
    blocks = [{kind = "row", blocks = [{text = "1"}, {text = "2"}]}, {text = "3"}]
    %s
"""


def _corners(template, **options):
    (page,) = pages(template, **options)
    assert (page.width, page.height) == (480, 720)
    return np.array([(own.x, own.y) for own in page.texts])


def test_a_page_is_mirrored_or_turned_with_its_script():
    plain = _corners(SIDES % "", language="en")
    assert _corners(SIDES % "", language="ar", text=ARABIC)[:, 0] == pytest.approx(480 - plain[:, 0])
    assert _corners(SIDES % "mirror = false", language="ar", text=ARABIC)[0, 0] < 240
    first, beside, below = _corners(SIDES % "", language="ja", text=JAPANESE, direction="vertical")
    assert first[0] == beside[0] > below[0] > 360
    assert first[1] == below[1] < 60 < beside[1]


def test_a_line_goes_the_way_of_its_paragraph():
    template = "[page]\nwidth = 10\nblocks = [{kind = 'paragraph', field = 'a'}]"
    (page,) = pages(template, [{"a": "وصل الجهاز Samsungs اليوم"}], language="ar", text=ARABIC)
    assert [own.cells.get("direction") for own in page.texts if own.text.startswith("S")] == ["rtl"]


@pytest.mark.parametrize(
    ("symbology", "text", "read"),
    [
        ("code128", "Ab-0012345", "Ab-0012345"),
        ("ean13", "400638133393", "4006381333931"),
        ("code39", "AB 12", "AB 12"),
        ("qr", "Grüße 42", "Grüße 42"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"direction": "rtl"}, {"direction": "vertical"}])
def test_a_decoder_reads_the_barcode(symbology, text, read, options):
    template = (
        f"[page]\nwidth = 26\nem_size = 16\nblocks = [{{kind = 'barcode', symbology = '{symbology}', field = 'a'}}]"
    )
    (sample,) = source(template, [{"a": text}], **options).samples([0])
    assert [own.text for own in zxingcpp.read_barcodes(np.asarray(sample.image))] == [read]
    assert sample.row["text"] == ("" if symbology == "qr" else read)


def test_a_wrong_check_digit_is_not_put_right_in_silence():
    with pytest.raises(
        GlyphmillError,
        match=r"line 3, a, in page.blocks.1.: ean13 takes 12 digits, or 13 that end in their check digit",
    ):
        source(
            "[page]\nblocks = [{kind = 'barcode', symbology = 'ean13', field = 'a'}]",
            [{"a": f"400638133393{n}"} for n in "112"],
        )


@pytest.mark.parametrize("options", [{}, {"direction": "rtl"}, {"scale_x": 0.7, "word_spacing": 0.3}])
def test_each_character_of_a_comb_has_a_cell_of_its_own(options):
    template = "[page]\nwidth = 20\nblocks = [{kind = 'comb', text = 'W1 iM7', cells = 6, cell_width = 1.4}]"
    (sample,) = source(template, **options).samples([0])
    left, top, right, bottom = cv2.boundingRect(np.float32(sample.boxes["blocks"][1]["polygon"]))
    middles = [np.mean([x for x, _ in own["polygon"]]) for own in sample.boxes["clusters"]]
    assert (np.array(middles) - left) / right * 6 == pytest.approx([0.5, 1.5, 3.5, 4.5, 5.5], abs=0.12)
    assert bottom > 0 < top


def test_a_list_counts_and_hangs():
    template = "[page]\nwidth = 14\nblocks = [{kind = 'list', each = 'a', marker = 'a)'}]"
    (page,) = pages(template, [{"a": ["one", "two three four five six seven"]}])
    assert re.fullmatch(r"a\) one\nb\) two .*\n.*seven", page.transcription)
    assert page.texts[0].x == page.texts[1].x < page.texts[2].x


def test_a_checkbox_follows_its_field():
    template = "[page]\nblocks = [{kind = 'checkbox', field = 'paid', text = 'Paid'}]"
    made = pages(template, [{"paid": True}, {"paid": False}, {"paid": None}] * 3, count=9)
    shown = [(page.transcription, page.blocks[1].kind, len(page.blocks[1].marks)) for page in made]
    assert shown == [("Paid", "checked_box", 2), ("Paid", "checkbox", 1), ("Paid", "checkbox", 1)] * 3


@pytest.mark.parametrize("scale", [0.5, 1])
def test_a_length_in_ch_follows_the_type(scale):
    template = '[page]\nblocks = [{ kind = "pair", key = "ab", value = "c", gap = "3ch" }]'
    (page,) = pages(template, fixed_pitch=0.6, scale_x=scale)
    key, value = page.texts
    assert (value.x - key.x) / key.em == pytest.approx(5 * 0.6 * scale, abs=0.01)


@pytest.mark.parametrize("shape", ["tick", "ring", "stroke", "blot"])
def test_a_scribble_is_a_mark_within_its_block_and_no_text(shape):
    for page in pages(f'[page]\nheight = 20\nblocks = [{{ kind = "scribble", shape = "{shape}" }}]', count=3):
        (block,) = (own for own in page.blocks if own.marks)
        points = np.reshape(block.marks[0].points, (-1, 2))
        assert not page.texts and block.kind == "scribble"
        assert (points >= np.array(block.box[:2]) - 0.1).all() and (points <= np.array(block.box[2:]) + 0.1).all()


@pytest.mark.parametrize("block", ['kind = "scribble", shape = "stroke", width = 3', 'kind = "stamp", text = "."'])
def test_the_figures_that_a_pen_or_the_frame_of_a_stamp_crosses_are_ignored(block):
    figures = '{ text = "111111 111111 111111", repeat = 6 }'
    samples = source(f"[page]\nwidth = 12\nmargin = 0.5\ngap = 0\nblocks = [{figures}, {{ {block} }}]", count=4)
    for sample in samples.generator.samples(samples.rows(range(4))):
        bare = sample.row | {"page_blocks": PageBlocks(b._replace(marks=()) for b in sample.row["page_blocks"])}
        stroke = abs(grey(sample.image).astype(int) - grey(samples.generator.samples([bare])[0].image)) > 80
        assert stroke.any()
        crossed = [own for own in sample.boxes["words"] if near(own["polygon"], stroke).sum() > 12]
        assert crossed and all(own.get("ignore") for own in crossed if own["text"] != ".")
