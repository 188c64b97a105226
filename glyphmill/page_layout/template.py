"""Reading a template into a tree of nodes. Every mistake is named with its place, before any page is made."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from glyphmill.distributions import Distribution, OneOf, Weighted
from glyphmill.errors import GlyphmillError, some, suggestion
from glyphmill.options import Option, refusal
from glyphmill.page import MAX_BLOCKS
from glyphmill.page_layout import keys
from glyphmill.page_layout.keys import FILL, Wanted
from glyphmill.page_layout.kinds import PLACE_KEYS, USE_KEYS, all_kinds
from glyphmill.page_layout.phrases import Patterns, Phrase, phrase_of
from glyphmill.page_layout.styles import STYLE_KEYS, Flags, Style
from glyphmill.pixels.masks import Masks
from glyphmill.pixels.photos import Photos
from glyphmill.recipes.layers import Layer, load_toml, read_layer
from glyphmill.recipes.page_options import TEMPLATES, template_file
from glyphmill.recipes.recipe import Recipe
from glyphmill.text.options import OF_A_KIND, SOURCES, TEXT
from glyphmill.text.sources.recipe_texts import TextSource
from glyphmill.value_types import Anything, Number

MAX_DEPTH = 16
PAGE, ONE_OF = "page", "one_of"
_TABLES = (PAGE, "blocks", "styles", "values", "sources")
_OF_A_SOURCE = {own.name: own for own in TEXT if own.name in (*SOURCES, *OF_A_KIND, "length", "text_column")}
_ANY, _WEIGHT = Option("", Anything(), of_a_transform=True), Option("", Number(float, 0))


@dataclass(eq=False)
class Node:
    """A block as the template describes it."""

    kind: str
    place: str
    keys: dict[str, Any]
    style: Style
    inner: list["Node"]  # all the blocks that its keys name

    @cached_property
    def depth(self) -> int:
        return 1 + max((own.depth for own in self.inner), default=0)

    @cached_property
    def is_a_page(self) -> bool:
        return self.kind == PAGE or (self.kind == ONE_OF and all(own.is_a_page for own in self.keys[ONE_OF].levels))

    @cached_property
    def fills(self) -> bool:
        """Whether it may take all the room that it is given."""
        is_filling = any(isinstance(own, Wanted) and own.value == FILL for own in self.keys.values())
        return "height" not in self.keys and (is_filling or any(own.fills for own in self.inner))

    @cached_property
    def has_given_text(self) -> bool:
        return not self.keys.keys().isdisjoint(["text", "field", "each"]) or any(n.has_given_text for n in self.inner)


@dataclass
class Template:
    name: str
    sha256: str
    is_bundled: bool
    pages: dict[str, Node] = field(default_factory=dict)  # by the name of the part; "" for [page]
    values: dict[str, Wanted] = field(default_factory=dict)
    sources: dict[str, TextSource] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    styles: list[Style] = field(default_factory=list)
    masks: Masks | None = None  # of --mask_dir, if a block goes by them

    def described(self) -> dict[str, Any]:
        """For a manifest."""
        sources = {name: own.sha256 for name, own in self.sources.items()}
        return {"name": self.name, "sha256": self.sha256} | ({"sources": sources} if sources else {})

    def page(self, part: str | None) -> Node:
        if (part or "") not in self.pages:
            known = some([name for name in self.pages if name], 20) or "none"
            if not part:
                raise GlyphmillError(f"{self.name} has no [page]. For --template_part it has {known}.")
            hint = suggestion(part, self.pages) or f" It has {known}."
            raise GlyphmillError(f"--template_part: {self.name} has no page {part}.{hint}")
        return self.pages[part or ""]


class Reader:
    """It is what the types of keys are given, to read what they refer to."""

    def __init__(self, named: str, recipe: Recipe, photos: Photos, patterns: Patterns) -> None:
        self.path, self.recipe, self.photos, self._patterns = template_file(named), recipe, photos, patterns
        self._tables, text = load_toml(self.path, "template")
        is_bundled = self.path.parent == TEMPLATES
        self.template = Template(self.path.name, hashlib.sha256(text.encode()).hexdigest(), is_bundled)
        self._named: dict[str, Node] = {}
        self._styles: dict[str, Style] = {}
        self._open: list[str] = []  # the places of the blocks that are being read
        self._inner: list[Node] = []

    def read(self) -> Template:
        for name, table in self._tables.items():
            if name not in _TABLES:
                hint = suggestion(name, _TABLES) or f" Its tables are {', '.join(_TABLES)}."
                raise GlyphmillError(f"{self.path} has an unknown key, {name}.{hint}")
            self._table(table, name)
        for name, given in self._all("values"):
            self.template.values[name] = self._value(given, f"values.{name}")
        for name, _ in self._all("styles"):
            self.style(name, "styles")
        for name, _ in self._all("blocks"):
            if (node := self.block(name, "blocks")).is_a_page:
                self.template.pages[name] = node
        if PAGE in self._tables:
            self.template.pages[""] = node = self.block(self._tables[PAGE], PAGE)
            if not node.is_a_page:
                raise GlyphmillError(f'{self.where(PAGE)}: it must be a page, or one_of blocks with kind = "page".')
        return self.template

    def where(self, place: str) -> str:
        return f"{self.path}, {place}"

    def beside(self, path: str) -> Path:
        """A file that the template names."""
        return self.path.parent / os.path.expanduser(path)

    def value(self, given: Any, place: str) -> tuple[Any, str]:
        """What it stands for, and the name under which it is chosen."""
        if isinstance(given, str) and given.startswith("$"):
            return self._entry("values", given[1:], place), f"values.{given[1:]}"
        return given, place

    def block(self, given: Any, place: str) -> Node:
        if not isinstance(given, str):
            node = self._node(given, place)
        elif (node := self._named.get(given)) is None:  # type: ignore[assignment]
            node = self._named[given] = self._node(self._entry("blocks", given, place), f"blocks.{given}")
        self._inner.append(node)
        return node

    def style(self, given: Any, place: str) -> Style:
        if isinstance(given, list):
            whole = Style({})
            for at, own in enumerate(given):
                whole = whole.under(self.style(own, f"{place}[{at + 1}]"))
            return whole
        if isinstance(given, str):
            if given not in self._styles:
                table = self._table(self._entry("styles", given, place), f"styles.{given}")
                self._styles[given] = self.style(table, f"styles.{given}")
            return self._styles[given]
        flags = {key: own for key, own in self._table(given, place).items() if key not in STYLE_KEYS}
        style = Style(
            {key: STYLE_KEYS[key](own, self, f"{place}.{key}") for key, own in given.items() if key in STYLE_KEYS},
            (Flags(flags, place, self.where(place), self.recipe.transforms, self.photos),) if flags else (),
        )
        self.template.styles.append(style)
        return style

    def texts(self, given: Sequence[str], place: str) -> list[Phrase]:
        try:
            return list(map(phrase_of, given))
        except ValueError as error:
            raise refusal(self.where(place), error) from None

    def patterns(self, given: list[str], place: str) -> list[str]:
        try:
            for pattern in given:
                self._patterns.parsed(pattern)
        except GlyphmillError as error:
            raise GlyphmillError(f"{self.where(place)}: {error}") from None
        return given

    def source(self, name: str, place: str) -> str:
        if name not in self.template.sources:
            table = self._table(self._entry("sources", name, place), own := f"sources.{name}")
            try:
                options = {key: value for key, value in self.recipe.values.items() if key == "language"}
                options |= read_layer(Layer(table, self.path), _OF_A_SOURCE)
                options = {key: value for key, value in options.items() if value is not None}
                self.template.sources[name] = TextSource(options | {"hyphenation": 0})
            except GlyphmillError as error:
                raise GlyphmillError(f"{self.where(own)}: {str(error).removeprefix(f'{self.path}, ')}") from None
        return name

    def _node(self, table: Any, place: str) -> Node:
        if place in self._open:
            raise GlyphmillError(f"{self.where(place)}: it holds itself.")
        self._check_depth(len(self._open) + 1, place)
        if len(self.template.nodes) >= MAX_BLOCKS:  # Each `like` copies the blocks that are written inside its model.
            raise GlyphmillError(f"{self.where(place)}: the template has more than the limit of {MAX_BLOCKS:,} blocks.")
        outer, self._inner = self._inner, []
        self._open.append(place)
        given = self._with_its_likes(table, place)
        kind = self._kind_of(given, place)
        own = all_kinds().get(kind)
        common = {"vary": keys.switch, "label": keys.label} if kind == PAGE else USE_KEYS | PLACE_KEYS
        known = {**common, **(own.keys if own else {ONE_OF: _alternatives})}
        defaults = {key: (value, f"{place}.{key}") for key, value in (own.defaults if own else {}).items()}
        read, style = {}, Style({})
        for layer in (defaults, given):
            # A key of the block itself wins over its style.
            for key, (value, at) in sorted(layer.items(), key=lambda item: item[0] != "style"):
                if key in known:
                    read[key] = known[key](value, self, at)
                elif key == "style":
                    style = style.under(self.style(value, at))
                elif key in STYLE_KEYS:
                    style = style.under(self.style({key: value}, at.removesuffix(f".{key}")))
                else:
                    raise GlyphmillError(f"{self.where(at)}: a {kind} has no such key.{self._hint(key, known)}")
        self.template.nodes.append(node := Node(kind, place, read, style, self._inner))
        self._open.pop()
        self._inner = outer
        self._check_depth(node.depth, place)
        if (kind != ONE_OF or not node.is_a_page) and any(own.is_a_page for own in node.inner):
            raise GlyphmillError(f"{self.where(place)}: a page cannot stand inside another block.")
        return node

    def _with_its_likes(self, table: Any, place: str, depth: int = 1) -> dict[str, tuple[Any, str]]:
        """Its keys, each with the place where it was written."""
        self._check_depth(depth, place)
        given = {key: (value, f"{place}.{key}") for key, value in self._table(table, place).items()}
        if "like" not in given:
            return {"kind": (PAGE, PAGE)} | given if place == PAGE and ONE_OF not in given else given
        other, at = given.pop("like")
        other = keys.name(other, self, at)
        if other == PAGE and other not in self._tables.get("blocks", ()):
            base = self._with_its_likes(self._tables.get(PAGE, {}), PAGE, depth + 1)
        else:
            base = self._with_its_likes(self._entry("blocks", other, at), f"blocks.{other}", depth + 1)
        return base | given

    def _kind_of(self, given: dict[str, tuple[Any, str]], place: str) -> str:
        if "kind" not in given:
            return ONE_OF if ONE_OF in given else "stack" if "blocks" in given else "line"
        kind, at = given.pop("kind")
        if not isinstance(kind, str) or kind not in all_kinds():
            hint = suggestion(str(kind), all_kinds()) or f" The kinds are {', '.join(sorted(all_kinds()))}."
            raise GlyphmillError(f"{self.where(at)}: there is no kind of block {kind}.{hint}")
        return kind

    def _hint(self, key: str, known: Mapping[str, Any]) -> str:
        if any(key == option.name for transform in self.recipe.transforms for option in transform.flags):
            return f" A flag goes in a style: style = {{ {key} = ... }}."
        return suggestion(key, [*known, *STYLE_KEYS, "kind", "like", "style"])

    def _value(self, given: Any, place: str) -> Wanted:
        """For `when` and for texts. A key that uses it reads it by its own type."""
        is_words = isinstance(given, list) and given and all(isinstance(own, str) for own in given)
        if is_words or isinstance(given, bool):
            return Wanted(OneOf(given) if is_words else given, place)
        value = _ANY.read(given, self.where(place))
        return Wanted(value if isinstance(value, Distribution) else given, place)

    def _all(self, table: str) -> Iterator[tuple[str, Any]]:
        return iter(self._tables.get(table, {}).items())

    def _entry(self, table: str, name: str, place: str) -> Any:
        if name not in (entries := self._tables.get(table, {})):
            raise GlyphmillError(f"{self.where(place)}: [{table}] has no {name}.{suggestion(name, entries)}")
        return entries[name]

    def _table(self, given: Any, place: str) -> dict[str, Any]:
        if not isinstance(given, dict):
            raise GlyphmillError(f"{self.where(place)}: it must be a table of keys, not {str(given)[:40]}.")
        return given

    def _check_depth(self, depth: int, place: str) -> None:
        if depth > MAX_DEPTH:
            raise GlyphmillError(f"{self.where(place)}: blocks are nested more than the limit of {MAX_DEPTH} deep.")


def _alternatives(given: Any, reader: Reader, place: str) -> Weighted:
    if isinstance(given, dict):
        weights = {reader.block(n, place): _WEIGHT.read(own, reader.where(f"{place}.{n}")) for n, own in given.items()}
    else:
        weights = dict(Counter(keys.blocks(given, reader, place)))
    if not any(weights.values()):
        raise GlyphmillError(f"{reader.where(place)}: it needs a block with a weight above 0.")
    return Weighted({node: weight for node, weight in weights.items() if weight})
