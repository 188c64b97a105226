"""The flags of `score`. `report --predictions` has them too, but for the last group."""

from glyphmill.options import Option, switch
from glyphmill.text.label_order import LOGICAL, VISUAL, VISUAL_CODE_POINTS, VISUAL_MIRRORED
from glyphmill.value_types import Choice, File, Number, Several, Word

DEFAULT_ROWS = 1000
ORDERS = {"logical": LOGICAL, "visual": VISUAL, "paddleocr": VISUAL_CODE_POINTS, "easyocr": VISUAL_MIRRORED}
WHERE = Option(
    "where", Several(Word("CONDITION")),
    "Use only the rows that meet these conditions, such as image_split=test, text!=7, 'rotation<5' or 'row>=1000'. "
    "font_file~noto looks for a part of the cell, in any letter case. Of several = on one column, any will do.",
)  # fmt: skip
SCORING = [
    Option(
        "guess_column", Word("COLUMN"),
        "Read the guesses from the column with this title, or this number counted from 1.",
    ),
    Option(
        "label_name", Word("COLUMN"),
        "Compare the guesses with this column of the dataset. Without it, that is the text.",
    ),
    Option(
        "label_order", Choice(ORDERS),
        "Say in which order the guesses have right-to-left text. paddleocr and easyocr are the orders of those "
        "exports. Without it, it is the dataset's own order.",
    ),
    switch("ignore_case", None, "Count capitals and small letters as the same."),
    switch("ignore_spaces", None, "Leave all white space out of labels and guesses."),
    switch("ignore_punctuation", None, "Leave punctuation and symbols out of labels and guesses."),
    switch("graphemes", None, "Count a letter with its marks as one character, and not each code point."),
    switch("skip_missing", None, "Leave out the images that have no guess. Without it, they count as read wrongly."),
]  # fmt: skip
FRESH_ROWS = [
    Option(
        "like_failures", File(),
        "Write new rows that resemble the misread ones to this .csv or .tsv file, for --table, with a recipe beside "
        "it.",
    ),
    Option("count", Number(int, 1, 200_000), f"Write this many such rows, instead of {DEFAULT_ROWS:,}."),
    Option("random_seed", Number(int, 0, 2**64 - 1), "Choose the rows of --like_failures with this seed."),
]  # fmt: skip
