"""The bundled alphabets, fonts and photos are whole, licensed and within the size budget."""

import csv
import re
from collections import Counter
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from PIL import Image

PACKAGE = Path(__file__).resolve().parent.parent / "glyphmill"
ALPHABETS, FONTS, BACKGROUNDS = (PACKAGE / name for name in ("alphabets", "fonts", "backgrounds"))
ASCII = set(map(chr, range(0x21, 0x7F)))


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_alphabets(folder):
    paths = sorted((ALPHABETS / folder).glob("*.txt"))
    return {path.stem: path.read_bytes().decode().split("\n")[:-1] for path in paths}


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


FINE = read_alphabets("fine")
SOURCES = read_table(FONTS / "metadata" / "sources.tsv")


class FoundInkError(Exception):
    pass


class InkPen:
    """Stops at the first contour, since drawing 25,000 glyphs whole would take too long."""

    def __init__(self, glyphs):
        self.glyphs = glyphs

    def moveTo(self, point):
        raise FoundInkError

    def qCurveTo(self, *points):  # a TrueType contour with no point on the curve starts here
        raise FoundInkError

    def addComponent(self, name, transform):
        self.glyphs[name].draw(self)


def has_ink(glyphs, name):
    try:
        glyphs[name].draw(InkPen(glyphs))
    except FoundInkError:
        return True
    return False


@pytest.fixture(scope="module")
def fonts():
    return {row["font_file"]: TTFont(FONTS / "fonts" / row["font_file"]) for row in SOURCES}


@pytest.fixture(scope="module")
def mapped(fonts):
    """The characters that each font maps to a glyph other than its missing-glyph box."""
    return {
        file: {chr(code) for code, name in font.getBestCmap().items() if font.getGlyphID(name)}
        for file, font in fonts.items()
    }


def test_alphabets_hold_distinct_single_characters():
    characters = [item for items in FINE.values() for item in items]
    assert len(FINE) == 67
    assert {len(item) for item in characters} == {1}
    assert len(characters) == len(set(characters)) == 12_729


@pytest.mark.parametrize(
    ("name", "count", "first", "last"),
    [
        ("basic_latin_lowercase", 26, "a", "z"),
        ("chinese_group1", 3500, "一", "矗"),
        ("chinese_group2", 3000, "乂", "齉"),
        ("chinese_group3", 1605, "亍", "蠼"),
        ("korean", 2350, "가", "힝"),
    ],
)
def test_alphabet_size_and_order(name, count, first, last):
    assert (len(FINE[name]), FINE[name][0], FINE[name][-1]) == (count, first, last)


def test_coarse_alphabets_share_out_the_fine_ones():
    coarse = read_alphabets("coarse")
    assert len(coarse) == 27
    assert coarse["japanese"] == FINE["hiragana"] + FINE["katakana"]
    in_fine = [item for name, items in FINE.items() if name != "musical_symbols" for item in items]
    assert sorted(item for items in coarse.values() for item in items) == sorted(in_fine)


def test_meta_classes_have_the_papers_split():
    rows = read_table(ALPHABETS / "meta.tsv")
    names = sorted({row["alphabet"] for row in rows})
    assert len(names) == 54
    assert [(row["text"], row["alphabet"]) for row in rows] == [(t, n) for n in names for t in FINE[n]]
    assert Counter(row["split"] for row in rows) == {"train": 900, "validation": 149, "test": 360}
    split = {row["text"]: row["split"] for row in rows}
    assert [split[text] for text in "\u1000\u1001\u0401\u0410"] == [
        "train",
        "validation",
        "validation",
        "test",
    ]


def test_meta_31_is_part_of_meta():
    classes = {(row["text"], row["alphabet"]) for row in read_table(ALPHABETS / "meta-31.tsv")}
    assert len(classes) == 31
    assert classes < {(row["text"], row["alphabet"]) for row in read_table(ALPHABETS / "meta.tsv")}


def test_two_designs_draw_each_alphabet_whole(fonts, mapped):
    for name, characters in FINE.items():
        files = [file for file in fonts if mapped[file].issuperset(characters)]
        assert len({fonts[file]["name"].getBestFamilyName() for file in files}) >= 2, name
        for file in files:
            glyphs, cmap = fonts[file].getGlyphSet(), fonts[file].getBestCmap()
            assert [text for text in characters if not has_ink(glyphs, cmap[ord(text)])] == [], file


@pytest.mark.parametrize("letters", ["ಕಖಗ", "കഖഗ", "ਕਖਗ"], ids=["kannada", "malayalam", "gurmukhi"])
def test_scripts_without_an_alphabet_have_two_designs(mapped, letters):
    assert sum(characters.issuperset(letters) for characters in mapped.values()) >= 2


@pytest.mark.parametrize("name", ["arabic", "hebrew", "devanagari_consonants", "thai_consonants"])
def test_one_font_can_mix_the_script_with_ascii(mapped, name):
    assert any(characters >= ASCII.union(FINE[name]) for characters in mapped.values())


@pytest.mark.parametrize("name", ["basic_latin_lowercase", "greek", "russian"])
def test_weight_can_vary(fonts, mapped, name):
    variable = [font for file, font in fonts.items() if "fvar" in font and mapped[file] >= set(FINE[name])]
    axes = [[axis.axisTag for axis in font["fvar"].axes] for font in variable]
    assert ["wght"] in axes
    assert any("wght" in tags[1:] for tags in axes)


def test_a_dozen_handwriting_faces_draw_ascii(mapped):
    assert sum(mapped[row["font_file"]] >= ASCII for row in SOURCES if row["category"] == "handwriting") >= 12


def test_every_font_has_a_source_and_a_licence_with_its_copyright(fonts):
    assert sorted(fonts) == sorted(path.name for path in (FONTS / "fonts").iterdir())
    assert {row["license_file"] for row in SOURCES} == {path.name for path in (FONTS / "licenses").iterdir()}
    for row in SOURCES:
        file = row["font_file"]
        assert re.fullmatch(r"[a-z0-9-]+\.(ttf|otf)", file)
        assert re.fullmatch(r"npm:\S+@\d\S*|debian:\S+=\S+", row["source"])
        assert row["category"] in {"sans-serif", "serif", "handwriting", "display", "monospace"}
        assert fonts[file].flavor is None
        text = (FONTS / "licenses" / row["license_file"]).read_text(encoding="utf-8")
        assert " ".join(fonts[file]["name"].getDebugName(0).split()) in text
        if "with Reserved Font Name" in text:
            assert f"{file} (unmodified)" in text


@pytest.mark.parametrize(("folder", "least_side"), [("images", 400), ("surfaces", 96)])
def test_every_photo_opens_and_is_credited(folder, least_side):
    credits = (BACKGROUNDS / "LICENSES.md").read_text(encoding="utf-8")
    paths = list((BACKGROUNDS / folder).iterdir())
    assert len(paths) >= 6
    for path in paths:
        assert re.search(rf"`{path.name}`.*\| (CC0 1\.0|public domain) \|", credits)
        with Image.open(path) as image:
            assert image.mode == "RGB"
            assert min(image.size) >= least_side


def test_size_budget():
    assert size(FONTS / "fonts") <= 13_200_000
    data = [path for path in PACKAGE.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyi", ".pyc")]
    assert sum(path.stat().st_size for path in data) < 15_800_000
