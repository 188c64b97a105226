"""A block as one page uses it: a node of the template, with its values, its style and the record that it sees."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from glyphmill.distributions import Chance, Distribution
from glyphmill.page_layout.draft import Draft
from glyphmill.page_layout.keys import FILL, Wanted, spelled
from glyphmill.page_layout.kinds import PLACE_KEYS, all_kinds
from glyphmill.page_layout.measuring import measured
from glyphmill.page_layout.records import Scope
from glyphmill.page_layout.styles import OTHER, Look, Style
from glyphmill.page_layout.template import ONE_OF, Node
from glyphmill.recipes import kinds
from glyphmill.text.titled_tables import as_truth


@dataclass
class Block:
    node: Node
    page: Draft
    scope: Scope
    look: Look = field(default_factory=Look)
    keys: Mapping[str, Any] = field(default_factory=dict)
    turn: str = ""  # added to the names of its values, where they are not the whole page's
    more: Callable[[], list["Block"]] | None = None  # of one that stands for as many as there is room for
    is_spare: bool = False  # It is one of those, so the page can do without it.
    position: int | None = None  # of its entry, if it is used for each of a list
    memo: dict[str, Any] = field(default_factory=dict)  # what it has chosen, should it be laid out again

    def __getitem__(self, key: str) -> Any:
        return self.get(key) if key in self.keys else None

    def __contains__(self, key: str) -> bool:
        return key in self.keys

    def get(self, key: str, default: Any = None) -> Any:
        """This page's value."""
        own = self.keys.get(key)
        value = self._chosen(own) if isinstance(own, Wanted) else own
        return default if value is None else value

    def anew(self, key: str, default: Any = None) -> Any:
        """Another value at each call, unless it is one of the template's [values]."""
        value = self._anew(self.keys[key]) if key in self.keys else None
        return default if value is None else value

    def length(self, key: str, whole: float, default: Any = 0.0) -> Any:
        """In ems, where 100% is `whole`."""
        if key not in self.keys or isinstance(value := self.get(key, ""), str):
            return default
        if self.keys[key].is_in_digits:
            return value * self._digit()
        if not self.keys[key].is_percent:
            return value
        return value / 100 * whole if whole != float("inf") else default

    def children(self, key: str = "blocks") -> list["Block"]:
        """The blocks that the key names, each as often as it is used."""
        nodes = self.keys.get(key, [])
        return [block for node in (nodes if isinstance(nodes, list) else [nodes]) for block in self.uses(node)]

    def child(self, key: str) -> "Block | None":
        """For a key that takes one block. If that is used several times, they stand below each other."""
        if len(found := self.children(key)) > 1:
            node = self.keys[key]
            return next(self.uses(Node("stack", node.place, {"blocks": [node]}, Style({}), [node])))
        return found[0] if found else None

    def uses(self, node: Node, over: Mapping[str, Any] | None = None) -> Iterator["Block"]:
        """`over` holds keys that win over the node's."""
        has_own_rows = node.kind != ONE_OF and "each" in all_kinds()[node.kind].keys
        scopes = self.entries(node.keys["each"], node) if "each" in node.keys and not has_own_rows else None
        for scope in [self.scope] if scopes is None else scopes:
            outer = self if scopes is None else replace(self, scope=scope, position=scope.position)
            count = self._how_often(node, "repeat") if "repeat" in node.keys else 1
            if count == FILL:
                yield Block(node, self.page, scope, more=lambda outer=outer: list(outer._once(node, over)))  # type: ignore[misc]
                continue
            for _ in range(count or 0):
                for block in outer._once(node, over):
                    block.position = block.position if scopes is None else scope.position
                    yield block

    def entries(self, name: str, node: Node | None = None) -> list[Scope]:
        """Those of a list in the record."""
        if (found := self.scope.find(name)) is None:
            return []
        if not isinstance(found.data, list):
            raise self.page.mistake((node or self.node).place, f"{found.path} must be a list, in square brackets")
        return [Scope(own, found.is_users, found.path, at, self.scope) for at, own in enumerate(found.data)]

    def find(self, name: str) -> Scope | None:
        """A field of the record, or else one of the template's values."""
        if found := self.scope.find(name):
            return found
        workshop = self.page.workshop
        if wanted := workshop.template.values.get(name):
            return Scope(self._chosen(wanted), False)
        return Scope(workshop.kind, False) if name == kinds.COLUMN else None

    def path_of(self, key: str) -> str:
        """The whole dotted name of the field or list that the key names, or nothing."""
        if (name := self.keys.get(key)) is None:
            return ""
        return found.path if (found := self.scope.find(name)) else self.scope.named(name)

    def styled(self, style: Style) -> "Block":
        return replace(self, look=self._look(style), memo={})

    def _digit(self) -> float:
        look, memo = self.look, self.page.memo
        if (key := ("width of a zero", look.font, look.font_name, *look.cells.items())) not in memo:
            zero = measured(self.page, look, "0")
            memo[key] = zero.width if zero else 0.5
        return float(memo[key] * look.size)

    def _once(self, node: Node, over: Mapping[str, Any] | None) -> Iterator["Block"]:
        self.page.spend()
        own = node.keys
        if ("when" in own and not self._holds(own["when"])) or ("unless" in own and self._holds(own["unless"])):
            return
        if "chance" in own and not self._how_often(node, "chance"):
            return
        self.page.used.add(node)
        block = Block(node, self.page, self.scope, self.look, own | dict(over) if over else own, self.turn)
        if self.turn or block.get("vary"):
            block.turn = self.page.turn()
        block.look = block._look(node.style)
        if node.kind != ONE_OF:
            yield block
        else:
            placing = {key: value for key, value in block.keys.items() if key in PLACE_KEYS}
            sought, dice = [other for other in own[ONE_OF].levels if other in self.page.sought], self.page.dice
            yield from block.uses(dice.one_of(sought) if sought else dice.value(own[ONE_OF]), placing)

    def _how_often(self, node: Node, key: str) -> Any:
        """By its chance or its repeat. A block that a trial seeks is there, unless it never is."""
        wanted = node.keys[key]
        if (count := self._anew(wanted)) or node not in self.page.sought or not isinstance(wanted.value, Distribution):
            return count
        return any(wanted.value.quantile(np.linspace(0, 1 - 1e-9, 100)))

    def _holds(self, condition: Mapping[str, list[str] | None]) -> bool:
        for name, allowed in condition.items():
            value = found.data if (found := self.find(name)) else None
            if allowed is None and type(value) is float and 0 < value < 1:  # as a switch would take it
                value = self._chosen(Wanted(Chance(value), f"values.{name}"))
            if allowed is None and found and found.is_users and type(value) is str and value.isalpha():
                value = as_truth(value)  # A spreadsheet writes FALSE, or its language's word for that.
            if not (value and value not in ("false", "off") if allowed is None else spelled(value) in allowed):
                return False
        return True

    def _chosen(self, wanted: Wanted) -> Any:
        return self.page.dice.value(wanted.value, wanted.name + ("" if _is_shared(wanted) else self.turn))

    def _anew(self, wanted: Wanted) -> Any:
        return self._chosen(wanted) if _is_shared(wanted) else self.page.dice.value(wanted.value)

    def _look(self, style: Style) -> Look:
        look, page = self.look, self.page
        changes = {key: value for key, own in style.keys.items() if (value := self._chosen(own)) is not None}
        if "size" in changes:
            changes["size"] *= look.size
        if "font" in changes:
            changes["font_name"] = (style.keys["font"].name if changes["font"] == OTHER else "") + self.turn
        for flags in style.flags:
            if (name := flags.place + self.turn) not in page.memo:
                page.memo[name] = flags.cells(page.row | look.cells, page.draws(name), page.builder)
            changes["cells"] = changes.get("cells", look.cells) | page.memo[name]
        return look._replace(**changes) if changes else look


def _is_shared(wanted: Wanted) -> bool:
    return wanted.name.startswith("values.")
