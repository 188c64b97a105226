"""A made-up pack of Debian packages, fetched through a fake apt, a local mirror and a local snapshot archive."""

import functools
import io
import random
import runpy
import shutil
import subprocess
import sys
import tarfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from glyphmill.cli import fonts_download
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads import debian, limits, packs
from glyphmill.font_library.downloads.archives import unpack
from glyphmill.font_library.downloads.sources import SourceRow, read_sources
from tests.support import ROOT

rebuild = runpy.run_path(str(ROOT / "scripts" / "build_font_packs.py"))["rebuild"]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the fake apt is a script")

DATE, IN_POOL = "20230611T000000Z", "pool/main/o/one/fonts-one_1.0+dfsg~2-1_all.deb"
FONT, COPYRIGHT = "usr/share/fonts/One Book.ttf", "usr/share/doc/fonts-one/copyright"
TERMS = b"Files: *\nLicense: OFL-1.1\n\nFiles: debian/*\nLicense: GPL-2+\n"
FILES = {FONT: b"OTTO one", "usr/share/fonts/Unused.ttf": b"OTTO unused", COPYRIGHT: TERMS}
MANIFEST = f"registry\tpackage\tpath\tcategory\tsince\tlicense\ndebian\t{DATE}/{IN_POOL}\t{FONT}\tserif\t0.6.0\t"
FAKE_APT_GET = "#!/bin/sh\necho 'made-up://me:s3cret@apt/'\n"
FAKE_APT_HELPER = """#!{python}
import shutil, sys
*_, command, url, target = sys.argv
assert command == "download-file"
print(url, file=sys.stderr)
shutil.copy(url.replace("made-up://me:s3cret@", "{root}/"), target)
"""


def deb(files):
    """As the manual page deb(5) lays it out. The control member has an odd size, and so is padded."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:xz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    members = {"debian-binary": b"2.0\n", "control.tar.xz": b"odd", "data.tar.xz": data.getvalue()}
    return b"!<arch>\n" + b"".join(
        f"{name:16}{0:<12}{0:<6}{0:<6}{644:<8}{len(content):<10}`\n".encode() + content + b"\n" * (len(content) % 2)
        for name, content in members.items()
    )


class Places:
    """Three folders that hold the package: apt's mirror, a named mirror and the snapshot archive."""

    def __init__(self, root, url):
        self.mirror_flag = ["--debian_mirror", f"{url}/mirror/"]
        folders = {"apt": "apt", "mirror": "mirror", "snapshots": f"snapshots/{DATE}"}
        self.files = {name: root / folder / IN_POOL for name, folder in folders.items()}
        for file in self.files.values():
            file.parent.mkdir(parents=True)
            file.write_bytes(deb(FILES))

    def keep_only(self, *names):
        for name in self.files.keys() - names:
            self.files[name].unlink()


