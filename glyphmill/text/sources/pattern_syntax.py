"""Patterns: a small part of regular expressions, read into a function from random fractions to text."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, NoReturn

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.text.labels import MAX_TEXT, has_ink
from glyphmill.text.sources.check_digits import CHECKS, MRZ_CHARACTERS, mrz_field

MAX_DEPTH = 10
MAX_STEPS = 5000
MAX_CHARACTERS = 100_000  # in all the classes of a pattern
DIGITS = "0123456789"
Fractions = Iterator[float]
# They stand round what check digits leave out, until the outermost is known. Unicode keeps them for such uses.
_FROM, _TO = "\ufdd1", "\ufdd2"
_UNCHECKED = re.compile(f"{_FROM}[^{_TO}]*{_TO}")
_ENCLOSING = (*CHECKS, "unchecked")


class Part(NamedTuple):
    write: Callable[[Fractions], str]
    characters: frozenset[str]
    shortest: int  # without what a label may lose, such as spaces
    longest: int
    steps: int  # at least as many as the fractions that it takes
    names: frozenset[str] = frozenset()  # of a whole pattern: the <names> that it spells


class Parser:
    def __init__(self, pattern: str, named: Mapping[str, Callable[[], Part]]) -> None:
        self._pattern, self._named, self._at, self._listed = pattern, named, 0, 0
        self._names: set[str] = set()
        self._inside: list[str] = []  # the names of the <name:...> that are open
        if len(pattern) > MAX_STEPS:
            self._refuse(f"it is longer than {MAX_STEPS:,} characters")

    def whole(self) -> Part:
        part = self._alternatives(0)
        if self._at < len(self._pattern):
            self._refuse("a ) has no ( before it")
        return part._replace(names=frozenset(self._names))

    def whole_class(self) -> str:
        """The members of a pattern that is one [class]."""
        self._take(r"\[")
        members = self._class()
        if self._at < len(self._pattern):
            self._refuse(r"write \] for a ] inside the brackets")
        return members

    def _alternatives(self, depth: int) -> Part:
        if depth > MAX_DEPTH:
            self._refuse(f"its brackets are more than {MAX_DEPTH} deep")
        choices = [self._sequence(depth)]
        while self._take(r"\|"):
            choices.append(self._sequence(depth))
        return _one_of(choices)

    def _sequence(self, depth: int) -> Part:
        parts = []
        while self._pattern[self._at : self._at + 1] not in ("", "|", ")", ">" if self._inside else ""):
            parts.append(self._repeated(self._atom(depth)))
        return self._within_limits(_in_a_row(parts))

    def _repeated(self, part: Part) -> Part:
        if self._take(r"\?"):
            return _repeat(part, 0, 1)
        if not (counts := self._take(r"\{(\d{1,9})(?:, ?(\d{1,9}))?\}")):
            return part
        least, most = int(counts[1]), int(counts[2] or counts[1])
        if least > most:
            self._refuse(f"{counts[0]} runs backwards")
        return self._within_limits(_repeat(part, least, most))

    def _atom(self, depth: int) -> Part:
        if self._take(r"\("):
            part = self._alternatives(depth + 1)
            return part if self._take(r"\)") else self._refuse("a ( is never closed")
        if self._take(r"\["):
            return _any_character(self._class())
        if numbers := self._take(r"<(\d{1,15})-(\d{1,15})>"):
            if int(numbers[1]) > int(numbers[2]):
                self._refuse(f"{numbers[0]} runs backwards")
            zero, *others = {ord(digit) - int(digit) for digit in numbers[1] + numbers[2]}
            if others:
                self._refuse(f"{numbers[0]} mixes the digits of several scripts")
            return _whole_number(int(numbers[1]), int(numbers[2]), len(numbers[1]), zero)
        if name := self._take(r"<(\w+)>"):
            if name[1] not in self._named:
                self._refuse(f"there is no {name[0]}.{suggestion(name[1], self._named)}")
            self._names.add(name[1])
            return self._named[name[1]]()
        if name := self._take(rf"<({'|'.join(_ENCLOSING)}|field[1-9]\d{{0,2}}):"):
            return self._within_limits(self._enclosed(name[1], depth + 1))
        if near := self._take(r"<(?=[^>]*\w)[-+\w\s.,:~\u2010-\u2015\u2212\u200e\u200f]+>"):
            self._refuse(rf"{near[0]} is no range such as <1-31>. Write \< for the sign itself")
        if (name := re.compile(r"<(\w+):").match(self._pattern, self._at)) and (
            hint := suggestion(name[1], _ENCLOSING)
        ):
            self._refuse(f"there is no {name[0]}...>.{hint}")
        if self._take(r"\\d"):
            return _any_character(DIGITS)
        if sign := self._take(r"[*+?{}\]]"):
            self._refuse(rf"write \{sign[0]} for the sign itself, or {{1,5}} after a part to repeat it")
        return _literal(self._character())

    def _enclosed(self, name: str, depth: int) -> Part:
        """What follows `<name:`."""
        if name == "unchecked" and (not self._inside or not CHECKS.keys() >= set(self._inside)):
            self._refuse("<unchecked:...> belongs directly inside a check, such as <mrz:...>")
        self._inside.append(name)
        part = self._alternatives(depth)
        self._inside.pop()
        if not self._take(">"):
            self._refuse(f"<{name}: is never closed with >")
        if name in CHECKS:
            return _checked(part, name, is_outermost=CHECKS.keys().isdisjoint(self._inside))
        if name == "unchecked":
            return part._replace(write=lambda fractions: _FROM + _unmarked(part.write(fractions)) + _TO)
        width = int(name.removeprefix("field"))
        return Part(lambda own: mrz_field(part.write(own), width), frozenset(MRZ_CHARACTERS), width, width, part.steps)

    def _class(self) -> str:
        if self._take(r"\^"):
            self._refuse(r"[^...] is not supported. Write \^ for the sign itself")
        members = ""
        while not self._take(r"\]"):
            if self._at == len(self._pattern):
                self._refuse("a [ is never closed")
            if self._take(r"\\d"):
                members += DIGITS
                continue
            first = self._character()
            last = self._character() if self._take(r"-(?=[^\]])") else first
            if first > last:
                self._refuse(f"{first}-{last} runs backwards")
            self._listed += ord(last) - ord(first) + 1
            if self._listed > MAX_CHARACTERS:
                self._refuse(f"its classes hold more than {MAX_CHARACTERS:,} characters")
            # A range may span code points that are no characters.
            members += first + "".join(filter(str.isprintable, map(chr, range(ord(first) + 1, ord(last) + 1))))
        return members or self._refuse("[] is empty")

    def _character(self) -> str:
        if found := self._take(r"(?s)\\([^A-Za-z0-9])|([^\\])"):
            return found[1] or found[2]
        self._refuse(rf"{self._pattern[self._at : self._at + 2]} means nothing. Use \d, a class such as [A-Z], or \\")

    def _within_limits(self, part: Part) -> Part:
        if part.longest > MAX_TEXT or part.steps > MAX_STEPS:
            self._refuse(f"it can give more than {MAX_TEXT:,} characters, or take more than {MAX_STEPS:,} steps")
        return part

    def _take(self, expression: str) -> re.Match[str] | None:
        if found := re.compile(expression).match(self._pattern, self._at):
            self._at = found.end()
        return found

    def _refuse(self, reason: str) -> NoReturn:
        shown = self._pattern if len(self._pattern) <= 40 else f"{self._pattern[:40]}..."
        raise GlyphmillError(f"In the pattern '{shown}', {reason}{'' if reason[-1] in '.?' else '.'}")


def _literal(character: str) -> Part:
    return Part(lambda _: character, frozenset(character), int(has_ink(character)), 1, 1)


def _any_character(members: str) -> Part:
    shortest = int(all(map(has_ink, members)))
    return Part(lambda fractions: members[int(next(fractions) * len(members))], frozenset(members), shortest, 1, 1)


def _whole_number(least: int, most: int, width: int, zero: int) -> Part:
    own = {ord(digit): zero + int(digit) for digit in DIGITS}

    def write(fractions: Fractions) -> str:
        return str(least + int(next(fractions) * (most - least + 1))).zfill(width).translate(own)

    return Part(write, frozenset(DIGITS.translate(own)), width, max(width, len(str(most))), 1)


def _in_a_row(parts: Sequence[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    writers = [part.write for part in parts]
    return Part(
        lambda fractions: "".join([write(fractions) for write in writers]),
        _characters(parts),
        sum(part.shortest for part in parts),
        sum(part.longest for part in parts),
        sum(part.steps for part in parts) + 1,
    )


def _one_of(parts: Sequence[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    return Part(
        lambda fractions: parts[int(next(fractions) * len(parts))].write(fractions),
        _characters(parts),
        min(part.shortest for part in parts),
        max(part.longest for part in parts),
        max(part.steps for part in parts) + 1,
    )


def _repeat(part: Part, least: int, most: int) -> Part:
    def write(fractions: Fractions) -> str:
        return "".join([part.write(fractions) for _ in range(least + int(next(fractions) * (most - least + 1)))])

    return Part(write, part.characters, part.shortest * least, part.longest * most, part.steps * most + 1)


def _checked(part: Part, name: str, is_outermost: bool) -> Part:
    check = CHECKS[name]

    def write(fractions: Fractions) -> str:
        text = part.write(fractions)
        text = check.added(text, _UNCHECKED.sub("", text))
        return _unmarked(text) if is_outermost else text

    zeros = {ord(digit) - int(digit) for digit in part.characters if digit.isdecimal()} | {ord("0")}
    digits = {chr(zero + value) for zero in zeros for value in range(10)}
    return Part(write, part.characters | digits, part.shortest + check.digits, part.longest + check.digits, part.steps)


def _unmarked(text: str) -> str:
    return text.replace(_FROM, "").replace(_TO, "")


def _characters(parts: Sequence[Part]) -> frozenset[str]:
    return frozenset().union(*(part.characters for part in parts))
