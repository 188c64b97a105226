"""A font's own statement of its licence outweighs the texts around it, wherever a licence is told."""

import csv
import shutil
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from glyphmill.font_library.downloads.url_download import _fonts_at
from glyphmill.font_library.licences import FROM_THE_FONT, Licence, licence_of, license_named_in
from tests.report.test_report import report
from tests.support import FONTS

OFL = FONTS.parent / "licenses" / "oswald.txt"
GPL = "You can redistribute it under the terms of the GNU General Public License, version 2, as published by the FSF."


def stating(path, terms="", owner="Copyright 2020 Somebody", address="", source="notosansgeorgian.ttf"):
    font = TTFont(FONTS / source)
    for entry, words in ((0, owner), (13, terms), (14, address)):
        font["name"].removeNames(nameID=entry)
        if words:
            font["name"].setName(words, entry, 3, 1, 0x409)
    font.flavor = "woff" if path.suffix == ".woff" else None
    path.parent.mkdir(exist_ok=True)
    font.save(path)
    return path


@pytest.mark.parametrize(
    ("entries", "name"),
    [
        ({"terms": GPL}, "GPL-2.0"),
        ({"terms": "GPL", "address": "http://www.gnu.org/licenses/gpl-3.0.html"}, "GPL-3.0"),
        ({"owner": "Copyright 2001 Somebody. Released Under the GNU GPL, Dec. 2002."}, "GPL"),
        ({"terms": "Under the GNU Lesser General Public License; either version 2.1 or a later one."}, "LGPL-2.1"),
        ({"terms": "Apache License, Version 2.0, or GPLv3"}, "Apache-2.0, GPL-3.0"),
        ({"address": "http://www.apache.org/licenses/LICENSE-2.0"}, "Apache-2.0"),
        ({"address": "https://scripts.sil.org/OFL"}, "OFL-1.1"),
        ({"terms": "SIL Open Font License, Version 1.0"}, "OFL-1.0"),
        ({"terms": "Not for commercial use", "address": "https://scripts.sil.org/OFL"}, ""),
        ({"owner": "(c) Somebody. Free for personal use."}, ""),
    ],
)
def test_the_fonts_own_statement_wins(tmp_path, entries, name):
    licence = licence_of(stating(tmp_path / "a.woff", **entries), Licence("OFL-1.1", "a neighbour"))
    assert (licence.name, licence.origin) == (name, FROM_THE_FONT)
    assert next(iter(entries.values())) in licence.notice


def test_a_text_is_not_named_for_a_licence_that_it_mentions():
    assert (
        license_named_in(b"GNU LESSER GENERAL PUBLIC LICENSE Version 3. See the GNU General Public License")
        == "LGPL-3.0"
    )
    assert license_named_in(b"You may install the font once. " * 30 + b"Never put it under the GPL.") == ""


@pytest.fixture
def mixed(tmp_path):
    stating(tmp_path / "mixed/copyleft.ttf", GPL)
    stating(tmp_path / "mixed/silent.ttf", source="notosansthai.ttf")
    shutil.copy(OFL, tmp_path / "mixed/OFL.txt")
    return tmp_path / "mixed"


def test_in_a_build_and_in_reports(run, mixed):
    def told(name):
        fonts = report(run, run("--text ა ก --equal_char -c 1 --font_dir mixed", name).folder).data["fonts"]
        return {font["file"]: (font["licence"], font["origin"], font["guessed"]) for font in fonts}

    right = {"copyleft.ttf": ("GPL-2.0", FROM_THE_FONT, False), "silent.ttf": ("OFL-1.1", "the OFL.txt near it", True)}
    assert told("before") == right
    assert run.status("fonts build mixed") == 0, run.err
    faces = mixed / "metadata/faces.tsv"
    rows = csv.DictReader(faces.read_text("utf-8").splitlines(), delimiter="\t")
    assert [(row["license"], row["license_from"], bool(row["license_file"])) for row in rows] == list(right.values())
    assert told("built") == right

    # An earlier build's table holds the wrong guess.
    faces.write_text("font_file\tlicense\ncopyleft.ttf\tOFL-1.1\n")
    assert told("old")["copyleft.ttf"] == right["copyleft.ttf"]


def test_in_a_download(mixed, tmp_path):
    class Archive:
        def fetch(self, url, to, most):
            Path(shutil.make_archive(tmp_path / "fonts", "zip", mixed)).rename(to)
            return "fonts.zip"

        def check_not_stopped(self):
            pass

    (tmp_path / "scratch").mkdir()
    fetched = _fonts_at("", tmp_path / "growing", tmp_path / "scratch", Archive())
    fonts = {font.original_name.name: font.description for font in fetched}
    assert (fonts["copyleft.ttf"].licence.name, fonts["copyleft.ttf"].licence_text) == ("GPL-2.0", None)
    assert fonts["silent.ttf"].licence.name == "OFL-1.1"
    assert fonts["silent.ttf"].licence_text.read_bytes() == OFL.read_bytes()
