"""From the tree of boxes to the lists that a page's row holds: in pixels, and mirrored or turned as its script goes."""

import cmath
import math

from glyphmill.page import Block, Mark, PageText
from glyphmill.page_layout.box import SLACK, Box, NoRoom, Set
from glyphmill.page_layout.draft import Draft
from glyphmill.typesetting.line import MIDDLE

_FINEST = 0.8  # pixels of a stroke


class Flat:
    """Points are complex numbers, with y down."""

    def __init__(self, sheet: Box, page: Draft) -> None:
        self.texts, self.blocks = list[PageText](), list[Block]()
        self._sheet, self._em, self._is_vertical = sheet, page.em, page.is_vertical
        # Where 0, 0 lands, and where a step along a line and one across it lead.
        self._origin, self._along, self._across = 0j, 1 + 0j, 1j
        if page.is_vertical:
            goes_right = page.workshop.stock.script == "Mong"
            self._origin, self._along, self._across = (
                (0j, 1j, 1 + 0j) if goes_right else (sheet.height + 0j, 1j, -1 + 0j)
            )
        elif page.is_mirrored:
            self._origin, self._along = sheet.width + 0j, -1 + 0j
        self._turning = 1 if self._along * 1j == self._across else -1
        self._add(sheet, complex(sheet.width, sheet.height) / 2, 0, None)

    def _add(self, box: Box, centre: complex, angle: float, parent: int | None) -> None:
        """`centre` and `angle` are the box's on the sheet."""
        half, turn = complex(box.width, box.height) / 2, cmath.exp(-1j * math.radians(angle))
        if box.kind or box.marks or box.field_name or parent is None:
            corner = centre - half
            self.blocks.append(
                Block(
                    box.kind or "group", self._bounds(corner, centre + half), parent, box.field_name, box.row,
                    box.column, angle=self._turning * angle, marks=tuple(self._mark(own, corner) for own in box.marks),
                    overlaid=box.is_overlaid,
                )
            )  # fmt: skip
            parent = len(self.blocks) - 1
        if box.field_value:  # A frame or a cell may have taken over the field's name.
            self.blocks[parent] = self.blocks[parent]._replace(value=box.field_value)
        for own in box.texts:
            self.texts.append(self._text(own, centre - half * turn, turn, angle, parent))
        for child in box.children:
            middle = complex(child.x + child.width / 2, child.y + child.height / 2)
            self._add(child, centre + (middle - half) * turn, angle + child.angle, parent)

    def _text(self, own: Set, corner: complex, turn: complex, angle: float, block: int) -> PageText:
        y = own.y - MIDDLE * own.size * self._is_vertical
        for x in (own.x, own.x + own.width):  # A block that is turned may reach past the sheet.
            end = corner + complex(x, y) * turn
            if not (-SLACK <= end.real <= self._sheet.width + SLACK and 0 <= end.imag <= self._sheet.height):
                raise NoRoom(own.needed_by)
        point = self._point(corner + complex(own.x + own.anchor * own.width, y) * turn)
        anchor = 1 - own.anchor if self._along == -1 else own.anchor
        angle = self._turning * (angle + own.angle)
        em, room = own.size * self._em, own.room * self._em
        return PageText(own.text, point.real, point.imag, em, block, anchor, room, angle, cells=own.cells)

    def _mark(self, mark: Mark, corner: complex) -> Mark:
        points = [corner + complex(x, y) for x, y in zip(mark.points[::2], mark.points[1::2], strict=True)]
        is_a_path = mark.shape in ("line", "polygon")
        moved = [own for point in map(self._point, points) for own in (point.real, point.imag)] if is_a_path else None
        step = self._point(complex(*mark.step)) - self._point(0j)
        rows = mark.pattern.split()
        return mark._replace(
            points=tuple(moved) if moved else self._bounds(*points),
            width=mark.width and max(mark.width * self._em, _FINEST),
            dashes=tuple(max(own * self._em, 1) for own in mark.dashes),
            step=(step.real, step.imag),
            pattern=" ".join(map("".join, zip(*rows[::-1], strict=True))) if self._is_vertical else mark.pattern,
        )

    def _bounds(self, first: complex, second: complex) -> tuple[float, float, float, float]:
        a, b = self._point(first), self._point(second)
        return min(a.real, b.real), min(a.imag, b.imag), max(a.real, b.real), max(a.imag, b.imag)

    def _point(self, point: complex) -> complex:
        return (self._origin + self._along * point.real + self._across * point.imag) * self._em
