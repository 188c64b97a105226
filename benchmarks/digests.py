"""Digests of the pixels, boxes and rows that many recipes give, to show that a change to the code has changed none.

    python benchmarks/digests.py > before.txt; (change the code); python benchmarks/digests.py | diff before.txt -

It uses only the public interface, so it runs on any version. Words on the command line choose cases by their names.
"""

import argparse
import contextlib
import hashlib
import io
import re
import shlex
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import glyphmill
from glyphmill.cli.main import main as glyphmill_command
from glyphmill.recipes.transform_files import load_pipeline

PACKAGE = Path(glyphmill.__file__).parent
GALLERY = Path(__file__).parents[1] / "docs" / "gallery.md"
RUNS = [
    *(f"--preset {name}" for name in ("scene", "document", "handwriting", "digits", "meta5 --no-equal_char")),
    *(f"--preset scene --language {code}" for code in ("ar", "hi", "el", "tr", "zh", "he")),
    "--preset handwriting --words_per_line 2 4 --writers 5",
    "--preset document --language fr --words_per_line 9 14 --wrap 14 --size 128",
    "--preset document --random_strings thai --label_order visual",
    "--preset scene --pattern date price --size 20",
    "--dict basic_latin_lowercase --scale_x 0.5 2 --scale_y 0.5 2 --shear_x -3 3 --shear_y -1 1 --image_split 8,1,1",
    "--dict ascii_digits --random_stroke_fill --background random_plain_color image --outline random_color "
    "--chance outline=0.5 --blur 0 6 --font_weight 200 900",
]
CHANGES: list[tuple[str, dict[str, Any]]] = [
    ("meta5 --no-equal_char", {"rotation": (-20, 20), "blur": 1}),
    ("meta5 --no-equal_char", {"background": "random_plain_color", "scale_x": 0.5, "scale_y": (1.2, 2)}),
    ("scene", {"text": "Mill", "palette": "paper"}),
    ("handwriting --writers 4", {"ink_tone": (0, 60), "font_weight": 500}),
]

Parts = Iterable[bytes]


def of_samples(samples: Iterable[glyphmill.Sample]) -> Parts:
    for sample in samples:
        yield repr((sorted(sample.row.items()), sample.image.size, sample.boxes)).encode()
        yield sample.image.tobytes() + sample.mask.tobytes()


def of_folder(folder: Path) -> Parts:
    """The manifest is left out, since it names the versions of libraries."""
    return [path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file() and path.name != "manifest.json"]


def preset(name: str, count: int, options: dict[str, Any]) -> Parts:
    samples = glyphmill.Synthesizer(preset=name, random_seed=3, **options)
    indices = range(0, len(samples), max(len(samples) // count, 1))
    return of_samples([*samples.take(indices), samples[len(samples) // 3]])


def run(flags: str, count: int, changes: dict[str, Any] | None = None) -> Parts:
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stderr(said := io.StringIO()):
        fixed = f"--count {count} --random_seed 3 -p 1 --silent --output_mask --output_boxes --output_subdir made"
        if glyphmill_command([*shlex.split(f"{flags} {fixed}"), "--output_dir", scratch]):
            raise SystemExit(f"{flags}: {said.getvalue()}")
        if changes:
            glyphmill.render_dataset(f"{scratch}/made", changes, output_dir=scratch, output_subdir="b", nb_processes=1)
        return of_folder(Path(scratch))


def edited() -> Parts:
    samples = glyphmill.Synthesizer(preset="meta3", random_seed=3)
    edits: list[dict[str, Any]] = [{"rotation": 0}, {"blur": 9}, {"shear_x": 2, "shear_y": 0.45}, {"font_weight": 900}]
    return of_samples(samples.render(samples[900 * at].row | edit) for at, edit in enumerate(edits))


def episodes(**options: Any) -> Parts:
    tasks = glyphmill.FreshEpisodes(glyphmill.Synthesizer(preset="meta4", random_seed=3), 5, 1, 2, **options)
    return [images.tobytes() for at in range(3) for images in (tasks[at].support, tasks[at].query)]


def cases(count: int, options: dict[str, Any]) -> Iterator[tuple[str, Callable[[], Parts]]]:
    for path in sorted((PACKAGE / "presets").glob("*.toml")):
        yield f"preset {path.stem}", partial(preset, path.stem, count, options)
    for flags in RUNS:
        yield f"run {flags}", partial(run, flags, count)
    for name, changes in CHANGES:
        yield f"set {name} {changes}", partial(run, f"--preset {name}", count // 2, changes)
    yield "edited rows", edited
    for own in ({}, {"vary": "rotation"}, {"vary": "font_file"}, {"vary": "stroke_fill"}):
        yield f"episodes {own}", partial(episodes, **own)
    of_a_sheet = {f"--{flag.name}" for own in load_pipeline() if own.stage == "sheet" for flag in own.flags}
    for flags in re.findall(r"^\| `(--.*?)` \|", GALLERY.read_text("utf-8"), re.M):
        shown_on = "--text Mill g --size 64" if of_a_sheet.isdisjoint(flags.split()) else "--template slip --em_size 12"
        yield f"example {flags}", partial(run, f"{shown_on} {flags}", 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--count", type=int, default=24, help="images for each preset and run")
    parser.add_argument("--font_pack", nargs="+", help="for the presets")
    given = parser.parse_args()
    warnings.simplefilter("ignore", glyphmill.GlyphmillWarning)
    for name, parts in cases(given.count, {"font_pack": given.font_pack} if given.font_pack else {}):
        if not given.words or any(word in name for word in given.words):
            print(hashlib.sha256(b"".join(parts())).hexdigest()[:16], name, flush=True)


if __name__ == "__main__":
    main()
