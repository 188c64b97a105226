"""What can be found wrong with the user's texts, in a template or in records, before anything is written."""

from collections.abc import Callable, Collection, Iterator, Sequence

from glyphmill.errors import GlyphmillError, describe_character, some, warn
from glyphmill.page_layout.content import tidied
from glyphmill.page_layout.kinds import FIELD_CHECKS
from glyphmill.page_layout.records import ENTRY, Records
from glyphmill.page_layout.template import Node, Template
from glyphmill.recipes import kinds
from glyphmill.text.syllables import flaw

_MOST_TRIED = 24
_STANDING_IN = {"text", "pattern", "source", "words", "blocks", "rows", "tick"}  # for a field that a record lacks
CanDraw = Callable[[str], bool]


class Survey:
    """Of every field that the templates show, in every record."""

    def __init__(self, templates: Sequence[Template], records: Records | None, draws: CanDraw) -> None:
        self.characters, self._present = set[str](), set[str]()
        self._longest: dict[tuple[object, ...], tuple[int, int]] = {}
        self._draws = draws
        for template in templates:
            for node in template.nodes:
                for text in (text for phrase in node.keys.get("text", ()) for text in phrase[::2]):
                    self._note(text, "" if template.is_bundled else f"{template.name}, {node.place}")
        shown = {name for template in templates for node in template.nodes for name in _names(node)} - {ENTRY}
        self._particular = [
            node
            for template in templates
            for node in template.nodes
            if node.kind in FIELD_CHECKS and "field" in node.keys and "text" not in node.keys
        ]
        if records:
            self._read(records, shown)
        for template in templates:
            self._warn_of_absent_fields(template, records)

    def hardest(self) -> list[int]:
        """The records in which some field is longest, or is of another type."""
        return list(dict.fromkeys(-at for _, at in sorted(self._longest.values(), reverse=True)))[:_MOST_TRIED] or [0]

    def _read(self, records: Records, shown: Collection[str]) -> None:
        endings, longest = tuple(f".{name}" for name in shown), self._longest
        for at in range(len(records)):
            total = 0
            for name, value, depth in records.fields(at):
                self._present.add(name)
                if name in shown or name.endswith(endings):
                    total += (size := len(value) if isinstance(value, str | list) else 0)
                    key = name, type(value), depth
                    longest[key] = max(longest.get(key, (0, -at)), (size, -at))
                    if isinstance(value, str):
                        self._note(value, where := f"{records.where(at)}, {name}")
                        self._check_for_its_blocks(name, tidied(value), where)
            longest[()] = max(longest.get((), (0, -at)), (total, -at))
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

    def _warn_of_absent_fields(self, template: Template, records: Records | None) -> None:
        if template.is_bundled or any("records" in node.keys for node in template.nodes):
            return
        needed = {name for node in template.nodes for name in _names(node, are_needed=True)}
        absent = [
            name
            for name in sorted(needed - {ENTRY, kinds.COLUMN, *template.values})
            if not any(f".{name}." in f".{own}." for own in self._present)
        ]
        if absent:
            cause = f"no record of {records.path} has" if records else "no --records is given for"
            warn(f"Some blocks of {template.name} are left out, since {cause} {some(absent)}.")


def _names(node: Node, are_needed: bool = False) -> Iterator[str]:
    """Of the fields that it shows, or of those without which it is left out."""
    if not are_needed or _STANDING_IN.isdisjoint(node.keys):
        yield from (node.keys[key] for key in ("field", "each") if key in node.keys)
    yield from node.keys.get("when", ()) if are_needed else ()
    yield from (name for phrase in node.keys.get("text", ()) for name in phrase[1::2])
