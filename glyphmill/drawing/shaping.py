"""The first two stages, which a word alone and the texts of a page share: from a row to its outline."""

from collections.abc import Iterable

from glyphmill.drawing.attempts import Drawing
from glyphmill.drawing.steps import Plan, through
from glyphmill.drawing.text_setting import FontFiles, set_text
from glyphmill.outline import Outline
from glyphmill.stages import Style
from glyphmill.typesetting.layout import Typeset


def shaped(
    drawings: Iterable[Drawing], plan: Plan, fonts: FontFiles
) -> tuple[dict[Drawing, Typeset], dict[Drawing, Outline]]:
    """Each text as it was set, and what the outline stage has made of it."""
    styles = through(plan.layout, {d: Style(d.row.get("language")) for d in drawings})
    texts = {d: set_text(d, style, plan, fonts) for d, style in styles.items()}
    return texts, through(plan.outline, {d: text.outline for d, text in texts.items()})
