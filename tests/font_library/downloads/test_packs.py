"""The shipped manifests, and a small made-up pack fetched through a fake npm and a local CDN."""

import functools
import re
import runpy
import shutil
import sys
import tarfile
import threading
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from glyphmill.cli import fonts_download
from glyphmill.errors import GlyphmillError, GlyphmillWarning
from glyphmill.font_library.descriptions import CATEGORIES
from glyphmill.font_library.downloads import npm, packs
from glyphmill.font_library.downloads.packs import PACK_NAMES, installed_pack, read_manifest
from glyphmill.font_library.downloads.sources import SourceRow, read_sources
from tests.support import ROOT

rebuild = runpy.run_path(str(ROOT / "scripts" / "build_font_packs.py"))["rebuild"]

OFL = b"SIL OPEN FONT LICENSE Version 1.1"
ONE, TWO = "@expo-google-fonts/one@1.0.0", "@fontsource/two@2.0.0"
PACKAGES = {
    ONE: {
        "400/One.ttf": b"OTTO regular",
        "700/One_Bold.ttf": b"OTTO bold",
        "900/Unused.ttf": b"",
        "LICENSE_FONT": OFL,
    },
    TWO: {"files/two.woff2": b"wOF2 two", "LICENSE": b"Apache License, Version 2.0"},
}
MANIFEST = f"""registry\tpackage\tpath\tcategory\tsince
npm\t{ONE}\t400/One.ttf\tserif\t0.3.0
npm\t{ONE}\t700/One_Bold.ttf\tserif\t0.3.0
npm\t{TWO}\tfiles/two.woff2\tdisplay\t0.3.0
"""
PINNED = {
    "npm": r"(@[a-z-]+/)?[a-z0-9-]+@\d+\.\d+\.\d+",
    # Only Debian's main area promises free licences.
    "debian": r"\d{8}T\d{6}Z/pool/main/\w+/[a-z0-9.+-]+/[a-z0-9.+-]+_\d[\w.+~-]*_(all|amd64)\.deb",
}
# Like the real one, it packs nothing if one package is unknown.
FAKE_NPM = """#!{python}
import os, sys, tarfile
packages = [word for word in sys.argv[2:] if not word.startswith("-")]
assert sys.argv[1] == "pack" and "--ignore-scripts" in sys.argv
with open("{root}/asked", "a") as asked:
    print(*packages, file=asked)
if not all(os.path.isdir("{root}/" + package) for package in packages):
    sys.exit("npm error code E404\\nnpm error 404 GET https://me:s3cret@registry.test/")
for package in packages:
    with tarfile.open(package[1:].replace("/", "-").replace("@", "-") + ".tgz", "w:gz") as tarball:
        tarball.add("{root}/" + package, "package")
"""


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """The folder of packages that both routes serve. The pack `print` is made of them."""
    root = tmp_path / "registry"
    for package, files in PACKAGES.items():
        for path, content in files.items():
            (root / package / path).parent.mkdir(parents=True, exist_ok=True)
            (root / package / path).write_bytes(content)
    (tmp_path / "npm").write_text(FAKE_NPM.format(python=sys.executable, root=root))
    (tmp_path / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("GLYPHMILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(packs, "MANIFEST_FOLDER", tmp_path)
    (tmp_path / "print.tsv").write_text(MANIFEST)
    rebuild(tmp_path / "print.tsv", tmp_path)
    (root / "asked").write_text("")

    handler = functools.partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(npm, "CDN", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield root
        server.shutdown()


both_routes = pytest.mark.parametrize("route", [[], ["--no_npm"]], ids=["npm", "cdn"])
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the fake npm is a script")


def download(*flags):
    return fonts_download.run(["print", *flags])


def fonts_in(folder):
    return {file.name: file.read_bytes() for file in (folder / "fonts").iterdir()}


@both_routes
def test_a_pack_lands_in_the_data_folder(registry, tmp_path, route):
    assert download(*route) == 0
    folder = installed_pack("print")
    assert folder == tmp_path / "home" / "packs" / "print"
    assert fonts_in(folder) == {
        "one.ttf": b"OTTO regular",
        "one_bold.ttf": b"OTTO bold",
        "two.woff2": b"wOF2 two",
    }
    assert (folder / "licenses" / "one.txt").read_bytes() == OFL
    assert read_sources(folder)[f"npm:{TWO}"] == [
        SourceRow("two.woff2", f"npm:{TWO}", "files/two.woff2", "Apache-2.0", "two.txt", "display")
    ]
    assert (registry / "asked").read_text().split() == ([] if route else [ONE, TWO])


def test_without_npm_the_cdn_is_used(registry, tmp_path):
    (tmp_path / "npm").unlink()
    assert download() == 0
    assert len(fonts_in(installed_pack("print"))) == 3


@both_routes
@pytest.mark.parametrize("path", ["400/One.ttf", "LICENSE_FONT"])
def test_a_file_that_fails_its_checksum_is_refused(registry, capsys, route, path):
    (registry / ONE / path).write_bytes(b"changed")
    assert download(*route) == 1
    assert f"{path} does not match its checksum" in capsys.readouterr().err
    assert fonts_in(packs.pack_folder("print")) == {"two.woff2": b"wOF2 two"}


@both_routes
def test_a_missing_package_does_not_stop_the_rest(registry, route):
    shutil.rmtree(registry / ONE)
    assert download(*route) == 1
    log = (packs.pack_folder("print") / "metadata" / "download_failures.tsv").read_text()
    assert re.search(f"npm:{ONE}\t.*404", log)
    assert "s3cret" not in log
    with pytest.raises(GlyphmillError, match=r"lacks 2 of 3 fonts\. Run: glyphmill fonts download print"):
        installed_pack("print")


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(b"t")])
def test_a_rerun_fetches_only_what_is_missing_or_damaged(registry, damage):
    download()
    damage(installed_pack("print") / "fonts" / "two.woff2")
    with pytest.raises(GlyphmillError, match="lacks 1 of 3"):
        installed_pack("print")
    assert download() == 0
    assert download() == 0
    assert b"wOF2 two" in fonts_in(installed_pack("print")).values()
    assert (registry / "asked").read_text().splitlines() == [f"{ONE} {TWO}", TWO]


@both_routes
def test_a_pack_of_an_earlier_release_is_used_and_then_completed(registry, tmp_path, route):
    download(*route)
    (registry / TWO / "files" / "whole.ttf").write_bytes(b"OTTO whole")
    (tmp_path / "fontsource-two-2.0.0.tgz").unlink()
    (tmp_path / "print.tsv").write_text(f"{MANIFEST}npm\t{TWO}\tfiles/whole.ttf\tdisplay\t0.4.0\n")
    rebuild(tmp_path / "print.tsv", tmp_path)
    with pytest.warns(GlyphmillWarning, match="lacks 1 of 4 .* Run: glyphmill fonts download print"):
        before = fonts_in(installed_pack("print"))
    assert download(*route) == 0
    assert fonts_in(installed_pack("print")) == before | {"whole.ttf": b"OTTO whole"}
    (packs.pack_folder("print") / "fonts" / "whole.ttf").unlink()
    with pytest.raises(GlyphmillError, match="lacks 1 of 4"):
        installed_pack("print")


def test_a_pack_that_is_new_in_a_later_release_must_be_whole(registry, tmp_path):
    (tmp_path / "print.tsv").write_text((tmp_path / "print.tsv").read_text().replace("\t0.3.0", "\t0.10.0"))
    with pytest.raises(GlyphmillError, match="is not downloaded"):
        installed_pack("print")


def test_a_pack_can_go_to_a_folder_of_ones_own(registry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert download("--output_dir", "mine") == 0
    assert len(fonts_in(tmp_path / "mine")) == 3
    with pytest.raises(GlyphmillError, match=r"is not downloaded\. Run: glyphmill fonts download print"):
        installed_pack("print")


def test_an_unknown_pack_gets_a_suggestion():
    with pytest.raises(GlyphmillError, match="Did you mean world"):
        installed_pack("wolrd")


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("LICENSE", "Free for personal use.", "not a known open licence"),
        ("files/two.woff2", "%!PS-AdobeFont-1.0", "not an OpenType font"),
    ],
)
def test_only_openly_licensed_fonts_can_join_a_pack(registry, tmp_path, path, content, message):
    before = (tmp_path / "print.tsv").read_text()
    (registry / TWO / path).write_text(content)
    with tarfile.open(tmp_path / "fontsource-two-2.0.0.tgz", "w:gz") as tarball:
        tarball.add(registry / TWO, "package")
    with pytest.raises(GlyphmillError, match=message):
        rebuild(tmp_path / "print.tsv", tmp_path)
    assert (tmp_path / "print.tsv").read_text() == before


