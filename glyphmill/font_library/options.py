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
        f"Draw with these font files, or bundled fonts by name. The value {FIRST_FONT} takes one font for each "
        "alphabet. If no flag names fonts, all bundled fonts that can draw the text are used.",
        flag=Flag("-ft"),
    ),
    Option(
        "font_shares", LEVEL_SHARES,
        "Set how often each file of --font is used, with a weight for each in order. --font "
        "'choice(a.ttf:3,b.ttf:1)' gives fonts and weights at once.",
        flag=Flag(dropped_by=["font", "font=off", "font_dir", "font_pack", "font_index"]), can_be_off=True,
    ),
    Option(
        "font_dir", Several(Folder()),
        "Draw with every TTF, OTF, TTC, WOFF and WOFF2 font in these folders and their subfolders.",
        flag=Flag("-fd", beats=["font"]),
    ),
    Option(
        "font_pack", Several(Choice(PACK_NAMES)),
        "Draw with these packs of fonts, which `glyphmill fonts download` fetches. They add to any --font_dir.",
        flag=Flag(beats=["font"]),
    ),
    Option(
        "font_index", Word("[D/]N", hint=File().hint),
        "Draw with the fonts in D/fonts/ that the file D/index/N.txt lists, as OmniPrint does. Without D, they come "
        "from ./fonts, or else from the bundled fonts.",
        flag=Flag("-fidx", beats=["font", "font_dir", "font_pack"]),
    ),
    Option(
        "font_verdicts", File(),
        "Accept or reject fonts as this file says, whatever the audit (the check for wrong glyphs) found. A "
        "font-verdicts.toml beside the fonts is read as well.",
    ),
    Option(
        "font_fallback", Choice(["auto", "none"]),
        "Say what happens when no one font has all the characters of a text. auto draws it with several fonts, and "
        "none refuses it.",
        "auto",
    ),
    Option(
        "exclude_fonts", Several(Word("NAME")), "Leave out these families or font files. * and ? are wildcards.",
    ),
    Option(
        "font_category", Several(Choice(CATEGORIES, "KIND")),
        "Use only these categories of the bundled and downloaded fonts. Fonts of your own are all kept.",
        flag=Flag(dropped_by=["font", "font_dir", "font_pack", "font_index"]), can_be_off=True,
    ),
    Option(
        "font_favour", Weights(Choice([*CATEGORIES, *STYLES, "joined", "stacked"]), _WEIGHT, "handwriting=8 joined=2"),
        "Use some sorts of font more or less often, as in handwriting=8 joined=2. The others weigh 1. A joined font "
        "connects its Latin, Cyrillic or Greek letters. A stacked font sets some Arabic letters on top of others in "
        "a level word, as metal type did. Where eight or more families can draw a text, none gets over a fifth of "
        "its images.",
        can_be_off=True,
    ),
    Option(
        "font_odds", Weights(Word(convert=os.path.basename), _WEIGHT, "Oswald=3"),
        "Use these families or font files more or less often, as in Oswald=3 'Noto Serif=0.2'. The others weigh 1. "
        "The weights multiply those of --font_favour.",
        can_be_off=True,
    ),
    Option(
        "fonts_per_text", Number(int, 1, 100_000),
        "Draw each text of the list in N different fonts, in N shuffled rounds. With --count, go on until there are "
        "that many images.",
        flag=Flag(beats=["equal_char"], dropped_by=["writers"]), can_be_off=True,
    ),
    Option(
        "writers", Number(int, 1, 10**9),
        "Give each image one of N imaginary writers. A writer always has the same font, pen, letter shapes, spacing "
        "and ink.",
        flag=Flag(dropped_by=["fonts_per_text"]), can_be_off=True,
    ),
    Option(
        "font_split", Choice(SPLITS, "PART"),
        "Use only the font families of one part, to test on fonts that training has not seen. A family's part "
        "follows from its name, so datasets made with different parts share no family.",
    ),
    Option(
        "font_split_shares", SHARES,
        "Divide the font families among train, validation and test by these shares. Without it, they are 80,10,10.",
        flag=Flag(needs=("font_split", None)),
    ),
    Option(
        "font_weight", Range(Number(float, 1, 1000)),
        "Set how heavy the strokes are, where 400 is regular and 700 is bold. A variable font stays within its own "
        "range of weights. Any other font is thinned by up to 300 or thickened by up to 500.",
        flag=Flag("-fwt"), can_be_off=True,
    ),
]  # fmt: skip
