"""Hold a reader's guesses against a dataset's labels: overall, and by each factor, font and character."""

import json

from glyphmill.cli.parser import Parser
from glyphmill.cli.progress import ProgressReport
from glyphmill.dataset.reading import open_dataset
from glyphmill.options import switch
from glyphmill.scoring.options import SCORING, WHERE
from glyphmill.scoring.score import Scoring
from glyphmill.scoring.summary import summary

OPTIONS = [
    WHERE,
    *SCORING,
    switch("all", None, "Show every factor, group, character and confusion."),
    switch("json", None, "Print only the whole result, as one line of JSON."),
    switch("silent", "-silt", "Print only the last line, a JSON object with accuracy and cer in percent."),
]


def run(words: list[str]) -> int:
    parser = Parser("glyphmill score", __doc__, "DATASET PREDICTIONS [FLAGS]")
    parser.add_argument("dataset", metavar="DATASET", help="The folder that holds manifest.json, or its shards.")
    parser.add_argument(
        "predictions", metavar="PREDICTIONS", help="A TSV or CSV file with an image's name and its guess in each row."
    )
    given = parser.values(words, OPTIONS)
    with ProgressReport(bool(given["silent"])) as progress:
        score = Scoring(open_dataset(given["dataset"]), given["predictions"], given, progress).score()
    if not (given["silent"] or given["json"]):
        print(*summary(score, bool(given["all"])), sep="\n")
    print(json.dumps(score.as_dict() if given["json"] else score.totals()))
    return 0
