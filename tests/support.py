"""What several test files share."""

import csv
import shlex
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

import glyphmill
from glyphmill.cli.main import main

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored"
FONTS = Path(glyphmill.__file__).parent / "fonts" / "fonts"


class Dataset:
    def __init__(self, folder):
        self.folder = Path(folder)
        with open(self.folder / "label/raw_labels.csv", encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, delimiter="\t")
            self.rows, self.columns = list(reader), reader.fieldnames

    def column(self, name):
        return [row[name] for row in self.rows]

    def pixels(self, column="image_name"):
        return [np.asarray(Image.open(self.folder / "data" / name)) for name in self.column(column)]

    def image_bytes(self):
        return [(self.folder / "data" / name).read_bytes() for name in self.column("image_name")]


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


class Command:
    def __init__(self, capsys):
        self.capsys, self.made = capsys, 0

    def status(self, line):
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            try:
                status = main(shlex.split(line))
            except SystemExit as stop:
                status = stop.code
        self.out, self.err = self.capsys.readouterr()
        return status

    def __call__(self, line, name=None):
        self.made += 1
        name = name or f"set{self.made}"
        single = "" if " -p " in line else "-p 1"
        assert self.status(f"{line} --output_subdir {name} {single}") == 0, self.err
        return Dataset(Path("out", name))

    def refused(self, line):
        """The one line that says why. Nothing may have been written."""
        before = tree("out")
        assert self.status(line) == 2, self.out
        assert tree("out") == before
        errors = [text for text in self.err.splitlines() if not text.startswith("glyphmill: warning")]
        assert len(errors) == 1, self.err
        return errors[0]


def one(text="R", **options):
    defaults = {"font": "notosans.ttf", "size": 128, "margins": 0.1, "random_seed": 0}
    return glyphmill.Synthesizer(text=text, **defaults | options)[0]


def ink(sample):
    return np.asarray(sample.mask) / 255


def ink_box(mask, level=0.5):
    """Left, top, right, bottom; the last two one past the ink."""
    rows, columns = np.nonzero(np.asarray(mask) > level)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def cropped(mask, size=96):
    image = Image.fromarray(np.asarray(mask, np.float32))
    return np.asarray(image.resize((size, size), Image.Resampling.BILINEAR, ink_box(mask)))


def overlap(first, second):
    return np.minimum(first, second).sum() / np.maximum(first, second).sum()


def border(mask):
    mask = np.asarray(mask)
    return np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])


def grey(image):
    return np.asarray(image.convert("L"), float)


def edit_table(folder, edit, encoding="utf-8", **dialect):
    """`edit` changes each row, a dict, in place."""
    rows = Dataset(folder).rows
    for row in rows:
        edit(row)
    with open(Path(folder, "label/raw_labels.csv"), "w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", **dialect)
        writer.writeheader()
        writer.writerows(rows)


def own_font(bundled, path):
    """A copy with a hash that no other file has, so that it can be found nowhere else."""
    Path(path).write_bytes((FONTS / bundled).read_bytes() + str(Path(path).absolute()).encode())
