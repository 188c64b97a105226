"""The studio as a command, asked over HTTP."""

import json
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from glyphmill.studio import lane
from glyphmill.studio.answers import MAX_BODY
from glyphmill.studio.server import Studio
from tests.studio.support import Asking, running

pytest.importorskip("waitress")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT")

# What it does is chosen by a number, since the page may give a plug-in no text.
SLOW = """\
import os, pathlib, time
from glyphmill.stages import Picture

def transform(picture: Picture, trouble: int = 0):
    if trouble == 1:
        pathlib.Path(__file__).with_name("begun").touch()
        time.sleep(600)
    if trouble == 2:
        bytearray(5 * 2**30)
    if trouble == 3:
        os._exit(7)
    return picture
"""


@pytest.fixture(scope="module")
def address():
    with running("--text", "a", "--count", "2") as (_, printed):
        yield urlsplit(printed)


@pytest.fixture
def slow(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    return tmp_path / "slow.py"


def request(address, path, body=None, **headers):
    with closing(HTTPConnection(address.hostname, address.port, timeout=120)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read(), reply.headers


def trouble(number):
    return json.dumps({"changes": {"trouble": str(number)}}).encode()


def wait_for(path):
    deadline = time.monotonic() + 120
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_page_is_served_on_loopback_with_a_strict_policy(address):
    status, body, headers = request(address, address.path)
    assert (address.hostname, status) == ("127.0.0.1", 200) and b"glyphmill studio" in body
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"] and headers["Referrer-Policy"] == "no-referrer"
    assert request(address, address.path, Host=f"localhost:{address.port}")[0] == 200


@pytest.mark.parametrize(("name", "body"), [("", None), ("main.js", None), ("opening", b"{}"), ("sheet", b"{}")])
def test_a_request_with_no_token_or_a_foreign_host_or_origin_is_refused(address, name, body):
    assert request(address, address.path + name, body, Origin=f"http://{address.netloc}")[0] == 200
    token = address.path.strip("/")
    for wrong in ("", "/", f"/{token[:-1]}", f"/{token}a", "/%C3%A9"):
        assert request(address, f"{wrong}/{name}", body)[0] == 403
    foreign = [{"Host": host} for host in ("site.example", f"site.example:{address.port}", "127.0.0.1:1")]
    foreign += [{"Origin": origin} for origin in ("null", "http://site.example", "http://127.0.0.1:1")]
    for headers in foreign:
        status, said, _ = request(address, address.path + name, body, **headers)
        assert status == 403 and token.encode() not in said


@pytest.mark.parametrize("name", ["../server.py", "%2e%2e/server.py", "page/main.js", "/main.js"])
def test_only_the_pages_own_files_are_served(address, name):
    assert request(address, address.path + name)[0] == 404


def test_a_long_request_is_refused(address):
    answer = json.loads(request(address, f"{address.path}search", b" " * 2 * MAX_BODY)[1])
    assert "longer than" in answer["error"]["message"]
    assert request(address, f"{address.path}sheet", b"", **{"Content-Length": str(2**30)})[0] == 413


def test_the_address_for_the_browser_works_once():
    studio, replies = Studio(Asking().start, 8000), []
    environ = {"HTTP_HOST": "127.0.0.1:8000", "REQUEST_METHOD": "GET"}
    environ["PATH_INFO"] = urlsplit(studio.address_for_once()).path
    for _ in range(2):
        studio(environ, lambda status, headers: replies.append((status[:3], dict(headers).get("Location"))))
    assert replies == [("303", studio.address), ("403", None)]


def test_what_keeps_it_from_starting_gets_one_line(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Give another --port" in run.refused(f"studio --port {taken.getsockname()[1]}")
    assert "is not a number" in run.refused("studio --rotation x")
    assert "no folder" in run.refused("studio --crops absent")
    assert "--shard" in run.refused("studio --shard 0/2 --random_seed 0")
    monkeypatch.setitem(sys.modules, "waitress", None)
    assert 'pip install ".[studio]"' in run.refused("studio")


def test_ctrl_c_ends_it_in_the_midst_of_drawing_and_nothing_is_written(slow):
    with running("--plugin", slow.name, folder=slow.parent) as (process, printed), ThreadPoolExecutor() as threads:
        address = urlsplit(printed)
        threads.submit(request, address, f"{address.path}sheet", trouble(1))
        wait_for(slow.with_name("begun"))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "" and process.returncode == 0  # No worker holds the pipes.
    assert {path.name for path in slow.parent.iterdir()} == {"slow.py", "begun"}


def test_a_slow_request_gives_way_and_is_limited(slow, monkeypatch):
    monkeypatch.setattr(lane, "_GRACE", 0)
    with closing(lane.Lane(Asking("--plugin", str(slow)).start, True)) as own, ThreadPoolExecutor() as threads:
        older = threads.submit(own.ask, "sheet", trouble(1))
        wait_for(slow.with_name("begun"))
        assert own.ask("sheet", trouble(0))["images"] and older.result() == {"isSuperseded": True}
        if sys.platform == "linux":
            assert "more memory" in own.ask("sheet", trouble(2))["error"]["message"]
        assert "exit status 7" in own.ask("sheet", trouble(3))["error"]["message"]
        monkeypatch.setattr(lane, "MAX_SECONDS", 0)
        assert "the studio stopped it" in own.ask("sheet", trouble(1))["error"]["message"]
