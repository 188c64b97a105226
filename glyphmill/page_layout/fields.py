"""Which fields of a record the templates ask for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from glyphmill.page_layout.records import ENTRY
from glyphmill.page_layout.template import Node, Template

_STANDING_IN = {"text", "pattern", "source", "words", "blocks", "rows", "tick"}  # for a field that a record lacks


class Fields:
    def __init__(self, templates: Sequence[Template]) -> None:
        nodes = [node for template in templates for node in template.nodes]
        self.of_lists = defaultdict[str, set[str]](set)  # what is asked of each list's entries
        for node in nodes:
            if "each" in node.keys:
                self.of_lists[node.keys["each"]].update(_asked([node], enters_lists=True) - {node.keys["each"]})
        self._outside = _asked((node for node in nodes if node.is_a_page), enters_lists=False)
        self._of_entries = {f"{each}.{name}" for each, names in self.of_lists.items() for name in names - {ENTRY}}
        self.names = sorted((self._outside - {ENTRY}) | self._of_entries)

    def unused(self, present: Collection[str]) -> list[str]:
        """Those of these dotted names that nothing asks for. An entry takes what it lacks from its record."""
        asked = self._outside.union(*(names for each, names in self.of_lists.items() if each in present))
        endings = tuple(f".{name}" for name in self._of_entries)
        holders = {name.rpartition(".")[0] for name in present}
        return sorted(name for name in set(present) - holders - asked if not f".{name}".endswith(endings))


def names_in(node: Node, are_needed: bool = False) -> Iterator[str]:
    """Of the fields that it shows, or of those without which it is left out."""
    if not are_needed or _STANDING_IN.isdisjoint(node.keys):
        yield from (node.keys[key] for key in ("field", "each") if key in node.keys)
    yield from node.keys.get("when", ()) if are_needed else ()
    yield from (name for phrase in node.keys.get("text", ()) for name in phrase[1::2])


def _asked(roots: Iterable[Node], enters_lists: bool) -> set[str]:
    """What these blocks and those within them show or depend on."""
    names, seen, waiting = set[str](), set[Node](), list(roots)
    while waiting:
        if (node := waiting.pop()) in seen:
            continue
        seen.add(node)
        if "each" in node.keys and not enters_lists:
            names.add(node.keys["each"])
        else:
            names.update(names_in(node), node.keys.get("when", ()), node.keys.get("unless", ()))
            waiting += node.inner
    return names
