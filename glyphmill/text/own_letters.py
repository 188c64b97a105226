"""A writer's own alphabet: which letters take another form than the writer's font gives them."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from glyphmill.text.unicode import script_of

SLOTS = 97  # No two letters of an alphabet lie so many code points apart.
_LEAST_SHARE, _MOST_SHARE = 0.15, 0.5
_SCRIPTS = frozenset(["Cyrl", "Grek", "Latn"])  # whose letters keep their forms whatever stands beside them


@lru_cache(maxsize=4096)
def slot_of(letter: str) -> int | None:
    """Its place in the alphabet, the same for e and é. None for what is always in the writer's font."""
    if letter in "0123456789" or (letter.isalpha() and script_of(letter) in _SCRIPTS):
        return ord(unicodedata.normalize("NFD", letter)[0]) % SLOTS
    return None


def borrowed_places(text: str, of_writer: Sequence[float], of_image: Sequence[float]) -> Iterator[int]:
    """Some letters are always borrowed, most never, and some now and then, so that the writer has two forms of them.

    The writer has a fraction for each slot and one more, and the image any number.
    """
    share = _LEAST_SHARE + (_MOST_SHARE - _LEAST_SHARE) * of_writer[SLOTS]
    for at, letter in enumerate(text):
        if (slot := slot_of(letter)) is not None and of_writer[slot] < share * (0.5 + of_image[at % len(of_image)]):
            yield at
