"""--label_order visual: labels in the order in which the eye meets them from left to right."""

from collections.abc import Mapping
from typing import Any

from glyphmill.errors import GlyphmillError
from glyphmill.text.bidi import bidi_levels, visual_order
from glyphmill.text.unicode import grapheme_spans


def label_direction(options: Mapping[str, Any]) -> str | None:
    """The direction of the paragraphs if labels are in visual order, otherwise None."""
    if options.get("label_order") != "visual":
        return None
    if "wrap" in options:
        raise GlyphmillError("--label_order visual cannot go with --wrap: the order would depend on the font's widths.")
    direction = options.get("direction", "auto")
    if not isinstance(direction, str) or "direction" in options.get("chance", ()):
        raise GlyphmillError("--label_order visual needs one --direction for all images.")
    return direction


def in_visual_order(text: str, direction: str) -> str:
    """Line by line. Graphemes stay whole, and brackets stay the characters that were typed."""
    if text.isascii() and direction != "rtl":
        return text
    lines = []
    for line in text.split("\n"):
        spans, levels = grapheme_spans(line), bidi_levels(line, direction)[0]
        lines.append("".join(line[slice(*spans[at])] for at in visual_order([levels[start] for start, _ in spans])))
    return "\n".join(lines)
