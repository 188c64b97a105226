"""Shards, Ray, object stores and `glyphmill merge`: always the samples of one process."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import glyphmill
from glyphmill.dataset.reading import open_dataset
from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.dataset.write import job_transfer
from glyphmill.dataset.write.job import Job
from glyphmill.recipes.recipe import build_recipe
from tests.support import FONTS, Dataset, tree

FLAGS = "--dict greek -c 23 -rsd 5 -rtn -9 9 -om --output_boxes --output_subdir set -p 1"
PLUGIN = "from glyphmill.stages import Picture\ndef transform(picture: Picture) -> Picture:\n    return picture\n"


def ok(run, line):
    assert run.status(line) == 0, run.out + run.err


def items(folder):
    return list(open_dataset(folder).items())


@pytest.mark.parametrize("format", ["folder", "lmdb", "parquet", "webdataset"])
def test_shards_are_the_dataset_of_one_process(run, format):
    ok(run, f"{FLAGS} --format {format} --output_dir whole")
    for shard in (2, 0, 1):
        assert run.status("verify out/set") != 0
        ok(run, f"{FLAGS} --format {format} --shard {shard}/3")
    ok(run, "verify out/set")
    shards, whole, before = open_dataset("out/set"), items("whole/set"), tree("out")
    assert items("out/set") == whole and [shards.file(row) for row, *_ in whole] == [
        i.files["image_name"] for i in whole
    ]
    ok(run, "merge out/set --output_dir merged --output_subdir set")
    assert tree("merged/set") == tree("whole/set") and tree("out") == before
    ok(run, "render out/set --output_dir again --output_subdir set")
    assert items("again/set") == whole


def test_shards_that_do_not_belong_together(run):
    assert "--output_subdir and --random_seed" in run.refused("--shard 0/2")
    assert "last shard is 1/2" in run.refused(f"{FLAGS} --shard 2/2")
    assert "cannot fill" in run.refused(f"{FLAGS} --shard 0/24")
    assert "cannot go with" in run.refused(f"{FLAGS} --shard 0/2 --ray local")
    ok(run, f"{FLAGS} --shard 0/2")
    assert "already holds" in run.refused(f"{FLAGS} --shard 0/2") and "other files" in run.refused(FLAGS)
    assert "lacks shard-00001-of-00002" in run.refused("merge out/set")
    assert "seed was 5 and is now 6" in run.refused(f"{FLAGS} --shard 1/2 -rsd 6")
    assert "shards was 2 and is now 3" in run.refused(f"{FLAGS} --shard 1/3")
    ok(run, f"{FLAGS} --shard 1/2 -rsd 6 --output_dir other")
    shutil.move("other/set/shard-00001-of-00002", "out/set")
    assert "not shards of one job: seed" in run.refused("merge out/set")


def own_files(folder, font, colour):
    Path(folder).mkdir()
    shutil.copy(FONTS / font, f"{folder}/own.ttf")
    Image.new("RGB", (50, 50), colour).save(f"{folder}/paper.png")
    Path(folder, "words.txt").write_text("mill\nNA\n")
    return f"--dict {folder}/words.txt --font_dir {folder} -b image --image_dir {folder}"


def test_different_datasets_are_merged_verified_and_drawn_again(run):
    Path("idle.py").write_text(PLUGIN)
    lines = [own_files("a", "kalam.ttf", "white"), own_files("b", "oswald.ttf", "yellow") + " --plugin idle.py"]
    lines += ["--text 'abc ไทย' --font b/own.ttf notosansthai.ttf", "--preset meta5 --dict greek --no_equal_char"]
    lines += ["--preset scene"]
    parts = [run(f"{line} -c 3 -rsd 0") for line in lines]
    ok(run, f"merge {' '.join(str(part.folder) for part in parts)} --output_subdir all")
    merged = Dataset("out/all")
    assert merged.image_bytes() == [image for part in parts for image in part.image_bytes()]
    assert merged.column("") == list(map(str, range(15))) and merged.rows[0]["font_file"] != merged.rows[3]["font_file"]
    assert merged.column("rotation")[:3] == [""] * 3 and merged.column("rotation")[9:12] == parts[3].column("rotation")
    ok(run, "verify out/all")
    ok(run, "render out/all --plugin idle.py --output_dir again --output_subdir all")
    assert items("again/all") == items("out/all")
    assert set(run("render out/all --plugin idle.py --set blur=0.3").column("blur_radius")) == {"0.3"}


def test_merged_writers_stay_different_people(run):
    for name, seed in (("a", 0), ("b", 1), ("c", 0)):
        run(f"--dict ascii_digits --writers 3 -c 20 -rsd {seed}", name)
    ok(run, "merge out/a out/b out/c --output_subdir all")
    merged = Dataset("out/all")
    assert sorted(set(merged.column("writer"))) == list("012345")
    assert len({(row["writer"], row["font_file"]) for row in merged.rows}) == 6
    ok(run, "verify out/all")


def test_held_out_classes_stay_held_out_after_a_merge(run):
    meta = run("--preset meta1 -c 2 --size 8 -rsd 0", "meta")
    run("--text ß -c 2 --image_split 1,0,0 --size 8 -esl -rsd 0", "word")
    ok(run, "merge out/meta out/word --output_subdir both")
    held_out = {row["text"] for row in meta.rows if row["split"] == "test"}
    assert set(glyphmill.Episodes("out/both", ways=2, queries=1, split="test").classes) == held_out
    ok(run, "export out/both --to imagefolder --output_dir classes")
    assert len(list(Path("classes/test").rglob("*.png"))) == 2 * len(held_out)


def test_a_shard_of_another_job_is_refused_at_a_url(run):
    url = f"--output_dir {Path('store').absolute().as_uri()}"
    ok(run, f"{FLAGS} {url} --shard 0/2")
    assert "another job: seed was 5" in run.refused(f"{FLAGS} {url} --shard 1/2 -rsd 6")
    ok(run, f"{FLAGS} {url} --shard 1/2")


def test_merge_refuses_what_it_would_hide_or_lose(run):
    for flags in ("", "-om", "--label_order visual --text ab", ""):
        run(f"-c 3 -rsd 0 {flags}")
    assert "--output_mask" in run.refused("merge out/set1 out/set2")
    assert "--label_order" in run.refused("merge out/set1 out/set3")
    assert "twice" in run.refused("merge out/set1 out/../out/set1")
    assert "already holds" in run.refused("merge out/set1 --output_subdir set4")
    assert "inside" in run.refused("merge out/set1 --output_dir out/set1/data")
    original = (path := Path("out/set4/data/set4_1.png")).read_bytes()
    shutil.copy("out/set4/data/set4_2.png", path)
    line = "merge out/set1 out/set4 --output_subdir all"
    assert run.status(line) == 2 and "set4_1.png changed" in run.err
    path.write_bytes(original)
    ok(run, f"{line} --resume")
    assert Dataset("out/all").image_bytes() == Dataset("out/set1").image_bytes() * 2


def test_an_edited_label_that_an_earlier_release_merged_is_not_vouched_for(run):
    run("--text 3 -c 2 --font notosans.ttf")
    path = Path("out/set1/manifest.json")
    path.write_text(path.read_text().replace('"complete"', '"edited": true, "complete"'))
    ok(run, "merge out/set1 --output_subdir all")
    assert "labels are unchecked" in run.err
    assert run.status("verify out/all") == 0 and "drawing again" in run.out


def test_omniprints_alphabets_are_merged(run):
    parts = [run(f"--dict {name} -c 2", name=name) for name in ("greek", "hebrew")]
    for path in [*Path("out").glob("*/manifest.json"), *Path("out").glob("*/checksums.txt")]:
        path.unlink()
    ok(run, "merge out --output_dir merged --output_subdir all")
    assert Dataset("merged/all").image_bytes() == parts[0].image_bytes() + parts[1].image_bytes()
    ok(run, "verify merged/all")
    assert open_dataset("merged/all").manifest is None


def test_a_url_gets_the_same_files(run):
    import fsspec

    ok(run, FLAGS)
    ok(run, line := f"{FLAGS} --output_dir memory://bucket/{Path.cwd().name}")
    files = fsspec.get_mapper(url := f"memory://bucket/{Path.cwd().name}/set")
    assert dict(files) == tree("out/set") and run.out.endswith(f"{url}\n") and os.listdir() == ["out"]
    assert "already holds a dataset" in run.refused(line)
    assert "rotation was" in run.refused(f"{line} --resume -rtn 0")
    files["manifest.json"] = files["manifest.json"].replace(b'"complete": true', b'"complete": false')
    del files["data/set_3.png"]
    ok(run, f"{line.replace('-rsd 5', '')} --resume")
    assert dict(files) == tree("out/set")
    assert "Cannot use nowhere://" in run.refused("--output_dir nowhere://bucket")


def test_a_job_takes_its_files_along(run):
    line = own_files("mine", "kalam.ttf", "yellow")
    Path("mine/idle.py").write_text(PLUGIN)
    expected = run(f"{line} --plugin mine/idle.py -c 4 -rsd 0", name="set")
    recipe = build_recipe(
        {"dict": "mine/words.txt", "font_dir": "mine", "background": "image", "image_dir": "mine", "count": 4}
        | {"plugin": "mine/idle.py", "random_seed": 0}
    )
    packed, files = job_transfer.pack(Job(Synthesis(recipe), "set", recipe.values))
    contents = {digest: path.read_bytes() for digest, path in files.items()}
    shutil.rmtree("mine")
    job = job_transfer.Unpacker(packed, contents.__getitem__, Path("worker")).load()
    job.write(Path("there"), False, 1, None)
    assert tree("there") == tree(expected.folder)
    assert sorted(path.name for path in Path("worker").glob("*/*")) == ["idle.py", "own.ttf", "paper.png"]


def test_an_address_where_no_ray_listens_is_refused(run):
    pytest.importorskip("ray")
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert "Cannot use Ray at" in run.refused(f"--ray 127.0.0.1:{held.getsockname()[1]}")
    assert "HOST:PORT" in run.refused("--ray locl")


def test_ray_gives_the_same_samples_though_a_worker_dies_and_stays_on_loopback(run):
    pytest.importorskip("ray")
    Path("die.py").write_text(
        f"""
import os
from pathlib import Path
from glyphmill.stages import Picture
def transform(picture: Picture) -> Picture:
    if "RAY_RAYLET_PID" in os.environ and not (sign := Path({str(Path("died").absolute())!r})).exists():
        import ray
        sign.write_text(ray.util.get_node_ip_address() + " " + os.environ["RAY_USAGE_STATS_ENABLED"])
        os._exit(1)
    return picture
"""
    )
    ok(run, f"{FLAGS} --plugin die.py --output_dir whole")
    command = [sys.executable, "-m", "glyphmill", *FLAGS.split(), "--plugin", "die.py", "--ray", "local"]
    subprocess.run(command, check=True, env=os.environ | {"HOME": str(Path.cwd())})
    assert Path("died").read_text() in ("127.0.0.1 0", "::1 0")
    assert len(open_dataset("out/set").parts) == 2 and items("out/set") == items("whole/set")
