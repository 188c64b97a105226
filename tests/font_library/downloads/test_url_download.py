"""Downloading from a list of URLs, against a local server."""

import base64
import contextlib
import csv
import gzip
import io
import random
import tarfile
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from glyphmill.cli import fonts_download
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads import fetching, limits
from glyphmill.font_library.downloads.archives import unpack
from glyphmill.font_library.downloads.file_names import clean_stem
from glyphmill.font_library.downloads.folder import DownloadFolder, open_folder
from glyphmill.font_library.downloads.urls import SHIPPED_LISTS, read_url_list

OFL = b"This Font Software is licensed under the SIL Open Font License, Version 1.1."


def font(mark, signature=b"\x00\x01\x00\x00"):
    return signature + mark.encode()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, compression=""):
    """A member given as a string is a symbolic link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def reply(body=b"", status=200, **headers):
    def send(handler):
        handler.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            if value is not None:
                handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return send


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.requests[self.path] += 1
        site.logins[self.path] = self.headers["Authorization"]
        answers = site.pages.get(self.path, [reply(status=404)])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        with contextlib.suppress(ConnectionError):
            (reply(answer) if isinstance(answer, bytes) else answer)(self)

    def log_message(self, *arguments):
        pass


class Site:
    """A server, and a folder to download to."""

    def __init__(self, address, tmp_path):
        self.address, self.list, self.folder = address, tmp_path / "urls.txt", tmp_path / "deep" / "out"
        self.pages, self.requests, self.logins = {}, Counter(), {}
        self.closing = threading.Event()

    def serve(self, path, *answers):
        """The last answer is repeated."""
        self.pages[path] = list(answers)
        return self.address + path

    def download(self, *urls, flags=()):
        self.list.write_text("\n".join(urls), encoding="utf-8")
        return run(str(self.list), "--output-dir", str(self.folder), *flags)

    def fonts(self):
        return {file.name: file.read_bytes() for file in (self.folder / "fonts").iterdir()}

    def table(self, name="sources"):
        with (self.folder / "metadata" / f"{name}.tsv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file, dialect=csv.excel_tab))

    def reasons(self):
        return [row["reason"] for row in self.table("download_failures")]


def run(*words):
    return fonts_download.run(list(words))


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GLYPHMILL_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(fetching, "FIRST_PAUSE_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.site = Site(f"http://127.0.0.1:{server.server_port}", tmp_path)
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield server.site
        server.site.closing.set()
        server.shutdown()


@pytest.mark.parametrize(
    "archive",
    [
        zipped,
        tarred,
        lambda members: tarred(members, "gz"),
        lambda members: tarred(members, "bz2"),
        lambda members: tarred(members, "xz"),
        lambda members: zipped({"inner.tar.gz": tarred(members, "gz")}),
    ],
)
def test_an_archive_gives_its_fonts_and_their_licence(site, archive):
    members = {
        "truetype/A.TTF": font("a"),
        "web/B.woff2": font("b", b"wOF2"),
        "__MACOSX/truetype/._A.TTF": b"resource fork",
        "licenses/OFL.txt": OFL,
        "OFL-FAQ.txt": b"questions",
        "preview.png": b"picture",
    }
    assert site.download(site.serve("/get", archive(members))) == 0
    assert site.fonts() == {"a.ttf": font("a"), "b.woff2": font("b", b"wOF2")}
    assert {(row["license"], row["license_file"]) for row in site.table()} == {("OFL-1.1", "a.txt")}
    assert (site.folder / "licenses" / "a.txt").read_bytes() == OFL
    assert sorted(path.name for path in site.folder.iterdir()) == ["fonts", "licenses", "metadata"]


def test_a_single_font_is_named_by_its_url_its_header_or_its_content(site):
    site.serve("/%E5%AD%97%20A.ttf", font("a"))
    site.serve("/moved", reply(font("b"), Content_Disposition='attachment; filename="../../B Bold.ttf"'))
    urls = [
        site.address + "/字 A.ttf",
        site.serve("/b", reply(status=302, Location="/moved")),
        site.serve("/c", font("c", b"OTTO")),
        site.serve("/d.ttf.gz", gzip.compress(font("d"))),
    ]
    assert site.download(*urls) == 0
    assert set(site.fonts()) == {"zi_a.ttf", "b_bold.ttf", "c.otf", "d.ttf"}


def test_the_google_fonts_layout_gives_categories_and_licences(site):
    archive = {
        "main/ofl/hand/Hand[wght].ttf": font("hand"),
        "main/ofl/hand/static/Hand-Bold.ttf": font("bold"),
        "main/ofl/hand/METADATA.pb": b'license: "OFL"\ncategory: "HANDWRITING"\nfonts {\n  name: "Hand"\n}\n',
        "main/ofl/hand/OFL.txt": OFL,
        "main/apache/plain/Plain.ttf": font("plain"),
        "main/apache/plain/METADATA.pb": b'license: "APACHE2"\r\ncategory: "SANS_SERIF"\r\n',
        "main/ofl/bare/Bare.ttf": font("bare"),
    }
    site.download(site.serve("/main.zip", zipped(archive)))
    assert {row["font_file"]: (row["category"], row["license"], row["license_file"]) for row in site.table()} == {
        "hand_wght.ttf": ("handwriting", "OFL-1.1", "hand_wght.txt"),
        "hand-bold.ttf": ("handwriting", "OFL-1.1", "hand_wght.txt"),
        "plain.ttf": ("sans-serif", "Apache-2.0", ""),
        "bare.ttf": ("", "", ""),
    }


def test_a_font_from_two_urls_is_stored_once_with_both_sources(site):
    first, second = site.serve("/a.ttf", font("a")), site.serve("/z.zip", zipped({"x/Other.ttf": font("a")}))
    site.download(first)
    site.download(second)
    assert site.fonts() == {"a.ttf": font("a")}
    assert [tuple(row.values())[:3] for row in site.table()] == [
        ("a.ttf", first, "a.ttf"),
        ("a.ttf", second, "x/Other.ttf"),
    ]


def test_a_taken_name_is_never_overwritten(site):
    (site.folder / "fonts").mkdir(parents=True)
    (site.folder / "fonts" / "a.ttf").write_bytes(font("mine"))
    site.download(site.serve("/z.zip", zipped({"A.ttf": font("1"), "x/a.TTF": font("2"), "a!.ttf": font("3")})))
    assert site.fonts()["a.ttf"] == font("mine")
    assert sorted(site.fonts().values()) == [font("1"), font("2"), font("3"), font("mine")]


def test_the_name_of_a_deleted_font_is_not_given_to_another(site):
    first = site.serve("/1/a.ttf", font("1"))
    site.download(first)
    (site.folder / "fonts" / "a.ttf").unlink()
    site.download(site.serve("/2/a.ttf", font("2")), first)
    assert len(site.fonts()) == 2
    assert site.fonts()["a.ttf"] == font("1")


@pytest.mark.parametrize(
    ("stem", "cleaned"),
    [
        ("Open Sans (Bold)", "open_sans_bold"),
        ("思源黑体-Bold", "si_yuan_hei_ti-bold"),
        ("Шрифт Ελλάς", "shrift_ellas"),
        ("Crème brûlée", "creme_brulee"),
        ('a<b>:"c|?*\x00\udcff', "a_b_c"),
        ("--..", "font"),
        ("NUL", "nul_"),
        ("x" * 300, "x" * 100),
    ],
)
def test_names_are_cleaned(stem, cleaned):
    assert clean_stem(stem) == cleaned


def download_named(site, stored):
    """A font under this name in a zip and in a tar archive, neither of which says how the name is encoded."""
    stand_in = "#" * len(stored)
    in_zip = zipped({stand_in + ".ttf": font("a")}).replace(stand_in.encode(), stored)
    in_tar = tarred({stored.decode("utf-8", "surrogateescape") + ".ttf": font("a")})
    assert site.download(site.serve("/z", in_zip), site.serve("/t", in_tar)) == 0
    return [(row["font_file"], row["original_name"]) for row in site.table()]


def test_names_in_undeclared_utf8_are_repaired(site):
    assert download_named(site, "楷体".encode()) == [("kai_ti.ttf", "楷体.ttf")] * 2


def test_a_name_in_another_encoding_is_not_guessed_at_and_its_font_is_kept(site):
    rows = download_named(site, "楷体".encode("gb2312"))
    assert len(rows) == 2 and "楷" not in str(rows)
    assert [(name.isascii(), content) for name, content in site.fonts().items()] == [(True, font("a"))]


def test_no_member_lands_outside_the_folder(site, tmp_path):
    (tmp_path / "private.ttf").write_bytes(font("private"))
    members = {"../../../a.ttf": font("a"), f"{tmp_path}/b.ttf": font("b"), "..\\..\\c.ttf": font("c")}
    links = {"up": str(tmp_path), "up/d.ttf": font("d"), "link.ttf": str(tmp_path / "private.ttf")}
    assert site.download(site.serve("/z", zipped(members)), site.serve("/t", tarred(members | links))) == 0
    assert set(site.fonts()) == {"a.ttf", "b.ttf", "c.ttf", "d.ttf"}
    outside = {path.name for path in tmp_path.rglob("*") if not path.is_relative_to(site.folder)}
    assert outside == {"private.ttf", "urls.txt", "deep"}


def test_failures_are_logged_and_do_not_stop_the_rest(site):
    archive = tarred({"a.ttf": font("a"), "b.ttf": font("b")}, "gz")
    expected = {
        site.address + "/gone": "HTTP 404 Not Found",
        site.serve("/busy", reply(status=503)): "HTTP 503 Service Unavailable, after 3 tries",
        site.serve("/cut.ttf", reply(font("cut"), Content_Length=99)): "the connection broke off, after 3 tries",
        site.serve("/page.ttf", b"<html>Sign in"): "not a font, zip or tar archive (a web page, perhaps)",
        site.serve("/cut.tgz", archive[:-6]): "the archive is damaged",
        site.serve("/docs.zip", zipped({"OFL.txt": OFL})): "the archive holds no font",
        site.serve("/loop", reply(status=302, Location="/loop")): "HTTP 302: a redirect that cannot be followed",
    }
    assert site.download(*expected, site.serve("/good.ttf", font("good"))) == 1
    assert {row["source"]: row["reason"] for row in site.table("download_failures")} == expected
    assert site.fonts() == {"good.ttf": font("good")}
    assert (site.requests["/gone"], site.requests["/busy"]) == (1, 3)


def test_a_passing_fault_is_retried(site):
    assert site.download(site.serve("/a.ttf", reply(status=429), reply(font("a"), Content_Length=99), font("a"))) == 0
    assert site.fonts() == {"a.ttf": font("a")}


def test_silent_and_dripping_servers_time_out(site):
    def drip(handler):
        reply(font("a"), Content_Length=None)(handler)
        while not site.closing.wait(0.01):
            handler.wfile.write(b".")

    urls = site.serve("/silent", lambda handler: site.closing.wait()), site.serve("/drip", drip)
    assert site.download(*urls, flags=["--timeout", "0.1", "--retries", "0"]) == 1
    assert site.reasons() == ["timed out"] * 2


@pytest.mark.parametrize("scheme", ["file", "ftp"])
def test_a_redirect_must_stay_on_the_web(site, tmp_path, scheme):
    (tmp_path / "private.ttf").write_bytes(font("private"))
    host = "file://" if scheme == "file" else site.address.replace("http", "ftp")
    assert site.download(site.serve("/a", reply(status=302, Location=f"{host}{tmp_path}/private.ttf"))) == 1
    assert "redirect" in site.reasons()[0]


def test_a_rerun_fetches_only_what_is_missing(site):
    urls = [
        site.serve("/kept.ttf", font("kept")),
        site.serve("/late.ttf", reply(status=404), font("late")),
        site.serve("/z.zip", zipped({"a.ttf": font("a"), "b.ttf": font("b")})),
    ]
    assert site.download(*urls) == 1
    (site.folder / "fonts" / "a.ttf").unlink()
    assert site.download(*urls) == 0
    assert site.download(*urls) == 0
    assert site.requests == {"/kept.ttf": 1, "/late.ttf": 2, "/z.zip": 2}
    assert [row["font_file"] for row in site.table()] == ["a.ttf", "b.ttf", "kept.ttf", "late.ttf"]


def test_an_interrupted_run_leaves_whole_fonts_and_can_be_finished(site, monkeypatch):
    def add_only_the_first(folder, source, fonts):
        if folder.sources:
            raise KeyboardInterrupt
        add(folder, source, fonts)

    add = DownloadFolder.add
    urls = site.serve("/a.ttf", font("a")), site.serve("/b.ttf", font("b"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(DownloadFolder, "add", add_only_the_first)
        site.download(*urls)
    assert site.fonts() == {"a.ttf": font("a")}
    assert not list(site.folder.glob(".*"))

    (site.folder / ".glyphmill-partial-of-a-killed-run").mkdir()
    assert site.download(*urls) == 0
    assert (set(site.fonts()), site.requests["/a.ttf"]) == ({"a.ttf", "b.ttf"}, 1)
    assert not list(site.folder.glob(".*"))


def test_credentials_are_used_but_never_written_down(site, capsys):
    site.serve("/a.ttf", reply(status=302, Location="/elsewhere"))
    site.serve("/elsewhere", font("a"))
    signed = [site.serve(f"/get?family=B&t=s3cret{n}", font(f"b{n}")) for n in (1, 2)]
    login = site.address.replace("//", "//s3cret-user:s3cret%21@")
    assert site.download(login + "/a.ttf", login + "/gone?s3cret#s3cret", *signed) == 1
    assert len(site.fonts()) == 3
    assert site.logins["/a.ttf"] == "Basic " + base64.b64encode(b"s3cret-user:s3cret!").decode()
    assert site.logins["/elsewhere"] is None
    written = "".join([*capsys.readouterr(), *(file.read_text() for file in site.folder.glob("metadata/*"))])
    assert "/get?family=B&hidden=" in written
    assert "s3cret" not in written


def nested(layers):
    return zipped({"inner.zip": nested(layers - 1)} if layers > 1 else {"a.ttf": font("a")})


@pytest.mark.parametrize(
    ("limit", "value", "answer", "reason"),
    [
        ("DOWNLOAD_BYTES", 999, reply(Content_Length=10**12), "the download is larger"),
        ("DOWNLOAD_BYTES", 999, reply(font("a" * 999), Content_Length=None), "the download is larger"),
        ("FONT_BYTES", 999, font("a" * 999), "a font is larger"),
        ("FONT_BYTES", 999, zipped({"a.ttf": font("a" * 999)}), "a font is larger"),
        ("unpacked_bytes", lambda size: 999, zipped({"a.ttf": bytes(600), "b.ttf": bytes(600)}), "unpacked"),
        ("unpacked_bytes", lambda size: 999, tarred({"filler": bytes(9999)}, "xz"), "unpacked"),
        ("ARCHIVE_MEMBERS", 2, tarred({"a.ttf": font("a"), "b": b"", "c": b""}), "more members"),
        ("ARCHIVE_LAYERS", 5, nested(6), "nested deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_are_enforced(site, monkeypatch, limit, value, answer, reason):
    monkeypatch.setattr(limits, limit, value)
    assert site.download(site.serve("/big", answer)) == 1
    assert reason in site.reasons()[0]
    assert (site.fonts(), site.requests["/big"]) == ({}, 1)


def test_nesting_up_to_the_limit_is_accepted(site):
    assert site.download(site.serve("/deep", nested(limits.ARCHIVE_LAYERS))) == 0
    assert set(site.fonts()) == {"a.ttf"}


@pytest.mark.parametrize("archive", [zipped, lambda members: tarred(members, "gz")])
def test_a_damaged_archive_never_gives_a_damaged_font(tmp_path, archive):
    whole, draw, refused = archive({"a.ttf": font("a" * 50)}), random.Random(0), 0
    for attempt in range(150):
        damaged = bytearray(whole)
        damaged[draw.randrange(len(whole))] ^= 1 << draw.randrange(8)
        scratch = tmp_path / str(attempt)
        scratch.mkdir()
        (scratch / "download").write_bytes(damaged)
        try:
            contents = unpack(scratch / "download", "x", scratch, lambda: None)
        except GlyphmillError:
            refused += 1
        else:
            assert [file.read_bytes() for _, file in contents.fonts] == [font("a" * 50)]
    assert refused


def test_someone_elses_sources_table_is_left_alone(site):
    table = site.folder / "metadata" / "sources.tsv"
    table.parent.mkdir(parents=True)
    table.write_text("my\tnotes\n")
    with pytest.raises(GlyphmillError, match="Move it away"):
        site.download(site.serve("/a.ttf", font("a")))
    assert table.read_text() == "my\tnotes\n"


def test_two_downloads_do_not_share_a_folder(site):
    with open_folder(site.folder), pytest.raises(GlyphmillError, match="Another download"):
        site.download(site.serve("/a.ttf", font("a")))


def test_a_list_goes_to_the_data_folder_by_default(site, tmp_path):
    site.list.write_text(site.serve("/a.ttf", font("a")))
    assert run(str(site.list)) == 0
    assert (tmp_path / "home/downloads/urls/fonts/a.ttf").read_bytes() == font("a")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["handwritting"], "Did you mean handwriting"),
        (["http://127.0.0.1/a.ttf"], "a line of a text file"),
        (["--timeout", "nan"], "--timeout must be"),
        (["--retries", "-1"], "--retries must be"),
    ],
)
def test_bad_arguments_are_refused_before_any_request(site, words, message):
    site.list.write_text(site.serve("/a.ttf", font("a")))
    with pytest.raises(GlyphmillError, match=message):
        run(str(site.list), *words)
    assert not site.requests


def test_a_list_may_be_untidy(tmp_path):
    lines = [
        "\ufeff# Fonts",
        "",
        ' "https://a.test/a.ttf",, ',
        "https://a.test/b.zip\t# why",
        "https://a.test/a.ttf",
    ]
    (tmp_path / "urls").write_bytes("\r\n".join(lines).encode())
    assert read_url_list(tmp_path / "urls") == ["https://a.test/a.ttf", "https://a.test/b.zip"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "lists no URL"),
        ("\nfile:///a.ttf", "line 2: 'file:///a.ttf' is not an http"),
        ("https://a.test/a.ttf, https://a.test/b.ttf", "line 1, holds more than a URL"),
        ("https://me:s3cret/x@a.test/a.ttf", "line 1: it is not an http"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "urls").write_text(text)
    with pytest.raises(GlyphmillError, match=message):
        read_url_list(tmp_path / "urls")


def test_the_shipped_list_names_the_google_fonts_archive():
    [url] = read_url_list(SHIPPED_LISTS["google-fonts"])
    assert Path(url).parts[-4:] == ("google", "fonts", "archive", "main.zip")
