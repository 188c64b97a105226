"""How a stretch of text is set, besides its font."""

from typing import NamedTuple

from glyphmill.outline import Metrics, Outline, Points

_PIVOT = 0.3  # em. A slanted letter keeps its place at this height, so it leans evenly on both neighbours.
_LEAST_MATCH, _MOST_MATCH = 0.75, 1.5


class Look(NamedTuple):
    size: float = 1  # a factor
    shear: float = 0  # a slope; positive leans right
    rise: float = 0  # of the baseline, in em
    broad_pen: bool = False  # which is how centre lines are made bold
    underline: bool = False
    strike: bool = False
    made_by: str = ""  # "print" or "hand", where a text has both
    borrowed: bool = False  # from another font, into the same hand

    def of_points(self, points: Points) -> Points:
        """From a glyph's own origin, as the font has them."""
        moved = points * self.size
        moved[:, 0] += self.shear * (moved[:, 1] - _PIVOT)
        return moved

    def of_glyph(self, glyph: Outline) -> Outline:
        glyph = glyph._replace(points=self.of_points(glyph.points), glyph_size=glyph.glyph_size * self.size)
        if not glyph.traced:
            return glyph
        nibs = glyph.notes["nibs"].copy()
        nibs["room"] *= self.size
        nibs["bold"] = self.broad_pen
        return glyph._replace(notes={**glyph.notes, "nibs": nibs})

    def of_offset(self, x: float, y: float) -> tuple[float, float]:
        """Of a glyph from the pen, such as a mark's."""
        return (x + self.shear * y) * self.size, y * self.size


PLAIN = Look()


def matching_size(font: Metrics, other: Metrics) -> float:
    """At which its small letters are about as high as the other's. Hands differ much in how small they are in an em."""
    return min(max(other.x_height / font.x_height, _LEAST_MATCH), _MOST_MATCH)
