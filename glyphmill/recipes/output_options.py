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
        "The parent folder of the dataset, or a URL such as s3://bucket/sets.", "out",
    ),
    Option("output_subdir", Word("NAME", _folder_name), "The dataset's name. Without it, the time in UTC."),
    switch("resume", None, "Finish a run that was interrupted."),
    Option("nb_processes", Number(int, 1, 1024), "Workers. Without it, one a core.", flag=Flag("-p", bare=0)),
    switch("silent", "-silt", "No progress or summary. Warnings and errors are still shown."),
    Option("format", Choice(FORMATS), "How images are stored. Without it, folder."),
]  # fmt: skip

RUN = [
    *WRITING,
    Option("shard", _Shard(), "Write only part K of N, counted from 0, as a task of a SLURM array does."),
    Option("ray", Word("ADDRESS"), "Run on this Ray cluster, in shards. local starts one on this machine."),
]

FILES = [
    Option("extension", _Extension(EXTENSIONS, "TYPE"), "The file type of images and masks.", "png", Flag("-e")),
    Option("image_mode", IMAGE_MODE, "Pillow's mode.", "RGB", Flag("-im")),
    switch("output_mask", "-om", "Save a grey mask beside each image: text and outline 255 on 0."),
    switch("output_boxes", None, "Write label/boxes.jsonl: polygons of clusters, words and lines, and baselines."),
    Option(
        "box_levels", Several(Choice(BOX_LEVELS, "LEVEL")), "Find only these boxes, which is quicker. Without it, all.",
        flag=Flag(needs=("output_boxes", None)),
    ),
    switch("output_cluster_mask", None, "Save a 16-bit PNG beside each image, whose pixels number the clusters."),
]  # fmt: skip
