"""The options that make each image a whole page."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from glyphmill.distributions import Uniform
from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.font_library.options import FONTS
from glyphmill.options import Flag, Option
from glyphmill.system.assets import BUNDLED_PREFIX, PACKAGE, local
from glyphmill.text.options import SOURCES
from glyphmill.value_types import File, Folder, Word

TEMPLATES = PACKAGE / "templates"
TEMPLATE, PART = OF_A_KIND = ("template", "template_part")
_OF_A_TEMPLATE = Flag(needs=(TEMPLATE, None))
_PROSE = {"words_per_line": Uniform((4, 16)), "punctuation": 0.1, "case": ["sentence"]}
_PRINT = {"handwriting": 0.02, "display": 0.05, "italic": 0.1}

PAGES = [
    Option(
        TEMPLATE, File("FILE|NAME"),
        "Make each image a page, laid out by this TOML file or bundled template (see docs/templates.md). "
        "--em_size, --width or --size then sets its resolution.",
        can_be_off=True,
    ),
    Option(
        PART, Word("NAME"), "Use only the page of this name, from a template that holds several.",
        flag=Flag(needs=(TEMPLATE, None), dropped_by=[TEMPLATE, f"{TEMPLATE}=off"]), can_be_off=True,
    ),
    Option(
        "records", File(),
        "Fill the template's fields from this file, which has a record for each page. It is a CSV table, a JSON list "
        "or JSON Lines.",
        flag=_OF_A_TEMPLATE, can_be_off=True,
    ),
    Option(
        "mask_dir", Folder(),
        "Say where the `street` preset may put words. For each photo of --image_dir, this folder has an image of the "
        "same name, apart from the extension, which is light in those places.",
        flag=_OF_A_TEMPLATE, can_be_off=True,
    ),
]  # fmt: skip


def bundled_templates() -> list[str]:
    return sorted(path.stem for path in TEMPLATES.glob("*.toml"))


def template_file(named: str) -> Path:
    if named in (names := bundled_templates()):
        return TEMPLATES / f"{named}.toml"
    if not (path := local(named)).exists():
        hint = suggestion(named, names) or f" The bundled ones are {', '.join(names)}."
        raise GlyphmillError(f"--template: there is no file or bundled template {named}.{hint}")
    return path


def settle_pages(values: dict[str, Any], of_presets: Collection[str]) -> None:
    """For a recipe that has a template. Unless it says otherwise, its text is prose in plain print."""
    for name in ("table", "fonts_per_text", "text_shares", "long_tail"):
        if name in values and name not in of_presets:
            raise GlyphmillError(f"--{name} is for images of one text, and cannot go with --template.")
    if values.get("label_order") == "visual":
        raise GlyphmillError("--label_order visual cannot go with --template: a page's lines are in logical order.")
    if "text" in values.get("grid", ()) or "text" in values.get("tie", ()):
        raise GlyphmillError("A page has many texts, so text cannot be in a --grid or --tie with --template.")
    for name in ("equal_char", "fonts_per_text"):
        values.pop(name, None)
    if not of_presets and values.keys().isdisjoint(option.name for option in FONTS):
        values["font_favour"] = dict(_PRINT)
    if values.keys().isdisjoint(SOURCES):
        values |= _PROSE | values | {"words": [f"{BUNDLED_PREFIX}common"]}
