"""What a pen leaves on a page that is no text."""

import cmath
import math

from glyphmill.page import Mark
from glyphmill.page_layout.block import Block
from glyphmill.page_layout.box import Box, Room
from glyphmill.page_layout.dice import Dice
from glyphmill.page_layout.keys import number, word
from glyphmill.page_layout.kinds import kind
from glyphmill.page_layout.marks import ink_of

_STEPS = 24


def _tick(dice: Dice) -> list[complex]:
    foot = dice.between(0.15, 0.3)
    return [dice.between(0.5, 0.75) * 1j, foot + 1j, (1 + foot) / 2 + dice.between(0.35, 0.5) * 1j, 1]


def _ring(dice: Dice) -> list[complex]:
    """A spiral, whose ends pass each other."""
    start, turns = dice.between(0.0, math.tau), dice.between(1.0, 1.25) * math.tau
    shares = (at / _STEPS for at in range(_STEPS + 1))
    return [0.5 + 0.5j + cmath.rect(0.5 - 0.06 * own, start + turns * own) for own in shares]


def _stroke(dice: Dice) -> list[complex]:
    bow = dice.between(-0.2, 0.2)
    return [own + (1 - own + bow * math.sin(math.pi * own)) * 1j for own in (at / _STEPS for at in range(_STEPS + 1))]


def _blot(dice: Dice) -> list[complex]:
    """To and fro, in a small patch."""
    return [0.5 + 0.5j + complex(dice.between(-0.2, 0.2), dice.between(-0.2, 0.2)) * dice.fraction() for _ in range(12)]


# Each gives a path in a square of side 1, with y down.
_SHAPES = {"tick": _tick, "ring": _ring, "stroke": _stroke, "blot": _blot}


@kind(
    "scribble",
    {"shape": list(_SHAPES), "x": ["0%", "100%"], "y": ["0%", "100%"], "width": [1.2, 3], "thickness": [0.05, 0.14]},
    shape=word(*_SHAPES), thickness=number(float, 0.01, 1),
)  # fmt: skip
def scribble(block: Block, room: Room) -> Box:
    page = block.page
    width, height = room.width, min(room.width * page.dice.between(0.5, 0.9), room.height)
    path = _SHAPES[block["shape"]](page.dice)
    points = (own for p in path for own in (width * (1 - p.real if page.is_mirrored else p.real), height * p.imag))
    mark = Mark("line", tuple(points), block["thickness"], ink_of(block))
    return Box("scribble", width, height, marks=[mark], is_overlaid=True)
