"""Proper names: those of the English list, the places that CLDR names, and new ones made of a language's letters."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.text.languages import cldr, exemplars, is_english
from glyphmill.text.sources.pattern_syntax import Fractions, Part
from glyphmill.text.sources.text_list import TextList
from glyphmill.text.sources.words.lists import built_in_words, english_words
from glyphmill.text.sources.words.offensive import OFFENSIVE
from glyphmill.text.sources.words.other_languages import why_unlisted
from glyphmill.text.syllables import flaw
from glyphmill.text.unicode import is_mark, pattern

# Peoples, creeds and styles, and names that no shop would take.
_NO_NAME = re.compile(
    r".*(?:ians?|isms?|ists?|ese|ish|ic|ites?|esque|iz(?:e[sd]?|ing|ations?)|men)|"
    r"Nazi.*|Hitler.*|Himmler|Goebbels|Goering|Eichmann|Gestapo|Auschwitz|Klan.*|Jew.*|Aryan"
)
_HIDDEN_SLURS = re.compile("|".join(["fag", "nig", "kkk", "nazi", "rape", *re.findall(r"\w{4,}", OFFENSIVE)]))
_WORDS_LEARNED, _LONGEST, _LIKELY_END = 5000, 11, 0.12
_MOST_LETTERS = 200  # With more, as in Han or in Indic syllables, a letter follows from one before it, not two.
Context = tuple[str, ...]


@cache
def english_names() -> list[str]:
    """Of people, places and makes."""
    names = dict.fromkeys(re.findall(r"\b[A-Z]\w\w+", " ".join(english_words())))
    plurals = {name + ending for name in names for ending in ("s", "es")}
    return [name for name in names if name not in plurals and not _NO_NAME.fullmatch(name)]


@cache
def places(language: str) -> list[str]:
    """Countries and cities, as far as the language's own letters spell them."""
    from babel.core import get_global

    found: list[str] = []
    if locale := cldr(language):
        found += [name for code, name in locale.territories.items() if code.isalpha() and code[0] not in "XZ"]
        for zone in sorted(get_global("zone_territories")):
            if "/" in zone and not zone.startswith("Etc"):
                found.append(locale.time_zones.get(zone, {}).get("city") or zone.split("/")[-1].replace("_", " "))
    if not (kept := _spelled_in(language, found)):
        raise GlyphmillError(
            f"No names are known in {language}. Choose patterns without names and words, such as number."
        )
    return kept


def vocabulary(language: str | None, words: str = "headwords") -> TextList:
    """Where wordfreq has no list, the words in the names of places and languages stand in."""
    if language is None or is_english(language) or not why_unlisted(language):
        return built_in_words(words, language)
    names, locale = places(language), cldr(language)
    assert locale
    kept = _spelled_in(language, " ".join([*names, *locale.languages.values()]).lower().split())
    return TextList(language, kept, np.ones(len(kept)))


def coinage(language: str | None) -> Part:
    """In small letters."""
    words = [word.lower() for word in vocabulary(language).texts if word.isalpha() or any(map(is_mark, word))]
    chain = _Chain(words[:: len(words) // _WORDS_LEARNED + 1])
    return Part(chain.write, chain.characters, 2, _LONGEST * chain.longest_letter, 1)


def _spelled_in(language: str, names: Sequence[str]) -> list[str]:
    """Each once. CLDR leaves some marks, and the dot between Tibetan syllables, out of a language's letters."""
    known = set(exemplars(language) + " -\u0f0b") | set(filter(is_mark, set("".join(names))))
    return [name for name in dict.fromkeys(names) if known.issuperset(name.lower()) and not flaw(name)]


class _Chain:
    """Each letter follows those before it as it does in some word. Rare sequences are favoured."""

    def __init__(self, words: Sequence[str]) -> None:
        spelled = [tuple(word if word.isascii() else pattern(r"\X").findall(word)) for word in words]
        letters = set().union(*spelled)
        self._order = order = 2 if len(letters) <= _MOST_LETTERS else 1
        self._words = [word for word in spelled if order < len(word) < _LONGEST]
        self.characters, self.longest_letter = frozenset("".join(letters)), max(map(len, letters))
        padded = [letter for word in self._words for letter in (*[""] * order, *word)] + [""]
        following: dict[Context, dict[str, int]] = defaultdict(dict)
        for run, count in Counter(zip(*(padded[at:] for at in range(order + 1)), strict=False)).items():
            following[run[:-1]][run[-1]] = count
        self._ends = {own for own, seen in following.items() if seen.pop("", 0) > _LIKELY_END * sum(seen.values())}
        self._next = {
            own: (list(seen), list(accumulate(round(100 * count**0.65) for count in seen.values())))
            for own, seen in following.items()
            if seen
        }

    def write(self, fractions: Fractions) -> str:
        """It takes any number of fractions."""
        while True:
            wanted = min(len(self._words[int(next(fractions) * len(self._words))]) for _ in range(3))
            word, context = "", ("",) * self._order
            for length in range(_LONGEST):
                if context not in self._next or (length >= wanted and context in self._ends):
                    if not _HIDDEN_SLURS.search(word):
                        return word
                    break
                letters, reached = self._next[context]
                word += (letter := letters[bisect_right(reached, next(fractions) * reached[-1])])
                context = (*context[1:], letter)
