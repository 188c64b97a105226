"""Draw a stored dataset again from its label table, exactly as it was or with some values changed."""

from glyphmill.cli.parser import Parser, add_options
from glyphmill.cli.progress import ProgressReport
from glyphmill.dataset.sources.replay import RENDER_OPTIONS
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.sampling.changes import settable, why_not_settable
from glyphmill.synthesizer import render_dataset


def run(words: list[str]) -> int:
    parser = Parser("glyphmill render", __doc__, "DATASET [FLAGS]")
    parser.advice = _instead_of
    parser.add_argument("dataset", metavar="DATASET", help="The folder that holds manifest.json, or its shards.")
    parser.add_argument(
        "--set",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=VALUE",
        help="Give a flag or a label column this value in every row: rotation=0, rotation=-10 10, "
        "background=image, font=caveat.ttf, blur=off.",
    )
    add_options(parser, RENDER_OPTIONS.values())
    options = vars(parser.read(words))
    dataset, settings = options.pop("dataset"), options.pop("set")
    changes: dict[str, str] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if equals:
            changes[name] = value
        elif changes:
            changes[next(reversed(changes))] += f" {setting}"  # the second bound of a range
        else:
            raise GlyphmillError(f"--set takes NAME=VALUE, such as rotation=0, not {setting!r}.")
    with ProgressReport(options.get("silent", False)) as report:
        written = render_dataset(dataset, changes, report, **options)
    all_as_stored = not (changes or written.already_there or written.new.differing)
    report.finish(written, ", all as stored" * all_as_stored)
    return 0


def _instead_of(name: str) -> str:
    """For a flag of a recipe, which `render` does not have."""
    pipeline = load_pipeline()
    name = next((own.name for own in all_options(pipeline).values() if own.flag.alias == f"-{name}"), name)
    if name in settable(pipeline):
        return f" To change the pictures, use --set {name}=VALUE."
    return why_not_settable(name)
