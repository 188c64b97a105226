"""What can be found wrong with the user's records before anything is written."""

from collections.abc import Callable, Iterable, Iterator

from glyphmill.errors import GlyphmillError, describe_character, some, warn
from glyphmill.page_layout.content import tidied
from glyphmill.page_layout.draft import Workshop
from glyphmill.page_layout.records import ENTRY, Records
from glyphmill.page_layout.template import Node
from glyphmill.text.syllables import flaw

_MOST_TRIED = 24
_OWN_TEXT = {"text", "pattern", "source", "words", "blocks"}


def hardest_records(records: Records, workshops: Iterable[Workshop]) -> list[int]:
    """It checks every field that is shown, and gives the records in which one is longest or has another type."""
    workshops = list(workshops)
    nodes = [
        node for template in {id(own.template): own.template for own in workshops}.values() for node in template.nodes
    ]
    shown = {name for node in nodes for name in _names(node)} - {ENTRY}
    endings, draws = tuple(f".{name}" for name in shown), workshops[0].library.draws
    longest: dict[tuple[str, type], tuple[int, int]] = {}
    present = set()
    for at in range(len(records)):
        total = 0
        for name, value in records.fields(at):
            present.add(name)
            if name in shown or name.endswith(endings):
                size = len(value) if isinstance(value, str | list) else 0
                longest[name, type(value)] = max(longest.get((name, type(value)), (0, 0)), (size, -at))
                total += size
                if isinstance(value, str):
                    _check(tidied(value), f"{records.where(at)}, {name}", draws)
        longest["", dict] = max(longest.get(("", dict), (0, 0)), (total, -at))
    if len(longest) == 1:
        raise GlyphmillError(
            f"No field of {records.path} is in the template. The records have {some(sorted(present), 8) or 'none'}, "
            f"and the template shows {some(sorted(shown), 8) or 'none'}."
        )
    needed = {node.keys["field"] for node in nodes if "field" in node.keys and len(node.keys.keys() & _OWN_TEXT) == 0}
    absent = [name for name in sorted(needed - {ENTRY}) if not any(f".{name}." in f".{own}." for own in present)]
    if absent and not all(own.template.is_bundled for own in workshops):
        warn(f"No record of {records.path} has {some(absent)}, so those blocks stay empty.")
    hardest = sorted(longest.values(), reverse=True)
    return list(dict.fromkeys(-at for _, at in hardest))[:_MOST_TRIED]


def _names(node: Node) -> Iterator[str]:
    yield from (node.keys[key] for key in ("field", "each") if key in node.keys)
    yield from (name for phrase in node.keys.get("text", ()) for name in phrase[1::2])


def _check(text: str, where: str, draws: Callable[[str], bool]) -> None:
    if not draws(text):
        lacking = next(own for own in text if not draws(own))
        raise GlyphmillError(f"{where}: no font draws {describe_character(lacking)}, in {text[:40]!r}.")
    if why := flaw(text):
        raise GlyphmillError(f"{where}: {text[:40]!r} is ill-formed: {why}. Correct its spelling.")
