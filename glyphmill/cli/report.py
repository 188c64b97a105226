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
    Option("output", File(), "The page. Without it, DATASET.html, beside the dataset."),
    WHERE,
    Option(
        "count", Number(int, 1, 50_000),
        "The most images to show. Without it, 2,000 at random and one for each class, character, font and bar.",
    ),
    Option(
        "predictions", File(),
        "A reader's guesses, as for `glyphmill score`. The page then plots its scores, and shows its failures.",
    ),
    *SCORING,
    switch("silent", "-silt", "No progress or summary."),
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
