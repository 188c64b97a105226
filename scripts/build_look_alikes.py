"""Write the table of characters that are one picture. It needs `glyphmill fonts download world`.

Unicode's confusables propose pairs, and so does a font that has one outline for two characters. The bundled fonts and
the `world` pack then decide, since Unicode also lists pairs that any reader tells apart, such as σ and o.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple

import cv2
import icu
import numpy as np
from numpy.typing import NDArray

from glyphmill.font_library.choice import family_key
from glyphmill.font_library.opening import open_face
from glyphmill.font_library.ranges import to_set
from glyphmill.font_library.selection import select_fonts
from glyphmill.freetype_text_generator import bounds, rasterize
from glyphmill.look_alikes import TABLE
from glyphmill.outline import Outline

SIDE = 64
# How far the ink of one picture may lie from the other's, as a share of their size. Within a script, a small
# difference is there to be read, such as the notch of Thai ต. Between scripts it is an accident of design.
WITHIN_A_SCRIPT, BETWEEN_SCRIPTS = 0.02, 0.06
# With this many families that draw both, they decide, and this share of them is enough.
ENOUGH_FAMILIES, SHARE = 3, 0.25

Pair = tuple[str, str]
Glyphs = dict[str, dict[str, Outline]]  # by character, then by family


class Pictures(NamedTuple):
    """One character in each family that draws it, fitted to a square as the image of a class is."""

    families: list[str]
    inks: NDArray[np.bool_]
    distances: NDArray[np.float32]  # from each pixel to the ink


def main() -> None:
    glyphs, spoofs = drawn_characters(), confusables()
    listed = {pair for group in spoofs.values() for pair in combinations([c for c in group if c in glyphs], 2)}
    proposed = listed | set(sharing_an_outline(glyphs))
    pictures = {c: pictures_of(glyphs[c]) for c in {c for pair in proposed for c in pair}}
    alike = {pair: gap for pair in proposed if (gap := likeness(pair, pictures, pair in listed)) is not None}
    groups = joined(sorted(alike, key=lambda pair: (alike[pair], pair)), pictures)
    for prototype, group in spoofs.items():
        # Where none of the fonts can speak, Unicode's word stands.
        if unseen := [c for c in group if c not in glyphs]:
            anchor = prototype if prototype in group else group[0]
            whole = groups.get(anchor, {anchor}).union(unseen)
            groups |= dict.fromkeys(whole, whole)
    lines = sorted({" ".join(sorted(group)) for group in groups.values() if len(group) > 1})
    TABLE.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


def stands_alone(character: str) -> bool:
    """Marks have no picture of their own, and a letter with marks goes by its base."""
    return unicodedata.category(character)[0] in "LNPS" and unicodedata.is_normalized("NFD", character)


def confusables() -> dict[str, list[str]]:
    checker, groups = icu.SpoofChecker(), defaultdict(list)
    for character in filter(stands_alone, map(chr, range(0x110000))):
        groups[str(checker.getSkeleton(0, character))].append(character)
    return {prototype: group for prototype, group in groups.items() if len(group) > 1}


def drawn_characters() -> Glyphs:
    """In the most regular face of each family."""
    glyphs: Glyphs = defaultdict(dict)
    fonts = [*select_fonts({"font_pack": ["world"]}), *select_fonts({})]
    for font in sorted(fonts, key=lambda font: (abs(font.weight - 400), len(font.style), font.name)):
        file, family = font.file.anchored(), family_key(font)
        face = open_face(file.path, file.sha256, font.face)
        for character in filter(stands_alone, map(chr, sorted(to_set(font.characters)))):
            if family not in glyphs[character] and (glyph := face.load(face.glyph_index(character), {"wght": 400})):
                glyphs[character][family] = glyph
    return {character: own for character, own in sorted(glyphs.items()) if own}


def sharing_an_outline(glyphs: Glyphs) -> Iterator[Pair]:
    sharing = defaultdict(list)
    for character, own in glyphs.items():
        for family, glyph in own.items():
            points = glyph.points - (glyph.points[:, 0].min(), 0)
            sharing[family, np.round(points * 1000).astype(np.int32).tobytes()].append(character)
    return (pair for group in sharing.values() for pair in combinations(group, 2))


def pictures_of(glyphs: dict[str, Outline]) -> Pictures:
    inks = []
    for glyph in glyphs.values():
        left, low, right, high = bounds(glyph)
        points = (glyph.points - ((left + right) / 2, (low + high) / 2)) * (SIDE / max(right - left, high - low))
        coverage = rasterize(glyph.moved(points + SIDE / 2), SIDE, SIDE)
        inks.append(coverage >= coverage.max() / 2)
    distances = [cv2.distanceTransform((~ink).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for ink in inks]
    return Pictures(list(glyphs), np.reshape(inks, (len(inks), -1)), np.reshape(distances, (len(inks), -1)) / SIDE)


def gaps(first: Pictures, second: Pictures) -> NDArray[np.float32]:
    """Hausdorff distances, from each family's picture of one character to each family's of the other."""
    there, back = (
        np.array([b.distances[:, ink].max(1) for ink in a.inks]) for a, b in ((first, second), (second, first))
    )
    return np.asarray(np.maximum(there, back.T))


def likeness(pair: Pair, pictures: dict[str, Pictures], listed: bool) -> float | None:
    """The gap between them, if they are one picture. One font alone may be at fault, unless Unicode agrees."""
    first, second = (pictures[c] for c in pair)
    both, table = [name for name in first.families if name in second.families], gaps(first, second)
    own = sorted(table[first.families.index(name), second.families.index(name)] for name in both)
    if len(own) >= ENOUGH_FAMILIES:
        gap = own[max(int(np.ceil(SHARE * len(own))), 1 if listed else 2) - 1]
    else:
        gap = table.min() if listed else own[1] if len(own) > 1 else 1
    return float(gap) if gap <= (BETWEEN_SCRIPTS if listed and not meet_in_text(pair) else WITHIN_A_SCRIPT) else None


def meet_in_text(pair: Pair) -> bool:
    """Digits and signs count as Latin, whose designers keep them apart from the letters."""
    first, second = (icu.Script.getScript(ord(c)).getShortName().replace("Zyyy", "Latn") for c in pair)
    return bool(first == second)


def joined(pairs: Iterable[Pair], pictures: dict[str, Pictures]) -> dict[str, set[str]]:
    """Closest first. A third character does not join two that their own script tells apart, such as 0 and O."""
    groups: dict[str, set[str]] = {}
    for pair in pairs:
        first, second = (groups.get(c, {c}) for c in pair)
        rivals = (two for two in product(first, second) if meet_in_text(two) and all(map(is_everyday, two)))
        if first is not second and all(likeness(two, pictures, True) is not None for two in rivals):
            groups |= dict.fromkeys(whole := first | second, whole)
    return groups


def is_everyday(character: str) -> bool:
    """A letter or digit, and no styled form of another."""
    return character.isalnum() and unicodedata.is_normalized("NFKC", character)


if __name__ == "__main__":
    main()
