"""A table, with or without rules."""

from collections.abc import Sequence
from dataclasses import replace

from glyphmill.page import Mark
from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.blocks.lists import ROW_KEYS, entries_of
from glyphmill.page_layout.blocks.stacks import levelled, shared_out, without_width
from glyphmill.page_layout.box import Box, NoRoom, Room
from glyphmill.page_layout.content import content_of
from glyphmill.page_layout.keys import FIT, length, number, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.laying import lay
from glyphmill.page_layout.marks import STROKES, THICKNESS, line, tint
from glyphmill.page_layout.records import Scope

_CELL_LINES = 3
_WIDEST_FIT = 0.45  # of the table


@kind(
    "table", {"rules": "none", "gutter": [1, 1.6]},
    **ROW_KEYS, columns=keys.blocks, heading_style=keys.style, stroke=word(*STROKES), thickness=number(float, 0.01, 1),
    rules=word("none", "head", "rows", "columns", "grid", "frame"), gap=length(), gutter=length(),
    stripes=number(float, 0, 0.4),
)  # fmt: skip
def table(block: Block, room: Room) -> Box | None:
    entries = entries_of(block, (3, 8))
    # A column is there if any of the entries would have it.
    merged = {name: own for entry in entries if isinstance(entry.data, dict) for name, own in entry.data.items() if own}
    columns = replace(block, scope=Scope(merged, False, outer=block.scope)).children("columns")
    cells = {id(column): [_cell(column, entry) for entry in entries] for column in columns}
    columns = [own for own in columns if not own.more and any(map(_shows_something, cells[id(own)]))]
    if not columns:
        return None
    rows = [list(row) for row in zip(*(cells[id(own)] for own in columns), strict=True)]
    headings = [_heading(own, block) for own in columns]
    has_head, rules = any(headings), block["rules"]
    lines: list[Sequence[Block | None]] = [headings, *rows] if has_head else [*rows]

    gutter = block.length("gutter", room.width)
    edge = gutter / 2 if rules in ("columns", "grid", "frame") or block["stripes"] else 0
    gap = block.length("gap", room.height, 0.0 if rules == "none" else 0.35)
    free = room.width - 2 * edge - gutter * (len(columns) - 1)
    wanted = [_width(own, [row[at] for row in lines], free) for at, own in enumerate(columns)]
    widths = shared_out(wanted, free)
    starts = [edge + sum(widths[:at]) + gutter * at for at in range(len(widths))]
    width = starts[-1] + widths[-1] + edge
    borders = [0, *(start - gutter / 2 for start in starts[1:]), width]

    whole, tops = Box("table", width, 0), [0.0]
    for number_of_row, row in enumerate(lines):
        clear = max(gap, 0.35 if number_of_row <= has_head and rules != "none" else 0)
        boxes = [lay(without_width(own), Room(most)) if own else None for own, most in zip(row, widths, strict=True)]
        height = clear + (levelled(present).height if (present := list(filter(None, boxes))) else block.look.size)
        made = []
        for at, box in enumerate(boxes):
            cell = Box("cell", borders[at + 1] - borders[at], height, borders[at], whole.height)
            cell.row, cell.column = len(tops) - 1, at
            made.append(_holding(cell, box, starts[at] - borders[at], clear / 2))
        try:
            Box("", width, height, y=whole.height, children=made).check_height(room.height)
        except NoRoom as lack:
            if lack.needed_by or number_of_row <= has_head:
                raise
            continue
        whole.children += made
        whole.height += height
        tops.append(whole.height)
    if darkness := block["stripes"]:
        whole.marks += [
            tint(width, foot - top, darkness, top) for top, foot in zip(tops[::2], tops[1::2], strict=False)
        ]
    whole.marks += _rules(block, borders, tops, has_head)
    return whole


def _cell(column: Block, entry: Scope) -> Block:
    column.page.spend()
    cell = replace(column, scope=entry, memo={})
    cell.keys = {"max_lines": _CELL_LINES, **column.keys} if column.node.has_given_text else column.keys
    return cell


def _shows_something(cell: Block) -> bool:
    return cell.node.kind != "line" or bool(content_of(cell))


def _heading(column: Block, table: Block) -> Block | None:
    outer = replace(column, scope=table.scope, look=column.look._replace(cells=table.look.cells))
    outer = outer.styled(table.keys["heading_style"]) if "heading_style" in table else outer
    return outer.child("heading")


def _width(column: Block, cells: Sequence[Block | None], free: float) -> float | None:
    if column["width"] != FIT:
        return column.length("width", free, None)
    room = Room(max(_WIDEST_FIT * free, 0), is_snug=True)
    return max((box.width for own in cells if own and (box := lay(own, room))), default=1) + 0.01


def _holding(cell: Box, box: Box | None, x: float, y: float) -> Box:
    if box:
        box.x, box.y = box.x + x, box.y + y
        cell.children.append(box)
        if box.kind == "line":
            cell.field_name, box.kind, box.field_name = box.field_name, "", ""
    return cell


def _rules(block: Block, borders: Sequence[float], tops: Sequence[float], has_head: bool) -> list[Mark]:
    rules, pen = block["rules"], (block.get("thickness", THICKNESS), block.get("stroke", "solid"))
    outer = {tops[0], tops[int(has_head)], tops[-1]}
    across = {"none": (), "rows": tops, "grid": tops}.get(rules, sorted(outer))
    down = {"columns": borders, "grid": borders, "frame": (borders[0], borders[-1])}.get(rules, ())
    marks = [line(block, (borders[0], y), (borders[-1], y), *pen) for y in across]
    return marks + [line(block, (x, tops[0]), (x, tops[-1]), *pen) for x in down]
