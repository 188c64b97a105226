"""The options that belong to no transform: where output goes, what text, which fonts."""

import json
from functools import partial

from glyphmill import page
from glyphmill.distributions import Chance
from glyphmill.easing import AS_ASKED, EASED, LEGIBILITY
from glyphmill.font_library.options import FONTS
from glyphmill.options import Flag, Option, switch
from glyphmill.recipes import kinds
from glyphmill.recipes.design_options import DESIGN
from glyphmill.recipes.output_options import FILES, IMAGE_MODE, RUN
from glyphmill.recipes.page_options import PAGES
from glyphmill.system.assets import PACKAGE
from glyphmill.text import document_splits
from glyphmill.text.options import TEXT
from glyphmill.text.spans import checked
from glyphmill.value_types import SHARES, Choice, File, Folder, Number, Several, Switch, ValueType, Weights, Word
from glyphmill.values import FONT_DESCRIPTIONS, INK_BOX, Span, Spans

PRESETS = PACKAGE / "presets"
PRESET_NAMES = sorted(path.stem for path in PRESETS.glob("*.toml"))
_SEED = Number(int, 0, 2**64 - 1)
_OPTION_NAME = Word(convert=lambda name: name.replace("-", "_").lower())


def _axes(cell: str) -> str:
    """Such as 'opsz=14 wdth=100'."""
    for setting in cell.split():
        Number(None).parse([setting.partition("=")[2]])
    return cell


def _spans(cell: str, needed: str) -> Spans:
    """`needed` is the field that each must have, besides its start and end."""
    try:
        given = [Span(**span) for span in json.loads(cell)]
        spans = Spans(
            Span(
                int(start),
                int(end),
                str(file),
                int(face),
                Number(None).parse([str(weight)]),
                _axes(axes),
                styles.strip(),
                float(size),
            )
            for start, end, file, face, weight, axes, styles, size in given
        )
    except (TypeError, ValueError, AttributeError, RecursionError, OverflowError):
        spans = None
    if spans is None or not all(getattr(span, needed) and (span.weight or not span.file) for span in spans):
        raise ValueError(
            f"it takes a JSON list of objects with start, end and {needed}; a font has file, face, weight and axes"
        )
    return checked(spans)


RECIPE = [
    Option("preset", Choice(PRESET_NAMES), "Start from this bundled recipe. Any other flag changes it."),
    Option(
        "config", Word("FILE", hint=File().hint),
        "Read flags from this TOML file, whose keys are their names. It overrides the preset, and the command line "
        "overrides it.",
    ),
    Option("plugin", Several(File()), "Load transforms of your own from these Python files. Each adds its own flags."),
    Option(
        "chance", Weights(_OPTION_NAME, Number(Chance, 0, 1, "SHARE"), "blur=0.3"),
        "Apply a transform or a flag to only a share of the images. With blur=0.3, three images in ten are blurred.",
        can_be_off=True,
    ),
    switch(
        AS_ASKED, None,
        "Draw every value as it was given, even if the text cannot then be read. Without it, a value that would hide "
        "the text is weakened. Each row gets a measured legibility from 0 to 1.",
    ),
    kinds.KINDS,
    kinds.KIND_SHARES,
    Option(
        "random_seed", _SEED,
        "Fix all random choices, so that the same command writes the same files. Without it, a seed is chosen and "
        "recorded.",
        flag=Flag("-rsd"),
    ),
]  # fmt: skip
SPLIT = Option(
    "image_split",
    SHARES,
    "Put each image into train, validation or test by these shares, and name its part in the column image_split. All "
    "lines from one document of --corpus go to the same part.",
    can_be_off=True,
)
GROUPS = {
    "recipe": RECIPE,
    "text": [*TEXT, SPLIT],
    "fonts": FONTS,
    "pages": PAGES,
    "design": DESIGN,
    "output": RUN + FILES,
}
CORE_OPTIONS = {option.name: option for group in GROUPS.values() for option in group}
# For the commands that draw a stored dataset again.
MOVED_FILES = [
    Option("font_dir", Several(Folder()), "Look in these folders for fonts that have moved."),
    Option("image_dir", Several(Folder()), "Look in these folders for photos that have moved."),
    Option("plugin", Several(File()), "Load these plug-ins, with which the dataset was made."),
]

# Label columns that drawing reads, beside those of the transforms.
CORE_INPUTS: dict[str, ValueType] = {
    **dict.fromkeys(["text", "logical_text", "language"], Word()),
    "fallback_fonts": Word(convert=partial(_spans, needed="file")),
    "spans": Word(convert=partial(_spans, needed="styles")),
    "font_file": Word(),
    "font_face": Number(int, 0, 65535),
    "font_axes": Word(convert=_axes),
    "font_weight": Number(None, 0, 10000),
    "image_mode": IMAGE_MODE,
    "noise_seed": _SEED,
    AS_ASKED: Switch(),
    **dict.fromkeys([page.WIDTH, page.HEIGHT], Number(int, page.LEAST_SIDE, page.MAX_SIDE)),
    page.TEXTS: Word(convert=page.parse_texts),
    page.BLOCKS: Word(convert=page.parse_blocks),
}
FIRST_COLUMNS = ("image_name", "text", "unicode_code_point", "font_file")
LAST_COLUMNS = FONT_DESCRIPTIONS
CORE_COLUMNS = {
    *CORE_INPUTS,
    *FIRST_COLUMNS,
    *LAST_COLUMNS,
    "mask_name",
    "cluster_mask_name",
    "text_set",
    *document_splits.COLUMNS,
    "writer",
    kinds.COLUMN,
    "alphabet",
    "look_alikes",
    "split",
    "image_split",
    EASED,
    LEGIBILITY,
    *INK_BOX,
    *page.RECORD_COLUMNS,
}
