"""Rows that give some of their cells. The oracle is a plain run with the same values as flags."""

import pickle
import random
import shlex
import warnings

import numpy as np
import pandas as pd
import pytest

from glyphmill import GlyphmillError, GlyphmillWarning, Synthesizer
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.sampling.table.titles import MEASURED
from tests.support import FONTS, own_font

pytestmark = pytest.mark.filterwarnings("ignore::glyphmill.GlyphmillWarning")


def rows_of(rows, **options):
    return list(Synthesizer.from_rows(rows, random_seed=1, **options).rows())


def filled(row):
    return {name: value for name, value in row.items() if value is not None}


CELLS = [
    {"rotation": 12.5, "shear_x": 0},
    {"blur": 2},
    {"size": 40},
    {"margins": "0.1,0.2,0.1,0"},
    {"padding": 0.1},
    {"stroke_fill": (0, 0, 90)},
    {"background": "250,230,160"},
    {"background": "image"},
    {"palette": "paper"},
    {"ink_tone": 30, "paper_tone": 220},
    {"outline": "random_color", "outline_size": 3},
    {"foreground_image": True},
    {"linear_transform": "1,0.2,0,1"},
    {"morph_dilation": "3,1"},
    {"width": 90},
    {"styles": "bold=1"},
    {"rotation": "off"},
    {"ensure_square_layout": False},
    {"font_weight": 600},
    {"image_mode": "L"},
    {},
]


@pytest.mark.parametrize(
    "recipe", [{"preset": "meta4", "dict": "greek"}, {"preset": "scene", "words": "english-common"}]
)
def test_each_row_is_that_of_a_run_with_its_cells_as_later_flags(recipe):
    cells = random.Random(0).sample(CELLS * 2, 2 * len(CELLS))
    found = rows_of(cells, **recipe)
    plain = Synthesizer(**recipe, random_seed=1, count=len(cells), equal_char=False)
    for own in CELLS:
        later = plain.changed(own)
        for at in (at for at, one in enumerate(cells) if one is own):
            (wanted,) = later.source.rows([at])
            assert filled(found[at] | {"eased": None}) == filled(wanted), own
    assert len({tuple(row) for row in found}) == 1


def test_every_flag_of_the_gallery_can_be_a_cell():
    transforms, cells = load_pipeline(), []
    flags = {option.name: option for transform in transforms for option in transform.flags}
    for transform in transforms:
        for example in __import__(f"glyphmill.transforms.{transform.name}", fromlist=["_"]).EXAMPLES:
            given = {name: words for name, *words in (shlex.split(part) for part in example.split("--")[1:])}
            own = {name: " ".join(words[:1] if flags[name].takes_range else words) or "TRUE"
                   for name, words in given.items() if name in flags and not flags[name].is_path
                   and (words or flags[name].is_switch)}  # fmt: skip
            cells.append(own)
    plain = Synthesizer(text="Hamburg 12", random_seed=1, count=len(cells))
    for at, (own, row) in enumerate(zip(cells, rows_of(cells, text="Hamburg 12"), strict=True)):
        as_flags = {name: cell.split() if name == "styles" else cell for name, cell in own.items()}
        assert filled(row | {"eased": None}) == filled(plain.changed(as_flags).source.rows([at])[0]), own


def test_a_given_value_wins_over_the_chance_of_its_transform():
    rows = rows_of([{"text": "Shop", "view_side": 20, "shadow_angle": -45, "outline_size": 3}] * 30, preset="scene")
    assert {(row["view_side"], row["shadow_angle"], row["outline_size"]) for row in rows} == {(20, -45, 3)}
    assert all(row["shadow"] and row["outline_color"] and row["view_distance"] for row in rows)


def test_off_turns_the_whole_effect_off():
    cells = {"text": "Shop", "shadow": "off", "outline": "OFF", "perspective_corners": "off", "blur_radius": "off"}
    for row in rows_of([cells] * 20, preset="scene", chance={"shadow": 1, "outline": 1, "perspective": 1}, blur=1):
        assert not filled(row).keys() & {"shadow", "shadow_angle", "outline_size", "perspective_corners", "blur_radius"}
    (row,) = rows_of([{"stroke_fill": "off"}], preset="meta4")
    assert (row["foreground"], row["stroke_fill"]) == ("others", None)


