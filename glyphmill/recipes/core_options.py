"""The options that belong to no transform: where output goes, what text, which fonts."""

from glyphmill import values
from glyphmill.font_library.options import FONTS
from glyphmill.options import Flag, Option
from glyphmill.recipes.output_options import FILES, IMAGE_MODES, RUN
from glyphmill.text.options import TEXT
from glyphmill.values import choice, one_word, some_words, whole_number

RECIPE = [
    Option("preset", one_word, "NAME", "Start from a bundled recipe."),
    Option("config", one_word, "FILE", "A TOML recipe whose keys are these flags. It overrides the preset."),
    Option("plugin", some_words, "FILE...", "Transforms of your own, one Python file each.", flag=Flag(path=True)),
    Option(
        "chance", values.chances, "NAME=SHARE...",
        "Apply a transform, or one flag, to this share of the images only: blur=0.3 outline=0.2.",
        can_be_off=True,
    ),
    Option(
        "random_seed", whole_number(0, 2**64 - 1), "N",
        "The same seed gives the same bytes. Without it, one is drawn and recorded.", flag=Flag("-rsd"),
    ),
]  # fmt: skip

SPLIT = Option(
    "image_split",
    values.shares,
    "X,X,X",
    "Shares of train, validation and test, drawn for each image.",
    can_be_off=True,
)


GROUPS = {"recipe": RECIPE, "text": [*TEXT, SPLIT], "fonts": FONTS, "output": RUN + FILES}
CORE_OPTIONS = {option.name: option for group in GROUPS.values() for option in group}

# Label columns that drawing reads, beside those of the transforms.
CORE_INPUTS = {
    "text": one_word,
    "logical_text": one_word,
    "language": one_word,
    "fallback_fonts": values.fallback_fonts,
    "font_file": one_word,
    "font_face": whole_number(0, 65535),
    "font_axes": values.axes,
    "font_weight": lambda words: values.number(one_word(words), None, 0, 10000),
    "image_mode": choice(*IMAGE_MODES),
    "noise_seed": whole_number(0, 2**64 - 1),
}
FIRST_COLUMNS = ("image_name", "text", "unicode_code_point", "font_file")
LAST_COLUMNS = ("family_name", "style_name", "postscript_name", "variable_font_weight")
CORE_COLUMNS = {
    *CORE_INPUTS,
    *FIRST_COLUMNS,
    *LAST_COLUMNS,
    "mask_name",
    "cluster_mask_name",
    "text_set",
    "writer",
    "alphabet",
    "look_alikes",
    "split",
    "image_split",
}
