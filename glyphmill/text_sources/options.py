"""The options that say what text to draw."""

from glyphmill.options import Flag, Option, switch
from glyphmill.values import one_word, some_words, whole_number

MAX_COUNT = 10**12

TEXT = [
    Option("count", whole_number(1, MAX_COUNT), "N", "The number of images.", 10, Flag("-c")),
    switch("equal_char", "-eqchr", "Make --count images of each entry of --dict or --text, grouped, in order."),
    Option(
        "dict", some_words, "NAME|FILE...",
        "Bundled alphabets, or files with one entry a line. Each image draws one entry. "
        "`glyphmill alphabets` lists the names. With no text given, basic_latin_lowercase.",
        flag=Flag("-dt", beats=["textfile"], path=True),
    ),
    Option(
        "textfile", one_word, "FILE", "Its lines in order, wrapping round, each cut to 200 characters.",
        flag=Flag("-txtf", path=True),
    ),
    Option("text", some_words, "TEXT...", "These texts, in turn.", flag=Flag(beats=["dict", "textfile"])),
    Option("language", one_word, "CODE", "The language of the text, such as tr or sr: fonts take its forms."),
]  # fmt: skip
