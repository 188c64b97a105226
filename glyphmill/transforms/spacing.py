from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Style
from glyphmill.typesetting.layout import Typeset
from glyphmill.typesetting.line import LETTER_AND_STOP
from glyphmill.values import Row

PER_WRITER = True
EXAMPLES = ["--letter_spacing 0.2", "--word_spacing 0.6", "--stop_spacing 0.3 --text Yes,no."]


def transform(
    style: Style,
    *,
    letter_spacing: Annotated[float, Flag(least=-0.1, most=5)] = 0,
    word_spacing: Annotated[float, Flag(least=-0.15, most=20)] = 0,
    stop_spacing: Annotated[float, Flag(least=0, most=0.3)] = 0,
) -> Style:
    """Set letters and words further apart, or closer.

    letter_spacing: Add this much room between letters, in em, and turn optional ligatures off. Scripts and handwriting
        whose letters join get none.
    word_spacing: Add this much room to each space, in em.
    stop_spacing: Add this much room before a full stop, a comma or the like, in em. It keeps the last stroke of joined
        handwriting off the sign.
    """
    style.letter_spacing, style.word_spacing, style.stop_spacing = letter_spacing, word_spacing, stop_spacing
    return style


def idle_columns(text: Typeset) -> Row:
    shown = {"letter_spacing": text.spaced, "word_spacing": any(map(str.isspace, text.text))}
    shown["stop_spacing"] = bool(LETTER_AND_STOP.search(text.text)) and not text.is_by_hand
    return {name: 0.0 for name in shown if not shown[name]}
