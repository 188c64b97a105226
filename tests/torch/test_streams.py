"""The PyTorch layer, and the examples and manuals that use it."""

import copy
import gc
import runpy
from collections import Counter
from itertools import islice, product

import cv2
import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from torch.utils.data import DataLoader, DistributedSampler

from glyphmill import Arrays, Episodes, FreshEpisodes, GlyphmillError, Synthesizer
from glyphmill.torch import CtcCollate, SampleDataset, SampleStream, collate, episode_batches, image_tensor
from tests.support import ROOT
from tests.test_docs import blocks

pytestmark = pytest.mark.filterwarnings("ignore:This DataLoader will create", "ignore:.*use of fork")


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def digits(**options):
    return Synthesizer(**{"preset": "fake-mnist", "count": 2, "random_seed": 0} | options)


def seeds(loader, batches=3):
    """A noise seed has 48 bits, so it names its sample."""
    return [seed for _, labels in islice(loader, batches) for seed in labels.tolist()]


@pytest.fixture
def as_rank(monkeypatch):
    """Starts a process group in which only this process exists."""
    from torch.testing._internal.distributed.fake_pg import FakeStore

    yield lambda rank: torch.distributed.init_process_group("fake", FakeStore(), rank=rank, world_size=2)
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


def test_the_dataset_holds_the_recipes_samples():
    samples = Synthesizer(text=["a", "wide", "a"], count=6, random_stroke_fill=True, random_seed=0)
    dataset = SampleDataset(samples)
    for (image, text), sample in zip([*dataset.__getitems__(range(5)), dataset[5]], samples, strict=True):
        assert text == sample.row["text"]
        assert np.allclose(image.permute(1, 2, 0) * 255, np.asarray(sample.image), atol=1e-4)
    assert SampleDataset(samples, classes=["wide", "a"])[1][1] == 0
    assert SampleDataset(samples, lambda sample: sample.mask.size)[1][1] == samples[1].image.size
    with pytest.raises(GlyphmillError, match="'wide' is not among the classes"):
        SampleDataset(samples, classes="a")[1]
    with pytest.raises(GlyphmillError, match="Did you mean stroke_fill"):
        SampleStream(samples, "strokefill")


@pytest.mark.parametrize("options", [{}, {"text": list("0123456789"), "equal_char": False}, {"equal_char": False}])
def test_a_stream_mixes_all_classes_and_outlasts_the_count(options):
    samples = digits(**options)
    rows = [row for _, row in islice(SampleStream(samples, lambda sample: sample.row), 600)]
    assert len({row["noise_seed"] for row in [*rows, *(sample.row for sample in samples)]}) == 600 + len(samples)
    counts = Counter(row["text"] for row in rows)
    assert len(counts) == 10
    assert gc.isenabled()
    assert 35 < min(counts.values()) <= max(counts.values()) < 85
    assert len({row["text"] for row in rows[:20]}) > 5


@pytest.mark.parametrize("persistent", [False, True])
def test_no_repeats_across_forked_workers_ranks_and_epochs(monkeypatch, persistent):
    found = []
    for rank in "01":
        monkeypatch.setenv("RANK", rank)
        stream = copy.deepcopy(SampleStream(digits(), "noise_seed"))
        loader = DataLoader(stream, 8, num_workers=2, persistent_workers=persistent, multiprocessing_context="fork")
        for _ in range(2):
            torch.manual_seed(0)
            found += seeds(loader)
        found += seeds(DataLoader(stream, 8))
    assert len(set(found)) == len(found) == 2 * 3 * 24


def test_spawned_workers_draw_what_forked_ones_do(as_rank):
    """Under a process group, which spawned workers do not inherit, and with no seed."""
    stream = SampleStream(Synthesizer(preset="fake-mnist", count=2), "noise_seed")
    forked = DataLoader(stream, 8, num_workers=2, multiprocessing_context="fork")
    of_rank_0 = seeds(forked)
    as_rank(1)
    stream.set_epoch(0)
    expected = [seeds(forked), seeds(forked)]
    stream.set_epoch(0)
    spawned = DataLoader(stream, 8, num_workers=2, persistent_workers=True, multiprocessing_context="spawn")
    assert [seeds(spawned), seeds(spawned)] == expected
    stream.set_epoch(1)
    assert seeds(spawned) == expected[1]
    assert len({*of_rank_0, *expected[0], *expected[1]}) == 72


