"""What a picture must meet for its label to count as true."""

from typing import NamedTuple

from glyphmill.drawing.framing import LEAST_EM_IN_WORDS


class Standards(NamedTuple):
    classes: str = ""  # the characters that the images must tell apart, where each shows one
    least_em: float = LEAST_EM_IN_WORDS  # pixels
    judges_identity: bool = True  # Stored rows have passed already.
