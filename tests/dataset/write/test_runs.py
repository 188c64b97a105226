"""Whole runs: workers, interruptions, resuming, and folders that hold data."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

import pytest

import glyphmill
from glyphmill.cli.main import main
from glyphmill.dataset.reading import open_dataset
from tests.support import FONTS, Dataset, tree

FLAGS = "--preset meta5 --dict greek --count 40 --output_mask --font_size 64 --post_elastic 1 --output_subdir set"
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")
# Holds the run up part-way through, for as long as a file called `hold` exists.
HOLD = """
import os, time
from glyphmill.stages import Picture
drawn = 0
def transform(picture: Picture) -> Picture:
    global drawn
    drawn += 1
    if drawn > 600 and os.path.exists("hold"):
        open("held", "w").close()
        while os.path.exists("hold"):
            time.sleep(0.01)
    if drawn > 600 and os.path.exists("crash"):
        os.abort()
    return picture
"""


def start(line, **settings):
    command = [sys.executable, "-m", "glyphmill", *line.split()]
    return subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **settings)


def held_run(line):
    Path("hold").touch()
    # A shell starts background jobs, and so perhaps these tests, deaf to Ctrl-C.
    process = start(line, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    deadline = time.monotonic() + 120
    while not Path("held").exists():
        assert process.poll() is None and time.monotonic() < deadline, process.communicate()
        time.sleep(0.01)
    return process


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("unbroken")):
        Path("pause.py").write_text(HOLD)
        assert main(f"{FLAGS} --plugin pause.py -rsd 7 -p 1".split()) == 0
        return tree("out/set")


@pytest.fixture
def unbroken(whole_run, run):
    Path("pause.py").write_text(HOLD)
    return whole_run


@pytest.mark.parametrize("method", ["fork", "spawn"] if os.name == "posix" else ["spawn"])
def test_any_number_of_workers_writes_the_same_bytes(unbroken, method):
    script = f"import multiprocessing as m, sys; from glyphmill.cli.main import main; m.set_start_method({method!r}); "
    arguments = f"{FLAGS} --plugin pause.py -rsd 7 -p 3".split()
    subprocess.run([sys.executable, "-c", script + "sys.exit(main())", *arguments], check=True, capture_output=True)
    assert tree("out/set") == unbroken


def test_a_font_is_found_after_a_change_of_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FONTS / "oswald.ttf", "near.ttf")
    samples = glyphmill.Synthesizer(font="near.ttf", words="common")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert samples[0].mask_pixels.any()


def test_the_order_in_which_fonts_were_created_does_not_matter(run):
    names = ["kalam.ttf", "oswald.ttf", "caveat.ttf"]
    for folder, order in (("first", names), ("second", names[::-1])):
        Path(folder).mkdir()
        for name in order:
            shutil.copy(FONTS / name, folder)
    assert run("--font_dir first -rsd 0").image_bytes() == run("--font_dir second -rsd 0").image_bytes()


@posix_only
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_an_interrupted_run_resumes_to_the_same_bytes(run, unbroken, how, workers):
    line = f"{FLAGS} --plugin pause.py -rsd 7 -p {workers}"
    process = held_run(line)
    assert run.status(f"{line} --resume") == 2 and "Another run" in run.err
    if how == "kill":
        process.kill()
        process.communicate(timeout=60)  # The pipes close only when no worker is left.
    else:
        os.killpg(process.pid, signal.SIGINT)
    Path("hold").unlink()
    if how == "ctrl-c":
        errors = process.communicate(timeout=60)[1]
        assert process.returncode == 130 and "--resume" in errors and "Traceback" not in errors
    assert len(Dataset("out/set").rows) < 49 * 40
    assert "--resume" in run.refused(line)
    assert "rotation was [-30.0, 30.0] and is now 5.0" in run.refused(f"{line} --resume --rotation 5")
    assert run.status(f"{line} --resume") == 0
    assert tree("out/set") == unbroken


@posix_only
def test_a_worker_that_crashes_fails_the_run_loudly(run, unbroken):
    Path("crash").touch()
    process = start(line := f"{FLAGS} --plugin pause.py -rsd 7 -p 2")
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 2 and "worker" in errors and "Traceback" not in errors
    Path("crash").unlink()
    assert run.status(f"{line} --resume") == 0 and tree("out/set") == unbroken


@posix_only
@pytest.mark.parametrize("limit", [500, 500_001])
def test_a_run_that_cannot_write_resumes_to_the_same_bytes(run, unbroken, limit):
    import resource

    line = f"{FLAGS} --plugin pause.py -rsd 7 -p 1"
    process = start(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 2 and "Make room" in errors and "Traceback" not in errors
    assert run.status(f"{line} --resume") == 0 and tree("out/set") == unbroken


@posix_only
@pytest.mark.parametrize("format", ["lmdb", "parquet", "webdataset"])
def test_a_packed_run_goes_on_after_a_full_disk_and_a_kill(run, format):
    import resource

    Path("pause.py").write_text(HOLD)
    line = (
        f"--text a b -c 700 -s 100 --font kalam.ttf -rsd 7 --plugin pause.py --format {format} -p 1 --output_subdir set"
    )
    assert run.status(f"{line} --output_dir whole") == 0
    process = start(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)))
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 2 and "Make room" in errors and "Traceback" not in errors
    process = held_run(f"{line} --resume")
    process.kill()
    process.communicate(timeout=60)
    Path("hold").unlink()
    assert run.status(f"{line} --resume") == 0 and run.status("verify out/set") == 0
    assert list(open_dataset("out/set").items()) == list(open_dataset("whole/set").items())
    assert tree("out/set").keys() == tree("whole/set").keys()


def test_a_run_begun_without_checksums_gets_them(run):
    run(line := "-c 9 -om --output_boxes -rsd 0", name="set")
    whole = tree("out/set")
    for name in ("checksums.txt", "data/set_6.png"):
        Path("out/set", name).unlink()
    assert run.status(f"{line} --output_subdir set --resume") == 0 and "6 of them from before" in run.out
    assert tree("out/set") == whole


def test_resume_finds_the_folder_and_the_seed_and_mends_lost_files(run):
    assert run.status("-c 50 --rotation -9 9") == 0
    (folder,) = Path("out").iterdir()
    whole = tree(folder)
    (folder / "data" / f"{folder.name}_20.png").write_bytes(b"")
    assert run.status("-c 50 --rotation -9 9 --resume") == 0 and "20 of them from before" in run.out
    assert list(Path("out").iterdir()) == [folder] and tree(folder) == whole


def test_resume_refuses_changed_inputs_and_edited_labels(run):
    Path("words.txt").write_text("cat\n")
    shutil.copy(FONTS / "kalam.ttf", "mine.ttf")
    dataset = run(line := "--dict words.txt --font mine.ttf", name="set")
    line += " --output_subdir set --resume"
    labels = dataset.folder / "label/raw_labels.csv"
    lines = labels.read_bytes().splitlines(keepends=True)
    labels.write_bytes(b"".join(lines[:3] + lines[4:]))
    assert run.status(line) == 2 and "edited" in run.err and labels.read_bytes().count(b"\n") == 10
    assert '"complete": true' in (dataset.folder / "manifest.json").read_text()
    shutil.copytree(dataset.folder, "out/copy")
    assert "name was set" in run.refused(line.replace("subdir set", "subdir copy"))
    shutil.copy(FONTS / "oswald.ttf", "mine.ttf")
    assert "mine.ttf has changed" in run.refused(line)
    Path("words.txt").write_text("dog\n")
    assert "list of texts has changed" in run.refused(line)


def test_a_folder_that_holds_data_is_never_written(run):
    run("-c 3", name="set")
    assert "already holds a dataset" in run.refused("--output_subdir set")
    Path("out/notes").mkdir()
    Path("out/notes/mine.txt").write_text("precious")
    assert "other files" in run.refused("--output_subdir notes --resume")
    assert "not a folder" in run.refused("--output_dir out/notes --output_subdir mine.txt")


def test_the_manifest_names_no_home_folder(run, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.setenv("USERPROFILE", str(Path.cwd()))
    shutil.copy(FONTS / "kalam.ttf", "my font é.ttf")
    dataset = run(f"--font '{Path.cwd()}/my font é.ttf' --background image")
    text = (dataset.folder / "manifest.json").read_text(encoding="utf-8")
    assert "FOLDER/my font é.ttf" in text and str(Path.cwd()) not in text and str(FONTS.parent.parent) not in text
    assert run("render out/set1").image_bytes() == dataset.image_bytes()


def test_silent_says_nothing(run):
    run("--silent")
    assert run.out == run.err == ""
