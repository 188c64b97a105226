"""Train the reader of handwritten digits on what the preset `digits` draws without it. Download the font packs first.

Where two digits are both drawn in one shape, it learns to be unsure of that shape. It decides only which new rows
are eased, so stored rows draw as before with other weights.
"""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
from network_training import save, train

from glyphmill import Sample, Synthesizer
from glyphmill.drawing import keeping_digits
from glyphmill.drawing.identity import digit_reader as reader

# The zero of a script, a font pack, and a number of images
RUNS = [("0", "handwriting", 20_000), ("0", "print", 4000), *((zero, "world", 2500) for zero in reader.ZEROS[1:])]
SEED, BLOCK, HIDDEN, EPOCHS = 1000, 500, 256, 24


def blocks() -> Iterator[list[Sample]]:
    for zero, pack, count in RUNS:
        digits = [chr(ord(zero) + value) for value in range(10)]
        samples = Synthesizer(preset="digits", text=digits, font_pack=pack, count=count, random_seed=SEED)
        for first in range(0, count, BLOCK):
            yield samples.take(range(first, first + BLOCK))


def main() -> None:
    inputs, labels = [], []
    with patch.object(keeping_digits, "ALONE", 0):
        for block in blocks():
            inputs.append(reader.features([np.asarray(sample.image) for sample in block]).astype(np.float16))
            labels += [reader.DIGITS.index(sample.row["text"]) for sample in block]
    scripts = np.arange(len(reader.DIGITS)) // 10
    save(train(np.vstack(inputs), np.array(labels), scripts, HIDDEN, EPOCHS, np.random.default_rng(0)), reader.WEIGHTS)
    print(f"Trained on {len(labels):,} images.")


if __name__ == "__main__":
    main()
