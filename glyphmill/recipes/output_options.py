"""The options that say where a dataset goes and how it is stored."""

import re
from collections.abc import Sequence

from glyphmill.options import Flag, Option, switch
from glyphmill.value_types import Choice, File, Number, Several, ValueType, Word

EXTENSIONS = ("png", "jpg", "jpeg", "bmp", "tif", "tiff", "webp", "gif", "ppm", "pgm")
FORMATS = ("folder", "lmdb", "parquet", "webdataset")
BOX_LEVELS = ("clusters", "words", "lines", "spans")
MAX_SHARDS = 99_999
IMAGE_MODE = Choice(["RGB", "L", "1", "RGBA", "LA", "P", "CMYK", "I", "F"], "MODE")


def _folder_name(name: str) -> str:
    if name.strip(". ") == "" or not name.isprintable() or set(name) & set("/\\") or len(name.encode()) > 200:
        raise ValueError(f"{name!r} is not a plain folder name. Parent folders go in --output_dir")
    return name


class _Extension(Choice):
    def parse(self, words: Sequence[str]) -> str:
        return str(super().parse([word.lstrip(".") for word in words]))


class _Shard(ValueType):
    metavar, hint = "K/N", "str | Sequence[int]"

    def parse(self, words: Sequence[str]) -> tuple[int, int]:
        if not (found := re.fullmatch(r"(\d{1,9})[/ ](\d{1,9})", " ".join(words))):
            raise ValueError("it takes K/N, such as 3/16")
        shard, shards = map(int, found.groups())
        if not 1 <= shards <= MAX_SHARDS:
            raise ValueError(f"N must be from 1 to {MAX_SHARDS:,}")
        if shard >= shards:
            raise ValueError(f"K counts from 0, so the last shard is {shards - 1}/{shards}")
        return shard, shards


# Those of every command that writes a dataset.
WRITING = [
    Option(
        "output_dir", Word("DIR", hint=File().hint),
        "Write the dataset's folder inside this one, or under a URL such as s3://bucket/sets.",
        "out",
    ),
    Option(
        "output_subdir", Word("NAME", _folder_name),
        "Give the dataset's folder this name. Without it, the name is the time in UTC.",
    ),
    switch("resume", None, "Finish a run that was interrupted. Add it to the same command."),
    Option(
        "nb_processes", Number(int, 1, 1024),
        "Work in this many processes at once. Without it, there is one for each CPU core. No GPU is used.",
        flag=Flag("-p", bare=0),
    ),
    switch("silent", "-silt", "Print no progress and no summary. Warnings and errors are still shown."),
    Option("format", Choice(FORMATS), "Store the images in this format. Without it, they are files in a folder."),
]  # fmt: skip

RUN = [
    *WRITING,
    Option(
        "shard",
        _Shard(),
        "Write only part K of N of the dataset, as one task of a SLURM array does. K counts from 0.",
    ),
    Option(
        "ray",
        Word("ADDRESS"),
        "Spread the work over the Ray cluster at this address. The address local starts one on this machine.",
    ),
]

FILES = [
    Option(
        "extension", _Extension(EXTENSIONS, "TYPE"), "Save images and masks as this type of file.",
        "png", Flag("-e"),
    ),
    Option(
        "image_mode", IMAGE_MODE,
        "Save the images in this mode of Pillow's. RGB is colour, L is greyscale, and 1 is black and white.",
        "RGB", Flag("-im"),
    ),
    switch(
        "output_mask", "-om",
        "Save a greyscale mask beside each image, which is 255 on the text and its --outline, and 0 elsewhere.",
    ),
    switch(
        "output_boxes", None,
        "Write a polygon round each line, word and cluster (a letter with its marks) to label/boxes.jsonl, with the "
        "baselines.",
    ),
    Option(
        "box_levels", Several(Choice(BOX_LEVELS, "LEVEL")),
        "Find only these levels of boxes for --output_boxes, which is quicker. Without it, all are found.",
        flag=Flag(needs=("output_boxes", None)),
    ),
    switch(
        "output_cluster_mask", None,
        "Save a 16-bit PNG beside each image, in which a pixel holds the number of its cluster (a letter with its "
        "marks).",
    ),
]  # fmt: skip
