"""Styles by chance, the fonts that spans get, and spans in stored datasets."""

import json
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from glyphmill import Synthesizer
from glyphmill.font_library.categories import joins
from glyphmill.text.spans import STYLES
from tests.support import FONTS, Dataset, edit_table

ALL = " ".join(f"{name}=0.4" for name in STYLES)
LINE = "--text 'The 21st of MAY: H2O weighs 18 grams' --size 48 -rsd 0"


def styled(text, style, **options):
    """All that the style is put on in 40 tries."""
    rows = Synthesizer(text=text, styles={style: 1}, random_seed=0, **options).source.sampler.rows(range(40))
    assert {row["text"] for row in rows} == {text}
    assert all((style in (row["styles"] or "")) == bool(row["spans"]) for row in rows)
    return {text[own.start : own.end] for row in rows for own in row["spans"] or () if style in own.styles}


@pytest.mark.parametrize(
    ("text", "style", "places"),
    [
        ("the 21st, 3 m2 and 105", "superscript", {"st", "3", "2"}),
        ("A0 1,50 10", "superscript", set()),
        ("قال علي(١) في", "superscript", {"(١)"}),
        ("H2O 12", "subscript", {"2"}),
        ("NATO and COW", "small_caps", {"NATO", "ATO"}),
        ("قال USB", "italic", {"USB"}),
        ("日本語", "italic", set()),
        ("a_b + go", "underline", {"go"}),
        ("re-do 一二三 12.50", "strike", {"12.50"}),
        ("so large", "size", {"large"}),
        ("alone", "size", set()),
        ("Due at 10:30: Ann Lee", "hand", {"Ann Lee"}),
        ("First name: Ann Lee", "print", {"First name:"}),
    ],
)
def test_a_style_goes_only_where_it_is_at_home(text, style, places):
    assert styled(text, style) == places


def test_the_share_is_that_of_the_images():
    rows = Synthesizer(text="a line", styles={"bold": 0.25}, random_seed=0).source.sampler.rows(range(800))
    assert sum(bool(row["spans"]) for row in rows) == pytest.approx(200, abs=40)


def family(folder):
    """Other designs under one family's name, so that a test can tell which was taken."""
    Path(folder).mkdir(parents=True)
    members = [("courierprime", "Regular", 400), ("patrickhand", "Bold", 700), ("crimsontext-italic", "Italic", 400)]
    for bundled, style, weight in members:
        font = TTFont(FONTS / f"{bundled}.ttf")
        font["name"].names = []
        for number, name in {1: "Mill", 2: style, 4: f"Mill {style} {folder}", 6: f"Mill-{style}"}.items():
            font["name"].setName(name, number, 3, 1, 0x409)
        font["OS/2"].usWeightClass = weight
        font.save(f"{folder}/{style.lower()}.ttf")


def files_of(row):
    return [span.get("file") for span in json.loads(row["spans"])]


def test_the_familys_own_faces_are_used_and_kept_through_render_and_merge(run):
    flags = "--markup --text 'a <b>b</b> <i>c</i> <b><i>d</i></b>' -c 12 -rsd 0 --output_boxes"
    family("one")
    family("two")
    made = run(f"{flags} --font_dir one", "a")
    found = {row["font_file"]: files_of(row) for row in made.rows}
    assert found["regular.ttf"] == ["bold.ttf", "italic.ttf", "italic.ttf"]
    assert found["italic.ttf"] == [None, None, None]

    other = run(f"{flags} --font_dir two", "b")
    assert run.status("merge out/a out/b --output_subdir both") == 0, run.err
    merged = Dataset("out/both")
    assert len({name for row in merged.rows for name in files_of(row)} - {None}) == 4
    assert run("render out/both").image_bytes() == made.image_bytes() + other.image_bytes()

    alone = run("render out/a --set font=notosans.ttf")
    assert {(row["styles"], *files_of(row)) for row in alone.rows} == {("bold italic", None, None, None)}


def test_print_beside_a_hand_comes_from_the_bundled_fonts_unless_they_are_excluded(run):
    flags = "--markup --text '<print>Name:</print> Ann' -c 8 -rsd 0 --font caveat"
    made = run(flags)
    used = {files_of(row)[0] for row in made.rows}
    assert used <= json.loads((made.folder / "manifest.json").read_text())["fonts"].keys() - {"caveat.ttf"}
    assert any(name.startswith("noto") for name in used)
    without = run(f"{flags} notosans --exclude_fonts 'noto*'")
    assert not any(files_of(row)[0].startswith("noto") for row in without.rows)


def test_a_styled_dataset_is_verified_reported_and_changed(run):
    made = run(f"{LINE} --styles {ALL} -c 12 --output_boxes", "a")
    assert run.status("verify out/a --redraw") == 0, run.out
    assert run.status("report out/a") == 0, run.err
    plain = run(f"{LINE} -c 12", "plain")
    assert run("render out/a --set styles=off").image_bytes() == plain.image_bytes()
    again = run("render out/plain --set 'styles=bold=1 underline=1'")
    assert again.image_bytes() == run(f"{LINE} --styles bold=1 underline=1 -c 12").image_bytes()
    assert set(run("render out/a --set text=other").column("spans")) == {""}
    assert any(made.column("spans"))


