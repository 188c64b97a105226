import json
import re
from pathlib import Path

import pytest

from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.page_layout.kinds import PLACE_KEYS, USE_KEYS, all_kinds
from glyphmill.page_layout.styles import STYLE_KEYS
from tests.page_layout.support import lines, pages, source
from tests.support import ROOT

DOCS = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")


def test_the_example_of_the_docs_shows_its_record():
    template, record = (re.search(rf"```{kind}\n(.*?)```", DOCS, re.S)[1] for kind in ("toml", "json"))
    (page,) = pages(template, [json.loads(record)])
    assert lines(page, "heading") == ["Invoice A-17"]
    cells = {(own.row, own.column): at for at, own in enumerate(page.blocks) if own.kind == "cell"}
    shown = {own.block: own.text for own in page.texts}
    assert [[shown[cells[row, column]] for column in (0, 1)] for row in range(3)] == [
        ["Item", "Price"], ["Ink", "4.50"], ["Paper", "12.00"],
    ]  # fmt: skip
    assert page.blocks[cells[2, 1]].field == "items.price"


def test_the_docs_name_every_kind_and_key():
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    names = {
        *all_kinds(),
        *USE_KEYS,
        *PLACE_KEYS,
        *STYLE_KEYS,
        *(key for own in all_kinds().values() for key in own.keys),
    }
    assert [name for name in sorted(names) if not re.search(rf"`\[?{name}\b", docs)] == []


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("[page]\nblocks = [", "page.toml is not valid TOML"),
        ("[pages]\nwidth = 3\n", "unknown key, pages. Did you mean page?"),
        ("[blocks.a]\nwords = 3\n", "has no [page]"),
        ("[page]\nwidht = 3\n", "page.widht: a page has no such key. Did you mean width?"),
        ("[page]\nblocks = ['titel']\n[blocks.title]\n", "page.blocks[1]: [blocks] has no titel. Did you mean title?"),
        ("[page]\nblocks = [{}, {kind = 'tabel'}]\n", "page.blocks[2].kind: there is no kind of block tabel"),
        ("[page]\nblocks = 'a'\n", "page.blocks: it takes a list of blocks"),
        ("[page]\nblocks = [{size = 'big'}]\n", "page.blocks[1].size: 'big' is not a number"),
        ("[page]\nblocks = [{size = 'normal(1)'}]\n", "page.blocks[1].size: it takes normal("),
        ("[page]\nblocks = [{chance = 30}]\n", "page.blocks[1].chance: 30 is not between 0 and 1"),
        ("[page]\nblocks = [{align = 'left'}]\n", "page.blocks[1].align: 'left' is not one of start"),
        ("[page]\nblocks = [{kind = 'table', rules = false}]\n", "rules: it cannot be off. It takes one of none"),
        ("[page]\nblocks = [{kind = 'scribble', shape = 'choice(off,ring)'}]\n", "shape: it cannot be off"),
        ("[page]\nblocks = [{text = 'a {b'}]\n", "page.blocks[1].text: a { stands alone"),
        ("[page]\nblocks = [{text = 'a \U000f0000'}]\n", "page.blocks[1]: no font draws U+F0000"),
        ("[page]\nblocks = [{pattern = 'a*'}]\n", "page.blocks[1].pattern: "),
        ("[page]\nblocks = [{size = '$big'}]\n", "page.blocks[1].size: [values] has no big"),
        ("[page]\nblocks = [{rotation = 3}]\n", "A flag goes in a style"),
        ("[page]\nstyle = 'a'\n[styles.a]\nblur = 1\n", "styles.a: blur is for the whole page"),
        ("[page]\nstyle = 'a'\n[styles.a]\nletter_spacing = 99\n", "styles.a.letter_spacing: 99 is not between"),
        ("[page]\nblocks = [{source = 'a'}]\n[sources.a]\nwords = 'lost.txt'\n", "sources.a: "),
        ("[page]\nrecords = 'mine.jsonl'\n", "page.records: there is no maker of records"),
        ("[page]\nblocks = ['a']\n[blocks.a]\nblocks = ['a']\n", "blocks.a: it holds itself"),
        ("[page]\nblocks = ['a']\n[blocks.a]\nlike = 'a'\n", "limit of 16 deep"),
        ("[page]\nblocks = [{kind = 'page'}, {}]\n", "a page cannot stand inside another block"),
        ("[page]\nblocks = " + "[{blocks = " * 20 + "[]" + "}]" * 20 + "\n", "limit of 16 deep"),
        ("[page]\nblocks = [{repeat = 5000, blocks = [{repeat = 5000, kind = 'rule'}]}]\n", "limit of 5,000 blocks"),
        ("[page]\nblocks = [{kind = 'table', rows = 1000, columns = [{repeat = 5000}]}]\n", "limit of 5,000 blocks"),
        ("[page]\nwidth = 2000\nblocks = [{kind = 'paragraph', lines = 1000, size = 0.1}]\n", "60,000 characters"),
        ("[page]\nwidth = 2000\naspect = 1\nblocks = [{}]\n", "48,000 x 48,000 pixels, and the limit is"),
        ("[page]\nwidth = 3\nmargin = 2\n", "the margins leave no room"),
        ("[page]\nwidth = 6\nblocks = [{text = 'Unabbreviatable'}]\n", "page.blocks[1]: the text does not fit"),
    ],
)
def test_a_mistake_is_named_with_its_place(template, message):
    with pytest.raises(GlyphmillError, match=re.escape(message)):
        source(template + "\n")


