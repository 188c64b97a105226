"""Study 2: episodes whose images of a class are near each other in rotation and shear, against plain ones."""

import argparse
from dataclasses import replace

from experiments.data import drawn
from experiments.meta_training import DATASETS, Protocol, add_task_arguments, budgeted, meta_train, sequences, task
from experiments.runner import Cell, Job, Result, Study

COLUMNS = ("rotation", "shear_x")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dataset", choices=DATASETS[2:], default="meta4", help="the preset")
    parser.add_argument("--episodes", choices=("metadata", "plain"), default="metadata", help="in training and test")
    add_task_arguments(parser)


def protocol_of(options: argparse.Namespace) -> Protocol:
    """Five queries, since with more an episode would take nearly all 20 images of a class, near or not."""
    protocol = budgeted(options)
    return replace(protocol, queries=5, train_queries=min(5, protocol.train_queries))


def prepare(options: argparse.Namespace, protocol: Protocol) -> Job:
    arrays, images = drawn(options.output_dir, COLUMNS, preset=options.dataset, count=protocol.images, random_seed=0)
    nearest = COLUMNS if options.episodes == "metadata" else ()

    def run(cell: Cell) -> Result:
        episodes = sequences(arrays, options, protocol, cell.seed, nearest=nearest)
        return meta_train(options.method, episodes, protocol, cell)

    return Job({"dataset": options.dataset, "episodes": options.episodes, **task(options)}, [images], run)


STUDY = Study("metadata_episodes", "accuracy", 5, add_arguments, protocol_of, prepare)

if __name__ == "__main__":
    raise SystemExit(STUDY.main())
