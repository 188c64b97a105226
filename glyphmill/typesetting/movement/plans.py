"""The plans of characters: the points that a pen aims at. latin.txt holds them, and says how they are spelled."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

_LINE = re.compile(r"(U\+\w{4}|\S)(\*?) (\S+) (\S+) (?:\[(.*)\])?(.*)")
_UNIT, _WIDER = 0.1, 1.25  # from the list's units to heights of the small letters
_BODY = (-0.15, 1.25)  # Between these heights, a small letter keeps its neighbours away.
_CEDILLA, _CARON = "\u0327", "\u030c"
_CARONS_BESIDE, _CEDILLAS_BELOW = "dltL", "csCS"  # In ď a caron is an apostrophe, and in ģ a cedilla goes on top.


class Stroke(NamedTuple):
    points: tuple[complex, ...]  # in heights of the small letters
    stops: tuple[bool, ...]  # whether the pen stops at each

    def shifted(self, by: complex) -> "Stroke":
        return Stroke(tuple(point + by for point in self.points), self.stops)


class Plan(NamedTuple):
    """One way to write a character. Its left side is at x = 0."""

    commonness: tuple[float, float]  # in running hands, and in print
    needs_a_word: bool
    lead_in: Stroke | None  # None if no join can arrive
    lifts_after_it: bool
    strokes: list[Stroke]
    joins_on: bool
    afterwards: list[Stroke]
    width: float


@cache
def plans_of(character: str) -> list[Plan]:
    """Empty for a character that only a font can draw."""
    base, *marks = list(unicodedata.normalize("NFD", character))
    if not marks:
        return [] if unicodedata.combining(character) else _listed().get(character, [])
    mark = marks[0]
    is_odd = base in _CARONS_BESIDE if mark == _CARON else mark == _CEDILLA and base not in _CEDILLAS_BELOW
    if marks[1:] or is_odd or not (base.isalpha() and mark in _listed()):
        return []
    return [_marked(plan, base, mark) for plan in plans_of(base)]


def _marked(plan: Plan, base: str, mark: str) -> Plan:
    if base in "ij":  # The mark takes the place of the dot.
        plan = plan._replace(strokes=plan.strokes[:1], afterwards=[])
    top = max(point.imag for stroke in plan.strokes for point in stroke.points)
    place = complex(plan.width / 2 * (base not in "ij"), top * (mark != _CEDILLA))
    return plan._replace(afterwards=[*plan.afterwards, *(own.shifted(place) for own in _listed()[mark][0].strokes)])


@cache
def _listed() -> dict[str, list[Plan]]:
    found = defaultdict(list)
    for line in Path(__file__).with_name("latin.txt").read_text("utf-8").splitlines():
        if match := _LINE.fullmatch(line.partition("#")[0]):
            name, *spelled = match.groups()
            character = chr(int(name[2:], 16)) if name[1:] else name
            found[character].append(_plan(character, *spelled))
    return dict(found)


def _plan(character: str, in_words: str, running: str, printed: str, lead: str | None, rest: str) -> Plan:
    main, joins_on, later = rest.partition(">")
    points = [0j] if unicodedata.combining(character) else _stroke(main).points
    xs = [point.real for point in points if not character.islower() or _BODY[0] < point.imag < _BODY[1]]
    strokes, afterwards = (
        [_stroke(own).shifted(-min(xs)) for own in part.split("/") if own.strip()] for part in (main, later)
    )
    lead_in = None if lead is None else _stroke(lead).shifted(-min(xs))
    return Plan(
        (float(running), float(printed)), bool(in_words), lead_in, "/" in (lead or ""),
        strokes, bool(joins_on), afterwards, max(xs) - min(xs),
    )  # fmt: skip


def _stroke(spelled: str) -> Stroke:
    targets = re.findall(r"([-\d.]+),([-\d.]+)(!?)", spelled)
    points = tuple(complex(_WIDER * float(x), float(y)) * _UNIT for x, y, _ in targets)
    return Stroke(points, tuple(bool(stop) for *_, stop in targets))
