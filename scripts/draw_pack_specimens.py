"""Draws sheets of the packs' fonts, a face a row, from which font_library/downloads/data/verdicts.tsv is written.

python scripts/draw_pack_specimens.py FOLDER --dict bengali_digits --font_pack world --alone
python scripts/draw_pack_specimens.py FOLDER --text 'Sphinx of black quartz' --font_pack handwriting

A character that the audit or a verdict refuses is red. Faces of a family that differ only in weight are shown once.
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from glyphmill import Synthesizer
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.audit.pictures import pictures, signatures
from glyphmill.font_library.downloads.packs import PACK_NAMES, installed_pack, read_manifest
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import examine_fonts, font_files
from glyphmill.font_library.opening import open_face
from glyphmill.font_library.ranges import holds
from glyphmill.freetype_text_generator import bounds, rasterize
from glyphmill.outline import Outline
from glyphmill.text.list_files import read_list

WIDTH, HEIGHT, NAME_WIDTH = 1400, 850, 120
_SAME_DESIGN = 0.8


def pack_fonts(packs: Sequence[str]) -> list[Font]:
    paths = [path for pack in packs for path in font_files(installed_pack(pack))]
    return [font for file in examine_fonts(paths) if not file.duplicate_of for font in file.faces]


def glyphs_of(font: Font, characters: Sequence[str]) -> dict[str, Outline]:
    return outlines(open_face(font.file.path, font.file.sha256, font.face), characters)


def designs(fonts: Sequence[Font], characters: Sequence[str]) -> Iterator[tuple[Font, dict[str, Outline]]]:
    shown: dict[tuple[str, ...], list[np.ndarray]] = {}
    for font in sorted(fonts, key=lambda font: (font.family.casefold(), abs(font.weight - 400))):
        if len(glyphs := glyphs_of(font, characters)) > len(characters) / 4:
            own, others = signatures(pictures(glyphs.values())), shown.setdefault((font.family, *glyphs), [])
            if not any((own * other).sum(1).min() > _SAME_DESIGN for other in others):
                others.append(own)
                yield font, glyphs


def cell(glyph: Outline, side: int, tallness: float = 0, middle: float = 0) -> Image.Image:
    """The ink. Without a `tallness` the glyph fills the cell, as a lone character fills its image."""
    left, low, right, high = bounds(glyph)
    scale = 0.88 * side / max(tallness or high - low, right - left, high - low)
    centre = ((left + right) / 2, np.clip(middle, high - side / 2 / scale, low + side / 2 / scale))
    points = (glyph.points - (centre if tallness else (centre[0], (low + high) / 2))) * (scale, -scale) + side / 2
    return Image.fromarray(rasterize(glyph.moved(points), side, side))


def named_row(font: Font, width: int, height: int) -> Image.Image:
    row = Image.new("RGB", (NAME_WIDTH + width, height + 2), "white")
    draw = ImageDraw.Draw(row)
    draw.text((2, 0), f"{font.family[:20]}\n{font.style[:14]} {font.weight}", "blue", font_size=11, spacing=0)
    draw.line((0, row.height - 1, row.width, row.height - 1), "silver")
    return row


def lines(fonts: Sequence[Font], text: str, side: int) -> Iterator[Image.Image]:
    """As a run draws it, in the fonts that a run would use."""
    for font, _ in designs(fonts, sorted(set(text) - {" "})):
        with suppress(GlyphmillError):
            image = Synthesizer(font=font.file.path, text=text, size=side, random_seed=0)[0].image
            row = named_row(font, WIDTH // 2 - NAME_WIDTH, side)
            image.thumbnail((row.width - NAME_WIDTH, side))
            row.paste(image, (NAME_WIDTH, 0))
            yield row


def strip(font: Font, glyphs: dict[str, Outline], characters: Sequence[str], side: int, alone: bool) -> Image.Image:
    across = min(len(characters), (WIDTH - NAME_WIDTH) // side)
    row = named_row(font, across * side, -(-len(characters) // across) * side)
    _, lows, _, highs = np.array([bounds(glyph) for glyph in glyphs.values()]).T
    low, high = np.quantile(lows, 0.15), np.quantile(highs, 0.85)
    for at, character in enumerate(characters):
        if character in glyphs:
            ink = cell(glyphs[character], side, 0 if alone else high - low, (low + high) / 2)
            colour = "black" if holds(font.characters, ord(character)) else "red"
            row.paste(colour, (NAME_WIDTH + at % across * side, at // across * side), ink)
    return row


def save_sheets(strips: Sequence[Image.Image], stem: Path) -> None:
    width, height = strips[0].size
    across, down = WIDTH // width, max(HEIGHT // height, 1)
    for number, first in enumerate(range(0, len(strips), across * down)):
        own = strips[first : first + across * down]
        rows = -(-len(own) // across)
        sheet = Image.new("RGB", (across * width, rows * height), "white")
        for at, row in enumerate(own):
            sheet.paste(row, (at // rows * width, at % rows * height))
        sheet.save(path := stem.with_name(f"{stem.name}-{number}.png"))
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dict", nargs="+", default=[], help="bundled alphabets or files; each gets its sheets")
    parser.add_argument("--text", nargs="+", default=[], help="lines; each gets its sheets")
    parser.add_argument("--font_pack", nargs="+", choices=PACK_NAMES, default=PACK_NAMES)
    parser.add_argument("--side", type=int, default=40, help="of a character's cell, in pixels")
    parser.add_argument("--alone", action="store_true", help="let each character fill its cell")
    parser.add_argument("--since", metavar="RELEASE", help="only the fonts that this release added")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    fonts = pack_fonts(arguments.font_pack)
    if arguments.since:
        added = {f.sha256 for pack in arguments.font_pack for f in read_manifest(pack) if f.since == arguments.since}
        fonts = [font for font in fonts if font.file.sha256 in added]
    for name in arguments.dict:
        characters = [entry.text for entry in read_list(name) if len(entry.text) == 1]
        found = designs(fonts, characters)
        if strips := [strip(*design, characters, arguments.side, arguments.alone) for design in found]:
            save_sheets(strips, arguments.folder / Path(name).stem)
    for number, text in enumerate(arguments.text):
        if strips := list(lines(fonts, text, arguments.side)):
            save_sheets(strips, arguments.folder / f"text{number}")


if __name__ == "__main__":
    main()
