"""A paragraph: of the page's running prose, or of a text that is given."""

import math
from dataclasses import replace

from glyphmill.page_layout import keys
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, NoRoom, Room
from glyphmill.page_layout.content import cased, content_of, names_its_text
from glyphmill.page_layout.draft import MOST_MEASURED
from glyphmill.page_layout.keys import FILL, TEXT_KEYS, Key, length, number
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.measuring import Passage, measured
from glyphmill.page_layout.setting import Row, box_of, fits, lines_within, needed_by, passages_of, rows_of, text_box
from glyphmill.page_layout.wrapping import Line
from glyphmill.text.sources.corpus.hyphenation import HYPHEN
from glyphmill.text.unicode import line_breaks, pattern

PARAGRAPH_KEYS: dict[str, Key] = {
    **TEXT_KEYS,
    "lines": number(int, 1, 1_000, FILL),
    "indent": length(),
    "hyphenate": keys.switch,
}
_LINES_WITHOUT_A_FOOT, _TRIES = 12, 12
_SENTENCE_END = r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*(?= |$)|[。！？][\p{Pe}\p{Pf}]*"


@kind("paragraph", {"lines": [3, 8]}, **PARAGRAPH_KEYS)
def paragraph(block: Block, room: Room) -> Box | None:
    indent = 0 if "goes on" in block.memo else block.length("indent", room.width) / block.look.size
    if not names_its_text(block):
        return _of_prose(block, room, indent)
    if not ((content := content_of(block)) and (passages := passages_of(block, content))):
        return None
    size = block.look.size
    rows = block.memo.get("goes on") or rows_of(
        block, passages, room.width / size, indent, 0, _hyphen(block, passages[0])
    )
    count = int(min(lines_within(block, passages, room.height / size), len(rows)))
    is_whole = count == len(rows) <= block.get("max_lines", count)
    if not ((is_whole or room.may_split) and all(fits(row, room.width / size) for row in rows)):
        return text_box(block, room._replace(may_split=False), content, "paragraph", math.inf)
    if not count:
        raise NoRoom(needed_by(block, content))
    box = box_of(block, room, rows[:count], size, "paragraph", content)
    box.rest = replace(block, memo=block.memo | {"goes on": rows[count:]}) if rows[count:] else None
    return box


def _of_prose(block: Block, room: Room, indent: float) -> Box | None:
    page, look = block.page, block.look
    wanted = block.memo.get("goes on") or block.anew("lines", 1)
    wanted = wanted if wanted != FILL else math.inf if room.height != math.inf else _LINES_WITHOUT_A_FOOT
    width, guess = room.width / look.size, ("ems in a character", look.font, *look.cells.items())
    if (count := min(wanted, room.height / look.size // look.leading)) < 1 or width <= indent + 1:
        raise NoRoom
    for _ in range(_TRIES):
        enough = int((count + 0.6) * width / page.memo.get(guess, 0.42) * 1.04) + 8
        text, spans = page.prose.peek(min(enough, MOST_MEASURED))
        shown = cased(text, block)
        shown = shown if len(shown) == len(text) else text  # Places in it must be those of the prose.
        if (passage := measured(page, look, shown, spans)) is None:
            page.prose.take(len(text))
            continue
        page.memo[guess] = max(passage.width / len(text), 0.1)
        rows = rows_of(block, [passage], width, indent, 0, _hyphen(block, passage))
        if not (count := int(min(count, lines_within(block, [passage], room.height / look.size)))):
            raise NoRoom
        if len(rows) <= count:  # The text ran out, and the next guess is better.
            continue
        if long := next((row for row in rows[:count] if not fits(row, width)), None):
            if long is rows[0]:
                page.prose.take(long.line.stop)
                continue
            count = wanted = rows.index(long)
        rows, goes_on = rows[:count], room.may_split and count < wanted
        rows[-1] = rows[-1] if count < wanted else _ended(rows[-1], block)
        page.prose.take(rows[-1].line.stop)
        box = box_of(block, room, rows, look.size, "paragraph")
        box.rest = replace(block, memo={"goes on": wanted - count}) if goes_on else None
        return box
    return None


def _ended(row: Row, block: Block) -> Row:
    """A last line stops short, after a sentence if one ends in it."""
    passage, (start, stop, _, is_broken) = row.passage, row.line
    text = passage.text[start:stop]
    ends = [found.end() for found in pattern(_SENTENCE_END).finditer(text)]
    ends = ends or line_breaks(text, block.page.language)[: -1 if is_broken else None]
    if not ends:
        return row._replace(is_last=True)
    stop = start + len(text[: block.page.dice.one_of(ends)].rstrip())
    return row._replace(line=Line(start, stop, passage.reached[stop] - passage.reached[start]), is_last=True)


def _hyphen(block: Block, passage: Passage) -> float:
    """Its width, or 0 where no word is to be broken."""
    if not block["hyphenate"] or "fallback_fonts" in passage.cells:
        return 0
    alone = measured(block.page, block.look, HYPHEN)
    is_same_font = alone and alone.cells.get("font_file") == passage.cells.get("font_file")
    return alone.width if alone and is_same_font else 0