def test_set_text_takes_markup_where_the_dataset_did(run):
    run("--markup --text 'a <b>b</b>' -c 2 -rsd 0", "a")
    wanted = run("--markup --text '<u>cd</u> e' -c 2 -rsd 0 --font notosans")
    assert run("render out/a --set 'text=<u>cd</u> e' font=notosans").image_bytes() == wanted.image_bytes()


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "document"},
        {"preset": "handwriting", "words_per_line": 3},
        {
            "text": ["قال علي (١) في USB كتابه", "स्थिति बहुत अच्छी है"],
            "wrap": 5,
            "justify": 0.1,
            "kashida": 1,
            "size": 160,
        },
        {"text": "縦書きの文章 ABC 12", "direction": "vertical", "size": 400, "pen_width": 0.1, "arc": 20},
    ],
)
def test_any_mix_of_styles_is_boxed_and_drawn_again_from_its_row(options):
    samples = Synthesizer(**options, styles=dict.fromkeys(STYLES, 0.4), count=6, random_seed=0)
    for sample in samples:
        again = samples.render(sample.row)
        assert (again.pixels.tobytes(), again.row["spans"]) == (sample.pixels.tobytes(), sample.row["spans"])
        text, boxed = sample.row["text"], "".join(box["text"] for box in sample.boxes.get("spans", ()))
        assert boxed.replace(" ", "") == "".join(text[a:b] for a, b, *_ in sample.row["spans"] or ()).replace(" ", "")


def test_spans_that_were_typed_into_a_plain_dataset_survive_another_font(run):
    run("--text 'a line' --font notosans -c 1 -rsd 0", "a")
    edit_table("out/a", lambda row: row.update(spans='[{"start": 0, "end": 1, "styles": "bold"}]'))
    wanted = run("--markup --text '<b>a</b> line' --font inter -c 1")
    assert run("render out/a --set font=inter").image_bytes() == wanted.image_bytes()


def test_a_styled_row_can_be_given_another_text():
    samples = Synthesizer(text="a <b>long</b> <u>line</u>", markup=True, font="notosans")
    row = samples.render(samples[0].row | {"text": "to do "}).row
    assert (row["text"], [span[:2] for span in row["spans"]]) == ("to do", [(2, 5)])


def test_edited_spans_are_drawn_or_refused(run):
    run("--markup --text 'a <b>line</b>' --font notosans -c 1 -rsd 0", "a")

    def edited(*spans):
        edit_table("out/a", lambda row: row.update(spans=json.dumps(spans)))
        return "render out/a"

    again = run(edited({"start": 0, "end": 1, "styles": "underline italic"}))
    assert again.column("styles") == ["italic underline"]
    assert again.image_bytes() == run("--markup --text '<u><i>a</i></u> line' --font notosans -c 1").image_bytes()
    bold = {"start": 0, "end": 3, "styles": "bold"}
    for spans, cause in [
        ([bold | {"end": 10**12}], "between 0 and 1,000"),
        ([bold, bold], "overlap"),
        ([bold | {"styles": "blink"}], "blink is no style"),
        ([bold | {"styles": "size", "size": 40}], "from 0.5 to 2"),
        ([bold | {"file": "nowhere.ttf", "weight": 400}], "not among the manifest's fonts"),
        ([{"start": 0}], "a JSON list"),
    ]:
        assert cause in run.refused(edited(*spans))


def test_spacing_that_a_joined_hand_ignores_leaves_its_borrowed_letters_alone():
    samples = Synthesizer(
        text="Proclaim",
        font=["labelleaurore.ttf", "satisfy.ttf"],
        styles={"borrowed": 1},
        letter_spacing=0.2,
        pen_width=0.15,
        size=96,
    )
    lent = {"styles": "borrowed", "file": "satisfy.ttf", "weight": 400}
    spans = json.dumps([{"start": at, "end": at + 1} | lent for at in (1, 4)])
    row = samples[0].row | {"font_file": "labelleaurore.ttf", "spans": spans}
    spaced, plain = (samples.render(row | {"letter_spacing": own}) for own in (0.2, 0))
    assert spaced.row["letter_spacing"] == 0 and spaced.image == plain.image


@pytest.mark.parametrize("style", ["hand", "borrowed"])
def test_no_span_has_the_swash_capitals_of_a_joined_hand_in_a_row(style):
    def joined_fonts(text):
        category = "serif" if style == "hand" else "handwriting"
        sampler = Synthesizer(text=text, styles={style: 1}, font_category=category, random_seed=0).source.sampler
        files = {own.file for row in sampler.rows(range(60)) for own in row["spans"] or () if own.file}
        return [name for name in files if joins(sampler.span_fonts.named(name, 0), "Latn")]

    assert joined_fonts("Firm: the old mill") and not joined_fonts("Firm: the OLD MILL")