def test_blocks_that_copy_each_other_cannot_multiply_without_end():
    blocks = "".join(f"b{at}.blocks = [" + f"{{like = 'b{at + 1}'}}," * 6 + "]\n" for at in range(12))
    with pytest.raises(GlyphmillError, match="the template has more than the limit of 5,000 blocks"):
        source(f"[page]\nblocks = ['b0']\n[blocks]\n{blocks}b12 = {{}}")


def test_pages_that_share_their_alternatives_are_each_read_once():
    choices = "".join(f"{a}{at}.one_of = {[f'{b}{at + 1}' for b in 'abcde']}\n" for at in range(13) for a in "abcde")
    ends = "".join(f"{a}13 = {{kind = 'page', blocks = [{{text = 'end'}}]}}\n" for a in "abcde")
    assert lines(pages(f"[page]\none_of = ['a0']\n[blocks]\n{choices}{ends}")[0]) == ["end"]


def test_a_choice_holds_for_its_page_and_differs_between_pages():
    template = """
        [page]
        blocks = [{kind = "heading", repeat = 3, size = [1, 2]}, {repeat = 3, size = [1, 2], vary = true}]
    """
    sizes = [
        [own.em for own in page.texts if page.blocks[own.block].kind == kind]
        for page in pages(template, count=4)
        for kind in ("heading", "line")
    ]
    assert [len(set(own)) for own in sizes[::2]] == [1] * 4
    assert len({own[0] for own in sizes[::2]}) == 4
    assert all(len(set(own)) == 3 for own in sizes[1::2])


def test_values_decide_several_blocks_together():
    template = """
        [page]
        blocks = [
            {text = "{look}"},
            {text = "plain", when = {look = "bare"}},
            {text = "fancy", unless = {look = "bare"}, size = "$large"},
            {text = "also", size = "$large"},
        ]
        [values]
        look = ["bare", "ornate"]
        large = [1, 2]
    """
    made = pages(template, count=12)
    assert {tuple(lines(page)) for page in made} == {("bare", "plain", "also"), ("ornate", "fancy", "also")}
    assert all(page.texts[1].em == page.texts[2].em for page in made if lines(page)[0] == "ornate")


