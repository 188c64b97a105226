from typing import Literal

from glyphmill.stages import Style

EXAMPLES = ["--direction vertical"]


def transform(style: Style, *, direction: Literal["auto", "ltr", "rtl", "vertical"] = "auto") -> Style:
    """Which way the text runs.

    direction: auto goes by each paragraph's first letter. vertical is as in Japanese, Chinese and Mongolian.
    """
    style.direction = direction
    return style
