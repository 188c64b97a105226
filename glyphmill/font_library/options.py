"""The options that say which fonts to draw with."""

from collections.abc import Sequence

from glyphmill import values
from glyphmill.options import FLOATS, Flag, Option
from glyphmill.values import SPLITS, choice, one_word, some_words, whole_number

FIRST_FONT = "use_the_first_valid_font_from_index"
CATEGORIES = ("serif", "sans-serif", "monospace", "display", "handwriting")


def _favour(words: Sequence[str]) -> dict[str, float]:
    return values.weights(words, (*CATEGORIES, "joined"), "handwriting=8 joined=2", least=0.001)


FONTS = [
    Option(
        "font", some_words, "FILE...",
        f"Font files, or names of bundled ones. {FIRST_FONT} takes one font for each alphabet. "
        "With no font flag, all bundled fonts that can draw the text.",
        flag=Flag("-ft", path=True),
    ),
    Option(
        "font_dir", some_words, "DIR...", "Every TTF, OTF, TTC, WOFF and WOFF2 font in these folders and below.",
        flag=Flag("-fd", beats=["font"], path=True),
    ),
    Option(
        "font_pack", some_words, "NAME...",
        "Packs from `glyphmill fonts download`: handwriting, print, world. They add to any --font_dir.",
        flag=Flag(beats=["font"]),
    ),
    Option(
        "font_index", one_word, "[D/]N",
        "The fonts in D/fonts/ that D/index/N.txt lists. Without D, ./fonts or else the bundled fonts.",
        flag=Flag("-fidx", beats=["font", "font_dir", "font_pack"]),
    ),
    Option(
        "font_verdicts", one_word, "FILE", "A file that overrules the audit, besides any beside the fonts.",
        flag=Flag(path=True),
    ),
    Option(
        "font_fallback", choice("auto", "none"), "auto|none",
        "auto shares a text that no one font has among several; none refuses it.", "auto",
    ),
    Option(
        "exclude_fonts", some_words, "NAME...", "Leave out these families or font files. * and ? are wildcards.",
    ),
    Option(
        "font_category", lambda words: [choice(*CATEGORIES)([word]) for word in some_words(words)], "KIND...",
        f"Of the bundled and downloaded fonts, only these kinds: {', '.join(CATEGORIES)}. Other fonts all stay.",
        flag=Flag(follows=["font", "font_dir", "font_pack", "font_index"]), can_be_off=True,
    ),
    Option(
        "font_favour", _favour, "NAME=WEIGHT...",
        f"Draw these kinds of font more or less often, where others weigh 1: {', '.join(CATEGORIES)}, and joined, "
        "whose letters join in the texts' main script, if that is Latin, Cyrillic or Greek. Where eight or more "
        "families can draw a text, none gets over a fifth of its images. As in handwriting=8 joined=2.",
        can_be_off=True,
    ),
    Option(
        "fonts_per_text", whole_number(1, 100_000), "N",
        "Go through the list of texts again and again, shuffled, and give a text a new font each time. "
        "Without --count, stop after N rounds.",
        flag=Flag(beats=["equal_char"], follows=["writers"]), can_be_off=True,
    ),
    Option(
        "writers", whole_number(1, 10**9), "N",
        "Give each image one of N writers. A writer keeps one font, pen, hand, spacing and ink.",
        flag=Flag(follows=["fonts_per_text"]), can_be_off=True,
    ),
    Option(
        "font_split", choice(*SPLITS), "PART",
        "Use only the families of one part: train, validation or test. A family's part follows from its name alone, "
        "so sets made with different parts share no family.",
    ),
    Option(
        "font_split_shares", values.shares, "X,X,X", "The parts' shares of the families. Without it, 80,10,10.",
        flag=Flag(needs=("font_split", None)),
    ),
    Option(
        "font_weight", values.number_or_range(float, 1, 1000), FLOATS,
        "Stroke width: 400 is regular and 700 bold. A variable font keeps to its own wght range; "
        "a static one is thinned by up to 300 or emboldened by up to 500.",
        flag=Flag("-fwt"), can_be_off=True,
    ),
]  # fmt: skip
