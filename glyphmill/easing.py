"""The columns that forbid easing, and that tell of it.

`eased` names the cells of a row that do not hold what was asked for. Only the rows of a design have it, since there the
user has asked for exact values.
"""

from collections import Counter
from collections.abc import Iterable

from glyphmill.errors import counted, some, warn

AS_ASKED, LEGIBILITY, EASED = "as_asked", "legibility", "eased"
REDRAWN = "redrawn"  # among its names: another row has taken the place of the first


def with_names(cell: str | None, names: Iterable[str]) -> str | None:
    return " ".join(sorted({*(cell or "").split(), *names})) or None


def warn_of(cells: Counter[str], total: int) -> None:
    """`cells` counts the filled cells of the column, among `total` images."""
    names = Counter[str]()
    for cell, images in cells.items():
        names.update(dict.fromkeys(cell.split(), images))
    if names:
        causes = some([f"{name} in {images:,}" for name, images in names.most_common()])
        warn(
            f"To keep the labels true, {cells.total():,} of {counted(total, 'image')} were eased or drawn from another "
            f"row: {causes}. The column `{EASED}` marks them, and --as_asked draws them as asked, where that can "
            "be done."
        )
