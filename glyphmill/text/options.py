"""The options that say what text to draw."""

from dataclasses import replace

from glyphmill.options import Flag, Option, switch
from glyphmill.text.labels import MAX_TEXT
from glyphmill.text.languages import language_tag
from glyphmill.value_types import LEVEL_SHARES, Choice, File, Number, Range, Several, Switch, Weights, Word

MAX_COUNT = 10**12
MAX_WORDS = 200
SOURCES = ("text", "textfile", "dict", "words", "random_strings", "pattern", "corpus")
CASES = ("keep", "lower", "upper", "title", "sentence")
MEASURES = ("length", "words_per_line", "line_width")  # by which a corpus is cut
REWRITING = ("case", "punctuation")
# What may differ between a recipe's kinds of image. None of it names a file.
OF_A_KIND = ("pattern", "mix", "words_per_line", "punctuation", "case", "native_digits", "vowel_marks")
LABEL_ORDER = Choice(["logical", "visual"])

# A later layer's source of text replaces the earlier ones, and what was said about them.
_OF_SOURCES = Flag(dropped_by=SOURCES)
# What a preset says of its own words must not change texts and classes that the user spells out.
_SHAPING = Flag(dropped_by=["text", "textfile", "dict"])
_OF_CORPUS = Flag(needs=("corpus", None))
_TABLE = File()
_TABLE.hint += " | object"
_TEXTS = Several(Word())
_TEXTS.hint += " | Callable[..., str]"


TEXT = [
    Option(
        "count", Number(int, 1, MAX_COUNT), "The number of images.", 10,
        Flag("-c", dropped_by=["fonts_per_text", "table"]),
    ),
    Option(
        "table", _TABLE,
        "A CSV or TSV file with a row for each image, or for --count images. Its columns are named as flags or label "
        "columns are, and the recipe draws what they leave empty. Other columns are kept.",
        can_be_off=True,
    ),
    switch("equal_char", "-eqchr", "Make --count images of each entry of --dict, --words or --text, in order."),
    Option(
        "dict", Several(File("NAME|FILE")),
        "Bundled alphabets, or files with one entry a line. Each image draws one entry. "
        "`glyphmill alphabets` lists the names. With no text given, basic_latin_lowercase.",
        flag=Flag("-dt", beats=["textfile"], dropped_by=SOURCES), can_be_off=True,
    ),
    Option(
        "textfile", File(), "Its lines in order, wrapping round, each cut to 200 code points.",
        flag=Flag("-txtf", dropped_by=SOURCES),
    ),
    Option(
        "text", _TEXTS, "These texts, in turn. From Python, also a function that makes a text from random numbers.",
        flag=Flag(beats=["dict", "textfile"], dropped_by=SOURCES),
    ),
    Option(
        "words", Several(File("FILE|NAME")),
        "Word lists to sample, each as often as the next: files (plain, with counts, or Hunspell .dic), english "
        "(90,000 words, evenly), english-common (as in running text), wordfreq (those of --language), "
        "or vocabulary and common, which are the two English lists unless --language names another language; "
        "everyday lies between those two, and headwords is everyday without rare English inflections.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "random_strings", Several(File("ALPHABET")),
        "Strings drawn from these characters: bundled alphabets, files, letters (those of --language), "
        "or the characters themselves, as in AB01 or [A-Z0-9].",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "pattern", Several(Word("PATTERN")),
        "date, time, price, number, phone, name, shop, address, form, prose, card and others (see docs/text.md), "
        r"or a pattern such as '[A-Z]{2}-\d{3,4}' or 'Due <date>'.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "corpus", Several(File("FILE|DIR")),
        "Prose to cut into consecutive lines, by --length, --words_per_line or --line_width: files, or folders of "
        ".txt and .md files.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "line_width", Range(Number(float, 1, 400)),
        "Fill each line of --corpus up to this width in em, as the image's font sets it.",
        flag=_OF_CORPUS, can_be_off=True,
    ),
    Option(
        "hyphenation", Number(float, 0, 1, "SHARE"),
        "The share of the lines of --corpus that may end in a word broken by the rules of --language. Without it, 0.4.",
        flag=_OF_CORPUS,
    ),
    Option(
        "text_column", Word("TITLE|N", hint="str | int"),
        "The column to draw, where a file of --dict, --words or --textfile is a table: its title, or its number "
        "from 1. 0 takes each line whole.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    switch(
        "markup", None,
        "Read tags in the texts as styles, and leave them out of the labels: <b>, <i>, <u>, <s>, <sup>, <sub>, <sc>, "
        "<size=1.5>, <hand> and <print>. &lt; then stands for <.",
    ),
    switch("skip_undrawable", None, "Go on without the entries of --dict or --text that no font can draw."),
    Option(
        "mix", Weights(Choice(SOURCES), Number(float, 0, metavar="WEIGHT"), "words=8 pattern=1"),
        "Weights of the sources given together: words=8 pattern=1 random_strings=1. One not named weighs 1.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "language", Word("CODE", language_tag),
        "Such as tr or sr-Latn. It sets the rules of case, the forms that fonts take, how numbers and dates are "
        "written, and with no text given, the words.",
        can_be_off=True,
    ),
    Option(
        "length", Range(Number(int, 1, MAX_TEXT)),
        "The label's length in graphemes, or its bounds. Lists are filtered, never cut; --corpus is cut to it.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "words_per_line", Range(Number(int, 1, MAX_WORDS)),
        "Join this many words into a line. Of --text and --textfile, keep the lines that have this many. Cut "
        "--corpus after so many.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "punctuation", Number(float, 0, 1, "SHARE"),
        "The share of words that a comma, full stop or other mark of their script follows.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "case", Several(Choice(CASES, "CASE")),
        "The letter case. Of several, each image draws one; a repeat weighs more.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "native_digits", Number(float, 0, 1, "SHARE"),
        "The share of texts whose numbers are in the digits of --language, if it has its own. Without it, only named "
        "patterns get them, as often as is usual in the language.",
        flag=replace(_SHAPING, needs=("language", None)), can_be_off=True,
    ),
    Option(
        "vowel_marks", Several(Choice(["none", "few", "full"], "AMOUNT")),
        "Vowel marks on Arabic and Hebrew words. Of several amounts, each image draws one; a repeat weighs more.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "pattern_ignores", Several(Choice(REWRITING)),
        "Flags that leave the texts of --pattern as written. Your own pattern ignores a preset's.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "text_shares", LEVEL_SHARES,
        "A weight for each entry of --text, --dict or --words, in order. --text 'choice(a:3,b:1)' gives both at once.",
        flag=Flag(dropped_by=SOURCES, beats=["long_tail"]), can_be_off=True,
    ),
    Option(
        "long_tail", Number(float, 1, metavar="RATIO"),
        "Make each entry of the list rarer than the one before, so that the first is RATIO times as common as the "
        "last. With --equal_char, the first has --count images.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option("balance", Switch(), "Favour the entries of a list that hold its rare characters.", flag=_SHAPING),
    Option(
        "label_order", LABEL_ORDER,
        "visual puts the text column in left-to-right order and adds logical_text. Without it, logical.",
    ),
]  # fmt: skip
SHAPING = [option.name for option in TEXT if option.flag is _SHAPING]