def test_epochs_of_the_dataset_reach_persistent_workers():
    samples, found = digits(), []
    dataset = SampleDataset(samples, "noise_seed")
    loaders = [
        DataLoader(dataset, 4, sampler=DistributedSampler(dataset, 2, rank), num_workers=2, persistent_workers=True)
        for rank in range(2)
    ]
    for epoch in range(3):
        dataset.set_epoch(epoch)
        found.append({seed for loader in loaders for seed in seeds(loader)})
        assert found[-1] == set(seeds(DataLoader(dataset, 20)))
    assert found[0] == {sample.row["noise_seed"] for sample in samples}
    assert len(set().union(*found)) == 60


def test_workers_run_after_opencv_has_started_its_threads():
    threads = cv2.getNumThreads()
    try:
        cv2.setNumThreads(4)
        cv2.GaussianBlur(np.zeros((2000, 2000), np.uint8), (5, 5), 1)
        dataset = SampleDataset(digits(size=600), "noise_seed")
        loader = DataLoader(dataset, 1, num_workers=1, multiprocessing_context="fork", timeout=60)
        assert seeds(loader, 1) == [dataset[0][1]]
    finally:
        cv2.setNumThreads(threads)


@pytest.mark.parametrize("kind", [Episodes, FreshEpisodes])
def test_episode_batches_are_the_same_for_any_workers_and_ranks(kind, as_rank):
    episodes = kind(digits(count=4), 3, 1, 2)
    whole, state = episodes.batch(range(2, 9)), torch.get_rng_state()
    for workers in (0, 2):
        batches = list(episode_batches(episodes, 2, start=2, stop=9, num_workers=workers))
        support, support_labels, query, query_labels = map(torch.cat, zip(*batches, strict=True))
        assert np.allclose(query * 255, whole.query.transpose(0, 1, 4, 2, 3), atol=1e-4)
        assert torch.equal(support, image_tensor(whole.support))
        assert (support_labels.tolist(), query_labels.tolist()) == (
            whole.support_labels.tolist(),
            whole.query_labels.tolist(),
        )
    assert torch.equal(torch.get_rng_state(), state)
    as_rank(1)
    assert torch.equal(torch.cat([b.query for b in episode_batches(episodes, 2, start=2, stop=9)]), query[[2, 3, 6]])


def test_every_rank_gets_as_many_batches(monkeypatch):
    texts = np.array(list("abcdefgh" * 30))
    episodes = Episodes(
        Arrays(np.arange(240, dtype=np.uint8).reshape(-1, 1, 1, 1), {"text": texts}), 2, 2, 2, split="all"
    )
    cases = [(2, 4, 12, 0), (2, 4, 12, 2), (3, 2, 8, 2), *product((1, 2, 3), (1, 2, 4), range(1, 15), [0])]
    for ranks, size, stop, workers in cases:
        monkeypatch.setenv("WORLD_SIZE", str(ranks))
        shares = []
        for rank in range(ranks):
            monkeypatch.setenv("RANK", str(rank))
            shares.append(
                [b.query for b in episode_batches(episodes, size, start=1, stop=1 + stop, num_workers=workers)]
            )
        in_turn = [batch for turn in zip(*shares, strict=True) for batch in turn]
        assert all(1 <= len(batch) <= size for batch in in_turn)
        # None is left out, unless there are too few to go round.
        count = stop if size > 1 and stop >= ranks else stop - stop % ranks
        assert sum(map(len, in_turn)) == count
        assert not count or torch.equal(torch.cat(in_turn), image_tensor(episodes.batch(range(1, 1 + count)).query))


def test_padding():
    images, widths, labels = collate([(torch.ones(1, 2, 1), 0.5), (torch.full((1, 1, 3), 2.0), 3)])
    assert images.tolist() == [[[[1, 0, 0], [1, 0, 0]]], [[[2, 2, 2], [0, 0, 0]]]]
    assert (widths.tolist(), labels.tolist()) == ([1, 3], [0.5, 3])


