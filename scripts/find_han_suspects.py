"""Finds, among a pack font's thousands of Han characters, those to look at.

python scripts/find_han_suspects.py FOLDER 'ZCOOL XiaoWei'

A suspect lies nearer to another character of the Noto fonts than to its own, or about as near to its traditional
variant. Each is drawn between Noto's form of its own character and of the other, the likeliest first.
It needs `pip install opencc`.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import opencc
from draw_pack_specimens import cell, glyphs_of, pack_fonts, save_sheets
from PIL import Image

from glyphmill.font_library.audit.pictures import Floats, edges, pictures, unit
from glyphmill.font_library.downloads.packs import PACK_NAMES
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.han_texts import is_han
from glyphmill.font_library.ranges import to_set

TRUSTED = ("Noto Sans SC", "Noto Serif SC")
SIDE, SMALL = 60, 32
TRADITIONAL_HEAD_START = 0.05


def features(font: Font, characters: Sequence[str]) -> Floats:
    parts = (characters[at : at + 500] for at in range(0, len(characters), 500))
    return np.concatenate([edges(pictures(glyphs_of(font, part).values()), blur=0.7, cells=9) for part in parts])


def likenesses(own: Floats, trusted: Floats) -> Floats:
    """Of each own glyph to each trusted one, the first of which are the same characters.

    Most glyphs are true, so a regression over all of them learns the font's style and takes it out.
    """
    own, trusted = own - own.mean(0), trusted - trusted.mean(0)
    ridge = 0.3 * np.eye(own.shape[1]) * (own**2).sum() / own.shape[1]
    plain = own @ np.linalg.solve(own.T @ own + ridge, own.T @ trusted[: len(own)])
    variances, axes = np.linalg.eigh(np.cov((plain - trusted[: len(own)]).T))
    whiten = (axes / np.sqrt(variances + variances.mean())).astype(np.float32)
    return unit(plain.astype(np.float32) @ whiten) @ unit(trusted @ whiten).T


def suspects(font: Font, trusted: Sequence[Font]) -> list[tuple[float, str, str]]:
    """How much likelier the other character is, the own character and the other."""
    known = {chr(c) for c in set.intersection(*(to_set(other.characters) for other in trusted))}
    own = [c for c in sorted(known & set(map(chr, to_set(font.characters)))) if is_han(c)]
    to_traditional = opencc.OpenCC("s2t").convert
    traditional = {c: other for c in own if (other := to_traditional(c)) != c and other in known}
    characters = own + sorted(set(traditional.values()) - set(own))
    place = {c: at for at, c in enumerate(characters)}
    alike = likenesses(features(font, own), np.mean([features(other, characters) for other in trusted], axis=0))
    found = []
    for at, (character, row) in enumerate(zip(own, alike, strict=True)):
        row -= row[at]
        row[at] = -1
        if character in traditional:
            row[place[traditional[character]]] += TRADITIONAL_HEAD_START
        found.append((float(row.max()), character, characters[row.argmax()]))
    return sorted(found, reverse=True)


def triple(font: Font, trusted: Font, character: str, other: str) -> Image.Image:
    picture = Image.new("RGB", (2 * SMALL + SIDE + 15, SIDE + 2), "white")
    for source, shown, side, left, colour in (
        (trusted, character, SMALL, 0, "blue"),
        (font, character, SIDE, SMALL, "black"),
        (trusted, other, SMALL, SMALL + SIDE, "red"),
    ):
        picture.paste(colour, (left, 0), cell(glyphs_of(source, shown)[shown], side))
    return picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("family")
    parser.add_argument("--count", type=int, default=200)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    by_family = {font.family: font for font in pack_fonts(PACK_NAMES)}
    font, trusted = by_family[arguments.family], [by_family[name] for name in TRUSTED]
    found = [pair for _, *pair in suspects(font, trusted)[: arguments.count]]
    print(*map("".join, found))
    save_sheets([triple(font, trusted[0], *pair) for pair in found], arguments.folder / arguments.family)


if __name__ == "__main__":
    main()
