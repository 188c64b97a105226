"""Write one self-contained HTML page that shows a dataset: images, factors, characters, fonts and licences."""

import argparse
from pathlib import Path

from glyphmill.cli.parser import add_options
from glyphmill.options import Option, switch
from glyphmill.value_types import File, Number, Several, Word

OPTIONS = [
    Option("output", File(), "The page. Without it, DATASET.html, beside the dataset."),
    Option(
        "where", Several(Word("CONDITION")),
        "Only the rows that meet these: text=7, text!=7, 'rotation<5', 'row>=1000', font_file~noto for a part in any "
        "letter case. Of several = on one column, any will do.",
    ),
    Option(
        "count", Number(int, 1, 50_000),
        "The most images to show. Without it, 2,000 at random and one for each class, character, font and bar.",
    ),
    switch("silent", "-silt", "No progress or summary."),
]  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = f"{parser.prog} DATASET [FLAGS]"
    parser.add_argument("dataset", metavar="DATASET", help="The folder that holds manifest.json.")
    add_options(parser, OPTIONS)


def run(arguments: argparse.Namespace) -> int:
    from glyphmill.cli.progress import ProgressReport
    from glyphmill.report.page import write_report

    output, where, count, silent = (o.read(vars(arguments).get(o.name, o.default), f"--{o.name}") for o in OPTIONS)
    folder = Path(arguments.dataset).expanduser()
    path = Path(output or f"{folder.resolve() if folder.name in ('', '..') else folder}.html").expanduser()
    with ProgressReport(bool(silent)) as progress:
        shown, total = write_report(folder, path, where or (), count, progress)
    if not silent:
        print(f"It shows {shown:,} of {total:,} images. The report is {path}")
    return 0
