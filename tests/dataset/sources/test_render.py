"""Every image can be drawn again from its row."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.recipes.gallery import entry_of
from glyphmill.recipes.transform_files import load_pipeline
from tests.support import FONTS, Dataset, own_font, tree

EXAMPLES = [(entry.shown_on, flags) for entry in map(entry_of, load_pipeline()) for flags in entry.examples]
BASE = "--dict greek ascii_digits -c 12 -rsd 3 -esl -m 0.15 --pre_elastic 0.03 --shear_x -0.2 0.2"


def labels_of(folder):
    return tree(Path(folder, "label"))


MORE = ["--font_weight 100 900", "--preset meta5 -c 1", "-morphero 30,3 -rmorphero", "--defocus 0.2 --size 64"]
MORE += ["--preset scene --no_ensure_square_layout -c 4", "--outline image --chance outline=0.001 --blur 1"]
MORE += ["--preset meta5 -c 1 --foreground_image --outline image"]


@pytest.mark.parametrize(("shown_on", "flags"), EXAMPLES + [("", flags) for flags in MORE])
def test_every_transform_changes_the_image_and_is_drawn_again_byte_for_byte(run, shown_on, flags):
    original = run(f"{BASE} {shown_on} -om --output_boxes {flags}", name="set")
    assert original.image_bytes() != run(f"{BASE} {shown_on}").image_bytes()
    assert run.status("render out/set --output_dir again --output_subdir set") == 0, run.err
    assert Dataset("again/set").image_bytes() == original.image_bytes()
    assert labels_of("again/set") == labels_of("out/set")
    assert all(map(np.array_equal, Dataset("again/set").pixels("mask_name"), original.pixels("mask_name")))


@pytest.mark.parametrize(
    ("made_with", "setting", "same_as"),
    [
        ("--rotation -30 30 -rtslnx -rpt -b image", "rotation=0", "--rotation 0 -rtslnx -rpt -b image"),
        ("", "rotation=-5 5 blur=1", "--rotation -5 5 --blur 1"),
        ("--blur 1", "blur_radius=2", "--blur 2"),
        ("--blur 1 -rtslnx", "blur=off random_translation_x=false", ""),
        ("-rstf -b image", "background=random_plain_color stroke_fill=9,9,9", "-stf 9,9,9 -b random_plain_color"),
        ("", "background=image outline=image", "-b image --outline image"),
        ("-b image -fgdimg", "palette=paper", "--palette paper"),
        ("--palette signs", "background=image stroke_fill=9,9,9", "-b image -stf 9,9,9"),
        ("", "size=48 image_mode=L", "-s 48 -im L"),
        ("", "font=inter.ttf font_weight=700", "--font inter.ttf -fwt 700"),
        ("-fwt 300 800", "font_weight=500", "-fwt 500"),
        ("-morphdil 3,1", "morph_dilation_kernel_size=9", "-morphdil 9,1"),
    ],
)
def test_set_gives_what_the_changed_recipe_would_have(run, made_with, setting, same_as):
    original = run(f"{BASE} {made_with}")
    changed, expected = run(f"render out/set1 --set {setting}"), run(f"{BASE} {same_as}")
    assert changed.image_bytes() == expected.image_bytes() != original.image_bytes()
    for ours, theirs in zip(changed.rows, expected.rows, strict=True):
        assert {k: v for k, v in ours.items() if v and k != "image_name"} == {
            k: v for k, v in theirs.items() if v and k != "image_name"
        }
    assert run("render out/set2").image_bytes() == changed.image_bytes()


def test_set_text_changes_the_label_with_the_picture(run):
    original = run("--dict basic_latin_lowercase -rsd 0")
    changed = run("render out/set1 --set text=G")
    assert set(changed.column("unicode_code_point")) == {"71"}
    assert changed.column("font_file") == original.column("font_file")


@pytest.mark.parametrize(
    ("made_with", "setting", "said"),
    [
        ("", "rotaton=0", "Did you mean rotation?"),
        ("", "rotation", "NAME=VALUE"),
        ("", "offset_vertical=3", "offset_vertical"),
        ("", "font=caveat.ttf", "no font draws"),
        ("", "text=中", "U+4E2D"),
        ("", "margin_left=1", "sum below 1"),
        ("-rstf -c 200", "background=40,40,200", "invisible"),
        ("--label_order visual", "wrap=5", "cannot go with"),
        ("", "stroke_fill=255,255,255", "invisible"),
        ("", "margin_top=off", "margin_top"),
        ("-lt 10,0,0,1,1", "rotation=0", "linear_transform"),
        ("-b image", "background_color=200,200,200", "Set background"),
    ],
)
def test_a_setting_that_would_make_a_label_false_is_refused(run, made_with, setting, said):
    run(f"--dict greek -rsd 0 {made_with}")
    assert said in run.refused(f"render out/set1 --set {setting}")


def test_changed_and_missing_files_are_named_and_moved_ones_are_found(run):
    Path("mine").mkdir()
    for name in ("kalam.ttf", "oswald.ttf", "caveat.ttf"):
        own_font(name, Path("mine", name))
    Image.effect_noise((90, 90), 9).save("mine/paper.png")
    original = run("--font_dir mine -b image --image_dir mine -c 30 -rsd 0")
    manifest = json.loads((original.folder / "manifest.json").read_bytes())
    assert manifest["fonts"]["kalam.ttf"]["sha256"] == hashlib.sha256(Path("mine/kalam.ttf").read_bytes()).hexdigest()
    shutil.copytree("mine", "moved")
    shutil.copy(FONTS / "rubik.ttf", "mine/kalam.ttf")
    for name in ("oswald.ttf", "paper.png"):
        Path("mine", name).unlink()
    message = run.refused("render out/set1")
    assert "kalam.ttf has changed" in message and "oswald.ttf is missing" in message and "caveat" not in message
    assert "paper.png is missing" in run.refused("render out/set1 --font_dir moved")
    assert run("render out/set1 --font_dir moved --image_dir moved").image_bytes() == original.image_bytes()


def test_rows_may_be_filtered_edited_and_saved_by_a_spreadsheet(run):
    original = run("--rotation -30 30 -rsd 0 -esl")
    path = original.folder / "label/raw_labels.csv"
    header, *lines = path.read_text().splitlines()
    edited = lines[7].replace(original.rows[7]["rotation"], "0").replace("True", "TRUE")
    path.write_bytes("\r\n".join(["\ufeff" + header.replace("rotation", "Rotation"), lines[4], "", edited]).encode())
    upright = run("--rotation 0 -rsd 0 -esl")
    assert run("render out/set1").image_bytes() == [original.image_bytes()[4], upright.image_bytes()[7]]
    path.write_text("\n".join([header, lines[0], lines[1].replace(original.rows[1]["rotation"], "steep")]))
    assert "row 1, column rotation" in run.refused("render out/set1")
    path.write_text("\n".join([header, *lines]).replace("\t", ";"))
    assert "with tabs between" in run.refused("render out/set1")


def test_columns_that_follow_from_an_edited_cell_follow(run):
    dataset = run("--text 0 --font kalam.ttf oswald.ttf -rsd 0")
    path = dataset.folder / "label/raw_labels.csv"
    table = path.read_text()
    path.write_text(table.replace("\t0\t48\t", "\t7\t48\t").replace("kalam.ttf", "oswald.ttf"))
    again = run("render out/set1")
    assert {(row["unicode_code_point"], row["family_name"]) for row in again.rows} == {("55", "Oswald")}
    path.write_text(table.replace("\t0\t48\t", "\t中\t48\t"))
    assert "U+4E2D" in run.refused("render out/set1")

    samples = Synthesizer(text=["0", "7"], blur=1, random_seed=0)
    edited = samples.render(samples[0].row | {"text": "7", "blur": 0, "size": 50})
    assert (edited.row["unicode_code_point"], edited.row["blur_radius"], edited.image.height) == (55, 0, 50)
    with pytest.raises(GlyphmillError, match="Did you mean rotation"):
        samples.render(samples[0].row | {"rotaton": 0})


def test_visual_labels_follow_what_is_set_and_edits_must_keep_them(run):
    run("--text 'abc def!' --label_order visual -c 1")
    assert run("render out/set1 --set direction=rtl").column("text") == ["!abc def"]
    (row,) = run("render out/set1 --set text=שלום font=rubik.ttf").rows
    assert (row["text"], row["logical_text"]) == ("םולש", "שלום")
    samples = Synthesizer(text="cat", label_order="visual")
    with pytest.raises(GlyphmillError, match="Edit both"):
        samples.render(samples[0].row | {"text": "act"})


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({"text": "ab"}, "another text"),
        ({"text": "abc xyz"}, "it lacks U\\+0078"),
        ({"stroke_fill": (255, 255, 255)}, "invisible"),
        ({"size": "x"}, "not a number"),
        ({"font_axes": "opsz=x"}, "not a number"),
        ({"font_weight": None}, "no font_weight"),
    ],
)
def test_a_row_edited_in_python_is_checked(edit, said):
    samples = Synthesizer(text="abc ไทย", font=["caveat.ttf", "notosansthai.ttf"], random_seed=0)
    with pytest.raises(GlyphmillError, match=said):
        samples.render(samples[0].row | edit)


def test_another_text_is_in_no_class_of_the_old_one():
    samples = Synthesizer(preset="meta3", font="notosans.ttf", dict="ascii_digits", random_seed=0)
    row = samples.render(samples[0].row | {"text": "x"}).row
    assert (row["unicode_code_point"], row["text_set"]) == (120, "text")


def test_set_leaves_other_draws_alone_when_rows_were_deleted(run):
    original = run("--size 20 60 -rsd 0")
    path = original.folder / "label/raw_labels.csv"
    header, _, *rest = path.read_text().splitlines()
    path.write_text("\n".join([header, *rest]))
    changed = run("render out/set1 --set margins=0.1 rotation=-9,9")
    assert changed.image_bytes() == run("--size 20 60 -rsd 0 -m 0.1 -rtn -9 9").image_bytes()[1:]


def test_what_is_not_a_whole_dataset_is_refused(run):
    dataset = run("")
    assert "already holds" in run.refused("render out/set1 --output_subdir set1")
    assert "no manifest.json" in run.refused("render out")
    path = dataset.folder / "manifest.json"
    good = path.read_text()
    for old, new, said in (
        ('"complete": true', '"complete": false', "--resume"),
        ('"format_version": 4', '"format_version": 99', "newer glyphmill"),
        ('"fonts"', '"fnots"', "damaged"),
        ('"font_size"', '"slant"', "slant, which needs a newer"),
    ):
        path.write_text(good.replace(old, new))
        assert said in run.refused("render out/set1")


def test_a_stored_digit_is_not_eased_anew_because_its_table_lacks_some_classes(run):
    made = run("--preset digits --count 12 --random_seed 2", "made")
    assert len(set(made.column("text"))) < 10
    for line in ("render out/made --set jpeg=95", "--table out/made/label/raw_labels.csv"):
        assert run(line).column("hand_warp") == made.column("hand_warp")


def test_nor_is_a_character_from_a_list_of_the_users_own(run):
    made = run("--preset digits --text 0 1 2 3 4 5 6 7 8 9 --count 40 --random_seed 2", "made")
    run("--preset digits --text l I T Z S g q --count 12 --random_seed 2", "letters")
    assert run.status("merge out/made out/letters --output_subdir both") == 0
    assert run("render out/both --set jpeg=95").column("hand_warp")[:40] == made.column("hand_warp")
