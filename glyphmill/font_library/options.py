"""The options that say which fonts to draw with."""

import os

from glyphmill.options import Flag, Option
from glyphmill.value_types import LEVEL_SHARES, SHARES, Choice, File, Folder, Number, Range, Several, Weights, Word
from glyphmill.values import SPLITS

FIRST_FONT = "use_the_first_valid_font_from_index"
PACK_NAMES = ("handwriting", "print", "world", "special")
CATEGORIES = ("serif", "sans-serif", "monospace", "display", "handwriting")
STYLES = ("bold", "light", "italic")
_WEIGHT = Number(float, 0.001, metavar="WEIGHT")

FONTS = [
    Option(
        "font", Several(File()),
        f"Font files, or names of bundled ones. {FIRST_FONT} takes one font for each alphabet. "
        "With no font flag, all bundled fonts that can draw the text.",
        flag=Flag("-ft"),
    ),
    Option(
        "font_shares", LEVEL_SHARES,
        "A weight for each file of --font, in order. --font 'choice(a.ttf:3,b.ttf:1)' gives both at once.",
        flag=Flag(dropped_by=["font", "font=off", "font_dir", "font_pack", "font_index"]), can_be_off=True,
    ),
    Option(
        "font_dir", Several(Folder()), "Every TTF, OTF, TTC, WOFF and WOFF2 font in these folders and below.",
        flag=Flag("-fd", beats=["font"]),
    ),
    Option(
        "font_pack", Several(Choice(PACK_NAMES)),
        "Packs from `glyphmill fonts download`. They add to any --font_dir.",
        flag=Flag(beats=["font"]),
    ),
    Option(
        "font_index", Word("[D/]N", hint=File().hint),
        "The fonts in D/fonts/ that D/index/N.txt lists. Without D, ./fonts or else the bundled fonts.",
        flag=Flag("-fidx", beats=["font", "font_dir", "font_pack"]),
    ),
    Option("font_verdicts", File(), "A file that overrules the audit, besides any beside the fonts."),
    Option(
        "font_fallback", Choice(["auto", "none"]),
        "auto shares a text that no one font has among several; none refuses it.", "auto",
    ),
    Option(
        "exclude_fonts", Several(Word("NAME")), "Leave out these families or font files. * and ? are wildcards.",
    ),
    Option(
        "font_category", Several(Choice(CATEGORIES, "KIND")),
        "Of the bundled and downloaded fonts, only these kinds. Other fonts all stay.",
        flag=Flag(dropped_by=["font", "font_dir", "font_pack", "font_index"]), can_be_off=True,
    ),
    Option(
        "font_favour",
        Weights(Choice([*CATEGORIES, *STYLES, "joined", "stacked"]), _WEIGHT, "handwriting=8 joined=2"),
        "Draw these kinds of font more or less often, where others weigh 1. A font is joined if its "
        "letters join in the texts' main script, if that is Latin, Cyrillic or Greek, and stacked if its Arabic words "
        "are level but it sets some letters on top of others, as metal type did. Where eight or more "
        "families can draw a text, none gets over a fifth of its images. As in handwriting=8 joined=2.",
        can_be_off=True,
    ),
    Option(
        "font_odds", Weights(Word(convert=os.path.basename), _WEIGHT, "Oswald=3"),
        "Draw these families or font files more or less often, where others weigh 1: Oswald=3 'Noto Serif=0.2'. "
        "It multiplies --font_favour.",
        can_be_off=True,
    ),
    Option(
        "fonts_per_text", Number(int, 1, 100_000),
        "Go through the list of texts again and again, shuffled, and give a text a new font each time. "
        "Without --count, stop after N rounds.",
        flag=Flag(beats=["equal_char"], dropped_by=["writers"]), can_be_off=True,
    ),
    Option(
        "writers", Number(int, 1, 10**9),
        "Give each image one of N writers. A writer keeps one font, pen, hand, spacing and ink.",
        flag=Flag(dropped_by=["fonts_per_text"]), can_be_off=True,
    ),
    Option(
        "font_split", Choice(SPLITS, "PART"),
        "Use only the families of one part. A family's part follows from its name alone, "
        "so sets made with different parts share no family.",
    ),
    Option(
        "font_split_shares", SHARES, "The parts' shares of the families. Without it, 80,10,10.",
        flag=Flag(needs=("font_split", None)),
    ),
    Option(
        "font_weight", Range(Number(float, 1, 1000)),
        "Stroke width: 400 is regular and 700 bold. A variable font keeps to its own wght range; "
        "a static one is thinned by up to 300 or emboldened by up to 500.",
        flag=Flag("-fwt"), can_be_off=True,
    ),
]  # fmt: skip
