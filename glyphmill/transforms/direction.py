from typing import Literal

from glyphmill.stages import Style

EXAMPLES = ["--direction vertical"]


def transform(style: Style, *, direction: Literal["auto", "ltr", "rtl", "vertical"] = "auto") -> Style:
    """Set which way the text runs.

    direction: Set which way the text runs. auto goes by each paragraph's first letter. vertical runs downward, as
        Japanese, Chinese and Mongolian can.
    """
    style.direction = direction
    return style