@pytest.mark.parametrize("order", ["logical", "visual"])
def test_ctc_targets_run_from_left_to_right(order):
    samples = Synthesizer(text=["baa", "אבג 12"], count=2, label_order=order)
    ctc = CtcCollate(samples)
    batch = next(iter(DataLoader(SampleDataset(samples), 2, collate_fn=ctc)))
    assert (ctc.characters, batch.texts) == (" 12abאבג", ["baa", "12 גבא"])
    assert batch.widths.tolist() == [sample.image.width for sample in samples]
    paths = torch.tensor([[5, 5, 4, 0, 4, 4, 1], [2, 3, 1, 0, 8, 7, 6]])
    scores, lengths = (
        (torch.nn.functional.one_hot(paths.T, ctc.class_count) * 50.0).log_softmax(2),
        torch.tensor([6, 7]),
    )
    assert torch.nn.functional.ctc_loss(scores, batch.targets, lengths, batch.target_lengths) < 1e-6
    assert ctc.decode(scores, lengths) == batch.texts
    with pytest.raises(GlyphmillError, match=r"U\+0062 b"):
        CtcCollate(samples, "a")([SampleDataset(samples)[0]])


@pytest.mark.parametrize("options", [{"preset": "scene"}, {"preset": "document"}, {"text": "straße", "case": "upper"}])
def test_a_recipes_characters_cover_its_labels(options):
    samples = Synthesizer(**options, random_seed=0)
    assert set("".join(row["text"] for row in samples.source.sampler.rows(range(200)))) <= set(samples.characters)


def test_ctc_refuses_what_it_cannot_read():
    with pytest.raises(GlyphmillError, match="one horizontal line"):
        CtcCollate(Synthesizer(text="ab", direction="vertical"))


def test_the_examples_learn():
    few_shot, crnn = (ROOT / "examples" / name for name in ("few_shot.py", "crnn.py"))
    assert all(len(path.read_text().splitlines()) < 60 for path in (few_shot, crnn))
    assert runpy.run_path(few_shot)["main"](steps=4, test_episodes=8) > 0.25
    losses = runpy.run_path(crnn)["main"](steps=8)
    assert losses[-1] < losses[0] / 2


@pytest.mark.parametrize(("page", "made"), [("episodes", "query_labels"), ("streams", "targets")])
def test_the_manuals_examples_run(page, made):
    names = {}
    exec("".join(blocks(f"docs/{page}.md", "python")), names)
    assert names[made].dtype == torch.int64


def test_a_writer_keeps_one_hand_throughout_a_stream():
    stream = SampleStream(Synthesizer(dict="ascii_digits", writers=3, random_seed=0), lambda sample: sample.row)
    assert len({(row["writer"], row["font_file"]) for _, row in islice(stream, 800)}) == 3


def test_a_plain_loader_draws_each_batch_of_a_synthesizer_together(monkeypatch):
    samples, asked = Synthesizer(count=6, random_seed=0), []
    real = samples.source.samples
    monkeypatch.setattr(samples.source, "samples", lambda indices: asked.append(indices) or real(indices))
    batches = list(DataLoader(samples, 4, collate_fn=list))
    assert asked == [[0, 1, 2, 3], [4, 5]]
    assert batches[1][1].row == samples[5].row


def test_a_stream_keeps_to_the_training_part_unless_it_is_told_otherwise():
    grid = Synthesizer(text=["a", "b"], grid="text rotation=0,30", hold_out="text=a rotation=30", random_seed=0)

    def cells(**split):
        stream = SampleStream(grid, lambda sample: (sample.row["text"], sample.row["rotation"]), **split)
        return {label for _, label in islice(stream, 60)}

    assert cells() == {("a", 0), ("b", 0), ("b", 30)} and cells(split="test") == {("a", 30)}
    assert len(cells(split=None)) == 4
    with pytest.raises(GlyphmillError, match="The recipe has no test part"):
        SampleStream(Synthesizer(text="a"), split="test")


def test_an_index_keeps_to_its_part_of_a_corpus_in_every_epoch(tmp_path):
    for letter in "abcdef":
        (tmp_path / f"{letter}.txt").write_text(f"{letter * 3} " * 200)
    samples = Synthesizer(corpus=str(tmp_path), image_split=[1, 0, 1], length=[3, 8], count=2400, random_seed=0)
    dataset = SampleDataset(samples, "image_split")
    parts = [label for _, label in dataset.__getitems__(range(0, 2400, 150))]
    dataset.set_epoch(1)
    assert [label for _, label in dataset.__getitems__(range(0, 2400, 150))] == parts and len(set(parts)) == 2