@pytest.mark.parametrize("preset", ["meta4", "meta5", "scene"])
def test_the_columns_that_follow_from_a_label_column_are_true(preset):
    photo = Synthesizer(background="image", random_seed=0)[0].row["background_image_name"]
    cells = [{"background_color": (250, 240, 200)}, {"background_image_name": photo}, {"outline_color": "0,0,200"}]
    flat, on_photo, ringed = Synthesizer.from_rows([own | {"text": "A"} for own in cells], preset=preset, random_seed=0)
    assert (flat.row["background"], flat.row["background_image_name"]) == ("250,240,200", None)
    assert (on_photo.row["background"], on_photo.row["background_image_name"]) == ("image", photo)
    assert on_photo.row["background_color"] is None
    assert ringed.row["outline"] == ringed.row["outline_color"] == (0, 0, 200)


def test_one_label_column_is_laid_over_what_its_flag_chose():
    (row,) = rows_of([{"margin_top": 0.3, "morph_dilation_kernel_size": 2}], margins=0.1, morph_dilation="3,1")
    assert (row["margin_top"], row["margin_left"], row["morph_dilation_kernel_size"]) == (0.3, 0.1, 2)
    assert row["morph_dilation_kernel_shape"]


@pytest.mark.parametrize("preset", ["meta5", "scene", "document", "handwriting"])
def test_every_label_column_is_taken_as_given_in_a_row_that_is_not_whole(preset):
    drawn = Synthesizer(preset=preset, random_seed=2)[:40]
    again = Synthesizer.from_rows([sample.row | {"font_size": None} for sample in drawn])
    for first, second in zip(drawn, again, strict=True):
        assert second.row["eased"] is None and np.array_equal(first.pixels, second.pixels), first.row


def test_editing_one_row_changes_no_other():
    cells = [{"text": text, "rotation": 5} for text in "abcd"]
    first, second = rows_of(cells, preset="meta3"), rows_of([{"text": "ж"}, *cells[1:]], preset="meta3")
    assert first[1:] == second[1:]


def test_texts_keep_the_classes_and_fonts_of_the_recipes_alphabets():
    plain = {row["text"]: row for row in Synthesizer(preset="meta1", count=1, random_seed=1).rows()}
    *known, word = rows_of([{"text": text} for text in ["ж", "A", "あ", "word"]], preset="meta1")
    for row in known:
        for name in ("text_set", "alphabet", "split", "look_alikes", "unicode_code_point", "font_file"):
            assert row[name] == plain[row["text"]][name]
    assert (word["text_set"], word["alphabet"], word["unicode_code_point"]) == ("text", None, None)
    assert rows_of([{"text": "ж", "split": "mine"}], preset="meta1")[0]["split"] == "mine"


def test_the_recipe_gives_the_texts_that_rows_lack():
    rows = rows_of([{"text": "007"}, {"text": None}, {"font": "Noto Serif"}, {"text": "off"}], dict="greek")
    assert [row["text_set"] for row in rows] == ["text", "greek", "greek", "text"]
    assert (rows[0]["text"], rows[2]["family_name"], rows[3]["text"]) == ("007", "Noto Serif", "off")


def test_a_font_is_named_by_its_file_family_or_path(tmp_path):
    own_font("kalam.ttf", tmp_path / "notosans.ttf")
    (tmp_path / "mine.ttf").write_bytes((FONTS / "patrickhand.ttf").read_bytes() + b"\0")
    names = ["notoserif.ttf", "NotoSerif", "noto serif", tmp_path / "mine.ttf", tmp_path / "notosans.ttf", None]
    samples = Synthesizer.from_rows([{"text": "Ag", "font": name} for name in names], font="notosans.ttf")
    files = [sample.row["font_file"] for sample in samples]
    assert files[:4] + files[5:] == ["notoserif.ttf"] * 3 + ["mine.ttf", "notosans.ttf"]
    assert files[4].startswith("notosans-") and samples[4].row["family_name"] == "Kalam"


def test_writers_and_kinds_are_honoured():
    rows = rows_of([{"text": "word", "writer": at % 2} for at in range(6)], preset="handwriting")
    assert len({(row["writer"], row["font_file"], row["recipe_kind"], row["hand_slant"]) for row in rows}) == 2
    assert all(row["segments"] for row in rows_of([{"text": "12", "recipe_kind": "display"}] * 5, preset="scene"))


