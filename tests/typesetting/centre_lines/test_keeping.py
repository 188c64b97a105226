"""A centre line from the cache is the one that tracing gives."""

import pytest

from glyphmill import Synthesizer
from glyphmill.freetype_text_generator import Face
from glyphmill.typesetting.centre_lines.glyphs import centre_line
from glyphmill.typesetting.centre_lines.keeping import traced_once
from tests.support import FONTS
from tests.test_outline import glyph


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GLYPHMILL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def glyph_of(character):
    face = Face(FONTS / "notosans.ttf")
    return face.load(face.glyph_index(character))


def contents(line):
    if not line:
        return None
    nibs = line.notes["nibs"].tolist()
    return line._replace(points=line.points.tolist(), contour_ends=line.contour_ends.tolist(), notes=nibs)


def never(*_):
    raise AssertionError("It was traced again.")


def test_each_glyph_is_traced_once_for_each_set_of_arguments():
    glyphs = glyph_of("2"), glyph_of("i"), glyph([(0, 0), (0, 0.5), (0.5, 0.5), (0.5, 0)])
    cases = [(one, *own) for one in glyphs for own in ((0.6, False), (0.6, True), (0.3, False))]
    fresh = [contents(centre_line(*case)) for case in cases]
    assert fresh[0] != fresh[1]
    assert fresh[0] != fresh[2]
    assert fresh[-1] is None
    for trace in (centre_line, never):
        assert [contents(traced_once(trace, *case)) for case in cases] == fresh


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-9], lambda data: bytes(len(data)), lambda data: data[:20] + data[28:]]
)
def test_a_damaged_file_is_mended(home, damage):
    case = glyph_of("g"), 0.6, False
    fresh = contents(traced_once(centre_line, *case))
    (path,) = home.glob("cache/centre-lines/*/*")
    path.write_bytes(damage(path.read_bytes()))
    assert contents(traced_once(centre_line, *case)) == fresh
    assert contents(traced_once(never, *case)) == fresh


def test_a_home_that_cannot_be_written_to_costs_only_time(home):
    home.write_text("a file")
    case = glyph_of("g"), 0.6, False
    assert contents(traced_once(centre_line, *case)) == contents(centre_line(*case))


def test_a_range_of_weights_does_not_fill_the_disk(home):
    Synthesizer(text="Ŋ", font="notosans.ttf", pen_width=0.1, font_weight=(410, 500), count=20).take(range(20))
    assert not list(home.glob("cache/centre-lines/*/*"))
