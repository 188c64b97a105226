"""The loop that draws rows again, with a stand-in for the stages."""

import pytest

from glyphmill import GlyphmillError
from glyphmill.drawing.attempts import MAX_EASINGS, Easing, Unfit, until_done


def rows_of(*blurs):
    return [{"text": "a", "font_file": "f.ttf", "blur": blur} for blur in blurs]


def stages(batches):
    """A blur over 1 is halved, and one under 0 does not fit."""

    def draw(drawings):
        batches.append([drawing.row["blur"] for drawing in drawings])
        for drawing, blur in zip(drawings, batches[-1], strict=True):
            done = blur, drawing.attempt, drawing.eased
            drawing.outcome = (
                Unfit("too small.") if blur < 0 else Easing("blur", {"blur": blur / 2}) if blur > 1 else done
            )

    return draw


def test_only_unfinished_rows_are_drawn_again_and_all_keep_their_places():
    stand_ins, batches = {(1, 1): -2, (1, 2): 2}, []
    done = until_done(stages(batches), rows_of(4, -1, 1), lambda *attempt: rows_of(stand_ins[attempt])[0])
    assert done == [(1, 0, ("blur", "blur")), (1, 2, ("blur",)), (1, 0, ())]
    assert batches == [[4, -1, 1], [2, -2], [1, 2], [1]]


@pytest.mark.parametrize("another", [None, lambda position, attempt: None])
def test_an_unfit_row_with_no_stand_in_is_named(another):
    with pytest.raises(GlyphmillError, match=r"Cannot draw 'a' in f\.ttf: too small\."):
        until_done(stages([]), rows_of(0, -1), another)


def test_easing_that_does_not_help_comes_to_an_end():
    with pytest.raises(GlyphmillError, match="blur leaves too little of the text at any value"):
        until_done(stages(batches := []), rows_of(float("inf")), None)
    assert len(batches) == MAX_EASINGS
