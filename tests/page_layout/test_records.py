import json
import re
from pathlib import Path

import pytest

from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.page import page_of
from tests.page_layout.support import lines, pages, source
from tests.support import tree

FORM = """
    [page]
    width = 14
    margin = 1
    em_size = 12
    case = "upper"
    blocks = [{field = "who.name"}, {text = "due {total}"}, {each = "tags", text = "{.} of {who.name}"}]
"""


def _from_file(content, template=FORM):
    Path("r.jsonl").write_bytes(content)
    Path("recipe.toml").write_text("records = 'r.jsonl'")
    return source(template, config="recipe.toml")


@pytest.mark.parametrize("saved", [lambda own: own, lambda own: b"\xef\xbb\xbf" + own.replace(b"\n", b"\r\n\r\n")])
def test_records_are_shown_as_they_are_spelled_and_in_turn(saved):
    content = b'{"who": {"name": " Ada\\tB "}, "total": 4.50, "tags": ["x", 7]}\n{"total": 1e3, "who": null}\n'
    first, second, third = map(page_of, _from_file(saved(content)).rows(range(3)))
    assert lines(first) == lines(third) == ["Ada B", "DUE 4.50", "x OF Ada B", "7 OF Ada B"]
    assert lines(second) == ["DUE 1e3"]
    assert [(own.field, own.row) for own in first.blocks[1:]] == [
        ("who.name", None),
        ("", None),
        ("tags", 0),
        ("tags", 1),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"total": 1,}', "r.jsonl, line 31 is not JSON"),
        ("[1]", "line 31 is not a record"),
        ('{"total": "\\u0007"}', "line 31, total: no font draws U+0007"),
        ('{"total": "\\ud800"}', "line 31, total: no font draws U+D800"),
        ('{"total": {"a": 1}}', "line 31, in page.toml, page.blocks[2]: total is not a text"),
        ('{"tags": "x"}', "line 31, in page.toml, page.blocks[3]: tags must be a list"),
        ('{"total": "' + "8" * 60 + '"}', "line 31, in page.toml, page.blocks[2]: the text does not fit"),
        ('{"a":' * 30 + "1" + "}" * 30, "line 31 is nested more than the limit"),
    ],
)
def test_a_bad_record_is_named_before_any_page_is_made(line, message):
    with pytest.raises(GlyphmillError, match=re.escape(message)):
        _from_file(b'{"total": 1, "tags": ["a"], "who": {"name": "A"}}\n' * 30 + line.encode())


def test_records_that_share_no_field_with_the_template_are_refused():
    with pytest.raises(GlyphmillError, match=r"has none of the template's fields\. It has Total"):
        source(FORM, [{"Total": 1}])


def test_chosen_text_gives_way_to_the_users():
    template = """
        [page]
        width = 20
        height = 14
        blocks = [{kind = "paragraph", lines = 30}, {kind = "table", each = "items", columns = [{field = "."}]}]
    """
    items = list("abcde")
    for page in pages(template, [{"items": items}], count=5):
        assert lines(page, "cell") == items
        assert lines(page, "paragraph")
    with pytest.raises(
        GlyphmillError, match=r"records.jsonl, line 1, in page.toml, .*columns\[1\]: the text does not fit"
    ):
        source(template, [{"items": items * 4}])


def test_a_long_field_flows_through_columns_whole():
    template = """
        [page]
        width = 30
        height = 14
        blocks = [{kind = "columns", count = 3, blocks = [{kind = "paragraph", field = "body"}]}]
    """
    body = " ".join(f"word{at}" for at in range(40))
    (page,) = pages(template, [{"body": body}])
    assert " ".join(lines(page)) == body
    assert len({own.x for own in page.texts}) == 3
    assert {own.em for own in page.texts} == {24}


def test_the_manifest_holds_hashes_and_no_folder_and_resume_notices_a_change(run, tmp_path):
    (folder := tmp_path / "private").mkdir()
    (template := folder / "form.toml").write_text(FORM)
    (records := folder / "r.jsonl").write_text('{"total": 1, "tags": [1], "who": {"name": "A"}}')
    (folder / "recipe.toml").write_text("records = 'r.jsonl'\n[kinds.a]\ntemplate = 'form.toml'")
    line = f"--config {folder / 'recipe.toml'} --font notosans.ttf --count 2 --random_seed 0"
    made = run(line, "set")
    assert not any(b"private" in content for content in tree(made.folder).values())
    manifest = json.loads((made.folder / "manifest.json").read_text())
    assert [own["name"] for own in (*manifest["templates"], manifest["records"])] == ["form.toml", "r.jsonl"]
    run(f"{line} --resume", "set")
    for file, old, new, message in ((records, "1", "2", "records have"), (template, "14", "15", "template has")):
        file.write_text((was := file.read_text()).replace(old, new))
        assert f"the {message} changed" in run.refused(f"{line} --resume --output_subdir set")
        file.write_text(was)


