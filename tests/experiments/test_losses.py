"""The experiments' mathematics against cases worked by hand, plain loops, finite differences and SciPy."""

import copy
import math

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from scipy import stats
from torch.nn import functional

from experiments import scores, transfer_losses
from experiments.meta_learners import Batch, Maml, Naive, episode_losses, prototype_logits
from experiments.resnet import ResNet
from experiments.small_network import as_channels, side_by_side, small_network
from experiments.training import shuffled_batches
from experiments.transfer_losses import TransferLoss


@pytest.fixture(autouse=True)
def seeded_doubles():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


def column(*values):
    return torch.tensor(values, dtype=torch.float64)[:, None]


def gaussians(squared_distance, mean):
    return sum(math.exp(-squared_distance / (mean * factor)) for factor in (0.25, 0.5, 1, 2, 4))


def two_episodes():
    labels = torch.tensor([[0, 1], [1, 0]])
    return Batch(torch.rand(2, 2, 3, 32, 32), labels, torch.rand(2, 2, 3, 32, 32), labels.flip(0), 2)


def test_prototypical_loss_by_hand():
    # The prototypes are 1 and 5, so the query at 2 is 1 and 9 from them.
    logits = prototype_logits(column(0, 4, 2, 6)[None], torch.tensor([[0, 1, 0, 1]]), column(2)[None], 2)
    assert logits.tolist() == [[[-1, -9]]]
    assert episode_losses(logits, torch.tensor([[1]])).item() == pytest.approx(8 + math.log(1 + math.exp(-8)))


def test_networks_side_by_side_equal_each_alone_with_gains_of_either_sign():
    networks, images = [small_network(3, 4) for _ in range(3)], torch.rand(3, 4, 3, 32, 32)
    for network in networks:
        for weight in network.parameters():
            if weight.ndim == 1:
                torch.nn.init.normal_(weight)
    weights = [torch.stack(copies) for copies in zip(*(network.parameters() for network in networks), strict=True)]
    alone = torch.stack([network(own) for network, own in zip(networks, images, strict=True)])
    torch.testing.assert_close(side_by_side(weights, as_channels(images)), alone)


def trained_alone(network, optimizer, steps, batch, episode):
    for _ in range(steps):
        optimizer.zero_grad()
        functional.cross_entropy(network(batch.support[episode]), batch.support_labels[episode]).backward()
        optimizer.step()
    return network(batch.query[episode])


def test_maml_adapts_as_five_steps_of_sgd_do():
    learner, batch = Maml(2), two_episodes()
    logits = learner.eval()(batch)
    for episode in range(2):
        network = copy.deepcopy(learner.network).train()
        expected = trained_alone(network, torch.optim.SGD(network.parameters(), 0.1), 5, batch, episode)
        torch.testing.assert_close(logits[episode], expected)


def test_naive_is_twenty_steps_of_adam_on_a_new_network_for_each_episode():
    batch = two_episodes()
    torch.manual_seed(1)
    logits = Naive(2)(batch)
    torch.manual_seed(1)
    network = [small_network(3, 2) for _ in range(2)][1]
    torch.testing.assert_close(
        logits[1], trained_alone(network, torch.optim.Adam(network.parameters(), 1e-4), 20, batch, 1)
    )


def test_the_maml_gradient_matches_finite_differences_and_a_first_order_one_does_not():
    learner, batch = Maml(2), two_episodes()
    weights = list(learner.parameters())
    direction = [torch.randn_like(weight) for weight in weights]

    def loss(training):
        return episode_losses(learner.train(training)(batch), batch.query_labels).sum()

    def slope(training):
        gradients = torch.autograd.grad(loss(training), weights)
        return sum((gradient * step).sum() for gradient, step in zip(gradients, direction, strict=True)).item()

    def moved(distance):
        for weight, step in zip(weights, direction, strict=True):
            weight.data += distance * step
        return loss(False).item()

    second_order, first_order, tiny = slope(True), slope(False), 1e-10
    difference = (moved(tiny) - moved(-2 * tiny)) / (2 * tiny)
    assert second_order == pytest.approx(difference, rel=1e-4)
    assert first_order != pytest.approx(difference, rel=0.05)


def test_mmd_by_hand():
    # Among 0, 1 and 3, the squared distances 1, 9 and 4 have the mean 14/3.
    near, middle, far = (gaussians(distance, 14 / 3) for distance in (1, 4, 9))
    expected = (5 + near) / 2 + 5 - (far + middle)
    assert transfer_losses.mmd(column(0, 1), column(3)).item() == pytest.approx(expected)
    assert transfer_losses.mmd(column(2, 2), column(2, 2)).item() == 0


def test_local_mmd_by_hand_leaves_out_a_class_that_no_target_is_taken_for():
    # Among 0, 1, 3 and 4, the squared distances 1, 9, 16, 4, 9 and 1 have the mean 20/3.
    k = {distance: gaussians(distance**2, 20 / 3) for distance in range(5)}
    guesses = torch.tensor([[0.9, 0.1], [0.6, 0.4]])  # class 0 weighs the targets 0.6 and 0.4
    expected = k[0] + (0.52 * k[0] + 0.48 * k[1]) - 2 * (0.6 * k[3] + 0.4 * k[4])
    assert transfer_losses.local_mmd(column(0, 1), column(3, 4), torch.eye(2), guesses).item() == pytest.approx(
        expected
    )


