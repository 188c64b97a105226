"""A two-node Ray cluster on loopback loses a worker, and then a node, during a run. Are the samples a local run's?

python benchmarks/cluster.py [--count 6000] [--format folder]
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from glyphmill.dataset.reading import open_dataset
from glyphmill.dataset.write.cluster import private_ray
from glyphmill.system.assets import PACKAGE

# Each worker says who it is. While `hold` exists, it stops in the middle of a shard.
PLUGIN = """
import os, time
from pathlib import Path
from glyphmill.stages import Picture
drawn = 0
def transform(picture: Picture) -> Picture:
    global drawn
    drawn += 1
    if (node := os.environ.get("BENCHMARK_NODE")) and drawn == 400:
        signs = Path(os.environ["BENCHMARK_SIGNS"])
        (signs / f"{node}-{os.getpid()}").touch()
        while (signs / "hold").exists():
            time.sleep(0.05)
    return picture
"""


def glyphmill(line: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, "-m", "glyphmill", *line.split()])


def wait_until(condition: Callable[[], object], run: subprocess.Popen[bytes]) -> None:
    while not condition():
        if run.poll() is not None:
            sys.exit("The run ended before its workers were killed. Raise --count.")
        time.sleep(0.05)


def own_files() -> str:
    Path("mine").mkdir()
    for name in ("kalam.ttf", "oswald.ttf"):
        shutil.copy(PACKAGE / "fonts/fonts" / name, "mine")
    shutil.copy(min((PACKAGE / "backgrounds/images").iterdir()), "mine")
    Path("mine/words.txt").write_text("mill\nglyph\nNA\n007\nquern stone\n")
    Path("mine/sign.py").write_text(PLUGIN)
    return "--dict mine/words.txt --font_dir mine --background image --image_dir mine --plugin mine/sign.py"


def run_on_cluster(flags: str) -> None:
    (signs := Path("signs").absolute()).mkdir()
    (signs / "hold").touch()
    with private_ray():
        from ray.cluster_utils import Cluster

        cluster, nodes = Cluster(), {}
        try:
            for name in ("head", "second"):
                own = {
                    "BENCHMARK_NODE": name,
                    "BENCHMARK_SIGNS": str(signs),
                    "GLYPHMILL_HOME": str(signs.parent / name),
                }
                nodes[name] = cluster.add_node(num_cpus=1, include_dashboard=False, env_vars=own)
            run = glyphmill(f"{flags} --ray {cluster.address} --output_dir ray")
            wait_until(lambda: any(signs.glob("head-*")) and any(signs.glob("second-*")), run)
            shutil.rmtree("mine")  # From here on, workers have only what was sent.
            print(f"Unfinished shards: {len(list(Path('ray').glob('*/shard-*/.lock')))}")
            os.kill(worker := int(next(signs.glob("head-*")).name.partition("-")[2]), signal.SIGKILL)
            cluster.remove_node(nodes["second"], allow_graceful=False)
            print(f"Killed the head's worker ({worker}) and the second node.")
            (signs / "hold").unlink()
            if run.wait():
                sys.exit("The run failed.")
        finally:
            cluster.shutdown()
    for name in nodes:
        print(f"Sent to {name}: {', '.join(sorted(path.name for path in Path(name).glob('cache/sent/*/*')))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=6000)
    parser.add_argument("--format", default="folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        flags = f"{own_files()} --rotation -5 5 --output_mask --random_seed 3 --output_subdir set"
        flags += f" --count {arguments.count} --format {arguments.format}"
        if glyphmill(f"{flags} --output_dir local -p 1").wait():
            sys.exit("The local run failed.")
        run_on_cluster(flags)
        local, shards = open_dataset("local/set"), open_dataset("ray/set")
        equal = sum(ours == theirs for ours, theirs in zip(local.items(), shards.items(), strict=True))
        print(f"{equal:,} of {len(local):,} samples in {len(shards.parts)} shards are equal: row, image and mask.")
        sys.exit(glyphmill("verify ray/set").wait() or equal != arguments.count)


if __name__ == "__main__":
    main()
