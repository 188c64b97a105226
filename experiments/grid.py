"""Runs every quick cell of the tables in docs/experiments.md, or those of them whose command holds given words."""

import argparse
import contextlib
import io
import itertools
import multiprocessing
import shlex
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any

import torch

from experiments import adaptation, few_shot, metadata_episodes, regression, training_episodes
from experiments.meta_learners import LEARNERS
from experiments.meta_training import DATASETS
from experiments.runner import at_least
from glyphmill import GlyphmillError

_MODULES = (few_shot, metadata_episodes, training_episodes, adaptation, regression)
STUDIES = {module.STUDY.name: module.STUDY for module in _MODULES}
TRAIN_IMAGES = (169, 1690, 16_900, 169_000)


def _every(study: str, *fixed: str, **values: Sequence[Any]) -> Iterator[list[str]]:
    for chosen in itertools.product(*values.values()):
        flags = ((f"--{name}", str(value)) for name, value in zip(values, chosen, strict=True))
        yield [study, *fixed, *itertools.chain(*flags)]


def commands(mnist: str | None) -> Iterator[list[str]]:
    learned = ("maml", "protonet")
    yield from _every("training_episodes", images=training_episodes.IMAGES[::-1], method=learned)
    yield from _every("few_shot", method=tuple(LEARNERS), ways=(5, 20), shots=(1, 5), dataset=DATASETS)
    yield from _every("metadata_episodes", method=learned, episodes=("metadata", "plain"), dataset=DATASETS[2:])
    yield from _every(
        "regression", network=("small", "resnet18"), train_images=TRAIN_IMAGES, dataset=("shear", "rotation")
    )
    pairs = [
        ["--source", f"meta{one}-31", "--target", f"meta{other}-31"] for one, other in itertools.permutations("345", 2)
    ]
    if mnist:
        pairs += [["--source", source, "--target", mnist] for source in ("fake-mnist", "digits")]
    for pair in pairs:
        yield from _every("adaptation", *pair, method=adaptation.METHODS)


def _run(command: list[str]) -> str:
    study = STUDIES[command[0]]
    with contextlib.redirect_stderr(io.StringIO()):
        result = study.run(command[1:])
    return f"{study.metric} {result[study.metric]:g} in {result['cells'][0]['seconds']} s"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m experiments.grid", description=__doc__)
    parser.add_argument("words", nargs="*", help="such as few_shot meta3")
    parser.add_argument("--mnist", help="your MNIST test file; without it, those cells are left out")
    parser.add_argument("--seeds", type=at_least(0), nargs="+", default=[0], help="all cells of one before the next")
    parser.add_argument("--workers", type=at_least(1), default=1, help="cells at a time, with one thread each")
    parser.add_argument("--output_dir", default="out/experiments", help="as for each study")
    parser.add_argument("--weights", help="ResNet18's, as for each study")
    options = parser.parse_args(arguments)
    chosen = [command for command in commands(options.mnist) if set(options.words) <= set(command)]
    if not chosen:
        parser.error(f"no cell's command holds {' and '.join(options.words)}")
    for command in chosen:
        if options.weights and "resnet18" in command:
            command += ["--weights", options.weights]
    cells = [[*c, "--seeds", str(seed), "--output_dir", options.output_dir] for seed in options.seeds for c in chosen]
    threads = 1 if options.workers > 1 else torch.get_num_threads()
    failures = 0
    pool = ProcessPoolExecutor(options.workers, multiprocessing.get_context("spawn"), torch.set_num_threads, (threads,))
    try:
        futures = {pool.submit(_run, cell): cell for cell in cells}
        for future in as_completed(futures):
            try:
                print(f"{shlex.join(futures[future])}: {future.result()}", flush=True)
            except (GlyphmillError, OSError, RuntimeError) as error:
                print(f"{shlex.join(futures[future])}: error: {error}", file=sys.stderr)
                failures += 1
    except KeyboardInterrupt:
        print("Stopped. The same command goes on, and keeps finished cells.", file=sys.stderr)
        return 130
    finally:
        pool.shutdown(cancel_futures=True)
    return 2 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