def test_local_mmd_sees_swapped_classes_which_mmd_cannot():
    source, target = column(0, 1), column(1, 0)
    assert transfer_losses.mmd(source, target).item() == pytest.approx(0)
    swapped = transfer_losses.local_mmd(source, target, torch.eye(2), torch.eye(2))
    assert swapped.item() == pytest.approx(2 * (5 - gaussians(1, 2 / 3)))


def test_coral_by_hand_and_against_numpy():
    assert transfer_losses.coral(column(0, 2), column(1, 5)).item() == (2 - 8) ** 2 / 4
    source, target = torch.randn(7, 3), torch.randn(5, 3)
    expected = np.square(np.cov(source.numpy().T) - np.cov(target.numpy().T)).sum() / (4 * 3**2)
    assert transfer_losses.coral(source, target).item() == pytest.approx(expected)


def test_each_method_applies_its_own_loss_and_weight():
    features, logits, labels = torch.randn(8, 3), torch.randn(8, 2), torch.tensor([0, 1, 1, 0])
    source, target = features[:4], features[4:]
    local = transfer_losses.local_mmd(source, target, torch.eye(2)[labels], logits[4:].softmax(1))
    expected = {
        "dan": 0.5 * transfer_losses.mmd(source, target),
        "deepcoral": 10 * transfer_losses.coral(source, target),
        "dsan": 0.5 * (2 / (1 + math.exp(-0.3)) - 1) * local,
    }
    for method, loss in expected.items():
        torch.testing.assert_close(TransferLoss(method, 2, 3)(features, logits, labels, 0.3), loss)


def passing_features_on(method):
    """Its discriminators' logit is the one feature, where that is positive."""
    loss = TransferLoss(method, 2, 1)
    for weight, value in zip(loss.parameters(), (1, 0, 1, 0) * 2, strict=False):
        torch.nn.init.constant_(weight, value)
    return loss


def softplus(value):
    return math.log(1 + math.exp(value))


def test_dann_by_hand_with_the_gradient_reversed_for_the_features_alone():
    loss, features = passing_features_on("dann"), column(2, 1).requires_grad_()
    value = loss(features, torch.zeros(2, 2), torch.tensor([0]), 1.0)
    assert value.item() == pytest.approx((softplus(-2) + softplus(1)) / 2)
    value.backward()
    slopes = np.array([-1 / (1 + math.e**2), 1 / (1 + 1 / math.e)]) / 2
    assert features.grad[:, 0].tolist() == pytest.approx(-(2 / (1 + 1 / math.e) - 1) * slopes)
    assert loss.whole.weights[3].grad.item() == pytest.approx(slopes.sum())


def test_daan_by_hand():
    loss = passing_features_on("daan")
    loss.errors[:] = torch.tensor([0.2, 0.4])  # A-distances of 1.2 and 0.4, so the classes get three quarters
    guesses = torch.tensor([[0.75, 0.25], [0.5, 0.5]])
    whole = (softplus(-2) + softplus(1)) / 2
    classes = (softplus(-1.5) + softplus(-0.5) + 2 * softplus(0.5)) / 2
    assert loss(column(2, 1), guesses.log(), torch.tensor([0]), 0.5).item() == pytest.approx(
        whole / 4 + classes * 3 / 4
    )
    assert loss.errors.tolist() == pytest.approx([0.206, 0.402])  # both were wrong about one row of two


@pytest.mark.parametrize(("name", "parameters"), [("resnet18", 11_689_512), ("resnet50", 25_557_032)])
def test_resnets_have_the_known_number_of_parameters(name, parameters):
    with torch.device("meta"):
        network = ResNet(name)
    assert sum(weight.numel() for weight in network.parameters()) + 1000 * (network.outputs + 1) == parameters


@pytest.mark.parametrize("count", [2, 3, 5, 8, 1000])
def test_intervals_are_students(count):
    values = np.random.default_rng(count).normal(size=count)
    assert scores.interval(values) == pytest.approx(stats.t.ppf(0.975, count - 1) * stats.sem(values), rel=1e-4)


def test_r2_by_hand():
    truth = np.array([-2.0, 0, 2])
    assert scores.r2(truth, truth / 4) == pytest.approx(1 - 0.75**2)
    assert scores.r2_as_published(truth, truth / 4) == pytest.approx(1 - 3**2)
    assert (scores.r2(truth, 0 * truth), scores.r2_as_published(truth, 0 * truth)) == (0, None)


def test_batches_take_every_image_before_any_comes_again():
    order = shuffled_batches(10, 4, 6, np.random.default_rng(0)).ravel()
    assert len(order) == 24 and sorted(order[:10]) == sorted(order[10:20]) == list(range(10))
