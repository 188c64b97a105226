"""Easing the hand and the pen where a cluster is no longer itself."""

from collections.abc import Collection, Sequence

from glyphmill.drawing.attempts import Drawing, Easing
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plan, Step, guarded, still_going
from glyphmill.options import Harm
from glyphmill.outline import Outline
from glyphmill.randomness import Noise
from glyphmill.typesetting.layout import PIECES, Typeset
from glyphmill.values import Row

_FIRST_STEP = 0.22  # of the way to safety. Later steps are longer, so that a hopeless row costs few tries.


def keeping_identity(
    outlines: dict[Drawing, Outline], texts: dict[Drawing, Typeset], plan: Plan, standards: Standards
) -> dict[Drawing, Outline]:
    if not (plan.risky and standards.judges_identity):
        return outlines
    from glyphmill.drawing.identity.rivals import MOST_CLASSES

    classes = standards.classes if len(standards.classes) <= MOST_CLASSES else ""
    for drawing, outline in guarded(outlines).items():
        row = drawing.row
        risked = {harm for step in plan.risky for column, risk in step.risks if row[column] for harm in risk.harms}
        if risked and (harm := _harm(texts[drawing], outline, classes, risked)):
            _ease(drawing, harm, plan.risky, outline.traced)
    return still_going(outlines)


def _harm(text: Typeset, outline: Outline, classes: str, risked: Collection[Harm]) -> Harm | None:
    """Printed spans have come to none."""
    from glyphmill.drawing.identity.check import harm_done

    if PIECES not in outline.notes:
        return harm_done(text, outline, classes, risked)
    harms = (
        harm_done(text._replace(outline=was.outline, glyphs=was.glyphs), now.outline, classes, risked)
        for was, now in zip(text.outline.notes[PIECES], outline.notes[PIECES], strict=True)
        if not was.is_printed
    )
    return next(filter(None, harms), None)


def _ease(drawing: Drawing, harm: Harm, steps: Sequence[Step], is_traced: bool) -> None:
    """First the values that do this harm yield, then all, and last the centre lines are given up."""
    # Another try at the same strength keeps the variety that easing takes away. It seldom mends a gap or a slant.
    row, tries = drawing.row, len(drawing.eased) + (not drawing.is_fresh or harm in ("gaps", "slant"))
    changes = _milder(steps, row, _FIRST_STEP * tries, harm)
    if not changes and harm != "slant":  # What is left of that is the recipe's own shear.
        tracing = [step for step in steps if step.transform.centre_lines and is_traced]
        changes = _milder(steps, row, 1) or {column: None for step in tracing for column in step.columns}
    if changes and drawing.is_fresh:
        changes["noise_seed"] = row["noise_seed"] ^ Noise(row["noise_seed"], "another try").seed()
    if changes:
        drawing.outcome = Easing("the hand or the pen", changes)


def _milder(steps: Sequence[Step], row: Row, share: float, harm: Harm | None = None) -> Row:
    return {column: value for step in steps for column, value in step.milder(row, share, harm).items()}
