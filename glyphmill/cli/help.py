"""`glyphmill --help`: a short overview, and the flags, topics and presets that `--help WORD` asks for."""

import re
import shutil
import textwrap
from collections.abc import Sequence

from glyphmill.cli.parser import explained
from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.exporting.options import FORMATS
from glyphmill.options import Option
from glyphmill.recipes.core_options import GROUPS, PRESET_NAMES, PRESETS
from glyphmill.recipes.finding_options import OptionFinder
from glyphmill.recipes.flag_examples import example_of
from glyphmill.recipes.option_groups import STAGE_TITLES, grouped_options
from glyphmill.recipes.transform_files import Pipeline

_IN_FULL, _BY_NAME, _WIDEST = 5, 12, 100
# The heading of each topic's flags. The outline stage has another name here, since --outline is a flag.
TOPICS = {title: title for title in GROUPS} | {
    "shape" if stage == "outline" else stage: title for stage, title in STAGE_TITLES.items()
}
_COMMANDS = {
    "studio [FLAGS]": "make a recipe (a set of flags) by eye, in the browser",
    "preview [FLAGS]": "draw one sheet of samples, to try flags out",
    "fit FOLDER": "adapt a preset to resemble your own images",
    "labels [FLAGS]": "write only the label table, to edit for --table",
    "report DATASET": "show a dataset's images and statistics on an HTML page",
    "export DATASET": "convert it: --to huggingface, paddleocr, yolo and more",
    "render DATASET": "draw it again, with changes such as --set blur=off",
    "score DATASET FILE": "measure the accuracy of a model's predictions",
    "verify DATASET": "find its missing or damaged files",
    "merge DATASET...": "join datasets or shards into one",
    "alphabets": "list the bundled alphabets",
    "fonts ...": "download, build, audit or list fonts",
}
_FIRST_FLAGS = {
    "--preset NAME": "start from one of the presets",
    "--count N": "make N images (in the meta presets, N of each class)",
    "--text TEXT...": "draw these texts",
    "--dict ALPHABET...": "draw the characters of these alphabets",
    "--language CODE": "draw words of this language, such as en, ar or hi",
    "--font_dir DIR": "use your own fonts instead of the bundled ones",
    "--size N": "make the images N pixels high",
    "--rotation X [X]": "turn the text by X degrees, or between two bounds",
    "--background KIND": "put a colour, noise or a photo (image) behind it",
    "--output_boxes": "also write the boxes of lines, words and letters",
    "--output_subdir NAME": "write the dataset to out/NAME",
    "--random_seed N": "make the same images every time",
}
VALUES = """\
Where a flag takes `X [X]`, one number is used for every image, and two are the bounds between which each image gets a \
random value. Such a flag also takes a distribution in quotes: 'normal(0,10)', 'normal(0,10,-20,20)', \
'loguniform(0.5,4)', 'ramp(0,45)', 'steps(0,90,7)' or 'choice(0:3,15,30)', in which 3 is a weight. Colours, names, \
--text and --font take choice too. Where no bound is named, it is a million.

To turn off what a preset turns on, give the value `off`, as in --blur off. For a flag that takes no value, give \
--no_NAME.

An em is the nominal size of the font, about the height of a line of text. A canvas pixel is an em divided by \
--font_size. A share is a fraction from 0 to 1."""


def overview(pipeline: Pipeline) -> str:
    """Two screens, and then the flags of the user's own transforms."""

    def table(rows: dict[str, str]) -> str:
        return "\n".join(f"  {name:22}{meaning}" for name, meaning in rows.items())

    def listed(names: Sequence[str]) -> str:
        return textwrap.fill(", ".join(names), 80, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)

    own = {option.name for transform in pipeline if not transform.is_shipped for option in transform.flags}
    options = (option for group in grouped_options(pipeline).values() for option in group if option.name in own)
    screens = f"""\
usage: glyphmill [COMMAND] [FLAGS]

glyphmill makes labelled images of characters, words, lines and pages from
fonts, in any script. With flags and no command, it writes a dataset:

  glyphmill --dict hiragana --count 1000 --rotation -30 30

Commands, each with its own --help:
{table(_COMMANDS)}

The flags to begin with:
{table(_FIRST_FLAGS)}

Presets, which are ready-made recipes:
{listed(PRESET_NAMES)}

`glyphmill --help WORD` finds the other flags by what they do: try --help tilt
or --help bounding box. WORD can also be a preset, or one of these topics:
{listed([*TOPICS, "values", "presets", "all"])}
`glyphmill --version` prints the version."""
    return "\n\n".join([screens, *(_entry(option, pipeline) for option in options)])


def help_on(words: str, pipeline: Pipeline) -> str:
    """A whole topic, or else the preset, the flags and the commands that these words describe."""
    groups, name = grouped_options(pipeline), words.lower()

    def group(title: str) -> str:
        return "\n".join([f"{title}:", *(_entry(option, pipeline) for option in groups[title])])

    if name in TOPICS:
        return group(TOPICS[name]) + "\n\nTo get and check fonts, see `glyphmill fonts --help`." * (name == "fonts")
    if name == "values":
        return _wrapped(VALUES)
    if name == "presets":
        return "\n".join(map(_preset, PRESET_NAMES))
    if name == "all":
        return "\n\n".join([overview(pipeline), _wrapped(VALUES), help_on("presets", pipeline), *map(group, groups)])
    found = OptionFinder(pipeline).find(words)
    parts = [_preset(name)] if name in PRESET_NAMES else []
    found = [option for option in found if not (parts and option.name == "preset")]
    parts += [_entry(option, pipeline) for option in found[:_IN_FULL]]
    if others := found[_IN_FULL:][:_BY_NAME]:
        parts.append(_wrapped(f"These match less well: {' '.join(f'--{option.name}' for option in others)}"))
    parts += [f"See `glyphmill {command} --help`." for command in _commands_for(name)]
    if not parts:
        known = [*TOPICS, *PRESET_NAMES, *(usage.split()[0] for usage in _COMMANDS)]
        raise GlyphmillError(
            f"No flag matches {words!r}.{suggestion(name, known)} Try another word for it, "
            f"or a topic: {', '.join(TOPICS)} or all."
        )
    return "\n\n".join(parts)


def _entry(option: Option, pipeline: Pipeline) -> str:
    names = ", ".join(filter(None, [f"--{option.name}", option.flag.alias]))
    lines = [names if option.is_switch else f"{names}  {option.metavar}", _wrapped(explained(option), "    ")]
    if example := example_of(option, pipeline):
        lines.append(f"    Example: {example}")  # on one line, to be pasted
    return "\n".join(lines)


def _preset(name: str) -> str:
    """It is described by the first line of its file."""
    comment = (PRESETS / f"{name}.toml").read_text("utf-8").splitlines()[0].removeprefix("# ")
    return f"--preset {name}\n{_wrapped(comment, '    ')}"


def _commands_for(word: str) -> list[str]:
    """Those whose line in the overview has the word, or that write a format of that name."""
    lines = {usage.split()[0]: meaning for usage, meaning in _COMMANDS.items()}
    lines["export"] += " " + " ".join(FORMATS)
    word = word.replace(" ", "")
    return [command for command, line in lines.items() if len(word) > 3 and word in re.findall(r"[\w-]+", line.lower())]


def _wrapped(text: str, indent: str = "") -> str:
    width = max(20, min(shutil.get_terminal_size().columns - 1, _WIDEST))
    wrapper = textwrap.TextWrapper(width, indent, indent, break_on_hyphens=False, break_long_words=False)
    return "\n\n".join(map(wrapper.fill, text.split("\n\n")))
