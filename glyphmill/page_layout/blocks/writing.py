"""A sheet that one hand writes on. Its blocks are laid out as print, and each line then goes where the hand puts it."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glyphmill.drawing.identity.heights import has_small_letters
from glyphmill.outline import Complex, as_complex, as_points, corners
from glyphmill.page import NOT_INHERITED, Mark
from glyphmill.page_layout import keys, rulings
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.blocks.stacks import stack
from glyphmill.page_layout.box import Box, NoRoom, Room, Set
from glyphmill.page_layout.content import cased
from glyphmill.page_layout.keys import length, number, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.margins import MARGIN_KEYS, margins_of
from glyphmill.page_layout.measuring import measured
from glyphmill.page_layout.styles import Look
from glyphmill.transforms.hand_crowding import REACH
from glyphmill.typesetting.line import MIDDLE
from glyphmill.value_types import Alternatives, Rgb
from glyphmill.values import Colour

_BLUE, _RED = Colour(150, 175, 215), Colour(225, 120, 130)
_MOST_CROWDED, _OF_THE_MARGIN = 0.4, 0.7  # what the last letters of a line lose; how far into the margin it runs
_FOOT, _AT_THE_FOOT = 0.3, 0.22  # the share of the lines that crowd there, and what the last loses of its pitch
_ABOVE_THE_RULE, _OFF_THE_MARGIN = 0.05, 0.3  # in the pitch
_WITHOUT_SMALL_LETTERS = 0.72  # Such lines are dense from top to foot, and must keep further apart.
_LEAST_HEIGHT, _SPARE = 0.5, 0.15  # em: of a line's ink; for letters that are taller than the sample's


class _Hand(NamedTuple):
    look: Look  # Its ink is as high as the template asks, and its leading no less than print would keep.
    stretch: float  # how much longer it writes than its lines are measured
    ascent: float  # in ems of the page
    descent: float


class _Lines(NamedTuple):
    """For each baseline as it was laid out: where it now starts, how it rises, and the size of its letters."""

    laid: Sequence[float]
    x: Sequence[float]
    y: Sequence[float]
    slope: Sequence[float]
    size: Sequence[float]
    scale: float  # along the lines
    edge: float  # which no line passes

    def at(self, values: Sequence[float], y: float) -> float:
        return float(np.interp(y, self.laid, values))

    def point(self, x: float, y: float) -> complex:
        beyond = y - min(max(y, self.laid[0]), self.laid[-1])
        x *= self.scale
        return complex(self.at(self.x, y) + x, self.at(self.y, y) + beyond - self.at(self.slope, y) * x)


@kind(
    "writing",
    {"leading": 1.4, "margin": 2},
    blocks=keys.blocks, gap=length(), **MARGIN_KEYS,
    ruling=word(*rulings.RULINGS), margin_line=keys.switch,
    **dict.fromkeys(["ruling_color", "margin_color"], keys.chosen(Alternatives(Rgb()))),
    fullness=number(float, 0.2, 1.5), slope=number(float, -10, 10), drift=number(float, 0, 1),
    crowding=number(float, 0, 1),
)  # fmt: skip
def writing(block: Block, room: Room) -> Box:
    if room.height == math.inf:
        raise block.page.mistake(block.node.place, "a writing needs a height. Give it one, or give the page an aspect")
    pitch = _pitch(block)
    top, bottom, start, end = margins_of(block, room.width, room.height, pitch)
    hand, crowding = _hand(block), block.get("crowding", 0)
    # A writer who crowds runs into the margin, and takes more onto a line than it has room for.
    width = room.width - start - end * (1 - _OF_THE_MARGIN * crowding)
    scale = hand.stretch / (1 + crowding * _MOST_CROWDED * REACH / 2)
    places = _baselines(block, complex(start, top + pitch), width, room.height - max(bottom, hand.descent), hand)
    inner, step = replace(block, look=hand.look), hand.look.size * hand.look.leading
    body = stack(inner, Room(width / scale, (len(places) + 0.5) * step), is_full=False)

    whole, edge = Box("writing", room.width, room.height), max(start - _OFF_THE_MARGIN * pitch, 0)
    if body and (laid := sorted({round(y, 3) for y in _baselines_in(body)})):
        steps = np.maximum(np.rint(np.diff([laid[0] % step, *laid]) / step), [0] + [1] * (len(laid) - 1))
        taken = {y: places[at] for y, at in zip(laid, steps.cumsum().astype(int), strict=True) if at < len(places)}
        if _keep_above(body, max(taken, default=-1)):
            x, y, slope, size = zip(*taken.values(), strict=True)
            _move(body, 0j, _Lines(list(taken), x, y, slope, size, scale, start + width), hand, block)
            whole.children.append(body)
    whole.marks += rulings.ruling(
        block["ruling"], block.get("ruling_color", _BLUE), *room[:2], top + pitch, pitch, edge
    )
    if block["margin_line"]:
        whole.marks.append(rulings.margin_line(block.get("margin_color", _RED), room.height, edge, pitch))
    return whole


def _pitch(block: Block) -> float:
    return block.look.size * block.look.leading


def _hand(block: Block) -> _Hand:
    """From a trial line. What must be eased in that is eased in all, so that they stay those of one writer."""
    page, sample = block.page, cased(block.page.workshop.stock.specimen, block)
    if (passage := measured(page, block.look, sample)) is None:
        raise NoRoom
    (ink,) = page.workshop.measurer.extents(page.row, [(sample, passage.cells)])
    high, low = (MIDDLE + ink.right, -MIDDLE - ink.left) if page.is_vertical else (-ink.top, ink.bottom)
    fullness = block.get("fullness", 0.85) * (1 if has_small_letters(sample) else _WITHOUT_SMALL_LETTERS)
    size = fullness * _pitch(block) / max(high + low, _LEAST_HEIGHT)
    leading = max(_pitch(block) / size, passage.ascent + passage.descent + _SPARE)
    eased = {name: value for name, value in ink.eased.items() if name not in NOT_INHERITED}
    look = block.look._replace(size=size, leading=leading, cells=block.look.cells | eased)
    return _Hand(look, ink.length / passage.width, high * size, low * size)


def _baselines(block: Block, first: complex, width: float, foot: float, hand: _Hand) -> list[tuple[float, ...]]:
    """All that the paper has room for: the x and y at which each starts, its slope, and the size of its letters."""
    dice, pitch, drift = block.page.dice, _pitch(block), block.get("drift", 0)
    is_ruled = block.get("ruling", "none") != "none"
    slope = 0 if is_ruled else math.tan(math.radians(block.get("slope", 0)))
    # Two lines part or close in by a small share of the pitch, however long they are.
    turn, creep = drift * pitch / width * (0.12 if is_ruled else 0.3), drift * dice.between(-0.04, 0.1) * pitch
    above = (pitch - hand.ascent + hand.descent) / 2 if block.page.is_vertical else _ABOVE_THE_RULE * pitch
    y, rise, places = max(first.imag, hand.ascent) + max(slope, 0) * width, 0.0, list[tuple[float, ...]]()
    while y - min(slope + rise, 0) * width <= foot or not places:
        lowness = max((y - first.imag) / max(foot - first.imag, pitch) - (1 - _FOOT), 0) / _FOOT
        squeeze = 1 - _AT_THE_FOOT * block.get("crowding", 0) * lowness
        x = first.real + drift * dice.between(-0.1, 0.3) * pitch + (0 if block["margin_line"] else creep * len(places))
        lift = above + pitch * drift * dice.between(-0.06, 0.06)
        places.append((max(x, first.real / 2), y - lift, slope + rise, squeeze * (1 - drift * dice.between(0, 0.1))))
        rise = rise * (0 if is_ruled else 0.8) + turn * dice.between(-1.0, 1.0)
        y += pitch * (1 if is_ruled else squeeze * (1 + drift * dice.between(-0.05, 0.2)))
    return places


def _baselines_in(box: Box, top: float = 0) -> Iterator[float]:
    yield from (top + box.y + own.y for own in box.texts)
    for child in box.children:
        yield from _baselines_in(child, top + box.y)


def _keep_above(box: Box, lowest: float) -> bool:
    """Drop the lines that the paper has no room for. It says whether anything is left."""
    lowest -= box.y
    if needed := [own.needed_by for own in box.texts if own.y > lowest + 1e-3 and own.needed_by]:
        raise NoRoom(needed[0])
    box.texts = [own for own in box.texts if own.y <= lowest + 1e-3]
    box.children = [own for own in box.children if _keep_above(own, lowest)]
    return bool(box.texts or box.children or (box.marks and lowest > 0))


def _move(box: Box, was: complex, lines: _Lines, hand: _Hand, block: Block) -> None:
    """`was` is its parent's corner as it was laid out. The box becomes the least that holds its lines and marks."""
    was += complex(box.x, box.y)
    for child in box.children:
        _move(child, was, lines, hand, block)
    for own in box.texts:
        _write(own, was, lines, hand, block)
    box.marks = [_followed(own, was, lines) for own in box.marks]
    points = [
        *(point for own in box.texts for point in _reach(own, hand)),
        *(complex(own.x, own.y) + far for own in box.children for far in (0, complex(own.width, own.height))),
        *(point for own in box.marks for point in as_complex(own.points)),
    ]
    corner, far = (complex(*own) for own in corners(as_points(np.array(points))))
    parts: list[Set | Box] = [*box.texts, *box.children]
    for part in parts:
        part.x, part.y = part.x - corner.real, part.y - corner.imag
    box.marks = [own._replace(points=_flat(as_complex(own.points) - corner)) for own in box.marks]
    box.x, box.y, box.width, box.height = corner.real, corner.imag, (far - corner).real, (far - corner).imag


