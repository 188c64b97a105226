"""Easing the hand and the pen where a cluster is no longer itself."""

from collections.abc import Collection, Sequence
from itertools import starmap

from glyphmill.drawing.attempts import Drawing, Easing, Unfit
from glyphmill.drawing.standards import Standards
from glyphmill.drawing.steps import Plan, Step, guarded, still_going
from glyphmill.drawing.stops import keeps_its_shape, stops_in
from glyphmill.options import Harm
from glyphmill.outline import Outline
from glyphmill.randomness import Noise
from glyphmill.typesetting.layout import PIECES, Typeset
from glyphmill.values import Row

_FIRST_STEP = 0.25  # of the way to safety. Later steps are longer, so that a hopeless row costs few tries.
OTHER_ROWS = 3  # If they are no better, the user has asked for this text in this font.


def keeping_identity(
    outlines: dict[Drawing, Outline], texts: dict[Drawing, Typeset], plan: Plan, standards: Standards
) -> dict[Drawing, Outline]:
    if not (plan.risky and standards.judges_identity):
        return outlines
    from glyphmill.drawing.identity.rivals import MOST_CLASSES

    classes = standards.classes if len(standards.classes) <= MOST_CLASSES else ""
    for drawing, outline in guarded(outlines).items():
        row, text = drawing.row, texts[drawing]
        if (risked := _risked(row, plan)) and (harm := _harm(text, outline, classes, risked, drawing.is_strict)):
            ease(drawing, harm, plan.risky, outline.traced, standards.is_of_a_page and drawing.is_new)
        if not all(starmap(keeps_its_shape, stops_in(text, outline))) and is_handwritten(row, text, outline, plan):
            give_way(drawing, "a full stop or a comma would read as the other.")
    return still_going(outlines)


def is_handwritten(row: Row, text: Typeset, outline: Outline, plan: Plan) -> bool:
    """Whether a hand or a pen has shaped the text, and nothing has made other contours of it."""
    return len(outline.tags) == len(text.outline.tags) and (outline.traced or "form" in _risked(row, plan))


def give_way(drawing: Drawing, reason: str) -> None:
    """For a fault that no easing mends, such as the font's own shape."""
    if drawing.is_fresh and drawing.attempt < OTHER_ROWS and not drawing.outcome:
        drawing.outcome = Unfit(reason)


def _risked(row: Row, plan: Plan) -> set[Harm]:
    risks = (risk for step in plan.risky for column, risk in step.risks if row[column] and not risk.only_on_pages)
    return {harm for risk in risks for harm in risk.harms}


def _harm(text: Typeset, outline: Outline, classes: str, risked: Collection[Harm], is_strict: bool) -> Harm | None:
    """Printed spans have come to none."""
    from glyphmill.drawing.identity.check import harm_done

    if PIECES not in outline.notes:
        return harm_done(text, outline, classes, risked, is_strict)
    harms = (
        harm_done(text._replace(outline=was.outline, glyphs=was.glyphs), now.outline, classes, risked, is_strict)
        for was, now in zip(text.outline.notes[PIECES], outline.notes[PIECES], strict=True)
        if not was.is_printed
    )
    return next(filter(None, harms), None)


def ease(drawing: Drawing, harm: Harm, steps: Sequence[Step], is_traced: bool, on_a_page: bool = False) -> None:
    """First the values that do this harm yield, then all, and last the centre lines are given up."""
    # Another try at the same strength keeps the variety that easing takes away. It seldom mends a gap or a slant.
    row, tries = drawing.row, len(drawing.eased) + (not drawing.is_fresh or harm in ("gaps", "slant"))

    def milder(share: float, harm: Harm | None = None) -> Row:
        return {column: value for step in steps for column, value in step.milder(row, share, harm, on_a_page).items()}

    changes = milder(_FIRST_STEP * tries, harm)
    if not changes and harm != "slant":  # What is left of that is the recipe's own shear.
        tracing = [step for step in steps if step.transform.centre_lines and is_traced]
        changes = milder(1) or {column: None for step in tracing for column in step.columns}
    if changes and drawing.is_fresh:
        changes["noise_seed"] = row["noise_seed"] ^ Noise(row["noise_seed"], "another try").seed()
    if changes:
        drawing.outcome = Easing("the hand or the pen" if is_traced else "reshaping the letters", changes)
