"""Good fonts are judged by what they draw, and one that cannot be used is refused for its true cause."""

import struct

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from glyphmill.font_library.loading import BUNDLED, examine_fonts
from glyphmill.font_library.matching.coverage import Coverage
from tests.font_builder import (
    ASCII,
    NOTHING,
    borrowed,
    build,
    glyph_name,
    honest,
    missing_glyph_box,
    runaway_rules,
    save,
)

ARABIC = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
TYPE_1 = b"""%!PS-AdobeFont-1.0: Test 001.000
10 dict begin /FontName /Test def /FontType 1 def /PaintType 0 def /FontMatrix [0.001 0 0 0.001 0 0] def
/Encoding StandardEncoding def /FontBBox {0 0 0 0} def currentdict end currentfile eexec
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GLYPHMILL_HOME", str(tmp_path / ".home"))


def audited(folder, font):
    return examine_fonts([save(folder / "font.ttf", font)])[0].faces[0]


def findings(font, characters):
    return {c: finding.kind for c in characters for finding in font.findings if finding.covers(ord(c))}


def filled_by_shaping(drawings):
    """As Nastaliq fonts are made: each letter maps to an empty glyph, which a rule replaces."""
    spare = {c: chr(0xE000 + number) for number, c in enumerate(drawings)}
    rules = " ".join(f"sub {glyph_name(c)} by {glyph_name(c)} {glyph_name(own)};" for c, own in spare.items())
    glyphs = dict.fromkeys(drawings, NOTHING) | {spare[c]: drawing for c, drawing in drawings.items()}
    return build(glyphs, features=f"feature ccmp {{ {rules} }} ccmp;")


def test_empty_glyphs_that_shaping_fills_are_drawn(tmp_path):
    font = audited(tmp_path, filled_by_shaping(honest(ARABIC, "notonaskharabic.ttf") | {"پ": NOTHING}))
    assert findings(font, "پ") == {"پ": "empty"}
    assert font.draws(np.array(list(map(ord, ARABIC)))).all()


def test_lies_that_only_shaping_shows_are_caught(tmp_path):
    rules = " ".join(f"sub {glyph_name(c)} by {glyph_name(other)};" for c, other in ("b ", "c\ue000", "aA"))
    font = build(honest() | {"\ue000": missing_glyph_box()}, features=f"feature ccmp {{ {rules} }} ccmp;")
    assert findings(audited(tmp_path, font), ASCII) == {"a": "capitals", "b": "empty", "c": "box"}


def test_rules_on_which_harfbuzz_gives_up_are_named(tmp_path):
    font = audited(tmp_path, build(honest() | {"*": borrowed("*")}, features=runaway_rules("*")))
    assert findings(font, ASCII + "*") == {"*": "unshapable"}
    assert "HarfBuzz gives up" in Coverage([font], ["*"]).why_not("*")
    font = audited(tmp_path, build(honest(), features=runaway_rules("ab")))
    coverage = Coverage([font], ["a", "ab"])
    assert (coverage.able("a"), coverage.able("ab")) == (1, 0)
    assert "broken shaping rules" in coverage.why_not("ab")


@pytest.mark.parametrize("tag", ["cmap", "glyf", "GSUB"])
@pytest.mark.parametrize("file_checksum", ["from before", "from after"])
def test_a_stale_table_checksum_costs_nothing_and_damage_everything(tmp_path, tag, file_checksum):
    source = BUNDLED / "fonts" / "kanit.ttf"
    data, tables = bytearray(source.read_bytes()), TTFont(source).reader.tables
    struct.pack_into(">I", data, data.index(tag.encode()) + 4, 12345)
    if file_checksum == "from after":
        struct.pack_into(">I", data, tables["head"].offset + 8, 0)
        total = int(np.frombuffer(data, ">u4").sum())
        struct.pack_into(">I", data, tables["head"].offset + 8, (0xB1B0AFBA - total) % 2**32)
    (tmp_path / "stale.ttf").write_bytes(data)
    data[tables["glyf"].offset + 3] ^= 1
    (tmp_path / "damaged.ttf").write_bytes(data)
    whole, stale, damaged = (f.faces[0] for f in examine_fonts([source, *sorted(tmp_path.glob("*.ttf"))[::-1]]))
    assert stale.characters == whole.characters
    assert damaged.is_left_out
    assert "checksum" in damaged.main_reason


def test_a_type_1_font_is_named_as_one(tmp_path):
    from fontTools.misc.eexec import encrypt

    blank = encrypt(b"    \x8b\x8b\x0d\x0e", 4330)[0]
    private = b"    dup /Private 2 dict dup begin 2 index /CharStrings 1 dict dup begin /.notdef 8 RD %s ND end end"
    (tmp_path / "old.pfa").write_bytes(TYPE_1 + encrypt(private % blank, 55665)[0].hex().encode())
    assert examine_fonts([tmp_path / "old.pfa"])[0].problem.startswith("is a Type 1 font. Convert it")


def test_a_stray_letter_whose_parts_are_missing_costs_a_font_no_words(tmp_path):
    font = TTFont(BUNDLED / "fonts" / "kanit.ttf")
    for table in font["cmap"].tables:
        table.cmap.pop(0x0E4D, None)  # Shaping makes U+0E33 of this ring and U+0E32.
    font.save(tmp_path / "stray.ttf")
    (file,) = examine_fonts([tmp_path / "stray.ttf"])
    assert Coverage(file.faces, ["กา"]).able("กา") == 1
