"""What can be found wrong with the user's texts, in a template or in records, before anything is written."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from glyphmill.errors import GlyphmillError, describe_character, some, suggestion, warn
from glyphmill.page_layout.content import tidied
from glyphmill.page_layout.fields import Fields, names_in
from glyphmill.page_layout.kinds import FIELD_CHECKS
from glyphmill.page_layout.records import ENTRY, Records
from glyphmill.page_layout.template import Template
from glyphmill.recipes import kinds
from glyphmill.text.syllables import flaw

CanDraw = Callable[[str], bool]


class Survey:
    """Of every field that the templates show, in every record."""

    def __init__(self, templates: Sequence[Template], fields: Fields, records: Records | None, draws: CanDraw) -> None:
        self.characters, self._present = set[str](), set[str]()
        self._longest: dict[tuple[object, ...], tuple[int, int]] = {}
        self._draws = draws
        self._leanings = Counter[int | None]()  # of each record, and under None that of the user's templates
        for template in templates:
            for node in template.nodes:
                texts = [text for phrase in node.keys.get("text", ()) for text in phrase[::2]]
                self._leanings[None] += 0 if template.is_bundled else _leaning(texts)
                for text in texts:
                    self._note(text, "" if template.is_bundled else f"{template.name}, {node.place}")
        shown = {name for template in templates for node in template.nodes for name in names_in(node)} - {ENTRY}
        self._particular = [
            node
            for template in templates
            for node in template.nodes
            if node.kind in FIELD_CHECKS and "field" in node.keys and "text" not in node.keys
        ]
        if records:
            self._read(records, shown)
            self._warn_of_unused_fields(fields, records)
        for template in templates:
            self._warn_of_absent_fields(template, records)

    def hardest(self) -> list[int]:
        """The records in which some field is largest in some way, or is of another type."""
        return list(dict.fromkeys(-at for _, at in sorted(self._longest.values(), reverse=True))) or [0]

    def runs_from_the_right(self, record: int) -> bool:
        """Whether most of the letters that the user has written for this record's page do."""
        return self._leanings[None] + self._leanings[record] > 0

    def _read(self, records: Records, shown: Collection[str]) -> None:
        endings, longest = tuple(f".{name}" for name in shown), self._longest
        for at in range(len(records)):
            sizes, texts = dict[tuple[object, ...], int](), list[str]()
            for name, value, depth in records.fields(at):
                self._present.add(name)
                if name in shown or name.endswith(endings):
                    for way, size in enumerate(_sizes(value)):
                        key: tuple[object, ...] = name, type(value), depth, way
                        sizes[key] = max(sizes.get(key, 0), size)
                    if isinstance(value, str):
                        texts.append(value)
                        self._note(value, where := f"{records.where(at)}, {name}")
                        self._check_for_its_blocks(name, tidied(value), where)
            self._leanings[at] = _leaning(texts)
            for key, size in (sizes | {(): sum(map(len, texts))}).items():
                longest[key] = max(longest.get(key, (0, -at)), (size, -at))
        if len(longest) == 1:
            has, shows = (some(sorted(names), 8) or "none" for names in (self._present, shown))
            raise GlyphmillError(f"{records.path} has none of the template's fields. It has {has}; they are {shows}.")

    def _note(self, text: str, where: str) -> None:
        """With a place, it is the user's and must be drawn."""
        self.characters.update(text := tidied(text))
        if where and not self._draws(text):
            lacking = next(own for own in text if not self._draws(own))
            raise GlyphmillError(f"{where}: no font draws {describe_character(lacking)}, in {text[:40]!r}.")
        if where and (why := flaw(text)):
            raise GlyphmillError(f"{where}: {text[:40]!r} is ill-formed: {why}. Correct its spelling.")

    def _check_for_its_blocks(self, name: str, text: str, where: str) -> None:
        for node in self._particular:
            if text and f".{name}".endswith(f".{node.keys['field']}") and (why := FIELD_CHECKS[node.kind](node, text)):
                raise GlyphmillError(f"{where}, in {node.place}: {why}.")

    def _warn_of_unused_fields(self, fields: Fields, records: Records) -> None:
        if unused := fields.unused(self._present):
            nested = [f"{each}.{name}" for name in unused for each, own in fields.of_lists.items() if name in own]
            hint = f" It has {some(nested, 8)}." if nested else suggestion(unused[0], fields.names)
            warn(f"The template has no place for these fields of {records.path}: {some(unused, 8)}.{hint}")

    def _warn_of_absent_fields(self, template: Template, records: Records | None) -> None:
        if template.is_bundled or any("records" in node.keys for node in template.nodes):
            return
        needed = {name for node in template.nodes for name in names_in(node, are_needed=True)}
        absent = [
            name
            for name in sorted(needed - {ENTRY, kinds.COLUMN, *template.values})
            if not any(f".{name}." in f".{own}." for own in self._present)
        ]
        if absent:
            cause = f"no record of {records.path} has" if records else "no --records is given for"
            warn(f"Some blocks of {template.name} are left out, since {cause} {some(absent)}.")


def _sizes(value: object) -> list[int]:
    """A text may fail by its length, by its longest word or by its lines."""
    if isinstance(value, str):
        return [len(value), max(map(len, value.split()), default=0), value.count("\n")]
    return [len(value) if isinstance(value, list) else 0]


def _leaning(texts: Iterable[str]) -> int:
    """By how many the letters that run from the right outnumber the others."""
    ways = Counter(map(unicodedata.bidirectional, "".join(texts)))
    return ways["R"] + ways["AL"] - ways["L"]
