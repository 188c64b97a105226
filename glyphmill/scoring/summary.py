"""A score as lines for a terminal. Users' text comes last in its line, where its width and direction upset nothing."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from glyphmill.errors import counted, describe_character, some
from glyphmill.scoring.results import Factor, Group, Score

_MOST_FACTORS, _MOST_ROWS, _MOST_IN_ORDER = 6, 12, 50
_LONGEST_TEXT, _WIDTH = 80, 120


def summary(score: Score, in_full: bool) -> Iterator[str]:
    for line in _lines(score, in_full):
        # Nothing from a file may steer the terminal, or turn a line round.
        yield line if line.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def _lines(score: Score, in_full: bool) -> Iterator[str]:
    yield (
        f"Accuracy {score.accuracy:.2f}%: {score.images - len(score.failures):,} of {counted(score.images, 'image')}. "
        f"Character error rate (CER) {score.cer:.2f}%. Word error rate {score.wer:.2f}%."
    )
    for note in score.notes:
        yield from _wrapped(note)
    for tie in score.ties:
        worst = tie.worst_group
        yield from (
            "",
            f"The tie of {tie.name} to {tie.source}. Its worst group has an accuracy of {worst.accuracy:.2f}%.",
        )
        yield from _table([*tie.groups, replace(worst, name=f"worst: {worst.name}")], None)
    few = in_full or len(score.factors) <= _MOST_FACTORS
    shown = [f for at, f in enumerate(score.factors) if few or f.is_designed or (f.matters and at < _MOST_FACTORS)]
    for factor in shown:
        yield from ("", *_wrapped(_heading(factor)))
        yield from _table(factor.groups, None if in_full else _MOST_IN_ORDER if factor.is_ordered else _MOST_ROWS)
    rest = [factor for factor in score.factors if factor not in shown]
    for lead, stand_out in (("Also beyond chance", True), ("Within chance", False)):
        if names := [
            own.name + f" (with {own.follows})" * bool(own.follows) for own in rest if own.stands_out == stand_out
        ]:
            yield from ("", *_wrapped(f"{lead}: {some(names, 12)}. --all shows them."))
    most = None if in_full else _MOST_ROWS
    if score.fonts and not any(factor.name == "font_file" for factor in shown):
        yield from ("", "Fonts, the worst first", *_table(score.fonts, most))
    yield from ("", "Characters, the worst first", "      count  accuracy")
    yield from (f"{own.count:11,} {own.accuracy:8.2f}%  {_named(own.character)}" for own in score.characters[:most])
    yield from _more(score.characters, most)
    if score.confusions:
        yield from ("", "Confusions, the commonest first", "      count  label -> guess")
        yield from (f"{own.count:11,}  {_named(own.label)} -> {_named(own.guess)}" for own in score.confusions[:most])
        yield from _more(score.confusions, most)
    if score.command:
        yield from ("", "This draws the fresh rows like the failures:", score.command)
    yield ""


def _heading(factor: Factor) -> str:
    name = factor.name + "".join(f" = {other}" for other in factor.same_as)
    if not factor.stands_out:
        return f"{name}: within chance"
    return f"{name}: goes with {factor.follows}" if factor.follows else f"{name}: explains {factor.explains:.1f}%"


def _table(groups: Sequence[Group], most: int | None) -> Iterator[str]:
    yield "     images  accuracy       CER"
    for own in groups[:most]:
        yield f"{own.images:11,} {own.accuracy:8.2f}% {own.cer:8.2f}%  {own.name[:_LONGEST_TEXT]}"
    yield from _more(groups, most)


def _more(entries: Sequence[object], most: int | None) -> list[str]:
    return [f"{'':13}and {len(entries) - most:,} more"] if most and len(entries) > most else []


def _named(character: str) -> str:
    """With its code point where it could be taken for another, or not be seen."""
    if len(character) == 1 and not (character.isascii() and character.isprintable() and character != " "):
        return describe_character(character)
    return character[:_LONGEST_TEXT] or "(nothing)"


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, break_on_hyphens=False, replace_whitespace=False, expand_tabs=False)
