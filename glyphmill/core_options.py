"""The options that belong to no transform: where output goes, what text, which fonts."""

from collections.abc import Sequence

from glyphmill import values
from glyphmill.options import Flag, Option
from glyphmill.values import choice, one_word, some_words, truth, whole_number

MAX_COUNT = 10**12
FIRST_FONT = "use_the_first_valid_font_from_index"
SPLITS = ("train", "validation", "test")
EXTENSIONS = ("png", "jpg", "jpeg", "bmp", "tif", "tiff", "webp", "gif", "ppm", "pgm")
IMAGE_MODES = ("RGB", "L", "1", "RGBA", "LA", "P", "CMYK", "I", "F")


def _folder_name(words: Sequence[str]) -> str:
    name = one_word(words)
    if name.strip(". ") == "" or not name.isprintable() or set(name) & set("/\\") or len(name.encode()) > 200:
        raise ValueError(f"{name!r} is not a plain folder name. Parent folders go in --output_dir")
    return name


def _shares(words: Sequence[str]) -> list[float]:
    shares = values.numbers(words, [3], least=0)
    if not sum(shares):
        raise ValueError("the three shares cannot all be 0")
    return shares


def _extension(words: Sequence[str]) -> str:
    return str(choice(*EXTENSIONS)([word.lstrip(".") for word in words]))


def _switch(name: str, alias: str | None, help_text: str) -> Option:
    return Option(name, truth, "", help_text, flag=Flag(alias))


RECIPE = [
    Option("preset", one_word, "NAME", "Start from a bundled recipe."),
    Option("config", one_word, "FILE", "A TOML recipe whose keys are these flags. It overrides the preset."),
    Option("plugin", some_words, "FILE...", "Transforms of your own, one Python file each.", flag=Flag(path=True)),
    Option(
        "random_seed", whole_number(0, 2**64 - 1), "N",
        "The same seed gives the same bytes. Without it, one is drawn and recorded.", flag=Flag("-rsd"),
    ),
]  # fmt: skip

RUN = [
    Option("output_dir", one_word, "DIR", "The parent folder of the dataset.", "out"),
    Option("output_subdir", _folder_name, "NAME", "The dataset's name. Without it, the time in UTC."),
    _switch("resume", None, "Finish a run that was interrupted."),
    Option("nb_processes", whole_number(1, 1024), "N", "Workers. Without it, one a core.", flag=Flag("-p")),
    _switch("silent", "-silt", "No progress or summary. Warnings and errors are still shown."),
]

FILES = [
    Option("extension", _extension, "TYPE", f"Of images and masks: {', '.join(EXTENSIONS)}.", "png", Flag("-e")),
    Option(
        "image_mode",
        choice(*IMAGE_MODES),
        "MODE",
        f"Pillow's mode: {', '.join(IMAGE_MODES)}.",
        "RGB",
        Flag("-im"),
    ),
    _switch("output_mask", "-om", "Save a grey mask beside each image: text and outline 255 on 0."),
]

TEXT = [
    Option("count", whole_number(1, MAX_COUNT), "N", "The number of images.", 10, Flag("-c")),
    _switch("equal_char", "-eqchr", "Make --count images of each entry of --dict or --text, grouped, in order."),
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
    Option("split", _shares, "X,X,X", "Shares of train, validation and test, drawn by image into a split column."),
]  # fmt: skip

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
        "exclude_fonts", some_words, "NAME...", "Leave out these families or font files. * and ? are wildcards.",
    ),
    Option(
        "font_split", choice(*SPLITS), "PART",
        "Use only the families of one part: train, validation or test. A family's part follows from its name alone, "
        "so sets made with different parts share no family.",
    ),
    Option("font_split_shares", _shares, "X,X,X", "The parts' shares of the families. Without it, 80,10,10."),
    Option(
        "font_weight", values.number_or_range(float, 1, 1000), "X [X]",
        "Stroke width: 400 is regular and 700 bold. A variable font keeps to its own wght range; "
        "a static one is emboldened or thinned.",
        flag=Flag("-fwt"), can_be_off=True,
    ),
]  # fmt: skip

GROUPS = {"recipe": RECIPE, "text": TEXT, "fonts": FONTS, "output": RUN + FILES}
CORE_OPTIONS = {option.name: option for group in GROUPS.values() for option in group}

# Label columns that drawing reads, beside those of the transforms.
CORE_INPUTS = {
    "text": one_word,
    "font_file": one_word,
    "font_face": whole_number(0, 65535),
    "font_axes": one_word,
    "font_weight": lambda words: values.number(one_word(words), None, 0, 10000),
    "image_mode": choice(*IMAGE_MODES),
    "noise_seed": whole_number(0, 2**64 - 1),
}
FIRST_COLUMNS = ("image_name", "text", "unicode_code_point", "font_file")
LAST_COLUMNS = ("family_name", "style_name", "postscript_name", "variable_font_weight")
CORE_COLUMNS = {*CORE_INPUTS, *FIRST_COLUMNS, *LAST_COLUMNS, "mask_name", "text_set", "alphabet", "split"}
