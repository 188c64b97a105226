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
        "count", Number(int, 1, MAX_COUNT),
        "Make this many images. With --equal_char, which the presets for characters set, make this many of each "
        "class.",
        10, Flag("-c", dropped_by=["fonts_per_text", "table"]),
    ),
    Option(
        "table", _TABLE,
        "Make an image for each row of this CSV or TSV file, or --count images for each. A column that is named like "
        "a flag or a label column sets that value, and the recipe fills the empty cells. Other columns are copied to "
        "the labels.",
        can_be_off=True,
    ),
    switch(
        "equal_char", "-eqchr",
        "Make --count images of each entry of --dict, --words or --text, in order, so that all classes have the same "
        "size.",
    ),
    Option(
        "dict", Several(File("NAME|FILE")),
        "Give each image one entry of these alphabets. An alphabet is a name from `glyphmill alphabets`, or a file "
        "with one entry on each line. If no flag gives a text, basic_latin_lowercase is used.",
        flag=Flag("-dt", beats=["textfile"], dropped_by=SOURCES), can_be_off=True,
    ),
    Option(
        "textfile", File(),
        "Draw the lines of this text file in order, starting again after the last. Each line is cut to 200 code "
        "points.",
        flag=Flag("-txtf", dropped_by=SOURCES),
    ),
    Option(
        "text", _TEXTS,
        "Draw these texts in turn. In Python it can also be a function that makes a text from random numbers.",
        flag=Flag(beats=["dict", "textfile"], dropped_by=SOURCES),
    ),
    Option(
        "words", Several(File("FILE|NAME")),
        "Take words at random from these lists, each list equally often. A list is a file (plain, with counts, or a "
        "Hunspell .dic) or a name. english has 90,000 words, all equally likely, and english-common has them as "
        "often as running text does. wordfreq has the words of --language. vocabulary and common are the two English "
        "lists, or their like in another --language. everyday lies between those two, and headwords is everyday "
        "without rare English inflections.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "random_strings", Several(File("ALPHABET")),
        "Draw random strings of these characters. Give bundled alphabets, files, the word letters for those of "
        "--language, or the characters themselves, as in AB01 or [A-Z0-9].",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "pattern", Several(Word("PATTERN")),
        r"Make up texts from a pattern, such as '[A-Z]{2}-\d{3,4}' or 'Due <date>'. The named patterns include date, "
        "time, price, number, phone, name, shop, address, form, prose and card (see docs/text.md).",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "corpus", Several(File("FILE|DIR")),
        "Cut the prose in these files, or in the .txt and .md files of these folders, into consecutive lines. "
        "--length, --words_per_line or --line_width says how long a line is.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "line_width", Range(Number(float, 1, 400)),
        "Fill each line of --corpus up to this width in em, as the image's font sets it.",
        flag=_OF_CORPUS, can_be_off=True,
    ),
    Option(
        "hyphenation", Number(float, 0, 1, "SHARE"),
        "Let this share of the lines of --corpus end in a word that is broken by the rules of --language. Without "
        "it, the share is 0.4.",
        flag=_OF_CORPUS,
    ),
    Option(
        "text_column", Word("TITLE|N", hint="str | int"),
        "Draw this column where a file of --dict, --words or --textfile is a table. Give its title, or its number "
        "counted from 1. With 0, each line is taken whole.",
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
        "Set how often each source of text is used when several are given, as in words=8 pattern=1. A source that "
        "you do not name weighs 1.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "language", Word("CODE", language_tag),
        "Set the language, by a code such as tr or sr-Latn. It decides the rules of upper and lower case, the forms "
        "of letters, and how numbers and dates are written. If no flag gives a text, words of this language are "
        "drawn.",
        can_be_off=True,
    ),
    Option(
        "length", Range(Number(int, 1, MAX_TEXT)),
        "Keep the texts to this many characters, or between two bounds. A letter with its marks counts as one. "
        "Longer and shorter entries of a list are left out, and --corpus is cut to this length.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "words_per_line", Range(Number(int, 1, MAX_WORDS)),
        "Join this many words into a line. With --text or --textfile it keeps only the lines that have this many, "
        "and with --corpus it ends each line after this many.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "punctuation", Number(float, 0, 1, "SHARE"),
        "Put a comma, a full stop or another mark of their script after this share of the words.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "case", Several(Choice(CASES, "CASE")),
        "Change the letter case of the texts. If you give several, each image takes one at random, and one that you "
        "repeat is taken more often.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "native_digits", Number(float, 0, 1, "SHARE"),
        "Write the numbers in this share of the texts in the digits of --language, if it has its own. Without it, "
        "only named patterns get those digits, as often as is usual in the language.",
        flag=replace(_SHAPING, needs=("language", None)), can_be_off=True,
    ),
    Option(
        "vowel_marks", Several(Choice(["none", "few", "full"], "AMOUNT")),
        "Put vowel marks on Arabic and Hebrew words. If you give several amounts, each image takes one at random, "
        "and one that you repeat is taken more often.",
        flag=_SHAPING, can_be_off=True,
    ),
    Option(
        "pattern_ignores", Several(Choice(REWRITING)),
        "Do not apply --case or --punctuation to the texts of --pattern. A pattern of your own is never changed by a "
        "preset's case or punctuation.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "text_shares", LEVEL_SHARES,
        "Set how often each entry of --text, --dict or --words is drawn, with a weight for each in order. --text "
        "'choice(a:3,b:1)' gives texts and weights at once.",
        flag=Flag(dropped_by=SOURCES, beats=["long_tail"]), can_be_off=True,
    ),
    Option(
        "long_tail", Number(float, 1, metavar="RATIO"),
        "Make each entry of the list rarer than the one before, so that the first is RATIO times as common as the "
        "last. With --equal_char, the first has --count images.",
        flag=_OF_SOURCES, can_be_off=True,
    ),
    Option(
        "balance", Switch(),
        "Draw the entries of a list that hold rare characters more often, so that the characters come up more "
        "evenly.",
        flag=_SHAPING,
    ),
    Option(
        "label_order", LABEL_ORDER,
        "Choose how right-to-left text is stored. logical, the default, is the order in which it is typed. visual "
        "puts the text column in left-to-right order, and adds the column logical_text.",
    ),
]  # fmt: skip
SHAPING = [option.name for option in TEXT if option.flag is _SHAPING]
