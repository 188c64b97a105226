"""Checks of single characters: no ink, the missing-glyph box, placeholders and colour."""

import unicodedata
from collections import Counter, defaultdict
from functools import cache
from string import ascii_letters, digits

import numpy as np
import uharfbuzz as hb

from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.font_library.audit.letter_reader import read
from glyphmill.font_library.audit.lone import shaped
from glyphmill.font_library.audit.pictures import pictures
from glyphmill.text.unicode import is_ignorable, script_of, skeleton

# What designers use as the missing glyph, and so may equal it.
_BOXES = "?□▯☐☒⊠\ufffd"
# Honest look-alikes share a shape too, such as A, Alpha and Cyrillic A, or the many dashes.
_SHARED_IN_A_SCRIPT, _SHARED_IN_ALL = 5, 16
_LEGIBLE = 0.9


def unshapable(subject: Subject, left: set[str]) -> set[str]:
    return {c for c in left if not subject.parts[c] and shaped(subject.face, c) is None}


def empty(subject: Subject, left: set[str]) -> set[str]:
    return {c for c in left if not subject.shape(c) and not is_ignorable(c)}


def boxes(subject: Subject, left: set[str]) -> set[str]:
    if not subject.shapes[0] or (box := subject.face.load(0)) is None:
        return set()

    @cache
    def is_box(index: int) -> bool:
        glyph = subject.face.load(index)
        if glyph is None or len(glyph.points) != len(box.points):
            return False
        return bool(np.allclose(glyph.points - glyph.points[0], box.points - box.points[0], atol=0.002))

    # A copy may be moved, but keeps its size, which HarfBuzz tells without loading the outline.
    extents = hb.Font(subject.tables).get_glyph_extents
    width, height = (size.width, size.height) if (size := extents(0)) else (0, 0)

    def has_its_size(index: int) -> bool:
        own = extents(index)
        return not own or abs(own.width - width) + abs(own.height - height) < 0.01 * subject.tables.upem

    found = {c for c in left - set(_BOXES) if any(has_its_size(g) and is_box(g) for g, _, _ in subject.parts[c])}
    # Some fonts take one of their letters or digits for the missing glyph. A box would pass for the round ones.
    plain = found.intersection(ascii_letters + digits).difference("0DOQo8BIl1XH")
    return found - {c for c in plain if read(pictures([box]))[0][c] > _LEGIBLE}


def placeholders(subject: Subject, left: set[str]) -> set[str]:
    sharing = defaultdict(list)
    for character in left:
        sharing[subject.shape(character)].append(character)
    found = set()
    for group in (group for group in sharing.values() if len(group) > 1):
        found.update(group if _are_unrelated(group) else _without_their_marks(group))
    return found


def _are_unrelated(group: list[str]) -> bool:
    if len(group) < _SHARED_IN_A_SCRIPT:
        return False
    distinct = {_identity(c): c for c in sorted(group)[:2000] if unicodedata.category(c) not in ("Co", "Mn", "Cf")}
    scripts = Counter(script_of(c) for c in distinct.values() if c.isalnum())
    return len(distinct) >= _SHARED_IN_ALL or max(scripts.values(), default=0) >= _SHARED_IN_A_SCRIPT


def _identity(character: str) -> str:
    """The same for cases, compatibility forms and the characters that Unicode lists as confusable."""
    base = unicodedata.normalize("NFKD", character)[0]
    return skeleton(base.encode(errors="replace").decode()).casefold()[:1]


def _without_their_marks(group: list[str]) -> list[str]:
    """An é that is only an e."""
    return [c for c in group if len(parts := unicodedata.normalize("NFD", c)) > 1 and parts[0] in group]


def coloured(subject: Subject, left: set[str]) -> set[str]:
    """Their plain outlines are a fallback, often a silhouette or a part of the picture."""
    tables, font = subject.tables, hb.Font(subject.tables)
    if "sbix" not in tables.table_tags and not {"COLR", "SVG ", "CBDT"}.intersection(tables.table_tags):
        return set()

    def has_colour(index: int) -> bool:
        layered = tables.get_glyph_color_layers(index) or tables.glyph_has_color_paint(index)
        return bool(layered or len(tables.get_glyph_color_svg(index)) or len(font.get_glyph_color_png(index)))

    found = {c for c in left if any(map(has_colour, {subject.glyph_of[c], *(p.glyph for p in subject.parts[c])}))}
    # A text face with a few emoji is no colour font.
    return set(left) if sum(map(str.isalpha, found)) > 10 else found
