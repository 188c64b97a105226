"""Train a small CRNN to read numbers from an endless stream.

python examples/crnn.py [STEPS] [WORKERS]
"""

import sys

import torch
from torch import nn
from torch.utils.data import DataLoader

import glyphmill
from glyphmill.torch import CtcCollate, SampleDataset, SampleStream


class Crnn(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.cnn = nn.Sequential()
        for before, after, pool in [(1, 16, 2), (16, 32, 2), (32, 48, (2, 1))]:
            self.cnn.extend([nn.Conv2d(before, after, 3, 1, 1), nn.BatchNorm2d(after), nn.ReLU(), nn.MaxPool2d(pool)])
        self.rnn, self.out = nn.LSTM(48 * 4, 64, bidirectional=True), nn.Linear(128, classes)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        """Log probabilities shaped (steps, batch, classes), with a step for every four pixels."""
        return self.out(self.rnn(self.cnn(images).flatten(1, 2).permute(2, 0, 1))[0]).log_softmax(2)


def main(steps: int = 400, workers: int = 0) -> list[float]:
    torch.manual_seed(0)
    recipe: dict = {"pattern": r"\d{2,6}", "image_mode": "L", "margins": 0.1, "rotation": (-3, 3), "count": 200}
    samples = glyphmill.Synthesizer(**recipe, random_seed=0)
    ctc = CtcCollate(samples)
    network, losses = Crnn(ctc.class_count), []
    optimizer = torch.optim.Adam(network.parameters(), 3e-3)
    criterion = nn.CTCLoss(zero_infinity=True)  # A narrow 111 has fewer steps than CTC needs.

    loader = DataLoader(SampleStream(samples), batch_size=16, collate_fn=ctc, num_workers=workers)
    for step, batch in zip(range(1, steps + 1), loader, strict=False):
        loss = criterion(network(batch.images), batch.targets, batch.widths // 4, batch.target_lengths)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
        if step % 50 == 0 or step == steps:
            print(f"step {step}: loss {losses[-1]:.3f}")

    network.eval()
    right = 0
    with torch.no_grad():
        for batch in DataLoader(SampleDataset(samples), batch_size=16, collate_fn=ctc):
            right += sum(map(str.__eq__, ctc.decode(network(batch.images), batch.widths // 4), batch.texts))
    print(f"read exactly: {right / len(samples):.1%}")
    return losses


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