def _write(text: Set, corner: complex, lines: _Lines, hand: _Hand, block: Block) -> None:
    y = corner.imag + text.y
    point, size = lines.point(corner.real + text.x + text.anchor * text.width, y), lines.at(lines.size, y)
    point = complex(min(point.real, lines.edge), point.imag)
    left = (lines.edge - point.real) / (1 - text.anchor) if text.anchor < 1 else math.inf
    wanted, text.room = text.width * hand.stretch * size, max(min(text.room * lines.scale, left), text.size)
    if block["crowding"] and wanted > text.room and not text.anchor:
        crowding = round(min((1 - text.room / wanted) * 2 / REACH, _MOST_CROWDED), 2)
        text.cells = text.cells | {"hand_crowding": -crowding if block.page.is_mirrored else crowding}
    text.size, text.width = text.size * size, min(wanted, text.room)
    text.x, text.y = point.real - text.anchor * text.width, point.imag
    text.angle += math.degrees(math.atan(lines.at(lines.slope, y)))


def _reach(text: Set, hand: _Hand) -> list[complex]:
    start, share = complex(text.x, text.y), text.size / hand.look.size
    end = start + cmath.rect(text.width, -math.radians(text.angle))
    return [own + 1j * share * way for own in (start, end) for way in (-hand.ascent, hand.descent)]


def _followed(mark: Mark, corner: complex, lines: _Lines) -> Mark:
    points = np.array([lines.point(own.real, own.imag) for own in as_complex(mark.points) + corner])
    if mark.shape not in ("line", "polygon"):
        points = as_complex(corners(as_points(points)))
    return mark._replace(points=_flat(points), step=(mark.step[0] * lines.scale, mark.step[1]))


def _flat(points: Complex) -> tuple[float, ...]:
    return tuple(as_points(points).ravel().tolist())
