"""A line as it is written: letter after letter, with its joins, hooks and crossings-out, as the targets of a pen.

Lengths are in heights of the small letters.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphmill.randomness import Noise
from glyphmill.typesetting.movement.habits import BENDS, TARGETS, Habits
from glyphmill.typesetting.movement.paths import Targets
from glyphmill.typesetting.movement.plans import Plan, Stroke

_SPACE, _BESIDE_A_SIGN, _BEFORE_A_STOP, _NARROWEST = 0.7, 0.4, 0.15, 0.55
_A_WORD, _A_NUMBER = 3, 2  # letters, and digits
_DWINDLES_OVER = 7  # letters
_HIGH_EXIT, _HOOK = 0.5, 0.18
_LEAD_IN, _TAIL = 0.3 + 0.35j, 0.3 + 0.25j
_SCRIBBLE = 0.22  # from each turn of a crossing-out to the next
# How far a letter is out of shape, for each unit of scatter: width, height, slant, turn, bow, taper and lift.
_BENDS = np.array([2.0, 1.1, 1.3, 1.3, 1.6, 2.0, 0.6])
_TALL, _STOPS = frozenset("bdfhklt"), frozenset(".,:;")
_NO_STROKE = Stroke((), ())


class Manner(NamedTuple):
    cursive: float
    scatter: float
    letter_spacing: float
    word_spacing: float


class _Letter(NamedTuple):
    number: int  # among the habits
    left: float
    width: float  # of its plan
    across: float  # factors for its width and its height
    up: float
    lift: float
    is_small: bool


class Page:
    def __init__(self, habits: Habits, manner: Manner, noise: Noise) -> None:
        self._habits, self._manner, self._noise = habits, manner, noise
        self.x = 0.0  # where the next letter goes
        self._letters: list[_Letter] = []
        # Each part of a path, with the place of its letter in that list, its owner, and whether the pen lands for it.
        self._parts: list[tuple[Stroke, int, int, bool]] = []
        self._afterwards: list[tuple[Stroke, int, int, bool]] = []

    def write(self, word: str, owners: Sequence[int], overwritten: int = -1) -> list[float]:
        """Returns where each character ends. That at the place `overwritten` is gone over again."""
        habits, (cursive, scatter, letter_spacing, _) = self._habits, self._manner
        chances = self._noise.fractions(5 * len(word) + 4)
        lift, slope, size, leads_in = chances[-4:]
        letters, digits = sum(map(str.isalpha, word)), sum(map(str.isdigit, word))
        in_a_word = (letters >= _A_WORD and not digits) or (digits >= _A_NUMBER and not letters)
        cursive *= not word.isupper()  # Capitals in a row are printed.
        begun, is_open, room, ends = self.x, False, 0.0, []
        for at, (character, owner) in enumerate(zip(word, owners, strict=True)):
            form, wider, gap, joins, hook = chances[5 * at : 5 * at + 5]
            number, plan = habits.plan(character, cursive, in_a_word, form)
            is_small, up = character.islower(), 1 + scatter * (2 * size - 1)
            if character.isalnum():
                up *= 1 - habits.dwindling * min(at / _DWINDLES_OVER, 1) if is_small else habits.capitals
            across = up * (1 + scatter * _BENDS.item(0) * (habits.bends.item(number, 0) + 1.4 * wider - 0.7))
            off_the_line = scatter * (2 * lift - 1 + 0.7 * (slope - 0.5) * min(self.x - begun, 5))
            self._letters.append(_Letter(number, self.x, plan.width, across, up, off_the_line, is_small))

            if is_joined := is_open and plan.lead_in is not None and joins < 1.25 * cursive - 0.08:
                self._join(plan, room, owner)
            elif is_open and character.isalnum():  # A tail would run into a stop.
                self._tail(0.5 * cursive)
            if not is_joined or plan.lifts_after_it:
                self._begin(plan, owner, not at and leads_in < habits.lead_ins * cursive, hook if is_small else 1)
            for stroke in plan.strokes[1:]:
                self._land(stroke, owner, hook if is_small else 1)
            # Before a tall letter, a stray dot would be lost in it.
            self._add_marks(plan, owner, 2 * gap * (word[at + 1 : at + 2] not in _TALL), at == overwritten)

            is_open = plan.joins_on
            room = habits.gap * (1 + 7 * scatter * (gap - 0.5)) + letter_spacing
            room = room if is_small and word[at + 1 : at + 2].islower() else max(room, _BESIDE_A_SIGN)
            room += _BEFORE_A_STOP * (word[at + 1 : at + 2] in _STOPS)
            room = max(room, _NARROWEST - plan.width * across)
            self.x += plan.width * across + room
            ends.append(self.x)
        if is_open:
            self._tail(cursive)
        return ends

    def space(self) -> float:
        (chance,) = self._noise.fractions(1)
        self.x += (_SPACE + self._manner.word_spacing) * (1 + 3 * self._manner.scatter * chance)
        return self.x

    def cross_out(self, word: str, owner: int) -> None:
        """Write it, and scribble it over both up and down and to and fro, so that nobody would read it."""
        left = self.x
        self.write(word, [owner] * len(word))
        width = self.x - left - _BESIDE_A_SIGN
        self._letters.append(_Letter(0, left, width, 1, 1, 0, False))
        turns = self._noise.fractions(int(width / _SCRIBBLE) + 3)
        zigzag = [complex(_SCRIBBLE * (at - 0.7), 1.4 * (at % 2) - 0.35 + 0.3 * own) for at, own in enumerate(turns)]
        to_and_fro = [complex((width + 0.4) * (at % 2) - 0.2, 0.1 + 0.27 * at) for at in range(4)]
        for points in (zigzag, to_and_fro):
            self._afterwards.append((Stroke(tuple(points), (True,) * len(points)), len(self._letters) - 1, owner, True))

    def targets(self) -> Targets:
        """Each letter is out of shape, and each target is missed: partly by habit, and partly by chance."""
        habits, scatter, noise = self._habits, self._manner.scatter, self._noise
        strokes, letters, owners, lands = zip(*self._parts, *self._afterwards, strict=True)
        lengths = np.array([len(stroke.points) for stroke in strokes])
        points = np.array([point for stroke in strokes for point in stroke.points])
        stops = np.array([stop for stroke in strokes for stop in stroke.stops])
        starts = np.zeros(len(points), bool)
        starts[lengths.cumsum() - lengths] = lands
        table = np.array(self._letters)
        bends = (habits.bends[table[:, 0].astype(int)] + 0.7 * noise.signed(len(table), BENDS)) * (scatter * _BENDS)
        each = np.hstack([table, bends])[np.array(letters).repeat(lengths)].T
        number, left, width, across, up, lift, is_small, _, taller, slant, turn, bow, taper, higher = each

        x, y = points.real - width / 2, points.imag
        body = y.clip(0, 1)
        beyond = (y - body) * np.where(y > 0, 1 + (habits.ascenders - 1) * is_small, habits.descenders)
        middle = np.where(is_small, y.clip(-0.5, 1.5) - 0.5, y / 1.8 - 0.5).clip(-1, 1)
        y = body - habits.garlands * is_small * np.sin(np.pi * body) + beyond
        y = (y + taller * y.clip(0, 1.5) + turn * x.clip(-0.6, 0.6)) * up + lift + higher
        x = (x + taper * x.clip(-0.5, 0.5) * middle + width / 2) * across + left
        x += slant * middle + bow * (np.minimum(middle**2, 0.5) - 0.15)

        own = habits.misses[number.astype(int) * TARGETS + (points.real * 37 + points.imag * 91).astype(int) % TARGETS]
        of_points, of_paths = (noise.signed(count, 2).view(complex).ravel() for count in (len(points), sum(lands)))
        misses = 0.65 * own + 0.45 * of_points + 0.45 * of_paths[starts.cumsum() - 1]
        return Targets(x + 1j * y + scatter * misses, stops, starts, np.array(owners).repeat(lengths))

    def _add(self, stroke: Stroke, owner: int, lands: bool = False) -> None:
        if stroke.points:
            self._parts.append((stroke, len(self._letters) - 1, owner, lands))

    def _go_on(self, by: complex) -> None:
        """From where the pen is."""
        stroke, letter, owner, _ = self._parts[-1]
        self._parts.append((Stroke((stroke.points[-1] + by,), (False,)), letter, owner, False))

    def _join(self, plan: Plan, room: float, owner: int) -> None:
        """From a high exit, as that of an o, the join goes straight across."""
        last, _, earlier, _ = self._parts[-1]
        points, stops = plan.lead_in or _NO_STROKE
        passed = len(points) if last.points[-1].imag > _HIGH_EXIT else sum(own.real < 0.08 - room for own in points)
        self._add(Stroke(points[passed:], stops[passed:]), earlier if plan.lifts_after_it else owner)
        if not plan.lifts_after_it:
            points, stops = plan.strokes[0]
            turns_back = points[1].real < points[0].real - 0.1  # as into the bowl of an a
            self._add(Stroke(points, (stops[0] or turns_back, *stops[1:])), owner)

    def _begin(self, plan: Plan, owner: int, leads_in: bool, hook: float) -> None:
        if leads_in and plan.lead_in and plan.lead_in.points and not plan.lifts_after_it:
            points, stops = plan.lead_in
            self._add(Stroke((points[0] - _LEAD_IN, *points), (False, *stops)), owner, True)
            self._add(plan.strokes[0], owner)
        else:
            self._land(plan.strokes[0], owner, hook)

    def _tail(self, share: float) -> None:
        if self._parts[-1][0].points[-1].imag < 0.15 and (length := share * self._habits.tails) > 0.15:
            self._go_on(length * _TAIL)

    def _land(self, stroke: Stroke, owner: int, chance: float) -> None:
        """A pen that lifts late, or lands early, leaves a hook that points along its way through the air."""
        if self._parts and chance < self._habits.hooks and len(stroke.points) > 1:
            last, letter, _, has_landed = self._parts[-1]
            way = stroke.points[0] + self._letters[-1].left - last.points[-1] - self._letters[letter].left
            hook = way * _HOOK / (abs(way) + 0.1)
            if chance > self._habits.hooks / 2:
                stroke = Stroke((stroke.points[0] - hook, *stroke.points), (False, *stroke.stops))
            elif self._letters[letter].is_small and not (has_landed and len(last.points) == 1):
                self._go_on(hook)
        self._add(stroke, owner, True)

    def _add_marks(self, plan: Plan, owner: int, stray: float, is_overwritten: bool) -> None:
        letter = len(self._letters) - 1
        for stroke in plan.afterwards:
            is_above = stroke.points[0].imag > 1.25
            self._afterwards.append((stroke.shifted(self._habits.marks * stray * is_above), letter, owner, True))
        for by in (0.05 + 0.03j, -0.04 - 0.03j) if is_overwritten else ():
            self._afterwards += [(own.shifted(by), letter, owner, True) for own in plan.strokes if own.points[1:]]
