"""Lists as people save them, labels that stay exact, and fonts that are never asked for what they lack."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.text.list_files import bundled_alphabets
from tests.support import FONTS, ink, one


def write(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


@pytest.mark.parametrize("flag", ["--dict", "--textfile"])
def test_a_list_as_windows_saves_it_gives_the_same_images(run, flag):
    clean = run(f"{flag} {write('clean.txt', 'cat' + chr(10) + 'dog' + chr(10))} -rsd 0")
    write("saved.txt", "\ufeffcat\r\n\r\n \r\n\u200b\r\ndog")
    saved = run(f"{flag} saved -rsd 0")
    assert saved.image_bytes() == clean.image_bytes() and set(saved.column("text")) == {"cat", "dog"}
    assert "skipped 1 of its lines" in run.err


@pytest.mark.parametrize("content", ["café".encode("latin-1"), "cat".encode("utf-16"), b"", b" \n\xe2\x80\x8b\n"])
def test_a_list_that_cannot_be_read_is_named(run, content):
    assert "words.txt" in run.refused(f"--dict {write('words.txt', content)}")


def test_labels_stay_exact(run):
    texts = [
        "NA",
        "None",
        "007",
        "1e3",
        "=1+1",
        "a,b",
        '"q"',
        "it's",
        "a\\b",
        "x  y",
        "New York",
        "#tag",
        "a/b",
        "..",
        "a",
        "a",
    ]
    write("texts.txt", "\n".join(texts))
    dataset = run(f"--textfile texts.txt --count {len(texts) + 2}")
    assert dataset.column("text") == [*texts, *texts[:2]]
    assert set(dataset.column("unicode_code_point")) == {"", "97"}
    assert run("render out/set1").column("text") == dataset.column("text")


def test_two_dashes_are_a_text(run):
    assert run("--text=-- --text=-x --count 2").column("text") == ["--", "-x"]


def test_labels_are_nfc_but_no_class_is_split():
    composed, decomposed = one("Vi\u1ec7t"), one("Vie\u0323\u0302t")
    assert decomposed.row["text"] == "Vi\u1ec7t" and np.array_equal(ink(composed), ink(decomposed))
    assert one("\u0f43", font=None).row["unicode_code_point"] == 0x0F43


def test_a_long_line_is_cut_between_letters_and_a_longer_entry_is_refused(run):
    write("long.txt", "x" * 199 + "q\u0301" + "y" * 900)
    assert run("--textfile long.txt -c 1 --font notosans").column("text") == ["x" * 199]
    assert "limit is 1,000" in run.refused("--dict long.txt")
    assert "too small" in run.refused("--textfile long.txt -esl")


def test_equal_char_groups_several_alphabets_in_order(run):
    dataset = run(f"--dict ascii_digits {write('mine.txt', 'x ' + chr(10) + 'y')} --equal_char --count 2")
    assert "".join(dataset.column("text")) == "00112233445566778899xxyy"
    assert dataset.column("text_set")[19:21] == ["ascii_digits", "mine"]


@pytest.mark.parametrize("name", [name for name in bundled_alphabets() if not name.startswith("meta")])
def test_every_bundled_alphabet_can_be_drawn(name):
    samples = Synthesizer(dict=name, equal_char=True, count=1, random_seed=0)
    assert ink(samples[0]).max() > 0.5 and ink(samples[-1]).max() > 0.5


def test_only_fonts_that_have_the_character_are_used(run):
    assert set(run("--text aԱb --font notosans caveat dejavusans").column("font_file")) == {"dejavusans.ttf"}


def test_a_class_that_no_font_has_stops_the_run_before_it_writes(run):
    write("letters.txt", "a\n中\n")
    for source in ("--dict letters.txt", "--text a中b"):
        message = run.refused(f"{source} --font notosans.ttf")
        assert "U+4E2D" in message and "--font_dir" in message and not Path("out").exists()


def test_words_that_no_font_has_are_skipped_and_the_count_is_kept(run):
    write("words.txt", "cat\n中文\ndog\nx中\n")
    dataset = run("--dict words.txt --font notosans.ttf --count 100")
    assert len(dataset.pixels()) == 100 and set(dataset.column("text")) == {"cat", "dog"}
    assert "Skipped 2 of 4" in run.err


def test_empty_glyphs_and_copies_of_the_box_are_not_used(tmp_path):
    font = TTFont(FONTS / "notosans.ttf")
    box = TTGlyphPen(font.getGlyphSet())
    font.getGlyphSet()[".notdef"].draw(box)
    font["glyf"]["b"], font["glyf"]["c"] = TTGlyphPen(None).glyph(), box.glyph()
    font.save(tmp_path / "liar.ttf")
    for text, named in (("b", "U\\+0062"), ("ab", "U\\+0062"), ("ac", "U\\+0063")):
        with pytest.raises(GlyphmillError, match=named):
            one(text, font=tmp_path / "liar.ttf")
    assert np.array_equal(ink(one("a a", font=tmp_path / "liar.ttf")), ink(one("a a")))


def test_a_font_without_shaping_rules_draws_letters_but_not_words(tmp_path):
    font = TTFont(FONTS / "notosansdevanagari.ttf")
    del font["GSUB"]
    font.save(tmp_path / "bare.ttf")
    assert ink(one("क", font=tmp_path / "bare.ttf")).any()
    with pytest.raises(GlyphmillError, match="shaping rules"):
        one("स्थिति", font=tmp_path / "bare.ttf")


def test_zwnj_needs_no_glyph_and_changes_the_shaping():
    with_it, without = (one(text, font="notosansarabic.ttf") for text in ("می\u200cروم", "میروم"))
    assert "\u200c" in with_it.row["text"] and with_it.image.size != without.image.size


def test_families_are_equally_likely_however_many_faces_they_have(run):
    Path("fonts").mkdir()
    shutil.copy(FONTS / "kalam.ttf", "fonts")
    for weight, name in ((300, "notosans"), (500, "notoserif"), (600, "dejavusans"), (700, "courierprime")):
        font = TTFont(FONTS / f"{name}.ttf")
        font["OS/2"].usWeightClass = weight
        for record in font["name"].names:
            record.string = "Many" if record.nameID in (1, 16) else record.string
        font.save(f"fonts/{weight}.TTF")
    dataset = run("--font_dir fonts -c 600 -s 8 -rsd 0")
    assert Counter(dataset.column("family_name"))["Kalam"] == pytest.approx(300, abs=40)
    weights = {(row["font_file"], row["font_weight"]) for row in dataset.rows if row["family_name"] == "Many"}
    assert weights == {(f"{weight}.TTF", str(weight)) for weight in (300, 500, 600, 700)}


def test_held_out_families_never_meet_whatever_the_seed_and_the_other_fonts(run):
    flags = "-c 300 -s 8 --font_split_shares 2,1,1 --font_split"
    train, validation, test = (set(run(f"{flags} {p}").column("family_name")) for p in ("train", "validation", "test"))
    assert not (train & test or train & validation or validation & test)
    assert train | validation | test == set(run("-c 900 -s 8").column("family_name"))
    fewer = set(run(f"{flags} test --exclude_fonts 'noto*' --dict ascii_digits").column("family_name"))
    assert fewer & test and not fewer & (train | validation)


def test_excluding_fonts(run):
    families = set(run("-c 400 -s 8 --exclude_fonts 'noto *' KALAM caveat.ttf").column("family_name"))
    assert len(families) > 10 and not {"Kalam", "Caveat", "Noto Sans", "Noto Serif"} & families
    assert "Did you mean Caveat?" in run.refused("--exclude_fonts Caveta")


def test_fonts_by_category(run):
    hands = set(run("-c 200 -s 8 -rsd 0 --font_category handwriting").column("family_name"))
    assert len(hands) == 12 and {"Caveat", "Kalam"} < hands
    Path("print.toml").write_text('font_category = ["serif", "sans-serif"]')
    assert not hands & set(run("-c 200 -s 8 --config print.toml").column("family_name"))
    assert set(run("--config print.toml --font kalam").column("family_name")) == {"Kalam"}


def test_a_pack_that_is_not_there_says_how_to_get_it(run):
    assert "fonts download handwriting" in run.refused("--font_pack handwriting")


def test_different_fonts_with_one_file_name_stay_apart(run):
    for folder, font in (("a", "kalam.ttf"), ("b", "oswald.ttf")):
        Path("fonts", folder).mkdir(parents=True)
        shutil.copy(FONTS / font, f"fonts/{folder}/regular.ttf")
    dataset = run("--font_dir fonts -c 30 -rsd 0")
    assert (
        len({(row["font_file"], row["family_name"]) for row in dataset.rows})
        == len(set(dataset.column("font_file")))
        == 2
    )
    assert run("render out/set1").image_bytes() == dataset.image_bytes()


def test_each_face_of_a_collection_is_drawn_and_its_row_names_face_and_axes(run):
    collection = TTCollection()
    collection.fonts = [TTFont(FONTS / name) for name in ("kalam.ttf", "inter.ttf")]
    collection.save("two.TTC")
    dataset = run("--font two.TTC -c 20 -rsd 0 --text R")
    named = {(row["font_face"], row["family_name"], row["font_axes"].split("=")[0]) for row in dataset.rows}
    assert named == {("0", "Kalam", ""), ("1", "Inter", "opsz")}
    alone = {face: run(f"--font {name} -c 1 --text R").image_bytes()[0] for face, name in enumerate(("kalam", "inter"))}
    assert dataset.image_bytes() == [alone[int(face)] for face in dataset.column("font_face")]
    assert run("render out/set1").image_bytes() == dataset.image_bytes()
