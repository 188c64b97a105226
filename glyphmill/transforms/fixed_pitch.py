from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Style
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Row

PER_WRITER = True
EXAMPLES = ["--fixed_pitch 0.6"]


def transform(style: Style, *, fixed_pitch: Annotated[float, Flag(least=0.5, most=1)]) -> Style:
    """Give every letter, sign and space a cell of one width, as a typewriter or a till does.

    fixed_pitch: Give every letter, sign and space a cell of this width in em, as a typewriter does. Han and kana take
        two cells. Letters that join keep their own widths, and so do scripts such as Tamil, whose letters differ too
        much.
    """
    style.pitch = fixed_pitch
    return style


def idle_columns(text: Typeset) -> Row:
    return {} if any(glyph.celled for glyph in text.glyphs) else {"fixed_pitch": None}
