"""The marks that several kinds of block make, in the ink of the block's style."""

from glyphmill.page import Mark
from glyphmill.page_layout.block import Block
from glyphmill.values import Colour

THICKNESS = 0.06
STROKES = ("solid", "dashed", "dotted", "double")


def line(
    block: Block, start: tuple[float, float], end: tuple[float, float], width: float = THICKNESS, stroke: str = "solid"
) -> Mark:
    mark = Mark("line", (*start, *end), width, ink_of(block))
    if stroke == "double":
        gap = 2 * width + 0.08
        x, y = (0.0, gap) if start[1] == end[1] else (gap, 0.0)
        points = start[0] - x / 2, start[1] - y / 2, end[0] - x / 2, end[1] - y / 2
        return mark._replace(points=points, copies=2, step=(x, y))
    dot = max(width, 0.08)
    return mark._replace(dashes={"dashed": (0.42, 0.2), "dotted": (dot, 2.5 * dot)}.get(stroke, ()))


def frame(block: Block, left: float, top: float, right: float, bottom: float, width: float = THICKNESS) -> Mark:
    return Mark("box", (left, top, right, bottom), width, ink_of(block))


def tint(width: float, height: float, darkness: float, top: float = 0) -> Mark:
    return Mark("box", (0, top, width, top + height), colour=Colour(*[round(255 * (1 - darkness))] * 3))


def ink_of(block: Block) -> Colour | None:
    """None for the page's own."""
    return colour if isinstance(colour := block.look.cells.get("stroke_fill"), Colour) else None
