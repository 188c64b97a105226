import re
from collections.abc import Sequence
from typing import Annotated

from glyphmill.stages import Style
from glyphmill.value_types import ValueType, fields

EXAMPLES = ["--font_features liga=0,kern=0,onum"]
_RECASING = {"smcp", "c2sc", "pcap", "c2pc", "unic"}


class _Features(ValueType):
    metavar, hint = "TAG[=N],...", "str | Sequence[str]"

    def parse(self, words: Sequence[str]) -> str:
        settings = fields(words)
        if not settings or not all(re.fullmatch(r"[A-Za-z0-9]{4}(=\d{1,4})?", setting) for setting in settings):
            raise ValueError("it takes four-letter OpenType tags, such as onum,liga=0")
        if recasing := _RECASING.intersection(s[:4] for s in settings if not re.search("=0+$", s)):
            raise ValueError(f"{min(recasing)} would draw letters in another case than the label's. Use --case")
        return ",".join(settings)


def transform(style: Style, *, font_features: Annotated[str, _Features()]) -> Style:
    """Turn a font's OpenType features on or off, such as ligatures and small capitals.

    font_features: Turn on these OpenType features, such as smcp for small capitals, or turn one off, as in liga=0. A
        font that lacks a feature is drawn without it.
    """
    settings = (setting.partition("=") for setting in font_features.split(","))
    style.features = tuple((tag, int(value or 1)) for tag, _, value in settings)
    return style
