"""Spaces, other scripts and the signs of globs and URLs in every path; and a run that can write only its output."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from glyphmill.dataset.reading import open_dataset
from glyphmill.exporting.options import FORMATS
from glyphmill.system.assets import PACKAGE
from tests.support import FONTS, tree

ODD = "é 日本 [x] #1 %20 {a}'s"
PLUGIN = "from glyphmill.stages import Picture\ndef transform(picture: Picture) -> Picture:\n    return picture\n"


def call(run, *words):
    assert run.status(shlex.join(map(str, words))) == 0, run.err


def inputs(folder, name):
    """A recipe whose font, photo, words and plug-in all have this name."""
    for kind in ("fonts", "photos"):
        (folder / f"{name} {kind}").mkdir(parents=True)
    shutil.copy(FONTS / "satisfy.ttf", folder / f"{name} fonts/{name}.ttf")
    Image.radial_gradient("L").save(folder / f"{name} photos/{name}.jpg")
    (folder / f"{name}.txt").write_text("m\nq\n")
    (folder / f"{name}.py").write_text(PLUGIN)
    (recipe := folder / f"{name}.toml").write_text(
        f'font_dir = "{name} fonts"\nimage_dir = "{name} photos"\nwords = "{name}.txt"\nplugin = "{name}.py"\n'
        'background = "image"\nensure_square_layout = true\ncount = 6\nrandom_seed = 0\n',
        encoding="utf-8",
    )
    return recipe


def images(folder):
    return [files["image_name"] for _, files, _ in open_dataset(folder).items()]


@pytest.fixture
def odd(run, monkeypatch):
    """A home that holds the cache, the inputs and the dataset `out/ODD`."""
    home = Path(ODD).absolute()
    for variable in ("HOME", "USERPROFILE", "GLYPHMILL_HOME"):
        monkeypatch.setenv(variable, str(home))
    call(run, "--config", inputs(home, ODD), "--output_dir", home / "out", "--output_subdir", ODD, "--output_boxes")
    return home


def test_every_command_takes_odd_paths(run, odd):
    dataset, plugin = odd / "out" / ODD, ("--plugin", odd / f"{ODD}.py")
    assert (odd / "cache/files.sqlite").is_file() and (dataset / f"data/{ODD}_5.png").is_file()
    for format in ("folder", "lmdb", "parquet", "webdataset"):
        out = ("--format", format, "--output_dir", odd / format, "--output_subdir")
        call(run, "render", dataset, *plugin, *out, ODD)
        call(run, "merge", dataset, odd / format / ODD, *out, f"{ODD} 2")
        call(run, "verify", odd / format / f"{ODD} 2", "--redraw", *plugin)
        assert images(odd / format / f"{ODD} 2") == 2 * images(dataset)
    for format in FORMATS:
        call(run, "export", dataset, "--to", format, "--output_dir", odd / "exports" / format)
        assert "Images: 6 train" in run.out
    call(run, "report", dataset)
    assert "日本" in (odd / f"out/{ODD}.html").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("format", ["folder", "lmdb", "parquet", "webdataset"])
def test_a_parent_folder_need_not_be_named_in_utf8(run, format):
    parent = os.fsdecode(b"caf\xe9")
    call(
        run,
        "--text",
        "a",
        "b",
        "-c",
        "2",
        "--font",
        "satisfy.ttf",
        "--format",
        format,
        "--output_dir",
        parent,
        "--output_subdir",
        "set",
    )
    call(run, "verify", f"{parent}/set")
    assert len(set(images(f"{parent}/set"))) == 2


def test_shards_are_found_under_an_odd_path(run, odd):
    flags = ("--config", odd / f"{ODD}.toml", "--output_dir", odd, "--output_subdir", ODD)
    for shard in ("0/2", "1/2"):
        call(run, *flags, "--shard", shard)
    assert images(odd / ODD) == images(odd / "out" / ODD)


def test_a_fitted_recipe_finds_its_files_by_odd_paths(run, odd):
    fonts, recipe = Path(ODD, f"{ODD} fonts"), odd / ODD / f"{ODD}.toml"
    call(run, "fit", odd / "out" / ODD, "--preset", "digits", "--font_dir", fonts, "--output", recipe)
    assert run(shlex.join(["--config", str(recipe), "-c", "1"])).column("font_file") == [f"{ODD}.ttf"]


def test_spawned_workers_write_only_the_output_when_there_is_no_home(run, monkeypatch):
    recipe = inputs(Path(ODD), ODD)
    flags = ["--config", str(recipe), "--count", "70", "--size", "256", "--silent", "--output_subdir", ODD]
    call(run, *flags, "--output_dir", "whole", "-p", "1")

    def installed():
        return {p: p.stat().st_mtime_ns for p in PACKAGE.rglob("*.*") if "__pycache__" not in p.parts}

    Path("file").touch()  # Not even root can make a folder inside it.
    monkeypatch.setenv("GLYPHMILL_HOME", os.path.abspath("file/home"))
    script = "import multiprocessing as m, sys; from glyphmill.cli.main import main; m.set_start_method('spawn'); "
    before = installed()
    done = subprocess.run([sys.executable, "-c", f"{script}sys.exit(main())", *flags, "-p", "2"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert tree(Path("out", ODD)) == tree(Path("whole", ODD)) and installed() == before
