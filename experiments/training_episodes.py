"""Study 3: accuracy on meta3 against the number of training episodes. One cell gives a whole curve."""

import argparse
from dataclasses import replace

import numpy as np

import glyphmill
from experiments.data import drawn
from experiments.meta_training import Protocol, add_task_arguments, budgeted, meta_train, sequences, task
from experiments.runner import Cell, Job, Result, Study

IMAGES = ("20", "200", "endless")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--images", choices=IMAGES, default="200", help="of each training class")
    add_task_arguments(parser, ("protonet", "maml"))


def protocol_of(options: argparse.Namespace) -> Protocol:
    protocol = replace(budgeted(options), images=200, validate_every=960)
    if options.budget == "paper":
        queries = max(1, 20 - options.shots)
        return replace(protocol, episodes=100_000, train_queries=queries, queries=queries)
    # Every point of the curve is a test, so large episodes get fewer of them.
    tests = max(10, protocol.test_episodes * 25 // max(25, options.ways * options.shots))
    return replace(protocol, episodes=4 * protocol.episodes, test_episodes=tests)


def prepare(options: argparse.Namespace, protocol: Protocol) -> Job:
    """Validation and test take the same stored images for every curve."""
    arrays, images = drawn(options.output_dir, preset="meta3", count=protocol.images, random_seed=0)
    # The point halfway shows what the last doubling still gained.
    marks = [*(10**power for power in range(len(str(protocol.episodes - 1)))), -(-protocol.episodes // 2)]
    shape = (protocol.train_ways, options.shots, protocol.train_queries)

    def run(cell: Cell) -> Result:
        episodes: dict[str, glyphmill.Episodes | glyphmill.FreshEpisodes]
        episodes = {**sequences(arrays, options, protocol, cell.seed)}
        if options.images == "endless":
            samples = glyphmill.Synthesizer(preset="meta3", random_seed=0)
            episodes["train"] = glyphmill.FreshEpisodes(samples, *shape, split="train", seed=cell.seed)
        elif options.images == "20":
            few = arrays.select(np.arange(len(arrays)) % protocol.images < 20)
            episodes["train"] = glyphmill.Episodes(few, *shape, split="train", seed=cell.seed)
        result = meta_train(options.method, episodes, protocol, cell, marks)
        curve = {entry["episodes"]: entry["test"] for entry in result["log"] if "test" in entry}
        return result | {"curve": list((curve | {protocol.episodes: result["accuracy"]}).items())}

    return Job({"images": options.images, **task(options)}, [images], run)


STUDY = Study("training_episodes", "accuracy", 2, add_arguments, protocol_of, prepare)

if __name__ == "__main__":
    raise SystemExit(STUDY.main())
