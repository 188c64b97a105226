"""The options of a recipe under their headings, as the help, the docs and the studio list them."""

from dataclasses import replace

from glyphmill.options import Option
from glyphmill.recipes.core_options import GROUPS
from glyphmill.recipes.transform_files import Pipeline, Transform

STAGE_TITLES = {
    "layout": "spacing and lines",
    "frame": "size and position",
    "outline": "shape of the letters",
    "sheet": "paper of a page",
    "ink": "ink",
    "paint": "colours, textures and backgrounds",
    "image": "light, blur and noise",
}


def grouped_options(pipeline: Pipeline) -> dict[str, list[Option]]:
    groups = {title: list(options) for title, options in GROUPS.items()}
    for stage, title in STAGE_TITLES.items():
        groups[title] = [option for transform in pipeline if transform.stage == stage for option in _flags(transform)]
    return groups


def _flags(transform: Transform) -> list[Option]:
    """A plug-in's first flag may say only how much, so its summary is put before it to say of what."""
    if transform.is_shipped or transform.switch:
        return transform.flags
    first = [replace(option, help=f"{transform.summary} {option.help}".strip()) for option in transform.flags[:1]]
    return first + transform.flags[1:]
