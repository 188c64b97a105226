"""Train a small network on digits whose colour gives them away, and test it where the colour misleads.

python examples/shortcut.py [TRAINING_IMAGES] [EPOCHS]
"""

import sys

import torch
from torch import nn

import glyphmill

COLOURS = "choice(red,orange,yellow,lime,cyan,dodgerblue,magenta,white,tan,mediumpurple)"
Images = tuple[torch.Tensor, torch.Tensor]


def coloured_digits(share: float, count: int, seed: int) -> glyphmill.Synthesizer:
    """Each digit has its own colour in this share of the images. At 0.1, colour says nothing about the digit."""
    return glyphmill.Synthesizer(
        preset="digits",
        count=count,
        background="black",
        stroke_fill=COLOURS,
        tie=f"stroke_fill=text:{share}",
        random_seed=seed,
    )


def tensors(samples: glyphmill.Synthesizer) -> Images:
    arrays = glyphmill.load_arrays(samples, ["text_level"])
    return torch.from_numpy(arrays.images).permute(0, 3, 1, 2) / 255, torch.from_numpy(arrays["text_level"])


def trained(images: torch.Tensor, labels: torch.Tensor, epochs: int) -> nn.Module:
    torch.manual_seed(0)
    network = nn.Sequential(
        *(nn.Conv2d(3, 16, 5, 2), nn.ReLU(), nn.Conv2d(16, 32, 5, 2), nn.ReLU()),
        *(nn.Flatten(), nn.LazyLinear(10)),
    )
    network(images[:1])
    optimizer = torch.optim.Adam(network.parameters(), 2e-3)
    for _ in range(epochs):
        for batch in torch.randperm(len(images)).split(64):
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(images[batch]), labels[batch]).backward()
            optimizer.step()
    return network


def main(count: int = 5000, epochs: int = 8) -> dict[tuple[float, float], float]:
    """The accuracy in percent, by the tie's share in training and in the test."""
    tests = {share: tensors(coloured_digits(share, count // 5, seed=1)) for share in (1, 0)}
    accuracy: dict[tuple[float, float], float] = {}
    for in_training in (1, 0.99, 0.1):
        network = trained(*tensors(coloured_digits(in_training, count, seed=0)), epochs)
        for in_test, (images, labels) in tests.items():
            accuracy[in_training, in_test] = right = 100 * (network(images).argmax(1) == labels).float().mean().item()
            print(f"tie of {in_training} in training and {in_test} in the test: {right:.1f}%")
    return accuracy


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
