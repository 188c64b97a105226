"""The options of a recipe under their headings, as the help, the docs and the studio list them."""

from dataclasses import replace

from glyphmill.options import Option
from glyphmill.recipes.core_options import GROUPS
from glyphmill.recipes.transform_files import Pipeline

STAGE_TITLES = {
    "layout": "setting words and lines",
    "frame": "size and position",
    "outline": "shape, on the anchor points",
    "sheet": "how the sheet of a page lies",
    "ink": "ink",
    "paint": "colours, textures and backgrounds",
    "image": "finished image",
}


def grouped_options(pipeline: Pipeline) -> dict[str, list[Option]]:
    groups = {title: list(options) for title, options in GROUPS.items()}
    for stage, title in STAGE_TITLES.items():
        groups[title] = []
        for transform in (transform for transform in pipeline if transform.stage == stage):
            # A lone value says how much; the transform's summary says of what.
            lead = transform.summary if not transform.switch and transform.stage != "paint" else ""
            for position, option in enumerate(transform.flags):
                leads = position == 0 and (len(transform.flags) == 1 or transform.stage == "ink" or transform.plugin)
                groups[title].append(replace(option, help=f"{lead} {option.help}".strip()) if leads else option)
    return groups
