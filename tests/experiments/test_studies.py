"""Every study and method runs for a few steps, and runs are seeded, kept and resumed. Nothing is downloaded."""

import json
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("safetensors")

import torch
from safetensors.torch import save_file

import glyphmill
from experiments import adaptation, data, grid, meta_training, resnet, training
from experiments.resnet import ResNet

EPISODES = "episodes=2 episodes_a_step=1 train_ways=2 train_queries=1 queries=1 validate_every=1"
TASK = f"--ways 2 --set {EPISODES} validation_episodes=1 test_episodes=2 images=3"
STEPS = "--set epochs=2 steps=1 batch=4"
REGRESSION = "--train_images 40 --set images=3 epochs=2 steps=1 validation_images=8 test_images=8"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Random weights for ResNets cut to one block a stage, and presets cut to 31 classes."""
    folder = tmp_path_factory.mktemp("experiments")
    whole = glyphmill.Synthesizer

    def fewer_classes(**options):
        return whole(**options | ({"count": 2} if "count" not in options else {"dict": "alphabets/meta-31"}))

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(resnet.DEPTHS, "resnet18", (1, 1, 1, 1))
        patch.setattr(glyphmill, "Synthesizer", fewer_classes)
        patch.setattr(data, "_PROBES", 4)
        torch.set_num_threads(1)
        torch.manual_seed(0)
        save_file(ResNet("resnet18").state_dict(), folder / "weights.safetensors")
        yield folder


@pytest.fixture
def study(shared, tmp_path, monkeypatch, capsys):
    """Runs a command, and gives the JSON on its last line or, if it fails, its message."""
    monkeypatch.chdir(tmp_path)

    def run(command, status=0, folder=shared):
        name, *words = (str(shared / "weights.safetensors") if word == "WEIGHTS" else word for word in command.split())
        given = grid.STUDIES[name].main([*words, "--device", "cpu", "--output_dir", str(folder)])
        out, err = capsys.readouterr()
        assert given == status, err
        return err if status else json.loads(out.splitlines()[-1])

    return run


def save_domain(path, **changes):
    random = np.random.default_rng(0)
    np.savez(path, **{"images": random.integers(0, 256, (8, 12, 12), np.uint8), "labels": np.arange(8) % 2} | changes)


@pytest.mark.parametrize("method", ["protonet", "maml", "naive"])
def test_each_learner_runs(study, method):
    result = study(f"few_shot --dataset meta3 --method {method} {TASK}")
    assert result["accuracy"] in (0, 25, 50, 75, 100) and result["method"] == method
    assert [entry["episodes"] for entry in result["cells"][0]["log"]] == ([] if method == "naive" else [1, 2])


def test_protonet_learns(study):
    def validation(episodes):
        changes = f"images=6 train_ways=6 episodes={episodes} validate_every=99 validation_episodes=30 queries=5"
        return study(f"few_shot --dataset meta3 {TASK} {changes} train_queries=2")["cells"][0]["log"][-1]["validation"]

    assert validation(40) > validation(1) + 3


def test_metadata_episodes_are_nearer_in_rotation_than_plain_ones(study, monkeypatch):
    spreads = []

    def spread(method, episodes, protocol, cell):
        for own in episodes.values():
            batch = own.batch(range(50))
            rotations = own.arrays["rotation"]
            support = np.take_along_axis(rotations[batch.support_columns["index"]], batch.support_labels.argsort(), 1)
            query = np.take_along_axis(rotations[batch.query_columns["index"]], batch.query_labels.argsort(), 1)
            spreads.append(np.abs(support - query).mean())
        return meta_training.meta_train(method, episodes, protocol, cell)

    monkeypatch.setattr("experiments.metadata_episodes.meta_train", spread)
    for kind in ("metadata", "plain"):
        study(f"metadata_episodes --episodes {kind} {TASK} images=10")
    assert len(spreads) == 6 and 2 * max(spreads[:3]) < min(spreads[3:])


@pytest.mark.parametrize("images", ["20", "200", "endless"])
def test_the_curve_has_a_point_at_each_power_of_ten_halfway_and_at_the_end(study, images):
    result = study(f"training_episodes --images {images} {TASK} episodes=12 validate_every=960")
    assert [point[0] for point in result["cells"][0]["curve"]] == [1, 6, 10, 12]
    assert result["cells"][0]["curve"][-1][1] == result["accuracy"]


@pytest.mark.parametrize("method", adaptation.METHODS)
def test_each_adaptation_method_runs(study, method):
    save_domain("source.npz")
    save_domain("target.npz", images=np.arange(8 * 12 * 12).astype(np.uint8).reshape(8, 12, 12))
    result = study(f"adaptation --method {method} --source source.npz --target target.npz {STEPS}")
    assert result["accuracy"] % 12.5 == 0
    assert (result["cells"][0]["log"][-1]["transfer_loss"] > 0) == (method not in ("source-only", "adabn"))


def test_the_papers_protocol_runs_with_a_resnet(study):
    result = study(f"adaptation --budget paper --seeds 0 --weights WEIGHTS {STEPS} backbone=resnet18 size=16")
    assert result["cells"][0]["protocol"]["backbone_rate"] == 1e-3 and len(result["cells"][0]["log"]) == 2


def test_target_labels_count_for_the_score_alone(study):
    save_domain("one.npz")
    save_domain("flipped.npz", labels=1 - np.arange(8) % 2)
    one, flipped = (study(f"adaptation --source one.npz --target {name}.npz {STEPS}") for name in ("one", "flipped"))
    assert one["cells"][0]["log"] == flipped["cells"][0]["log"] and one["accuracy"] + flipped["accuracy"] == 100


def test_drawn_digits_adapt_to_a_file_in_the_layout_of_keras(study):
    np.savez("mnist.npz", x_test=np.eye(28, dtype=np.uint8)[None].repeat(10, 0), y_test=np.arange(10, dtype=np.uint8))
    # Ten equal images get one answer, which is right for one of them.
    assert study(f"adaptation --method source-only --source fake-mnist --target mnist.npz {STEPS}")["accuracy"] == 10


@pytest.mark.parametrize(
    "flags",
    [
        f"--dataset shear {REGRESSION}",
        f"--dataset rotation --budget paper --seeds 0 {REGRESSION}",
        f"--network resnet18 --weights WEIGHTS {REGRESSION} size=16",
        f"--network resnet18 --weights WEIGHTS --budget paper --seeds 0 {REGRESSION} size=16",
    ],
)
def test_each_regression_runs(study, flags):
    result = study(f"regression {flags}")
    assert result["r2"] < 1 and len(result["cells"][0]["log"]) == 2


def test_finished_cells_are_kept_and_seeds_are_averaged(study):
    first = study(f"regression {REGRESSION} --seeds 1", folder=Path("out"))
    (kept,) = Path("out/regression").glob("*.json")
    kept.write_text(json.dumps(first["cells"][0] | {"r2": 0.5}))
    both = study(f"regression {REGRESSION} --seeds 1 2", folder=Path("out"))
    assert both["cells"][0]["r2"] == 0.5 and both["cells"][1]["r2"] not in (0.5, first["r2"])
    assert both["r2"] == pytest.approx((0.5 + both["cells"][1]["r2"]) / 2, abs=1e-4) and both["interval"] > 0
    assert study(f"regression {REGRESSION} learning_rate=0.01 --seeds 1", folder=Path("out"))["r2"] != 0.5


@pytest.mark.parametrize(
    "command",
    [f"few_shot --dataset meta3 {TASK}", f"adaptation --method daan {STEPS} epochs=3", f"regression {REGRESSION}"],
    ids=lambda command: command.split()[0],
)
def test_a_resumed_run_ends_as_an_unbroken_one(study, monkeypatch, command):
    unbroken = study(command, folder=Path("unbroken"))["cells"][0]
    note, notes = training.Checkpoint.note, []

    def interrupted_at_the_second(checkpoint, **figures):
        notes.append(figures)
        if len(notes) == 2:
            raise KeyboardInterrupt
        note(checkpoint, **figures)

    monkeypatch.setattr(training, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(training.Checkpoint, "note", interrupted_at_the_second)
    assert "same command" in study(command, 130, Path("broken"))
    resumed = study(command, folder=Path("broken"))["cells"][0]
    assert resumed | {"seconds": 0} == unbroken | {"seconds": 0}
    assert len(notes) == len(unbroken["log"]) + 1 and not list(Path("broken").rglob("*.pt"))


def test_the_checkpoint_that_validated_best_is_the_one_tested(tmp_path):
    model = torch.nn.Linear(1, 1)
    checkpoint = training.Checkpoint(tmp_path / "none.pt", model)
    for score in (1, 3, 2):
        torch.nn.init.constant_(model.bias, score)
        checkpoint.keep_if_best(score)
    assert (checkpoint.best_model().bias.item(), model.bias.item()) == (3, 2)


def test_kept_images_are_not_taken_for_a_changed_recipe(shared, tmp_path):
    def images(blur):
        (tmp_path / "recipe.toml").write_text(f"blur = {blur}")
        return data.drawn.__wrapped__(
            tmp_path, preset="meta3", config=str(tmp_path / "recipe.toml"), count=1, random_seed=0
        )[1]

    assert images(1) == images(1) != images(2)
    assert len(list(tmp_path.glob("data/*.npz"))) == 2


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("few_shot --set epoch=1", "no epoch. It has images"),
        ("few_shot --set episodes=0", "episodes takes a positive number"),
        ("few_shot --set episodes=many", "not 'many'"),
        (f"few_shot --dataset meta3 {TASK} --ways 30", "30 ways need"),
        (f"regression {REGRESSION} --train_images 99", "there are 55 to train on"),
        ("adaptation --target nowhere.npz", "neither a file nor one of"),
        ("adaptation --target good.npz", "classes that the source lacks"),
        ("adaptation --target floats.npz", "must be uint8"),
        ("adaptation --target short.npz", "labels must be 8"),
        ("adaptation --target other.npz", "needs the arrays images and labels, and has pixels"),
        ("adaptation --target cut.npz", "not a whole .npz"),
        ("adaptation --weights good.npz --budget paper", "not a safetensors file"),
        ("adaptation --weights nowhere --budget paper", "nowhere"),
        ("adaptation --weights good.npz", "small network takes no --weights"),
        ("adaptation --set backbone=vgg", "resnet18 or resnet50"),
    ],
)
def test_bad_input_gets_one_message(study, command, cause):
    save_domain("good.npz")
    save_domain("floats.npz", images=np.zeros((8, 4, 4)))
    save_domain("short.npz", labels=np.arange(7))
    np.savez("other.npz", pixels=np.zeros(1))
    Path("cut.npz").write_bytes(Path("good.npz").read_bytes()[:500])
    (message,) = study(command, 2).splitlines()
    assert cause in message
