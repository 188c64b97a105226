"""What the title of a table's column stands for."""

import difflib
import re
from collections.abc import Collection

from glyphmill.easing import EASED, LEGIBILITY
from glyphmill.errors import warn
from glyphmill.options import Option
from glyphmill.recipes.core_options import CORE_COLUMNS, CORE_OPTIONS
from glyphmill.recipes.design_options import held_column, level_column
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import Pipeline
from glyphmill.text.titled_tables import folded
from glyphmill.value_types import Choice, Number
from glyphmill.values import BOOKKEEPING, FONT, INK_BOX, SPLITS, WRITER

# What drawing measures. A table that was copied from a dataset has these, and they are measured again.
MEASURED = re.compile("|".join([LEGIBILITY, *INK_BOX, "image_width_resolution", BOOKKEEPING]))
FILES = ("image_name", "mask_name", "cluster_mask_name")
_CHECKED = {  # besides those that drawing reads
    "image_split": Option("image_split", Choice(SPLITS)),
    WRITER: Option(WRITER, Number(int, 0, 10**17)),
    "language": CORE_OPTIONS["language"],
}
_LIKENESS, _MOST_ADVISED = 0.75, 100


class Titles:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        # Those that may differ from row to row.
        self.flags = {option.name: option for own in pipeline for option in own.flags if not option.is_path}
        self.columns = column_options(pipeline) | _CHECKED  # those whose cells are parsed
        self.of_transforms = {name for transform in pipeline for name in transform.own_columns}
        self.known = {FONT, *CORE_COLUMNS, *self.of_transforms, *self.flags}

    def is_read(self, title: str) -> bool:
        return title in self.known and title not in (*FILES, EASED) and not MEASURED.fullmatch(title)

    def is_the_users(self, title: str) -> bool:
        return title not in self.known and not MEASURED.fullmatch(folded(title))

    def flag_of(self, title: str) -> Option | None:
        """By its name, or by that of its column."""
        return self.flags.get(title) or next((own for own in self.flags.values() if own.column == title), None)

    def column_of(self, title: str) -> str:
        return flag.column if (flag := self.flag_of(title)) else "font_file" if title == FONT else title

    def warn_of_slips(self, table: str, own: Collection[str]) -> None:
        """Of the user's own columns that may have been meant as ours."""
        options, factors = all_options(self._pipeline), {FONT, *self.flags, *self.columns}
        for title in list(own)[:_MOST_ADVISED]:
            if folded(title) in options:
                warn(f"{table}: {title} is kept as a column of your own. As a flag, it is the same for all rows.")
            elif not title.endswith((level_column(""), held_column(""))):
                for close in difflib.get_close_matches(folded(title), factors, 1, _LIKENESS):
                    warn(f"{table}: {title} is kept as a column of your own, and is not drawn. Did you mean {close}?")
