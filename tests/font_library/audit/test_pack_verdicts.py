"""The verdicts that ship with the packs."""

import shutil

import pytest

from glyphmill import Synthesizer
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit import verdict_files
from glyphmill.font_library.audit.verdict_files import HASH_DIGITS, PACK_VERDICTS, shipped_rulings
from glyphmill.font_library.downloads.packs import PACK_NAMES, read_manifest
from glyphmill.font_library.loading import font_files, load_fonts
from glyphmill.font_library.ranges import holds
from glyphmill.system.file_cache import sha256_of
from tests.font_builder import disguised, honest, save

PINNED = [font for name in PACK_NAMES for font in read_manifest(name)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Holds a font with shipped verdicts, under another name than theirs. The audit refuses its lower case."""
    monkeypatch.setenv("GLYPHMILL_HOME", str(tmp_path / "home"))
    (folder := tmp_path / "fonts").mkdir()
    save(folder / "renamed.ttf", honest() | disguised("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    key = sha256_of(folder / "renamed.ttf")[:HASH_DIGITS]
    rows = ["reject\t1\t1 reads as 7", "reject\tA-B\tblots", "keep\tc\ta true c"]
    (tmp_path / "verdicts.tsv").write_text("title\n" + "".join(f"hand.ttf\t{key}\t{row}\n" for row in rows))
    monkeypatch.setattr(verdict_files, "PACK_VERDICTS", tmp_path / "verdicts.tsv")
    verdict_files._shipped_rows.cache_clear()
    yield folder
    verdict_files._shipped_rows.cache_clear()


def drawn(folder):
    (font,) = load_fonts(font_files(folder))
    return "".join(c for c in "12ABCbc" if holds(font.characters, ord(c)))


def test_a_verdict_follows_the_content_and_gives_its_reason(folder):
    assert drawn(folder) == "2Cc"
    with pytest.raises(GlyphmillError, match=r"renamed\.ttf.*1 reads as 7"):
        Synthesizer(font_dir=folder, text="1")


def test_it_holds_for_a_duplicate_that_comes_first(folder):
    (folder / "copy.ttf").write_bytes((folder / "renamed.ttf").read_bytes() + bytes(4))
    assert drawn(folder) == "2Cc"


@pytest.mark.parametrize(
    ("own", "expected"),
    [('[keep]\n"copy.ttf" = "1B"\n[reject]\n"copy.ttf" = "c"', "12BC"), ('[keep]\n"copy.ttf" = true', "12ABCbc")],
)
def test_the_users_own_verdict_wins(folder, own, expected):
    shutil.copy(folder / "renamed.ttf", folder / "copy.ttf")
    (folder / "font-verdicts.toml").write_text(own)
    assert drawn(folder) == expected


def test_every_shipped_verdict_names_a_pinned_font_and_has_a_reason():
    pinned = {font.sha256[:HASH_DIGITS] for font in PINNED}
    for line in PACK_VERDICTS.read_text(encoding="utf-8").splitlines()[1:]:
        _, key, verdict, _, _ = line.split("\t")
        assert key in pinned and verdict in ("keep", "reject"), line
        assert all(ruling.characters and ruling.seen for ruling in shipped_rulings(key)), line


@pytest.mark.parametrize(
    ("package", "false", "true"),
    [("zcool-xiaowei", "己回", "巳中"), ("liu-jian-mao-cao", "车医个", "A7"), ("long-cang", "时闪", "车个")],
)
def test_every_file_of_a_family_loses_its_false_han(package, false, true):
    files = [font for font in PINNED if f"/{package}@" in font.package]
    assert files
    for font in files:
        lost = {chr(c) for ruling in shipped_rulings(font.sha256) if not ruling.keep for c in ruling.characters}
        assert lost & set(false + true) == set(false)


@pytest.mark.parametrize(
    ("file", "false", "true"),
    [
        ("DSEG7Classic-Regular.ttf", "KMWXZ", "0123456789AEF"),
        ("Abecedario.ttf", "#$&ßâôœ", "azAZ09éñ,."),
        ("nazli.ttf", "٤٥٦", "١٧۴۵۶"),
        ("Monlam Uni OuChan2.ttf", "กກ中", "ཀ༡a"),
    ],
)
def test_a_font_that_uses_the_places_of_other_characters_loses_them(file, false, true):
    (sha256,) = {font.sha256 for font in PINNED if font.path.endswith(f"/{file}")}
    lost = {chr(c) for ruling in shipped_rulings(sha256) if not ruling.keep for c in ruling.characters}
    assert lost & set(false + true) == set(false)
