"""How large text must be to count as readable, and what else a run asks of its pictures."""

from typing import NamedTuple

LEAST_EM, LEAST_EM_IN_WORDS = 2, 8  # pixels in an em: of a character alone, and of a word
DENSEST = 2.5  # times as many for the densest words
LEAST_EM_OF_STORED = LEAST_EM_IN_WORDS / (2 * DENSEST)  # No other row can stand in for one that an edit makes smaller.
SMALLEST = "smallest"  # the note of an outline that has smaller spans: the least of their sizes, as a factor


class Standards(NamedTuple):
    classes: str = ""  # the characters that the images must tell apart, where each shows one
    least_em: float = LEAST_EM_IN_WORDS  # pixels
    judges_identity: bool = True  # Stored rows have passed already.
    is_of_a_page: bool = False  # The texts are the lines of one page.
    is_sketch: bool = False  # Nobody will see the pixels, so a large image is only placed, and then drawn small.