def test_a_font_that_is_too_wide_for_a_record_gives_way_to_another():
    template = "[page]\nwidth = 6\nmargin = 1\nblocks = [{field = 'a'}]"
    made = source(template, [{"a": "illicitillicitillicit"}], font=["notosans.ttf", "courierprime.ttf"])
    assert {row["font_file"] for row in made.rows(range(6))} == {"notosans.ttf"}


@pytest.mark.parametrize("kind", ["line", "heading", "paragraph", "box", "stamp"])
def test_a_field_is_told_from_its_caption_in_any_block(kind):
    template = f"[page]\nheight = 30\nblocks = [{{kind = '{kind}', field = 'date', text = 'Date: {{date}}'}}]"
    (page,) = pages(template, [{"date": "9 May"}])
    assert [(own.field, own.value) for own in page.blocks if own.field or own.value] == [("date", "9 May")]


@pytest.mark.parametrize(
    ("paid", "kind"), [("no", "checkbox"), (0, "checkbox"), (None, "checkbox"), ("Yes", "checked_box")]
)
def test_a_checkbox_keeps_its_text_and_is_ticked_as_its_field_says(paid, kind):
    (page,) = pages("[page]\nblocks = [{kind = 'checkbox', field = 'paid', text = 'Paid'}]", [{"paid": paid}])
    assert lines(page) == lines(page, kind) == ["Paid"]


def test_a_list_shows_its_entries_alone_and_has_their_name():
    template = (
        "[page]\nblocks = [{kind = 'list', each = 'tags', marker = ''}, {kind = 'list', each = 'who', field = 'name'}]"
    )
    (page,) = pages(template, [{"tags": ["x", None, "y"], "who": [{"name": "Ada"}]}])
    assert lines(page)[:-1] == ["x", "y"]
    assert [own.field for own in page.blocks if own.kind == "list"] == ["tags", "who"]


@pytest.mark.parametrize("place", ["header = %s", "blocks = [{kind = 'pair', value = %s}]"])
def test_entries_are_not_lost_where_one_block_is_wanted(place):
    (page,) = pages("[page]\n" + place % "{each = 'tags', field = '.'}", [{"tags": ["x", "y"]}])
    assert lines(page)[-2:] == ["x", "y"]


NARROW = "[page]\nwidth = 8\nmargin = 1\nem_size = 12\nblocks = [{field = 'a', max_lines = 3}]"


@pytest.mark.parametrize("hard", ["x" * 24, "a\nb\nc\nd\ne\nf\ng\nh\ni"])
def test_a_short_record_with_a_long_word_or_many_lines_is_named_before_any_page_is_made(hard):
    with pytest.raises(GlyphmillError, match=r"line 2, in .* does not fit"):
        source(NARROW.replace("width", "height = 6\nwidth"), [{"a": "ill it fill it till it is ill, ill"}, {"a": hard}])


def test_a_record_that_turns_out_not_to_fit_is_named_and_the_run_goes_on():
    made = source(NARROW, [{"a": "i" * 20}, {"a": "W" * 16}, {"a": "x"}])
    with pytest.warns(GlyphmillWarning, match=r"line 2, in .* does not fit.* shows records\.jsonl, line 3 instead"):
        rows = made.rows(range(3))
    assert [row["text"] for row in rows] == ["i" * 20, "x", "x"]
    assert [(row["record_line"], row["unfit_record_line"]) for row in rows] == [(1, None), (3, 2), (3, None)]


def test_a_stored_page_names_the_line_of_its_record_and_keeps_it_when_drawn_again(run):
    Path("page.toml").write_text(NARROW)
    Path("r.jsonl").write_text('{"a": "one"}\n\n{"a": "two"}\n')
    made = run("--template page.toml --records r.jsonl --count 3 --font notosans.ttf", "made")
    for own in (made, run("render out/made --set blur=0.3")):
        assert own.column("text") == ["one", "two", "one"] and own.column("record_line") == ["1", "3", "1"]
        assert own.column("unfit_record_line") == [""] * 3


def test_a_count_that_leaves_records_out_says_so():
    with pytest.warns(GlyphmillWarning, match="has 3 records, and a --count of 2 leaves some out"):
        source(NARROW, [{"a": "x"}] * 3, count=2)


def test_a_text_that_repeats_a_large_field_is_refused_before_it_is_put_together():
    with pytest.raises(GlyphmillError, match="its fields have more than the limit of 60,000 characters"):
        source("[page]\nblocks = [{text = '%s'}]" % ("{a}" * 20_000), [{"a": "x " * 20_000}])


@pytest.mark.parametrize(
    ("caption", "options", "mirrored"),
    [("1.", {}, [True, False]), ("Name of the customer", {}, [False, False]), ("שם הלקוח", {}, [True, True]),
     ("1.", {"language": "en"}, [False, False])],
)  # fmt: skip
def test_with_no_language_a_page_goes_the_way_of_most_of_the_users_letters(caption, options, mirrored):
    template = f"[page]\nblocks = [{{text = '{caption}'}}, {{field = 'name'}}]"
    made = pages(template, [{"name": "ليلى حداد"}, {"name": "Ada"}], count=2, font=None, **options)
    assert [page.texts[1].x > page.width / 2 for page in made] == mirrored


