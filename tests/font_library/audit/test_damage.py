"""Damaged fonts never crash or hang a run, whoever calls the audit."""

import csv
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont, newTable

from glyphmill.cli.main import main
from glyphmill.errors import GlyphmillWarning
from glyphmill.font_library.audit import inspection_pool
from glyphmill.font_library.audit.inspection_pool import inspect_files
from glyphmill.font_library.loading import BUNDLED, examine_fonts, font_files, load_fonts
from glyphmill.font_library.opening import MAX_FONT_BYTES
from glyphmill.system.file_cache import examine_once
from tests.font_builder import build, honest, save

GOOD = BUNDLED / "fonts" / "kanit.ttf"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs named pipes and /proc")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GLYPHMILL_HOME", str(tmp_path / ".home"))


def children_of(pid):
    return [int(c) for task in Path(f"/proc/{pid}/task").iterdir() for c in (task / "children").read_text().split()]


def wait_until_read(pipe):
    """Opening a pipe's writing end returns when a child opens it, and the child then waits for bytes."""
    return pipe.open("wb")


def test_unreadable_files_are_each_named_once(tmp_path):
    (tmp_path / "zero.ttf").touch()
    (tmp_path / "cut.ttf").write_bytes(GOOD.read_bytes()[:-200])
    with pytest.warns(GlyphmillWarning) as caught:
        assert [font.name for font in load_fonts([*font_files(tmp_path), GOOD])] == ["kanit.ttf"]
    assert [Path(str(warning.message).split()[0]).name for warning in caught] == ["cut.ttf", "zero.ttf"]


def test_bitmap_only_and_oversized_files(tmp_path):
    font = build(honest("a"))
    del font["glyf"], font["loca"]
    for tag, data in (("CBDT", b"\0\3\0\0"), ("CBLC", b"\0\3\0\0\0\0\0\1" + bytes(44) + b"\x10\x10\x20\1")):
        font[tag] = newTable("zzzz")
        font[tag].data = data
    with (tmp_path / "huge.ttf").open("wb") as huge:
        huge.truncate(MAX_FONT_BYTES + 1)
    problems = [facts["problem"] for facts in inspect_files([save(tmp_path / "b.ttf", font), tmp_path / "huge.ttf"])]
    assert problems == ["holds bitmaps and no outlines.", "is larger than the limit of 512 MB."]


def test_a_flipped_bit_in_an_outline_is_found(tmp_path):
    data, glyf = bytearray(GOOD.read_bytes()), TTFont(GOOD).reader.tables["glyf"]
    data[glyf.offset + 3] ^= 1
    (tmp_path / "flipped.ttf").write_bytes(data)
    assert "checksum" in examine_fonts([tmp_path / "flipped.ttf"])[0].faces[0].main_reason


@pytest.mark.filterwarnings("ignore::glyphmill.errors.GlyphmillWarning")
def test_a_mangled_font_is_refused_or_draws(tmp_path):
    chance = random.Random(0)
    web = save(tmp_path / "web" / "font.woff2", TTFont(GOOD), "woff2")
    for source in (web, BUNDLED / "fonts" / "oswald.ttf", BUNDLED / "fonts" / "comicneue.otf"):
        for number in range(16):
            data = bytearray(source.read_bytes())
            if number % 2 and source != web:  # With no checksums, the damage must be found some other way.
                for table in range(data[5]):
                    data[16 + 16 * table : 20 + 16 * table] = bytes(4)
            for _ in range(chance.choice((1, 5, 50))):
                data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            (tmp_path / f"{number}{source.name}").write_bytes(
                data[: chance.randrange(len(data))] if number < 2 else data
            )
    files = examine_fonts(font_files(tmp_path))
    assert sum(bool(file.problem) for file in files) >= 6
    flags = ["--font_dir", str(tmp_path), "--text", "a", "É", "office Type", "--font_weight", "200", "700"]
    assert main([*flags, "--count", "400", "--nb_processes", "1", "--output_dir", str(tmp_path / "out")]) == 0
    (labels,) = tmp_path.rglob("raw_labels.csv")
    assert len({row["font_file"] for row in csv.DictReader(labels.read_text().splitlines(), delimiter="\t")}) >= 4


def test_facts_are_kept_by_content_unless_the_fault_is_passing(tmp_path):
    paths = [tmp_path / name for name in ("a", "b", "copy")]
    for path, text in zip(paths, "aba", strict=True):
        path.write_text(text)
    asked = []

    def examine(unseen):
        asked.append([path.read_text() for path in unseen])
        return [{"passing": path.name == "b"} for path in unseen]

    assert examine_once(paths, "test", examine) == examine_once(paths, "test", examine)
    assert asked == [["a", "b"], ["b"]]


@on_linux
def test_a_hang_costs_only_that_font(tmp_path, monkeypatch):
    os.mkfifo(hanging := tmp_path / "hanging.ttf")
    monkeypatch.setattr(inspection_pool, "BASE_SECONDS", 0.02)
    monkeypatch.setattr(inspection_pool, "SECONDS_A_MB", 1000.0)
    stuck, good = inspect_files([hanging, GOOD])
    assert stuck == {"problem": "takes too long to read.", "passing": True}
    assert good["faces"][0]["family"] == "Kanit"


@on_linux
def test_a_crash_costs_only_that_font(tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "crashing.ttf")
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])

    def crash():
        with wait_until_read(pipe):
            started[0].send_signal(signal.SIGSEGV)
            while started[0].poll() is None:
                time.sleep(0.01)

    (crasher := threading.Thread(target=crash)).start()
    crashed, good = inspect_files([pipe, GOOD])
    crasher.join()
    assert crashed == {"problem": "crashes the font engine.", "passing": False}
    assert "faces" in good


@on_linux
def test_ctrl_c_leaves_no_child(tmp_path):
    os.mkfifo(pipe := tmp_path / "hanging.ttf")
    script = f"""
import pathlib, signal
from glyphmill.font_library.audit.inspection_pool import inspect_files
signal.signal(signal.SIGINT, signal.default_int_handler)
list(inspect_files([pathlib.Path({str(pipe)!r})]))"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as caller, wait_until_read(pipe):
        (child,) = children_of(caller.pid)
        caller.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in caller.communicate()[1]
        assert not Path(f"/proc/{child}").exists()


@pytest.mark.parametrize(
    "call",
    [
        "multiprocessing.set_start_method('spawn'); show()",
        "if __name__ == '__main__':\n"
        "    worker = multiprocessing.get_context('spawn').Process(target=show, daemon=True)\n"
        "    worker.start(); worker.join()",
    ],
    ids=["no-guard", "daemon"],
)
def test_any_script_can_call_the_audit(tmp_path, call):
    (own := tmp_path / "own.ttf").write_bytes(GOOD.read_bytes())
    (tmp_path / "script.py").write_text(f"""
import multiprocessing, pathlib
from glyphmill.font_library.loading import load_fonts
def show(): print(load_fonts([pathlib.Path({str(own)!r})])[0].family)
{call}""")
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True) == "Kanit\n"
