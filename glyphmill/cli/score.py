"""Compare a model's guesses with a dataset's labels, overall and for each font, character and varied setting."""

import json

from glyphmill.cli.parser import Parser, add_options
from glyphmill.cli.progress import ProgressReport
from glyphmill.options import switch
from glyphmill.scoring.options import FRESH_ROWS, SCORING, WHERE
from glyphmill.scoring.score import score_predictions
from glyphmill.scoring.summary import summary

_PRINTING = [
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
    add_options(parser, [WHERE, *SCORING, *FRESH_ROWS, *_PRINTING])
    options = vars(parser.read(words))
    in_full, as_json, silent = (options.pop(option.name, False) for option in _PRINTING)
    with ProgressReport(silent) as progress:
        score = score_predictions(progress=progress, **options)
    if not (silent or as_json):
        print(*summary(score, in_full), sep="\n")
    print(json.dumps(score.as_dict() if as_json else score.totals()))
    return 0