BILLS = [
    {"number": "007", "shop": {"name": "Weiß; Co"}, "total": "29,00 €",
     "items": [{"name": "Nut", "amount": "9,00"}, {"name": 'Bolt 1"', "amount": "20,00"}]},
    {"number": "008", "shop": {"name": "Weiß; Co"}, "total": "1,50 €", "items": [{"name": "Nut", "amount": "1,50"}]},
]  # fmt: skip
TABLE = """number;shop.name;items.name;items.amount;total
007;"Weiß; Co";Nut;9,00;29,00 €
007;"Weiß; Co";"Bolt 1\"\"";20,00;29,00 €
008;"Weiß; Co";Nut;1,50;1,50 €
"""
BILL = """
    [page]
    blocks = [{text = "{number} {shop.name}"}, {each = "items", text = "{name} {amount}"}, {field = "total"}]
"""


def _saved(name, content, template=BILL):
    Path(name).write_bytes(content.encode())
    Path("recipe.toml").write_text(f"records = '{name}'")
    return source(template, config="recipe.toml")


@pytest.mark.parametrize(
    ("name", "content", "numbers"),
    [
        ("r.json", json.dumps(BILLS), [1, 2]),
        ("r.json", json.dumps(BILLS, indent=2), [1, 2]),
        ("r.csv", TABLE, [2, 4]),
        ("r.csv", "\ufeffBills\r\n\r\n" + TABLE.replace("number;shop", "Number;Shop").replace("\n", "\r\n"), [4, 6]),
        ("r.csv", TABLE.replace('007;"Weiß; Co";"Bolt', ';;"Bolt').replace("9,00;29,00 €", "9,00;"), [2, 4]),
        ("r.txt", TABLE.replace(";", "\t").replace("\t Co", "; Co"), [2, 4]),
    ],
)
def test_a_json_list_and_a_spreadsheet_give_the_pages_of_json_lines(name, content, numbers):
    rows = _saved(name, content).rows(range(2))
    assert [row["text"] for row in rows] == [
        '007 Weiß; Co\nNut 9,00\nBolt 1" 20,00\n29,00 €',
        "008 Weiß; Co\nNut 1,50\n1,50 €",
    ]
    assert [page_of(row) for row in rows] == pages(BILL, BILLS, count=2)
    assert [row["record_line"] for row in rows] == numbers


def test_rows_are_joined_only_for_the_entries_of_a_list():
    assert [row["text"] for row in _saved("r.csv", "a\nx\nx\ny\n", NARROW).rows(range(3))] == ["x", "x", "y"]
    (row,) = _saved("r.csv", "who.name,total,tags\nA,1,x\nA,,y\n", FORM).rows([0])
    assert row["text"] == "A\nDUE 1\nx OF A\ny OF A"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.csv", TABLE.replace("008", "007"), "r.csv, row 4, column total differs from row 2, but its number"),
        ("r.csv", "Nummer;Betrag\n1;2", "r.csv has no row of titles that glyphmill knows"),
        ("r.csv", "number;total", "r.csv holds no record"),
        ("r.xlsx", "PK", "Save it as CSV UTF-8"),
        ("r.json", '[\n{"total": 1}\n{"total": 2}]', "r.json, line 3 is not JSON"),
        ("r.json", '[{"total": 1}, 2]', "r.json, record 2 is not a record"),
        ("r.json", "[" * 100_000, "nested more than the limit"),
    ],
    ids=lambda own: own[:20],
)
def test_a_bad_file_of_records_is_refused_with_its_cause(name, content, message):
    with pytest.raises(GlyphmillError, match=re.escape(message)):
        _saved(name, content)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"total": 1, "items": [{"name": "a", "amout": 1}]}, "records.jsonl: items.amout. Did you mean items.amount?"),
        ({"total": 1, "amount": 1}, "records.jsonl: amount. It has items.amount."),
    ],
)
def test_a_field_that_no_block_would_show_is_named(record, message):
    with pytest.warns(GlyphmillWarning, match=re.escape(message)):
        source("receipt", [record])


def test_fields_that_decide_a_block_or_that_an_entry_inherits_are_not_called_unused(recwarn):
    template = "[page]\nblocks = [{each = 'items', text = '{name} {currency}', unless = 'void'}]"
    (page,) = pages(template, [{"currency": "EUR", "items": [{"name": "a"}, {"name": "b", "void": True}]}])
    assert lines(page) == ["a EUR"] and not recwarn


def test_a_spreadsheets_false_leaves_a_block_out():
    template = "[page]\nblocks = [{field = 'a'}, {text = 'Paid', when = 'paid'}]"
    rows = _saved("r.csv", "a,paid\nx,FALSE\nx,FALSCH\nx,\nx,TRUE\n", template).rows(range(4))
    assert [row["text"] for row in rows] == ["x", "x", "x", "x\nPaid"]
