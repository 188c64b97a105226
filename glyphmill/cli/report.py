"""Write one self-contained HTML page that shows a dataset: images, factors, characters, fonts and licences."""

from glyphmill.cli.parser import Parser
from glyphmill.cli.progress import ProgressReport
from glyphmill.errors import GlyphmillError
from glyphmill.options import Option, switch
from glyphmill.report.page import write_report
from glyphmill.scoring.options import SCORING, WHERE
from glyphmill.system.user_folders import expanded
from glyphmill.value_types import File, Number

OPTIONS = [
    Option("output", File(), "Save the page as this file. Without it, that is DATASET.html, beside the dataset."),
    WHERE,
    Option(
        "count", Number(int, 1, 50_000),
        "Show at most this many images. Without it, the page has 2,000 at random, and one for each class, character, "
        "font and bar of a histogram.",
    ),
    Option(
        "predictions", File(),
        "Read a model's guesses from this file, as `glyphmill score` does. The page then plots the scores, and shows "
        "the misread images.",
    ),
    *SCORING,
    switch("silent", "-silt", "Print no progress and no summary."),
]  # fmt: skip


def run(words: list[str]) -> int:
    parser = Parser("glyphmill report", __doc__, "DATASET [FLAGS]")
    parser.add_argument("dataset", metavar="DATASET", help="The folder that holds manifest.json.")
    given = parser.values(words, OPTIONS)
    if not given["predictions"] and (idle := [option.name for option in SCORING if given[option.name]]):
        raise GlyphmillError(f"--{idle[0]} does nothing without --predictions.")
    folder, output, silent = expanded(given["dataset"]), given["output"], given["silent"]
    path = expanded(output or f"{folder.resolve() if folder.name in ('', '..') else folder}.html")
    with ProgressReport(bool(silent)) as progress:
        shown, total = write_report(folder, path, given, progress)
    if not silent:
        print(f"It shows {shown:,} of {total:,} images. The report is {path}")
    return 0