def test_one_of_follows_its_weights_and_chance_its_share():
    template = """
        [page]
        blocks = [{one_of = {a = 3, b = 1}, repeat = 200}, {text = "c", chance = 0.3, repeat = 200}]
        em_size = 8
        [blocks]
        a = {text = "a"}
        b = {like = "a", text = "b"}
    """
    shown = lines(pages(template)[0])
    assert shown.count("a") + shown.count("b") == 200
    assert 130 < shown.count("a") < 170
    assert 40 < shown.count("c") < 80


def test_kinds_choose_a_template_or_a_part():
    Path("other.toml").write_text("[page]\nblocks = [{text = 'other'}]")
    template = """
        [page]
        blocks = [{text = "whole {recipe_kind}"}]
        [blocks.part]
        like = "page"
        blocks = [{text = "part"}]
    """
    kinds = {"a": {}, "b": {"template_part": "part"}, "c": {"template": "other.toml"}}
    rows = source(template, kinds=kinds).rows(range(20))
    assert {(row["recipe_kind"], row["text"]) for row in rows} == {("a", "whole a"), ("b", "part"), ("c", "other")}
    with pytest.raises(GlyphmillError, match=r"has no page prat\. Did you mean part"):
        source(template, template_part="prat")


def test_a_style_becomes_the_cells_of_its_texts_and_can_turn_a_flag_off():
    template = """
        [page]
        blocks = [{text = "one"}, {style = "red", blocks = [{text = "two"}, "three"]}]
        [blocks]
        three = {text = "three", style = {shear_x = false}}
        [styles.red]
        stroke_fill = "red"
        font = "handwriting"
    """
    one, two, three = (own.cells for own in pages(template, shear_x=0.2)[0].texts)
    assert one == {}
    assert two["stroke_fill"] == "(255, 0, 0)"
    assert two["font_file"] == three["font_file"] != "notosans.ttf"
    assert "shear_x" not in two
    assert three["shear_x"] is None


def test_sources_and_patterns_fill_fields():
    Path("names.txt").write_text("Ada\nGrace\n")
    template = r"""
        [page]
        blocks = [{source = "names", repeat = 9}, {pattern = 'N\d{3}'}, {words = 4}]
        [sources.names]
        words = "names.txt"
        case = "upper"
    """
    *names, code, words = lines(pages(template, text="hop")[0])
    assert set(names) == {"ADA", "GRACE"}
    assert re.fullmatch(r"N\d{3}", code)
    assert words == "hop hop hop hop"


def test_a_field_without_records_is_reported():
    with pytest.warns(GlyphmillWarning, match="no --records is given for total"):
        source("[page]\nblocks = [{text = 'Due: {total}'}, {}]")


@pytest.mark.parametrize(
    "rare",
    [
        "{ like = 'wrong', chance = 0.0001 }",
        "{ like = 'wrong', repeat = 'choice(0:999,1)' }",
        "{ one_of = { right = 9999, wrong = 1 } }",
        "{ chance = 0.01, one_of = ['right', { chance = 0.01, blocks = ['wrong'] }] }",
    ],
)
def test_a_mistake_in_a_block_that_few_pages_have_is_named_before_the_run(rare):
    blocks = "[blocks.right]\ntext = 'a'\n[blocks.wrong]\nkind = 'barcode'\nsymbology = 'ean13'\ntext = 'abc'\n"
    with pytest.raises(GlyphmillError, match="12 digits"):
        source(f"[page]\nblocks = ['right', {rare}]\n{blocks}")
    assert source(f"[page]\nblocks = ['right', {{ like = 'wrong', chance = 0 }}]\n{blocks}")


def test_a_run_goes_on_where_a_rare_combination_of_values_cannot_be_laid_out():
    made = source("[page]\nwidth = 'choice(30:9,6)'\nmargin = 'choice(1:9,4)'\nblocks = [{ text = 'a' }]\n")
    with pytest.warns(GlyphmillWarning, match="the margins leave no room. A page .* gets another layout") as said:
        assert [row["text"] for row in made.rows(range(300))] == ["a"] * 300
    assert len(said) == 1
