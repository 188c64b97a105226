"""Fonts that FreeType opens only with some care."""

import shutil
import tracemalloc
from types import SimpleNamespace

import freetype
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString

from glyphmill import GlyphmillError, freetype_text_generator
from glyphmill.freetype_text_generator import Face
from tests.support import FONTS, ink, one


def test_a_cff2_variable_font_is_drawn_at_every_weight(tmp_path):
    # A bar 100 wide, and 300 at the greatest weight.
    bar = [100, 0, "rmoveto", 100, 200, 1, "blend", "hlineto", 700, "vlineto", -100, -200, 1, "blend", "hlineto"]
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", "bar"])
    builder.setupCharacterMap({ord("|"): "bar"})
    builder.setupNameTable({"familyName": "Bar", "styleName": "Regular"})
    builder.setupFvar([("wght", 400, 400, 900, "Weight")], [])
    builder.setupCFF2(
        {".notdef": T2CharString(program=[]), "bar": T2CharString(program=bar)}, regions=[{"wght": (0, 1, 1)}]
    )
    builder.setupHorizontalMetrics({".notdef": (500, 0), "bar": (500, 100)})
    builder.setupHorizontalHeader(ascent=900, descent=-250)
    builder.setupOS2()
    builder.setupPost()
    builder.save(path := tmp_path / "bar.otf")
    thin, bold = (ink(one("|", font=path, font_weight=weight)).sum() for weight in (400, 900))
    assert bold / thin == pytest.approx(3, rel=0.05)


@pytest.fixture
def as_on_windows(monkeypatch):
    """There FreeType finds no file whose path is not ASCII."""
    monkeypatch.setattr(freetype_text_generator, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(freetype.Face, "_init_from_file", lambda *_: 1)


def test_on_windows_a_font_under_any_path_opens_without_being_read_whole(tmp_path, request):
    (folder := tmp_path / "字体 é").mkdir()
    path = folder / "ą.otf"
    shutil.copy(FONTS / "notoserifsc.otf", path)
    usual = Face(path)
    request.getfixturevalue("as_on_windows")
    tracemalloc.start()
    face, (_, peak) = Face(path), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 10
    assert np.array_equal(*(own.load(own.glyph_index("永")).points for own in (face, usual)))


def test_on_windows_an_empty_file_is_named_as_unreadable(tmp_path, as_on_windows):
    (path := tmp_path / "empty.ttf").touch()
    with pytest.raises(GlyphmillError, match=r"empty\.ttf is not a readable font"):
        Face(path)