@pytest.mark.parametrize(("name", "least"), [("handwriting", 220), ("print", 800), ("world", 370), ("special", 70)])
def test_a_shipped_manifest_is_pinned_and_varied(name, least):
    manifest = read_manifest(name)
    assert len({font.sha256 for font in manifest}) == len(manifest) >= least
    assert max(Counter(font.package for font in manifest if font.registry == "npm").values()) <= 5
    for font in manifest:
        assert re.fullmatch(PINNED[font.registry], font.package)
        assert re.fullmatch("[0-9a-f]{128}", font.sha256 + font.license_sha256)
        assert font.category in CATEGORIES
        assert font.license


@pytest.mark.parametrize("family", ["unifrakturcook", "unifrakturmaguntia", "im-fell-english", "gfs-didot"])
def test_historical_faces_come_whole(family):
    """Fontsource's Latin subsets lack the long s and Greek."""
    assert any(f"/{family}@" in font.package and font.path.endswith(".ttf") for font in read_manifest("print"))


def test_the_packs_hold_over_a_thousand_faces():
    def face(font):
        """Fontsource cuts a face into a file for each script: NAME-SCRIPT-WEIGHT-SLANT.woff2."""
        return font.package, *font.path.split("-")[-2:]

    assert len({face(font) for name in PACK_NAMES for font in read_manifest(name)}) >= 1050
