"""Which of train, validation and test each row goes to."""

import hashlib
from collections.abc import Callable, Mapping, Sequence

from glyphmill.dataset.columns import find_column, font_spans
from glyphmill.dataset.reading import StoredDataset
from glyphmill.errors import GlyphmillError, warn
from glyphmill.exporting.font_families import families_by_face, own_family
from glyphmill.font_library.families import DEFAULT_SHARES, part_of
from glyphmill.page import RECORD_LINE
from glyphmill.text.document_splits import COLUMNS, DOCUMENT, END, START, DocumentSplit
from glyphmill.values import SPLITS, drawn_text, whole_cell

NONE = "none"
_KINDS = (NONE, "image", "class", "text", "font")
_STORED = ("image_split", "split")  # columns that name the part; by default, the first that a row fills
_MOST_COUNTED = 100_000  # Among more groups than this, chance alone keeps to the shares.
Cells = Mapping[str, str]


class Splitter:
    def __init__(
        self,
        dataset: StoredDataset,
        by: str | None,
        shares: Sequence[float] | None,
        seed: int | None,
        label: str,
        font_folders: Sequence[str] = (),
    ) -> None:
        """`label` is the column of the classes. `font_folders` are searched for fonts that have moved."""
        stored = next((name for name in _STORED if name in dataset.columns), NONE)
        of_a_corpus = set(dataset.columns).issuperset(COLUMNS)
        alone = DOCUMENT if of_a_corpus else RECORD_LINE if RECORD_LINE in dataset.columns else "image"
        self.by = find_column(by, dataset, "--split_by", _KINDS) if by else alone if shares else stored
        self._stated = [self.by] if by else [name for name in _STORED if name in dataset.columns]
        self._shares, self._salt = shares or DEFAULT_SHARES, "" if seed is None else f"{seed} "
        recipe = dataset.manifest["recipe"] if dataset.manifest else {}
        self._stored_shares = recipe.get(self.by, ()) if self.by in _STORED else ()
        self._dealt: dict[str, str] = {}
        self._first_parts: dict[str, str] = {}
        self._families = families_by_face(dataset, font_folders) if self.by == "font" else {}
        self._documents: DocumentSplit | None = None
        if self.by in (NONE, *_STORED):
            if shares or seed is not None:
                flag = "--split" if shares else "--random_seed"
                raise GlyphmillError(f"{flag} does nothing with --split_by {self.by}. Split by image, text or font.")
            return
        if self.by == DOCUMENT and of_a_corpus:
            sizes: dict[str, int] = {}
            for document, _, end in filter(None, map(_place, dataset.rows())):
                sizes[document] = max(sizes.get(document, 0), end)
            self._documents = DocumentSplit(sizes, self._shares, self._salt) if sizes else None
            self._group: Callable[[int, Cells], str] = lambda number, row: str(number)  # of texts from other sources
            return
        column = label if self.by == "class" else self.by
        self._group = {
            "image": lambda number, row: str(number),
            "text": lambda number, row: drawn_text(dict(row)).casefold(),
            "font": lambda number, row: own_family(row),
            RECORD_LINE: lambda number, row: row[RECORD_LINE] or f"image {number}",  # A merged set may hold others.
        }.get(self.by, lambda number, row: row[column])
        if (groups := self._survey(dataset)) is not None:
            self._deal(groups)

    @property
    def parts(self) -> list[str]:
        """Those that ought to get images."""
        shares = self._stored_shares if self.by in (NONE, *_STORED) else self._shares
        return [part for part, share in zip(SPLITS, shares, strict=False) if share]

    def part(self, number: int, row: Cells) -> str:
        if self.by == NONE:
            return SPLITS[0]
        if self._documents and (place := _place(row)):
            return self._documents.part(*place) or SPLITS[0]
        if self.by not in _STORED:
            return self._part_of(self._group(number, row))
        column = next((name for name in self._stated if row[name]), self.by)
        if (part := row[column] or SPLITS[0]) not in SPLITS:
            raise GlyphmillError(f"Row {number} has {part!r} for its {column}, not one of {', '.join(SPLITS)}.")
        return part

    def refusal(self, row: Cells, part: str) -> str:
        if self._documents and (place := _place(row)) and not self._documents.part(*place):
            return "its line lies across two parts of the text"
        if self.by == "font":
            for span in font_spans(row):
                if (family := self._families.get((span.file, span.face))) is None:
                    return "one of its fonts is not found, so its family is not known; --font_dir says where to look"
                if self._part_of(family) != part:
                    return "its fonts belong to different parts"
        return ""

    def refusal_of_a_cut(self, row: Cells, part: str) -> str:
        """A cut goes where its page goes, so a text can be kept to one part only by leaving it out of the others."""
        if (
            self.by in ("text", "class")
            and self._first_parts.setdefault(drawn_text(dict(row)).casefold(), part) != part
        ):
            return "its text is already in another part"
        return ""

    def _part_of(self, group: str) -> str:
        return self._dealt.get(group) or part_of(self._salt + group, self._shares)

    def _survey(self, dataset: StoredDataset) -> set[str] | None:
        groups = set()
        for number, row in enumerate(dataset.rows()):
            groups.add(self._group(number, row))
            if self.by != "font" and len(groups) > _MOST_COUNTED:
                return None
        return groups

    def _deal(self, groups: set[str]) -> None:
        """Shuffle the groups and cut them at the shares, with at least one in each part."""
        parts = self.parts
        if len(groups) < len(parts):
            other = " If the parts may share them, give --split_by image." * (self.by != "image")
            raise GlyphmillError(
                f"--split_by {self.by}: there are too few ({len(groups)}) to fill {len(parts)} parts.{other}"
            )
        if self.by in ("text", "font"):  # By its hash alone, a text or family has one part in all datasets.
            if {self._part_of(group) for group in groups} == set(parts):
                return
            what = "font families" if self.by == "font" else "texts"
            warn(
                f"{len(groups):,} {what} are too few to fill every part by their names, so they are dealt out. "
                "Another dataset may put them in other parts."
            )
        exact = [len(groups) * share / sum(self._shares) for share in self._shares if share]
        sizes = [1] * len(parts)
        for _ in range(len(groups) - len(parts)):
            sizes[max(range(len(parts)), key=lambda at: exact[at] - sizes[at])] += 1
        shuffled = sorted(groups, key=lambda group: hashlib.sha256((self._salt + group).encode()).digest())
        dealt = (part for part, size in zip(parts, sizes, strict=True) for _ in range(size))
        self._dealt = dict(zip(shuffled, dealt, strict=True))


def _place(row: Cells) -> tuple[str, int, int] | None:
    """Where in a corpus its text stood."""
    start, end = whole_cell(row[START]), whole_cell(row[END])
    return (row[DOCUMENT], start, end) if row[DOCUMENT] and start is not None and end else None
