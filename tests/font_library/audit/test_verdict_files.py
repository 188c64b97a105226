"""Users overrule the audit, either way."""

import random
import shutil
from string import ascii_lowercase, ascii_uppercase

import pytest

from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.font_library.loading import BUNDLED, bundled_fonts, font_files, load_fonts
from glyphmill.font_library.matching.coverage import Coverage, drawing_all
from glyphmill.font_library.ranges import among, holds, to_ranges, toggled
from tests.font_builder import NOTHING, build, disguised, honest, missing_glyph_box, save, save_collection


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fonts")
    caps = disguised(ascii_lowercase, ascii_uppercase)
    save(folder / "My Caps.ttf", honest() | caps | {"1": NOTHING, "2": missing_glyph_box()})
    save_collection(folder / "pair.ttc", [build(honest()), build(honest(source="notoserif.ttf"))])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLYPHMILL_HOME", str(tmp_path_factory.mktemp("home")))
        yield folder


@pytest.fixture
def folder(originals, tmp_path):
    return shutil.copytree(originals, tmp_path / "fonts")


def drawn(folder, verdicts=None):
    fonts = load_fonts(font_files(folder), verdicts)
    return ["".join(c for c in "Aabc12" if holds(font.characters, ord(c))) for font in fonts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ["A", "Aabc12", "Aabc12"]),
        ('[keep]\n"My Caps.ttf" = true', ["Aabc", "Aabc12", "Aabc12"]),
        ('[keep]\n"my caps.TTF" = "a-b 1 U+0032"', ["Aab2", "Aabc12", "Aabc12"]),
        ('[reject]\n"My Caps.ttf" = "b"\n[keep]\n"My Caps.ttf" = true', ["Aac", "Aabc12", "Aabc12"]),
        ('[reject]\n"pair.ttc" = true\n[keep]\n"pair.ttc" = "c"', ["A", "c", "c"]),
        ('[reject]\n"pair.ttc#1" = "Aa"', ["A", "Aabc12", "bc12"]),
        ('[reject]\n"pair.ttc" = "a"\n[keep]\n[reject]\n"pair.ttc" = "b"', ["A", "Ac12", "Ac12"]),
        ('\ufeff[Reject]\r\npair.ttc = "12"\r\n', ["A", "Aabc", "Aabc"]),
    ],
)
def test_verdicts(folder, text, expected):
    (folder / "font-verdicts.toml").write_bytes(text.encode())
    assert drawn(folder) == expected


def test_ranges_change_as_sets_do():
    chance = random.Random(0)
    for _ in range(300):
        first, second = (set(chance.sample(range(20), chance.randrange(21))) for _ in range(2))
        assert toggled(to_ranges(first), second) == to_ranges(first ^ second)
        assert among(to_ranges(first), second) == first & second


def test_a_rejected_font_is_left_out(folder):
    (folder.parent / "font-verdicts.toml").write_text('[reject]\n"pair.ttc#0" = true')
    with pytest.warns(GlyphmillWarning, match="pair.ttc .*rejected by a verdict file"):
        assert [font.name for font in load_fonts(font_files(folder))] == ["My Caps.ttf", "pair.ttc#1"]


def test_the_nearest_file_wins_and_then_the_named_one(folder):
    (folder.parent / "font-verdicts.toml").write_text('[reject]\n"pair.ttc" = "abc"')
    (folder / "font-verdicts.toml").write_text('[keep]\n"pair.ttc" = "ab"')
    (named := folder / "mine.toml").write_text('[reject]\n"pair.ttc" = "a"')
    assert drawn(folder, named)[1] == "Ab12"


def test_bundled_fonts_can_be_overruled(tmp_path):
    (named := tmp_path / "mine.toml").write_text('[keep]\n"notosansjp.otf" = true\n[reject]\n"inter.ttf" = "x"')
    fonts = bundled_fonts(named)
    coverage = Coverage(fonts, ["直", "这"])
    assert coverage.able("直").bit_count() == 3
    assert BUNDLED / "fonts" / "inter.ttf" not in [font.file.path for font in drawing_all(fonts, "x")]


def test_a_misspelled_font_is_pointed_out_and_an_unused_one_is_not(folder):
    (folder / "font-verdicts.toml").write_text('[reject]\n"pear.ttc" = true\n"My Caps.ttf" = true')
    with pytest.warns(GlyphmillWarning, match=r"not there: pear.ttc\.$"):
        load_fonts([folder / "pair.ttc"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("keep pair.ttc", "line 1"),
        ("[keep]\n\n[reject]\npair.ttc true", "line 4"),
        ('"pair.ttc" = true', "neither"),
        ('[accept]\n"pair.ttc" = true', "neither"),
        ("[keep]\npair = true", "not the name of a font file"),
        ('[keep]\n"fonts/pair.ttc" = true', "without its folder"),
        ('[keep]\n"pair.ttc" = false', "needs true or characters"),
        ('[keep]\n"pair.ttc" = "true"', "unquoted"),
        ('[keep]\n"pair.ttc" = "z-a"', "rising range"),
        ('[keep]\n"pair.ttc" = "U+110000"', "not a character"),
    ],
)
def test_a_wrong_verdict_file_is_refused(folder, text, message):
    (folder / "font-verdicts.toml").write_text(text)
    with pytest.raises(GlyphmillError, match=f"font-verdicts.toml: .*{message}"):
        drawn(folder)
