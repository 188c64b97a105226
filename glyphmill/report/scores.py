"""What `--predictions` adds to a report: two cells in each row, and the scores as the page plots them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from glyphmill.dataset.stores.common import Cells
from glyphmill.scoring.score import Scoring

RIGHT, WRONG, MISSING = "right", "wrong", "missing"
_MOST_GROUPS, _MOST_CHARACTERS = 200, 200


class Scores:
    def __init__(self, scoring: Scoring) -> None:
        self._scoring, self._places = scoring, {row: at for at, row in enumerate(scoring.rows)}
        self.columns = self.guess, self.result = [
            _unused(name, scoring.dataset.columns) for name in ("guess", "result")
        ]

    def added_to(self, rows: Iterable[tuple[int, Cells]]) -> Iterator[tuple[int, Cells]]:
        for number, row in rows:
            if (at := self._places.get(number)) is None or (guess := self._scoring.guesses[at]) is None:
                yield number, row | {self.guess: "", self.result: MISSING}
            else:
                yield number, row | {self.guess: guess, self.result: RIGHT if self._scoring.marks.right[at] else WRONG}

    def described(self) -> dict[str, Any]:
        score = self._scoring.score()
        brief = replace(
            score,
            factors=[replace(factor, groups=factor.groups[:_MOST_GROUPS]) for factor in score.factors],
            fonts=score.fonts[:_MOST_GROUPS],
            characters=score.characters[:_MOST_CHARACTERS],
            confusions=score.confusions[:_MOST_CHARACTERS],
            failures=[],
        ).as_dict()
        for own, factor in zip(brief["factors"], score.factors, strict=True):
            own["distinct"] = len(factor.groups)
        counts = {name: len(getattr(score, name)) for name in ("fonts", "characters", "confusions", "failures")}
        return brief | {
            "counts": counts,
            "label": self._scoring.label_column,
            "guess": self.guess,
            "result": self.result,
        }


def _unused(name: str, taken: list[str]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name
