from typing import Annotated

from glyphmill.options import Flag
from glyphmill.stages import Style
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Row

EXAMPLES = ["--justify 0.3", "--justify 0.3 --kashida 1"]


def transform(
    style: Style,
    *,
    justify: Annotated[float | None, Flag(least=0, most=2)] = None,
    kashida: Annotated[float, Flag(least=0, most=1, needs=("justify", None), or_needs=("align", "justify"))] = 0,
) -> Style:
    """Stretch the lines, as in a justified column. The label stays as it was.

    justify: Stretch the lines to be this share longer than the longest of them, or than --wrap. The spaces grow or, in
        scripts such as Chinese and Thai, the gaps between characters. A wrapped paragraph's last line stays short.
    kashida: Put this share of the stretching by --justify or --align justify into long joins within Arabic words.
        Nastaliq and other fonts that cannot take such joins get none.
    """
    style.justify, style.kashida = justify, kashida
    return style


def idle_columns(text: Typeset) -> Row:
    shown = {"justify": text.is_justified, "kashida": text.has_kashida}
    return {name: None for name in shown if not shown[name]}
