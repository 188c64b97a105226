from typing import Literal

from glyphmill.stages import Style

EXAMPLES = ["--direction vertical"]
GALLERY = "--text 「コーヒー」。 第3章ABC 永和九年 ᠮᠣᠩᠭᠣᠯ --count 4 --size 160 --no_ensure_square_layout --margins 0.05"


def transform(style: Style, *, direction: Literal["auto", "ltr", "rtl", "vertical"] = "auto") -> Style:
    """Which way the text runs.

    direction: auto goes by each paragraph's first letter. vertical is as in Japanese, Chinese and Mongolian.
    """
    style.direction = direction
    return style
