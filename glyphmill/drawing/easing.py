"""Easing the hand and the pen where a cluster is no longer itself."""

from collections.abc import Sequence

from glyphmill.drawing.identity.check import harm_done
from glyphmill.drawing.steps import Drawing, Easing, Step
from glyphmill.options import Harm
from glyphmill.outline import Outline
from glyphmill.randomness import Noise
from glyphmill.typesetting.layout import Typeset
from glyphmill.values import Row

_FIRST_STEP = 0.22  # of the way to safety. Later steps are longer, so that a hopeless row costs few tries.


def keep_identity(
    texts: Sequence[Typeset],
    outlines: Sequence[Outline],
    steps: Sequence[Step],
    drawings: Sequence[Drawing],
    classes: str,
) -> None:
    """`steps` are those at risk. First the values that do that harm yield, then all, and last the pen is put away."""
    for text, outline, drawing in zip(texts, outlines, drawings, strict=True) if steps else ():
        row = drawing.row
        risked = {harm for step in steps for column, risk in step.risks if row[column] for harm in risk.harms}
        if drawing.easing or not risked or not (harm := harm_done(text, outline, classes, risked)):
            continue
        # Another try at the same strength keeps the variety that easing takes away. It seldom mends a gap or a slant.
        tries = len(drawing.eased) + (not drawing.is_fresh or harm in ("gaps", "slant"))
        changes = _milder(steps, row, _FIRST_STEP * tries, harm)
        if not changes and harm != "slant":  # What is left of that is the recipe's own shear.
            pens = [step for step in steps if step.transform.centre_lines and outline.traced]
            changes = _milder(steps, row, 1) or {column: None for pen in pens for column in pen.columns}
        if changes and drawing.is_fresh:
            changes["noise_seed"] = row["noise_seed"] ^ Noise(row["noise_seed"], "another try").seed()
        if changes:
            drawing.easing = Easing("the hand or the pen", changes)


def _milder(steps: Sequence[Step], row: Row, share: float, harm: Harm | None = None) -> Row:
    return {column: value for step in steps for column, value in step.milder(row, share, harm).items()}