def test_markup_visual_order_and_languages():
    (row,) = rows_of([{"text": "a <b>bold</b> word"}], markup=True)
    assert (row["text"], row["styles"], row["spans"][0][:2]) == ("a bold word", "bold", (2, 6))
    (row,) = rows_of([{"text": "אב"}], label_order="visual")
    assert (row["text"], row["logical_text"]) == ("בא", "אב")
    rows = rows_of([{"text": "бг", "language": own} for own in ("sr", "off", "")], language="ru")
    assert [row["language"] for row in rows] == ["sr", None, "ru"]


@pytest.mark.parametrize(
    ("options", "count"),
    [({}, 3), ({"preset": "meta3"}, 3), ({"preset": "scene"}, 3), ({"preset": "meta3", "count": 2}, 6)],
)
def test_count_is_the_images_for_each_row_unless_it_is_a_presets(options, count):
    samples = Synthesizer.from_rows([{"text": text} for text in "abc"], **options)
    assert [row["text"] for row in samples.rows()] == [*"abcabc"][:count]


def test_what_is_changed_is_marked_and_nothing_else():
    cells = [
        {"text": "word", "blur": 9},
        {"text": "word ", "font": "kalam.ttf", "font_weight": 1000},
        {"text": "word", "scale_x": 2, "scale_y": 4},
        {"text": "a", "letter_spacing": 0.2},
        {"text": "word", "ink_tone": 150, "paper_tone": 160},
        {"text": "word", "rotation": 3},
    ]
    samples = Synthesizer.from_rows(cells, random_seed=0, motion_blur=0.4)[:]
    assert [own.row["eased"] for own in samples] == [
        "blur_radius", "font_weight text", "scale_x scale_y", "letter_spacing", "background_color stroke_fill", None
    ]  # fmt: skip
    assert samples[-1].row["motion_blur"] < 0.4


def test_a_dataframe_gives_what_dicts_give():
    cells = [{"text": "a", "size": 40, "id": 7, "tags": ["x"]}, {"text": "NA", "rotation": 1.5, "id": 8}]
    assert rows_of(pd.DataFrame(cells, index=[5, 9])) == rows_of(iter(cells)) == rows_of(cells)
    assert [(row["id"], row["tags"]) for row in rows_of(cells)] == [(7, ["x"]), (8, None)]


def test_it_survives_pickling_and_gives_the_same_alone_or_in_a_block():
    samples = Synthesizer.from_rows(CELLS, preset="meta4", random_seed=0)
    copied = pickle.loads(pickle.dumps(samples))
    for at, sample in enumerate(samples):
        assert copied[at].row == sample.row
        assert np.array_equal(samples.render(sample.row).pixels, sample.pixels)


def test_colours_are_checked_with_those_that_the_recipe_picks_and_its_least_contrast():
    cells = [{"stroke_fill": "0,0,90"}, *[{"stroke_fill": "255,0,0"}] * 20]
    with pytest.raises(GlyphmillError, match=r"row \d+: Text in \(255, 0, 0\) on \(255, 0, 0\)"):
        rows_of(cells, background=["plain_white"] * 5 + ["255,0,0"])
    cells = [{"text": "a"}, {"stroke_fill": "230,230,230"}]
    with pytest.warns(GlyphmillWarning, match="row 1: .* has little contrast"):
        rows_of(cells)
    with warnings.catch_warnings(action="error"):
        rows_of(cells, min_contrast=10)


def test_a_plug_in_may_get_its_values_from_the_table_alone(tmp_path):
    (tmp_path / "dim.py").write_text(
        "def transform(image, mask, dim: float):\n    return image.point(lambda level: level * dim), mask\n"
    )
    dimmed, plain = Synthesizer.from_rows([{"dim": 0.5}, {}], plugin=tmp_path / "dim.py", margins=0.2)
    assert (round(dimmed.pixels.max(), -1), plain.pixels.max(), plain.row["dim"]) == (130, 255, None)


def test_a_corpus_is_cut_to_the_width_of_a_font_that_the_recipe_lacks(tmp_path):
    (tmp_path / "prose.txt").write_text("the quick brown fox jumps over the lazy dog " * 50)
    rows = rows_of([{"font": "kalam.ttf"}, {}], corpus=tmp_path / "prose.txt", line_width=9, font="notosans.ttf")
    assert [row["font_file"] for row in rows] == ["kalam.ttf", "notosans.ttf"] and all(
        " " in row["text"] for row in rows
    )


