"""Where a word may be broken with a hyphen: at its own soft hyphens, or else by the patterns of its language."""

from functools import cache
from pathlib import Path
from typing import Any

from glyphmill.text.labels import SOFT_HYPHEN
from glyphmill.text.languages import primary, script
from glyphmill.text.unicode import UNSPACED_SCRIPTS, grapheme_spans, pattern

HYPHEN = "-"
_LEAST_BEFORE, _LEAST_AFTER = 2, 3  # letters
# Pyphen would take British patterns for English, where our words are American, and has no name for Norwegian.
_PATTERNS_OF = {"en": "en_US", "no": "nb"}
# One word among signs, so that web addresses and codes stay whole. It may follow an elided one, as in l'exemple.
_WORD = r"\W*(?:\p{L}{1,2}['’])?([\p{L}\p{M}]+)(?:['’]s)?\W*"


def patterns_file(language: str | None) -> Path | None:
    """Thai has patterns too, but its lines are broken between words."""
    if not language or script(language) in UNSPACED_SCRIPTS:
        return None
    import pyphen

    name = pyphen.language_fallback(language)
    if name is None or name == primary(language):
        name = _PATTERNS_OF.get(primary(language), name)
    return name and pyphen.LANGUAGES[name]


def hyphen_places(piece: str, language: str | None) -> list[int]:
    """`piece` runs from one ordinary break to the next."""
    if SOFT_HYPHEN in piece:
        return [found.end() for found in pattern(rf"(?<=\w){SOFT_HYPHEN}(?=\w)").finditer(piece)]
    if not (hyphenator := _hyphenator(language)) or not (found := pattern(_WORD).fullmatch(piece)):
        return []
    if len((word := found[1]).lower()) != len(word):
        return []
    # A break with `data` respells the word, as Hungarian asszony becomes asz-szony.
    places = {int(at) for at in hyphenator.positions(word) if not at.data}
    hyphenator.hd.cache.clear()  # It would keep every word of the corpus.
    return [found.start(1) + at for at, _ in grapheme_spans(word) if at in places]


@cache
def _hyphenator(language: str | None) -> Any:
    if not (path := patterns_file(language)):
        return None
    import pyphen

    return pyphen.Pyphen(path, left=_LEAST_BEFORE, right=_LEAST_AFTER)
