"""Keeping the slivers of `transforms/neighbours.py` from where a reader would take them for a part of the text."""

from typing import Any

from glyphmill.randomness import each_image

# A sliver of one of these is another bar, and makes 二 of 一.
_BARS = frozenset("一ーｰㅡ-‐‑–—―−_ـ־ ")


def settle_slivers(columns: dict[str, Any], count: int) -> None:
    """Vertical text has its next lines at the sides, and what is above and below it would be read."""
    if "neighbours" not in columns:
        return
    across, beside, directions = (
        list(each_image(columns.get(name), count)) for name in ("neighbours", "neighbours_beside", "direction")
    )
    for at, text in enumerate(columns["text"]):
        if _BARS.issuperset(text):
            across[at] = beside[at] = None
        elif directions[at] == "vertical" and across[at] is not None:
            across[at], beside[at] = 0.0, across[at]
    columns["neighbours"] = across
    if "neighbours_beside" in columns or "direction" in columns:
        columns["neighbours_beside"] = beside
