"""The name that all weights, widths and italics of a family share."""

import re

_STYLE_AT_THE_END = re.compile(
    r"""(?:[\s_-]+ | (?<=[a-z])(?=[A-Z]))
    (?i: (?:(?:semi|demi|extra|ultra|ext|x)[\s_-]?)?
         (?:hairline|thin|light|book|regular|normal|medium|bold|black|heavy|condensed|cond|compressed|narrow
           |expanded|extended|wide|italic|oblique|slanted)
       | demi | ex | monospace | variable | vf | \d+pt | w\d )$""",
    re.VERBOSE,
)


def true_family(name: str, *, is_regular: bool = False) -> str:
    """Many fonts leave part of their style in the family's name, as in 'Barlow Semi Condensed Thin'.

    Where the font `is_regular`, a last word 'Light' is no weight.
    """
    if not any(map(str.isalnum, name)):
        return ""
    if is_regular and name.endswith(" Light"):
        return name
    while (style := _STYLE_AT_THE_END.search(name)) and style.start():
        name = name[: style.start()]
    return name
