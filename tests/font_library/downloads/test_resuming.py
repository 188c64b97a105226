"""Servers that are busy or break off, on a local port."""

import random
import re
import threading
import time
from email.utils import formatdate

import pytest

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads.fetching import Fetcher
from tests.font_library.downloads import test_url_download
from tests.font_library.downloads.test_url_download import OFL, font, reply, zipped

site = test_url_download.site

OLD, NEW = (font("") + random.Random(seed).randbytes(5000) for seed in (1, 2))
TAG, DATE = {"ETag": '"v1"'}, {"Last_Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}


class Ranges:
    """Answers as RFC 9110 says, unless told to be careless, and breaks off after `most` bytes."""

    def __init__(self, content, version, most=None, *, reads_if_range=True, shift=0):
        self.content, self.version, self.most, self.starts = content, version, most, []
        self.reads_if_range, self.shift = reads_if_range, shift

    def __call__(self, handler):
        asked = re.fullmatch(r"bytes=(\d+)-", handler.headers.get("Range", ""))
        same = handler.headers["If-Range"] in self.version.values() or not self.reads_if_range
        start, whole = int(asked[1]) + self.shift if asked and same else 0, len(self.content)
        self.starts.append(start)
        if start >= whole:
            return reply(status=416)(handler)
        headers = {
            "Content_Length": whole - start,
            "Content_Range": f"bytes {start}-{whole - 1}/{whole}" if start else None,
        }
        return reply(self.content[start:][: self.most], 206 if start else 200, **headers, **self.version)(handler)


def leftovers(site):
    return [path.name for path in (site.folder / "metadata").rglob("*.part*")]


@pytest.mark.parametrize("version", [TAG, DATE], ids=["tag", "date"])
def test_a_retry_asks_only_for_the_rest(site, version):
    site.serve("/moved.ttf", server := Ranges(OLD, version, 2000))
    assert site.download(site.serve("/a.ttf", reply(status=302, Location="/moved.ttf"))) == 0
    assert (site.fonts(), server.starts, leftovers(site)) == ({"a.ttf": OLD}, [0, 2000, 4000], [])


def test_the_next_run_goes_on_where_the_last_broke_off(site):
    url = site.serve("/a.ttf", server := Ranges(OLD, TAG, 3000))
    assert site.download(url, flags=["--retries", "0"]) == 1
    assert site.fonts() == {}
    assert site.download(url, flags=["--retries", "0"]) == 0
    assert (site.fonts(), server.starts, leftovers(site)) == ({"a.ttf": OLD}, [0, 3000], [])


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (TAG, Ranges(NEW, {"ETag": '"v2"'})),
        (TAG, Ranges(NEW, {"ETag": '"v2"'}, reads_if_range=False)),
        (TAG, Ranges(NEW[:1000], {"ETag": '"v2"'}, reads_if_range=False)),
        (TAG, Ranges(OLD, TAG, shift=-7)),
        ({"ETag": 'W/"v1"'}, Ranges(NEW, {"ETag": 'W/"v1"'})),
        ({}, Ranges(NEW, {}, reads_if_range=False)),
        (now := {"Last_Modified": formatdate(time.time() + 3600, usegmt=True)}, Ranges(NEW, now)),
    ],
    ids=["changed", "changed unseen", "shrunk", "wrong place", "weak tag", "no version", "just changed"],
)
def test_two_versions_are_never_spliced(site, first, then):
    assert site.download(site.serve("/a.ttf", Ranges(OLD, first, 2000), then)) == 0
    assert (site.fonts(), leftovers(site)) == ({"a.ttf": then.content}, [])


def test_what_cannot_be_resumed_is_not_kept(site):
    assert site.download(site.serve("/a.ttf", Ranges(OLD, {}, 2000))) == 1
    assert leftovers(site) == []


class Pauses(threading.Event):
    def __init__(self):
        super().__init__()
        self.asked = []

    def wait(self, timeout=None):
        self.asked.append(timeout)
        return False


@pytest.mark.parametrize(
    ("value", "seconds"), [("7", 7), ("Mon, 01 Jan 2024 00:00:42 GMT", 42), ("soon", 0), ("-5", 0), ("²", 0)]
)
def test_retry_after_is_honoured(site, tmp_path, value, seconds):
    def busy(handler):
        handler.date_time_string = lambda: DATE["Last_Modified"]
        reply(status=429, Retry_After=value)(handler)

    Fetcher(stopped=(pauses := Pauses())).fetch(site.serve("/a", busy, OLD), tmp_path / "a", 10**6)
    assert (pauses.asked, (tmp_path / "a").read_bytes()) == ([seconds], OLD)


@pytest.mark.parametrize(("value", "said"), [("3600", "60"), ("9" * 5000, r"[\d,]+")], ids=["hour", "for ever"])
def test_a_long_wait_is_left_to_the_user(site, tmp_path, value, said):
    url = site.serve("/a", reply(status=503, Retry_After=value), OLD)
    with pytest.raises(GlyphmillError, match=f"HTTP 503 .* asks to wait {said} minutes"):
        Fetcher(stopped=(pauses := Pauses())).fetch(url, tmp_path / "a", 10**6)
    assert (pauses.asked, site.requests["/a"]) == ([], 1)


def test_the_test_fonts_of_google_fonts_are_left_out_and_nobody_elses(site):
    google = {
        "fonts-main/ofl/hand/Hand.ttf": font("hand"),
        "fonts-main/ofl/hand/METADATA.pb": b'license: "OFL"',
        "fonts-main/ufl/plain/Plain.ttf": font("plain"),
        "fonts-main/axisregistry/tests/data/Wonky.ttf": font("wonky"),
        "fonts-main/lang/data/test/nunito/Nunito.ttf": font("nunito"),
        "fonts-main/lang/data/test/nunito/OFL.txt": OFL,
    }
    own = {"train/a.ttf": font("a"), "test/b.ttf": font("b")}
    assert site.download(site.serve("/main.zip", zipped(google)), site.serve("/own.zip", zipped(own))) == 0
    assert set(site.fonts()) == {"hand.ttf", "plain.ttf", "a.ttf", "b.ttf"}