def test_the_longest_text_of_each_size_is_tried_first(tmp_path):
    cells = [("a", 32), ("a", 40), ("a long line " * 9, 2000), ("a long line " * 8, 40)]
    with pytest.raises(GlyphmillError, match="row 3: Cannot draw"):
        Synthesizer.from_rows([{"text": text, "width": width} for text, width in cells]).write(output_dir=tmp_path)
    assert not list(tmp_path.iterdir())


def test_hints_for_columns_that_are_kept():
    with pytest.warns(GlyphmillWarning) as caught:
        rows_of([{"text": "a", "rotaton": 1, "case": "x", "label": 1, "notes": 1, "id": 1, "pen_angle": 3}])
    said = [str(own.message) for own in caught]
    assert len(said) == 3
    assert "Did you mean rotation?" in said[0] and "the same for all rows" in said[1] and "without pen_nib" in said[2]


def test_all_that_drawing_measures_is_known():
    options = {"background": "image", "foreground_image": True, "outline": "image", "texture": 1, "as_asked": True}
    measured = Synthesizer(**options, random_perspective_transform=0.05, ink_box=True)[0].measured
    assert [name for name in measured if not MEASURED.fullmatch(name)] == []


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"size": 2}, "row 1, column size: 2 is not between 4 and 4,096"),
        ({"size": "off"}, "row 1, column size: every image has one"),
        ({"writer": "Ann"}, "row 1, column writer: 'Ann' is not a number"),
        ({"rotation": "a lot"}, "row 1, column rotation: 'a lot' is not a number"),
        ({"background": "choice(red,blue)"}, "row 1, column background: a cell holds one value"),
        ({"ensure_square_layout": "perhaps"}, "row 1, column ensure_square_layout: 'perhaps' is not one of"),
        ({"text": "a\U00013000"}, "row 1, column text: cannot draw"),
        ({"text": " "}, "row 1, column text: .* has no visible character"),
        ({"text": "あ", "font": "kalam.ttf"}, "row 1, column text: Cannot draw 'あ' in kalam.ttf"),
        ({"font": "Noto Serf"}, "row 1, column font: there is no font Noto Serf. Did you mean Noto Serif"),
        ({"font": "~$kalam.ttf"}, "row 1, column font: there is no font ~"),
        ({"stroke_fill": "255,255,255"}, "row 1: Text in .* would be invisible"),
        ({"rotation": 3, "linear_transform": "1,0,0,1"}, "row 1, column rotation: linear_transform takes its place"),
        ({"background": "image", "background_color": "1,2,3"}, "row 1: background_color does not go with"),
        ({"background_image_name": "none.jpg"}, "row 1, column background_image_name: there is no photo"),
        ({"morph_erosion_iterations": 1}, "row 1: .* but no morph_erosion_kernel_size"),
        ({"blur": 1, "blur_radius": 2}, "row 1: blur and blur_radius are the same thing"),
        ({"noise_seed": "1.23457E+14"}, "row 1, column noise_seed: .* was rounded"),
        ({"text": None, "alphabet": "greek"}, "row 1, column alphabet: it describes a text"),
        ({"image_split": "dev"}, "row 1, column image_split: 'dev' is not one of"),
        ({"note": "a" * 100_001}, "row 1, column note: .* the limit is 100,000"),
        ({"text": "a long line " * 9, "width": 32}, "row 1: Cannot draw 'a long line"),
        ({"margin_top": 0.6, "margin_bottom": 0.6}, "row 1: .* must sum below 1"),
    ],
)
def test_a_bad_cell_is_refused_with_its_row_before_anything_is_written(tmp_path, cells, cause):
    rows = [{"text": "a"}, {"text": "b"} | cells, {"text": "c"}]
    with pytest.raises(GlyphmillError, match=cause):
        Synthesizer.from_rows(rows, preset="meta1").write(output_dir=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("rows", "cause"), [([], "has no rows"), ({"text": "a"}, "a list of dicts"), (None, "takes")])
def test_what_is_no_table_is_refused(rows, cause):
    with pytest.raises(GlyphmillError, match=cause):
        Synthesizer.from_rows(rows)
