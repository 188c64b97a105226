"""What a trainer's settings must allow for, if it is to keep every label."""

from glyphmill.exporting.writer import Job


class LabelSurvey:
    def __init__(self) -> None:
        self.characters, self.longest, self.count = set[str](), 0, 0

    def add(self, label: str) -> None:
        self.characters.update(label)
        self.longest, self.count = max(self.longest, len(label)), self.count + 1

    def report(self, job: Job) -> None:
        job.facts |= {"longest_label": self.longest, "characters": "".join(sorted(self.characters))}
