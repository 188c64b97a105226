"""The flags of `score`. `report --predictions` has them too, but for the last group."""

from glyphmill.options import Option, switch
from glyphmill.text.label_order import LOGICAL, VISUAL, VISUAL_CODE_POINTS, VISUAL_MIRRORED
from glyphmill.value_types import Choice, File, Number, Several, Word

DEFAULT_ROWS = 1000
ORDERS = {"logical": LOGICAL, "visual": VISUAL, "paddleocr": VISUAL_CODE_POINTS, "easyocr": VISUAL_MIRRORED}
WHERE = Option(
    "where", Several(Word("CONDITION")),
    "Only the rows that meet these: image_split=test, text!=7, 'rotation<5', 'row>=1000', font_file~noto for a part in "
    "any letter case. Of several = on one column, any will do.",
)  # fmt: skip
SCORING = [
    Option("guess_column", Word("COLUMN"), "The title of the column that holds the guesses, or its number from 1."),
    Option("label_name", Word("COLUMN"), "The dataset's column that was guessed. Without it, the text."),
    Option(
        "label_order", Choice(ORDERS),
        "The order of right-to-left text in the guesses: logical, visual, or that of an export for one of two "
        "trainers. Without it, the dataset's own.",
    ),
    switch("ignore_case", None, "Take capitals and small letters for the same."),
    switch("ignore_spaces", None, "Leave all white space out of labels and guesses."),
    switch("ignore_punctuation", None, "Leave punctuation and symbols out of labels and guesses."),
    switch("graphemes", None, "Count a letter with its marks as one character, and not each code point."),
    switch("skip_missing", None, "Leave out the images that have no guess. Without it, they count as read wrongly."),
]  # fmt: skip
FRESH_ROWS = [
    Option(
        "like_failures", File(),
        "Write a .csv or .tsv table of fresh rows like the failures, for --table, and beside it a recipe for them.",
    ),
    Option("count", Number(int, 1, 200_000), f"The number of those rows. Without it, {DEFAULT_ROWS:,}."),
    Option("random_seed", Number(int, 0, 2**64 - 1), "Another seed gives other rows and images."),
]  # fmt: skip
