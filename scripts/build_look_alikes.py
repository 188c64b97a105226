"""Write the table of characters that are one picture. It needs `glyphmill fonts download world`.

Unicode's confusables propose pairs. So do Noto Sans, whose scripts borrow shapes from each other, and a font that has
one outline for two characters. The bundled fonts and the `world` pack then decide, since Unicode also lists pairs that
any reader tells apart, such as σ and o.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphmill.font_library.audit.pictures import unit
from glyphmill.font_library.families import family_key
from glyphmill.font_library.opening import open_face
from glyphmill.font_library.ranges import to_set
from glyphmill.font_library.recipe_fonts import select_fonts
from glyphmill.freetype_text_generator import bounds, rasterize
from glyphmill.outline import Outline
from glyphmill.text.look_alikes import TABLE
from glyphmill.text.unicode import script_of, skeleton

SIDE = 64
# How far the ink of one picture may lie from the other's, as a share of their size. Within a script, a small
# difference is there to be read, such as the notch of Thai ต. Between scripts it is an accident of design.
WITHIN_A_SCRIPT, BETWEEN_SCRIPTS = 0.02, 0.05
PLAINLY_APART = 0.11  # in three families of four
# With this many families that draw both, they decide, and this share of them is enough.
ENOUGH_FAMILIES, SHARE = 3, 0.1

Pair = tuple[str, ...]  # of two characters
Glyphs = dict[str, dict[str, Outline]]  # by character, then by family


class Pictures(NamedTuple):
    """One character in each family that draws it, fitted to a square as the image of a class is."""

    families: list[str]
    inks: NDArray[np.bool_]
    distances: NDArray[np.floating]  # from each pixel to the ink


class Comparison(NamedTuple):
    in_a_family: NDArray[np.float32]  # the gap in each family that draws both
    least: float  # between any two families


def main() -> None:
    glyphs, spoofs = drawn_characters(), confusables()
    listed: set[Pair] = {
        pair for group in spoofs.values() for pair in combinations([c for c in group if c in glyphs], 2)
    }
    listed |= set(borrowed_in_noto(glyphs))
    proposed = listed | set(sharing_an_outline(glyphs))
    pictures = {c: pictures_of(glyphs[c]) for c in {c for pair in proposed for c in pair}}
    compare = cache(partial(compared, pictures=pictures))
    alike = {pair: shown for pair in sorted(proposed) if (shown := support(pair, compare(pair), pair in listed))}
    groups = joined(sorted(alike, key=alike.__getitem__, reverse=True), compare)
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
    groups = defaultdict(list)
    for character in filter(stands_alone, map(chr, range(0x110000))):
        groups[skeleton(character)].append(character)
    return {prototype: group for prototype, group in groups.items() if len(group) > 1}


def drawn_characters() -> Glyphs:
    """In the most regular face of each family."""
    glyphs: Glyphs = defaultdict(dict)
    fonts = [*select_fonts({"font_pack": ["world"]}), *select_fonts({})]
    for font in sorted(fonts, key=lambda font: (abs(font.weight - 400), len(font.style), font.name)):
        file, family = font.file, family_key(font)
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


def borrowed_in_noto(glyphs: Glyphs) -> Iterator[Pair]:
    """Characters of different scripts whose small, blurred pictures are all but equal."""
    noto = {c: [name for name in own if name.startswith("notosans")] for c, own in glyphs.items() if is_everyday(c)}
    plain = {c: glyphs[c][min(names, key=len)] for c, names in noto.items() if names}
    characters = list(plain)
    small = [cv2.GaussianBlur(fitted(glyph, SIDE // 2), (0, 0), 1).ravel() for glyph in plain.values()]
    vectors = unit(np.array(small, np.float32))
    for start in range(0, len(vectors), 1000):
        for first, second in np.argwhere(np.triu(vectors[start : start + 1000] @ vectors[start:].T, 1) > 0.995):
            if not meet_in_text(pair := (characters[start + first], characters[start + second])):
                yield pair


def fitted(glyph: Outline, side: int) -> NDArray[np.uint8]:
    left, low, right, high = bounds(glyph)
    points = (glyph.points - ((left + right) / 2, (low + high) / 2)) * (side / max(right - left, high - low))
    return rasterize(glyph.moved(points + side / 2), side, side)


def pictures_of(glyphs: dict[str, Outline]) -> Pictures:
    inks = [coverage >= coverage.max() / 2 for coverage in (fitted(glyph, SIDE) for glyph in glyphs.values())]
    distances = [cv2.distanceTransform((~ink).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for ink in inks]
    return Pictures(list(glyphs), np.reshape(inks, (len(inks), -1)), np.reshape(distances, (len(inks), -1)) / SIDE)


def gaps(first: Pictures, second: Pictures) -> NDArray[np.float32]:
    """Hausdorff distances, from each family's picture of one character to each family's of the other."""
    there, back = (
        np.array([b.distances[:, ink].max(1) for ink in a.inks]) for a, b in ((first, second), (second, first))
    )
    return np.asarray(np.maximum(there, back.T))


def compared(pair: Pair, pictures: dict[str, Pictures]) -> Comparison:
    first, second = (pictures[c] for c in pair)
    table = gaps(first, second)
    both = [name for name in first.families if name in second.families]
    own = np.array([table[first.families.index(name), second.families.index(name)] for name in both])
    return Comparison(own, float(table.min()))


def support(pair: Pair, found: Comparison, listed: bool) -> tuple[int, float] | None:
    """If they are one picture, how well that is shown: in how many families, then how closely."""
    limit = BETWEEN_SCRIPTS if listed and not meet_in_text(pair) else WITHIN_A_SCRIPT
    agreeing = int((found.in_a_family <= limit).sum())
    if len(found.in_a_family) < ENOUGH_FAMILIES and listed:
        shown = found.least <= limit
    else:  # One font alone may be at fault.
        shown = agreeing >= max(SHARE * len(found.in_a_family), 1 if listed else 2)
    return (agreeing, -found.least) if shown else None


def meet_in_text(pair: Pair) -> bool:
    """Digits and signs count as Latin, whose designers keep them apart from the letters."""
    first, second = (script_of(c).replace("Zyyy", "Latn") for c in pair)
    return first == second


def joined(pairs: Iterable[Pair], compare: Callable[[Pair], Comparison]) -> dict[str, set[str]]:
    """A third character does not join two that the fonts keep apart, such as 0 and O."""

    def kept_apart(pair: Pair) -> bool:
        found = compare(pair)
        if meet_in_text(pair):
            return support(pair, found, True) is None
        return len(found.in_a_family) >= ENOUGH_FAMILIES and bool(np.quantile(found.in_a_family, 0.25) > PLAINLY_APART)

    groups: dict[str, set[str]] = {}
    for pair in pairs:
        first, second = (groups.get(c, {c}) for c in pair)
        if first is not second and not any(
            map(kept_apart, product(*(filter(is_everyday, g) for g in (first, second))))
        ):
            groups |= dict.fromkeys(whole := first | second, whole)
    return groups


def is_everyday(character: str) -> bool:
    """A letter, a digit or a sign of ASCII, and no styled form of another."""
    return (character.isalnum() or character.isascii()) and unicodedata.is_normalized("NFKC", character)


if __name__ == "__main__":
    main()