@pytest.fixture
def places(tmp_path, monkeypatch):
    helper = FAKE_APT_HELPER.format(python=sys.executable, root=tmp_path)
    for name, script in {"apt-get": FAKE_APT_GET, "apt-helper": helper}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("GLYPHMILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(debian, "APT_HELPER", str(tmp_path / "apt-helper"))
    monkeypatch.setattr(packs, "MANIFEST_FOLDER", tmp_path)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(debian, "SNAPSHOTS", f"{url}/snapshots")
        made = Places(tmp_path, url)
        (tmp_path / "print.tsv").write_text(MANIFEST + "OFL-1.1\n")
        rebuild(tmp_path / "print.tsv", tmp_path)
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield made
        server.shutdown()


def download(*flags):
    return fonts_download.run(["print", "--retries", "0", *flags])


def assert_installed():
    folder = packs.installed_pack("print")
    assert {file.name: file.read_bytes() for file in (folder / "fonts").iterdir()} == {"one_book.ttf": b"OTTO one"}
    assert (folder / "licenses" / "one_book.txt").read_bytes() == TERMS
    source = f"debian:{DATE}/{IN_POOL}"
    assert read_sources(folder) == {
        source: [SourceRow("one_book.ttf", source, FONT, "OFL-1.1", "one_book.txt", "serif")]
    }


@pytest.mark.parametrize(
    ("holder", "named"), [("apt", False), ("mirror", True), ("snapshots", False), ("snapshots", True)]
)
def test_a_package_comes_from_a_mirror_or_when_that_has_dropped_it_from_the_snapshots(places, holder, named):
    places.keep_only(holder)
    assert download(*places.mirror_flag * named) == 0
    assert_installed()


@pytest.mark.parametrize("apt_get", [None, "#!/bin/sh\n"], ids=["no apt", "another distribution"])
def test_without_a_debian_mirror_the_snapshots_are_used(places, tmp_path, apt_get):
    places.files["apt"].write_bytes(b"not to be asked for")
    if apt_get:
        (tmp_path / "apt-get").write_text(apt_get)
    else:
        (tmp_path / "apt-get").unlink()
    assert download() == 0
    assert_installed()


def test_a_failure_names_both_places_and_no_password(places, capsys):
    places.keep_only()
    assert download() == 1
    told = capsys.readouterr().err + (packs.pack_folder("print") / "metadata" / "download_failures.tsv").read_text()
    assert "the mirror: apt could not fetch it; the snapshot archive: HTTP 404" in told
    assert "s3cret" not in told


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (deb(FILES | {FONT: b"OTTO two"}), f"{FONT} does not match its checksum"),
        (deb(FILES | {COPYRIGHT: b"All rights reserved."}), f"{COPYRIGHT} does not match its checksum"),
        (deb({FONT: b"OTTO one"}), f"the package lacks {COPYRIGHT}"),
        (deb(FILES)[:100], "the archive is damaged"),
        (deb(FILES)[:-40], "the archive is damaged"),
        (b"<html>Sign in</html>", "a web page, perhaps"),
    ],
    ids=["font", "licence", "no licence", "cut early", "cut late", "page"],
)
def test_a_package_that_is_not_the_pinned_one_is_refused(places, capsys, content, message):
    places.files["apt"].write_bytes(content)
    assert download() == 1
    assert message in capsys.readouterr().err
    assert not list((packs.pack_folder("print") / "fonts").iterdir())


def test_the_limit_of_size_holds(places, capsys, monkeypatch):
    monkeypatch.setattr(limits, "PACKAGE_BYTES", 100)
    assert download(*places.mirror_flag) == 1
    assert "larger than the limit" in capsys.readouterr().err


@pytest.mark.parametrize("mirror", ["", "mirror.test/debian", "file:///etc"])
def test_a_mirror_must_be_a_web_address(places, mirror):
    with pytest.raises(GlyphmillError, match="--debian_mirror must be"):
        download("--debian_mirror", mirror)


@pytest.mark.parametrize("name", ["", "MIT", "Freeware"])
def test_a_row_names_an_open_licence_of_the_copyright_file(places, tmp_path, name):
    (tmp_path / "print.tsv").write_text(f"{MANIFEST}{name}\n")
    with pytest.raises(GlyphmillError, match="not the one that the row names"):
        rebuild(tmp_path / "print.tsv", tmp_path)


def test_only_new_rows_are_pinned_on_request(places, tmp_path):
    before = (tmp_path / "print.tsv").read_text()
    places.keep_only()
    (tmp_path / IN_POOL.rpartition("/")[2]).unlink()
    rebuild(tmp_path / "print.tsv", tmp_path, only_new=True)
    assert (tmp_path / "print.tsv").read_text() == before


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="dpkg-deb is the oracle")
@pytest.mark.parametrize("compression", ["xz", "gzip", "none"])
def test_what_dpkg_packs_is_read_whole(tmp_path, compression):
    chance = random.Random(compression)
    fonts = {f"usr/{number}.otf": b"OTTO" + chance.randbytes(chance.randrange(3000)) for number in range(5)}
    control = b"Package: one\nVersion: 1\nArchitecture: all\nMaintainer: m\nDescription: d\n"
    for name, content in (fonts | {"DEBIAN/control": control}).items():
        (file := tmp_path / "tree" / name).parent.mkdir(0o755, parents=True, exist_ok=True)
        file.write_bytes(content)
    subprocess.run(["dpkg-deb", f"-Z{compression}", "--build", "tree", "one.deb"], cwd=tmp_path, check=True)
    contents = unpack(tmp_path / "one.deb", "one.deb", tmp_path, lambda: None)
    assert {str(name): file.read_bytes() for name, file in contents.fonts} == fonts
