"""Training on episodes and testing on others: what the three few-shot studies share."""

import argparse
import statistics
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

import glyphmill
from experiments.meta_learners import LEARNERS, Batch, episode_losses
from experiments.runner import Cell, Result, at_least
from experiments.scores import interval
from experiments.training import Checkpoint, as_images, on_device

DATASETS = ("meta1", "meta2", "meta3", "meta4", "meta5")
# Bounds the memory that one pass over several episodes takes.
_IMAGES_A_PASS = {"cpu": 200, "cuda": 3200}

Sequences = Mapping[str, "glyphmill.Episodes | glyphmill.FreshEpisodes"]


@dataclass(frozen=True)
class Protocol:
    images: int  # of each class
    episodes: int
    episodes_a_step: int
    train_ways: int
    train_queries: int  # of each class
    queries: int
    validate_every: int
    validation_episodes: int
    test_episodes: int


def add_task_arguments(parser: argparse.ArgumentParser, methods: Collection[str] = tuple(LEARNERS)) -> None:
    parser.add_argument("--method", choices=methods, default="protonet", help="the learner")
    parser.add_argument("--ways", type=at_least(2), default=5, help="classes in a test episode")
    parser.add_argument("--shots", type=at_least(1), default=1, help="support images of each class")


def task(options: argparse.Namespace) -> dict[str, Any]:
    return {"method": options.method, "ways": options.ways, "shots": options.shots}


def budgeted(options: argparse.Namespace) -> Protocol:
    """Quick cells cost about the same, so the larger an episode is, the fewer they have."""
    maml, support = options.method == "maml", options.ways * options.shots
    if options.budget == "paper":
        ways = options.ways if maml else 60
        return Protocol(20, 300 * 6 * 32, 32 if maml else 1, ways, 15, 15, 5 * 6 * 32, 6 * 32, 1000)
    if options.method == "protonet":
        # For the same time on a CPU, many episodes of 20 ways teach more than a few of 60.
        episodes = max(5, 12_500 // (options.shots + 4))
        return Protocol(20, episodes, 1, 20, 4, 15, episodes // 5, 100, 600)
    # MAML and Naive train on each test episode too, so they get fewer of those.
    episodes = max(4, 3200 // support)
    return Protocol(20, episodes, max(1, 10 // support), options.ways, 4, 15, episodes // 2, 25, 100)


def sequences(
    arrays: "glyphmill.Arrays", options: argparse.Namespace, protocol: Protocol, seed: int, **choice: Any
) -> dict[str, "glyphmill.Episodes"]:
    shapes = dict.fromkeys(("validation", "test"), (options.ways, options.shots, protocol.queries))
    shapes["train"] = (protocol.train_ways, options.shots, protocol.train_queries)
    return {
        split: glyphmill.Episodes(arrays, *shape, split=split, seed=seed, **choice) for split, shape in shapes.items()
    }


def meta_train(method: str, episodes: Sequences, protocol: Protocol, cell: Cell, marks: Collection[int] = ()) -> Result:
    """Tests the checkpoint that validated best: at the end, and after each number of episodes in `marks`."""
    learner = LEARNERS[method](episodes["test"].ways).to(cell.device, memory_format=torch.channels_last)
    log = []
    if method != "naive":
        optimizer = torch.optim.Adam(learner.parameters(), learner.learning_rate)
        checkpoint = Checkpoint(cell.checkpoint, learner, optimizer)
        ends = sorted({*range(0, protocol.episodes, protocol.validate_every), *marks, protocol.episodes})
        for stage in checkpoint.remaining(len(ends) - 1):
            end = ends[stage + 1]
            for first in range(ends[stage], end, protocol.episodes_a_step):
                indices = range(first, min(end, first + protocol.episodes_a_step))
                optimizer.zero_grad()
                for batch in _batches(episodes["train"], indices, cell.device):
                    (episode_losses(learner.train()(batch), batch.query_labels).sum() / len(indices)).backward()
                optimizer.step()
            figures = {"validation": accuracy(learner, episodes["validation"], protocol.validation_episodes, cell)[0]}
            checkpoint.keep_if_best(figures["validation"])
            if end in marks:
                figures["test"] = accuracy(checkpoint.best_model(), episodes["test"], protocol.test_episodes, cell)[0]
            checkpoint.note(episodes=end, **figures)
        learner, log = checkpoint.best_model(), checkpoint.log
    mean, half_width = accuracy(learner, episodes["test"], protocol.test_episodes, cell)
    return {"accuracy": mean, "episode_interval": half_width, "log": log}


@torch.no_grad()
def accuracy(learner: nn.Module, episodes: Any, count: int, cell: Cell) -> tuple[float, float | None]:
    """In percent, with its interval over the episodes."""
    batches = _batches(episodes, range(count), cell.device)
    right = torch.cat([learner.eval()(batch).argmax(2) == batch.query_labels for batch in batches])
    scores = (100 * right.double().mean(1)).tolist()
    half_width = interval(scores)
    return round(statistics.fmean(scores), 2), half_width and round(half_width, 2)


def _batches(episodes: Any, indices: range, device: str) -> Iterator[Batch]:
    size = max(1, _IMAGES_A_PASS[device] // (episodes.ways * (episodes.shots + episodes.queries)))
    for start in range(0, len(indices), size):
        batch = episodes.batch(indices[start : start + size])
        support, query = as_images(batch.support, device), as_images(batch.query, device)
        labels = on_device(batch.support_labels, device), on_device(batch.query_labels, device)
        yield Batch(support, labels[0], query, labels[1], episodes.ways)
