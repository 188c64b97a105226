from glyphmill.outline import Outline


def transform(outline: Outline, grid: int = 8, tie: float = 1.5) -> Outline:
    """Move the points onto a grid, and widen the text."""
    return outline.moved((outline.points * grid).round() / grid * [tie, 1])
