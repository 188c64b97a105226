"""The options that say what text to draw."""

from collections.abc import Sequence

from glyphmill.options import Flag, Option, switch
from glyphmill.text.labels import MAX_TEXT
from glyphmill.text.languages import language_tag
from glyphmill.values import choice, number, number_or_range, one_word, some_words, truth, weights, whole_number

MAX_COUNT = 10**12
MAX_WORDS = 200
SOURCES = ("text", "textfile", "dict", "words", "random_strings", "pattern")
CASES = ("keep", "lower", "upper", "title", "sentence")
REWRITING = ("case", "punctuation")

_GROUP = "text sources"
# What a preset says of its own words must not change texts and classes that the user spells out.
_SHAPING = Flag(follows=["text", "textfile", "dict"])


def _mix(words: Sequence[str]) -> dict[str, float]:
    return weights(words, SOURCES, "words=8 pattern=1")


def _cases(words: Sequence[str]) -> list[str]:
    return [choice(*CASES)([word]) for word in some_words(words)]


TEXT = [
    Option(
        "count", whole_number(1, MAX_COUNT), "N", "The number of images.", 10, Flag("-c", follows=["fonts_per_text"]),
    ),
    switch("equal_char", "-eqchr", "Make --count images of each entry of --dict, --words or --text, in order."),
    Option(
        "dict", some_words, "NAME|FILE...",
        "Bundled alphabets, or files with one entry a line. Each image draws one entry. "
        "`glyphmill alphabets` lists the names. With no text given, basic_latin_lowercase.",
        flag=Flag("-dt", beats=["textfile"], group=_GROUP, path=True), can_be_off=True,
    ),
    Option(
        "textfile", one_word, "FILE", "Its lines in order, wrapping round, each cut to 200 code points.",
        flag=Flag("-txtf", group=_GROUP, path=True),
    ),
    Option(
        "text", some_words, "TEXT...", "These texts, in turn.", flag=Flag(beats=["dict", "textfile"], group=_GROUP),
    ),
    Option(
        "words", some_words, "FILE|NAME...",
        "Word lists to sample, each as often as the next: files (plain, with counts, or Hunspell .dic), english "
        "(90,000 words, evenly), english-common (as in running text), wordfreq (those of --language), "
        "or vocabulary and common, which are the two English lists unless --language names another language; "
        "everyday lies between those two.",
        flag=Flag(group=_GROUP, path=True), can_be_off=True,
    ),
    Option(
        "random_strings", some_words, "ALPHABET...",
        "Strings drawn from these characters: bundled alphabets, files, letters (those of --language), "
        "or the characters themselves, as in AB01 or [A-Z0-9].",
        flag=Flag(group=_GROUP, path=True), can_be_off=True,
    ),
    Option(
        "pattern", some_words, "PATTERN...",
        "date, time, price, number, phone, plate, word, marked, web, "
        r"or a pattern such as '[A-Z]{2}-\d{3,4}' or 'Due <date>'.",
        flag=Flag(group=_GROUP), can_be_off=True,
    ),
    Option(
        "text_column", one_word, "TITLE|N",
        "The column to draw, where a file of --dict, --words or --textfile is a table: its title, or its number "
        "from 1. 0 takes each line whole.",
        flag=Flag(follows=_GROUP), can_be_off=True,
    ),
    Option("skip_undrawable", truth, "", "Go on without the entries of --dict or --text that no font can draw."),
    Option(
        "mix", _mix, "NAME=WEIGHT...",
        "Weights of the sources given together: words=8 pattern=1 random_strings=1. One not named weighs 1.",
        flag=Flag(follows=_GROUP), can_be_off=True,
    ),
    Option(
        "language", language_tag, "CODE",
        "Such as tr or sr-Latn. It sets the rules of case and the forms that fonts take, and with no text given, "
        "the words.",
        can_be_off=True,
    ),
    Option(
        "length", number_or_range(int, 1, MAX_TEXT), "N [N]",
        "The label's length in graphemes, or its bounds. Lists are filtered, never cut.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "words_per_line", number_or_range(int, 1, MAX_WORDS), "N [N]",
        "Join this many words into a line. Of --text and --textfile, keep the lines that have this many.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "punctuation", lambda words: number(one_word(words), float, 0, 1), "SHARE",
        "The share of words that a comma, full stop or other mark of their script follows.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "case", _cases, "CASE...",
        f"{', '.join(CASES)}. Of several, each image draws one; a repeat weighs more.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "pattern_ignores", lambda words: [choice(*REWRITING)([word]) for word in some_words(words)], "FLAG...",
        "case, punctuation or both, to leave the texts of --pattern as written. Your own pattern ignores a preset's.",
        flag=Flag(follows=_GROUP), can_be_off=True,
    ),
    Option("balance", truth, "", "Favour the entries of a list that hold its rare characters.", flag=_SHAPING),
    Option(
        "label_order", choice("logical", "visual"), "logical|visual",
        "visual puts the text column in left-to-right order and adds logical_text. Without it, logical.",
    ),
]  # fmt: skip
SHAPING = [option.name for option in TEXT if option.flag is _SHAPING]
