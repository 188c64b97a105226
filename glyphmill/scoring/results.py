"""What scoring finds. Every rate is in percent."""

from dataclasses import asdict, dataclass
from typing import Any

from glyphmill.errors import counted


@dataclass(slots=True)
class Group:
    name: str
    images: int
    accuracy: float
    cer: float
    # Of its images: their one cell, or their least and greatest number or grey level.
    value: str | None = None
    low: float | None = None
    high: float | None = None


@dataclass
class Factor:
    name: str
    columns: list[str]  # that it is read from
    explains: float  # the share of the uncertainty about which images fail
    stands_out: bool  # from chance
    follows: str | None  # a stronger factor, beside which this one tells nothing more
    same_as: list[str]  # the factors that part the images in the same way
    is_ordered: bool
    is_designed: bool  # by a grid or a tie
    groups: list[Group]  # in order, or else the worst first

    @property
    def matters(self) -> bool:
        return self.stands_out and not self.follows


@dataclass
class Tie:
    name: str
    source: str  # the factor that it is tied to
    groups: list[Group]  # where it held, and where it did not
    worst_group: Group  # among those two parted by the levels of the source


@dataclass(slots=True)
class Character:
    character: str
    count: int
    accuracy: float


@dataclass(slots=True)
class Confusion:
    label: str  # empty where the guess has a character too many
    guess: str  # empty where it lacks one
    count: int


@dataclass(slots=True)
class Failure:
    row: int
    image_name: str
    label: str
    guess: str | None  # None if it is missing
    edits: int


@dataclass
class Score:
    """What `score_predictions` has found. Every rate is in percent.

    Attributes:
        accuracy: This share of the images was read without a mistake.
        cer: This is the character error rate.
        wer: This is the word error rate.
        images: This many images were scored.
        missing: This many images had no guess.
        notes: These sentences say what was compared and counted.
        factors: These are the properties of the images, with those that matter most first. Each has a `name` and
            `groups`, and each group has a `name`, `images`, `accuracy` and `cer`.
        ties: For each tie, this has the groups in which it held and in which it did not, and its `worst_group`.
        fonts: This list has a group for each font, with the worst first.
        characters: Each of these has a `character`, its `count` and its `accuracy`, with the worst first.
        confusions: Each of these has a `label`, the `guess` that took its place, and a `count`.
        failures: Each of these has the `image_name`, `label` and `guess` of an image that was misread.
        command: With `like_failures`, this command draws the table of new rows.

    Example:
        >>> [(failure.label, failure.guess) for failure in score.failures]
        [('007', '001')]
    """

    accuracy: float
    cer: float
    wer: float
    images: int
    missing: int
    unknown: int
    repeated: int
    outside: int  # guesses for rows that `where` leaves out
    notes: list[str]
    factors: list[Factor]
    ties: list[Tie]
    fonts: list[Group]
    characters: list[Character]
    confusions: list[Confusion]
    failures: list[Failure]
    command: str | None = None

    def __repr__(self) -> str:
        rates = f"accuracy {self.accuracy:.1f}%, CER {self.cer:.1f}%, WER {self.wer:.1f}%"
        return f"<Score of {counted(self.images, 'image')}: {rates}>"

    def totals(self) -> dict[str, Any]:
        """Sum the score up, as the last line of `glyphmill score` does.

        Returns:
            A dict of the rates and the counts.
        """
        totals = {name: value for name, value in vars(self).items() if not isinstance(value, list | None)}
        worst = [tie.worst_group.accuracy for tie in self.ties]
        return totals | ({"worst_group_accuracy": min(worst)} if worst else {})

    def as_dict(self) -> dict[str, Any]:
        """Give the whole score as `glyphmill score --json` prints it.

        Returns:
            A dict of plain values, lists and dicts.
        """
        return self.totals() | asdict(self)
