"""Drawing a line out to a given length: by kashidas, by its spaces, or between the characters of a script without."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import NamedTuple

from glyphmill.stages import Style
from glyphmill.typesetting.glyphs import Glyph
from glyphmill.typesetting.kashida import TATWEEL, kashida_places
from glyphmill.typesetting.line import set_line, width_of
from glyphmill.typesetting.runs import Run

_WITHOUT_SPACES = frozenset(["Hani", "Hira", "Kana", "Khmr", "Laoo", "Mymr", "Thai"])
# In em. A wider gap between characters would read as a space.
_WIDEST_GAP, _KASHIDA_STEP, _KASHIDA_STEPS = 0.2, 0.3, 6


class Justified(NamedTuple):
    glyphs: list[Glyph]
    has_kashida: bool


def justified(text: str, runs: Sequence[Run], glyphs: list[Glyph], length: float, style: Style) -> Justified | None:
    """`glyphs` are the line as it is. None where it is long enough, or nothing in it can give."""
    if (width := width_of(glyphs)) >= length:
        return None
    added = _tatweels(text, runs, style, (length - width) * style.kashida) if style.kashida else []
    # A font may take other forms round a tatweel, so the length is known only once the line is set.
    while added and (longer := width_of(_set_with(added, text, runs, style))) > length:
        added.pop()
    slack = length - (longer if added else width)
    spaces = sum(map(str.isspace, text[runs[0].start : runs[-1].stop]))
    if style.justify is not None and any(run.script in _WITHOUT_SPACES for run in runs):
        gaps = sum(glyph.spaced for glyph in set_line(text, runs, replace(style, letter_spacing=1))[:-1])
        gap = min(slack / gaps, _WIDEST_GAP) if gaps else 0
        style, slack = replace(style, letter_spacing=style.letter_spacing + gap), slack - gap * gaps
    elif not (spaces or added):
        return None
    return Justified(_set_with(added, text, runs, style, slack / spaces if spaces else 0), bool(added))


def _tatweels(text: str, runs: Sequence[Run], style: Style, length: float) -> list[int]:
    """For each, the position that it goes before. The words take turns, so that none gets all."""
    added = []
    for place in kashida_places(text, runs, style) * _KASHIDA_STEPS:
        count = min(max(round(_KASHIDA_STEP / place.unit), 1), round(max(length, 0) / place.unit))
        added += [place.before] * count
        length -= count * place.unit
    return added


def _set_with(added: Sequence[int], text: str, runs: Sequence[Run], style: Style, widen: float = 0) -> list[Glyph]:
    """The tatweels belong to the cluster that they draw out."""
    if not added:
        return set_line(text, runs, style, widen)
    after = Counter(at - 1 for at in added)
    pieces = [character + TATWEEL * after[at] for at, character in enumerate(text)]
    moved = list(accumulate(map(len, pieces), initial=0))
    was = list(chain.from_iterable([at] * len(piece) for at, piece in enumerate(pieces)))
    glyphs = set_line(
        "".join(pieces), [r._replace(start=moved[r.start], stop=moved[r.stop]) for r in runs], style, widen
    )
    starts = sorted(was[glyph.cluster] for glyph in glyphs if moved[was[glyph.cluster]] == glyph.cluster)
    return [glyph._replace(cluster=starts[bisect_right(starts, was[glyph.cluster]) - 1]) for glyph in glyphs]
