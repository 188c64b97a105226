"""From a recipe's options to its sources, each with its share of the draws."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glyphmill.distributions import Distribution
from glyphmill.errors import GlyphmillError, describe_character, some, warn
from glyphmill.system.assets import BUNDLED_PREFIX
from glyphmill.text.labeller import Labeller, well_formed
from glyphmill.text.list_files import (
    ALPHABETS,
    Entry,
    bundled_alphabets,
    bundled_list,
    check_not_one_line,
    cut_short,
    entries_of,
    located,
    read_list,
)
from glyphmill.text.list_tables import Table
from glyphmill.text.markup import parsed
from glyphmill.text.options import SOURCES
from glyphmill.text.sources.common import Source
from glyphmill.text.sources.corpus.source import Corpus
from glyphmill.text.sources.functions import FunctionTexts
from glyphmill.text.sources.patterns import Pattern
from glyphmill.text.sources.random_strings import LETTERS, load_random_strings
from glyphmill.text.sources.text_list import TextList
from glyphmill.text.sources.words.lists import built_in_name, load_words
from glyphmill.text.spans import moved
from glyphmill.text.unicode import is_mark
from glyphmill.values import Function

DEFAULT_ALPHABET = f"{BUNDLED_PREFIX}basic_latin_lowercase"
_COUNTED = ("text", "dict", "words")  # what --equal_char goes through


def kinds_given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that name texts and have a weight above 0."""
    given = {kind: options[kind] for kind in SOURCES if kind in options}
    given = given or ({"words": [f"{BUNDLED_PREFIX}common"]} if "language" in options else {"dict": [DEFAULT_ALPHABET]})
    if not (wanted := {kind: value for kind, value in given.items() if options.get("mix", {}).get(kind, 1)}):
        raise GlyphmillError("--mix gives every source of text a weight of 0.")
    return wanted


def is_bundled(kind: str, name: str) -> bool:
    if kind == "words":
        return bool(built_in_name(name))
    return bool(bundled_list(name)) or (kind, name) == ("random_strings", LETTERS)


def takes_each_entry(options: Mapping[str, Any]) -> bool:
    """--equal_char is ignored where there is no list of classes, as OmniPrint does with --textfile."""
    kinds = kinds_given(options)
    if not options.get("equal_char") or len(others := _other_than(_COUNTED, kinds)) == len(kinds):
        return False
    if others:
        raise GlyphmillError(f"--equal_char goes through lists, so it cannot mix in {others[0]}. Add --no_equal_char.")
    return True


def rounds_of(options: Mapping[str, Any]) -> int:
    """How often --fonts_per_text goes through the lists; 0 without it."""
    rounds: int = options.get("fonts_per_text", 0)
    if rounds and (others := _other_than([*_COUNTED, "textfile"], kinds_given(options))):
        raise GlyphmillError(
            f"--fonts_per_text goes through lists, so it cannot mix in {others[0]}. Add --fonts_per_text off."
        )
    return rounds


def load_sources(
    options: Mapping[str, Any], word_length: Distribution | None, labeller: Labeller
) -> list[tuple[Source, float]]:
    kinds, loaded = kinds_given(options), []
    for kind, value in kinds.items():
        sources = _load(kind, value, options, word_length, labeller)
        if options.get("markup"):
            sources = [_unmarked(own, options.get("language"), labeller) for own in sources]
        weight = options.get("mix", {}).get(kind, 1.0) if len(kinds) > 1 else 1.0
        loaded += [(source, weight / len(sources)) for source in sources]
    labeller.report()
    _warn_of_lone_marks([source for source, _ in loaded if isinstance(source, TextList) and not source.built_in])
    return loaded


def each_word_once(lists: Sequence[TextList]) -> list[TextList]:
    """A word that several word lists share is one class."""
    seen: set[str] = set()
    kept = []
    for own in lists:
        if len(lists) > 1 and not own.each_is_a_class:
            own = own.only(np.array([text not in seen for text in own.texts]))
            seen.update(own.texts)
        kept += [replace(own, weights=None)] if own.texts else []
    return kept


def _other_than(lists: Sequence[str], kinds: Mapping[str, Any]) -> list[str]:
    """The sources that are none of these lists, as messages call them."""
    return [
        "a text function" if callable(value) else f"--{kind}"
        for kind, value in kinds.items()
        if kind not in lists or callable(value)
    ]


def _load(
    kind: str, value: Any, options: Mapping[str, Any], word_length: Distribution | None, labeller: Labeller
) -> Sequence[Source]:
    language, column = options.get("language"), options.get("text_column")
    if kind == "words":
        lists = {name: load_words(name, language, labeller, column) for name in dict.fromkeys(value)}
        return [lists[name] for name in value]
    if kind == "pattern":
        patterns = {pattern: Pattern(pattern, language) for pattern in dict.fromkeys(value)}
        for pattern in patterns.values():
            pattern.look_over(labeller)
        return [patterns[pattern] for pattern in value]
    if kind == "random_strings":
        return [load_random_strings(value, word_length, language, labeller)]
    if kind == "corpus":
        (corpus := Corpus(options, labeller)).look_over()
        return [corpus]
    if isinstance(value, Function):
        return [FunctionTexts(value, bool(options.get("markup")), language)]
    if kind == "text":
        return [TextList.of("--text", [Entry(labeller.typed(text, "--text"), "text") for text in value], True, True)]
    in_order = kind == "textfile"
    names, cuts = [value] if in_order else value, in_order and not options.get("markup")  # A cut could part two tags.
    entries = [entry for name in names for entry in _entries(name, in_order, cuts, column, labeller)]
    own = TextList.of(f"--{kind}", entries, in_order, not in_order and bool(options.get("equal_char")))
    return [well_formed(own, some(names))]


def _entries(name: str, in_order: bool, cuts: bool, column: str | None, labeller: Labeller) -> list[Entry]:
    if (path := located(name)).is_relative_to(ALPHABETS):
        return read_list(str(path))
    lines = Table(path).entries(column, prose=in_order)
    entries = entries_of(cut_short(lines, path) if cuts else lines, path, labeller.label)
    if not in_order:
        check_not_one_line([entry.text for entry in entries], path)
    return entries


def _unmarked(own: Source, language: str | None, labeller: Labeller) -> Source:
    """A user's list with its tags made spans. Other sources read their own, or have none."""
    if not isinstance(own, TextList) or own.built_in:
        return own
    marked = [parsed(text, own.name, language) for text in own.texts]
    texts = [labeller.typed(text, own.name) for text, _ in marked]
    spans = [spans and moved(spans, text, label) for (text, spans), label in zip(marked, texts, strict=True)]
    return replace(own, texts=texts, details=own.details | {"spans": spans})


def _warn_of_lone_marks(lists: Sequence[TextList]) -> None:
    """The bundled alphabets have theirs on purpose."""
    lone = [own.at(np.flatnonzero(own.lengths == 1)) for own in lists if any(map(is_mark, own.characters))]
    bundled = bundled_alphabets() if lone else {}
    pairs = (pair for columns in lone for pair in zip(columns["text"], columns["text_set"], strict=True))
    if marks := sorted({text for text, text_set in pairs if is_mark(text) and text_set not in bundled}):
        warn(
            f"A combining mark alone is drawn with no letter under it: {some(list(map(describe_character, marks)), 3)}."
        )
