"""Specimen sheets of the fonts in font_audit_labels.tsv, to label them by. They show no name and no verdict.

python benchmarks/font_audit_sheets.py FOLDER    # the folder that font_audit.py filled
"""

import sys
from pathlib import Path

import freetype
from font_audit import Labelled, read_labels
from PIL import Image, ImageDraw, ImageFont

from glyphmill.file_cache import sha256_of
from glyphmill.font_library.opening import plain_font

LATIN = "ABDEGHNQR abcdefghijklmnopqrstuvwxyz 0123456789 ÀÉñöü"
OTHER_SCRIPTS = ("直骨角画这们", "БЖабе", "ΓΔαβγ", "אבג", "بجد", "कखग", "কখগ", "கஙச", "กขค", "აბგ", "가나")
REGIONAL = "直骨角画令海道花这们"
ROWS, COLUMNS, HEIGHT, WIDTH = 30, 2, 44, 1000


def specimen(path: Path, index: int) -> Image.Image:
    """A character that is mapped but has no ink shows as a red dash."""
    strip = Image.new("RGB", (4000, 2 * HEIGHT), "white")
    draw = ImageDraw.Draw(strip)
    plain = plain_font(path, sha256_of(path))
    face = freetype.Face(str(plain), index)
    if not face.is_scalable:
        draw.text((0, 20), "bitmaps only", "blue", font_size=40)
        return strip.crop((0, 0, 2 * WIDTH, 2 * HEIGHT))
    if b"COLR" in plain.read_bytes()[:600]:
        draw.text((0, 0), "colour layers", "blue", font_size=24)
    if not face._FT_Face.contents.charmap and face.charmaps:
        face.set_charmap(face.charmaps[0])
    face.set_pixel_sizes(0, 60)
    pen = 0
    for character in LATIN + " " + "".join([s for s in OTHER_SCRIPTS if face.get_char_index(s[0])][:2]):
        glyph = face.get_char_index(character)
        if not glyph and face.charmap.encoding_name == "FT_ENCODING_MS_SYMBOL":
            glyph = face.get_char_index(0xF000 + ord(character))
        if character == " " or not glyph:
            pen += 12
            continue
        face.load_glyph(glyph, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP)
        bitmap = face.glyph.bitmap
        if bitmap.width:
            ink = Image.frombytes("L", (bitmap.width, bitmap.rows), bytes(bitmap.buffer))
            strip.paste("black", (pen, 64 - face.glyph.bitmap_top), ink)
        else:
            draw.line((pen, 64, pen + 16, 64), "red", 4)
        pen += (bitmap.width or 16) + 4
    return strip.crop((0, 0, max(pen, 2 * WIDTH), 2 * HEIGHT))


def sheet(fonts: list[Labelled], first: int, folder: Path) -> Image.Image:
    page = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT), "white")
    for position, font in enumerate(fonts):
        left, top = position // ROWS * WIDTH, position % ROWS * HEIGHT
        page.paste(specimen(font.file(folder), int(font.face)).resize((WIDTH - 50, HEIGHT)), (left + 45, top))
        ImageDraw.Draw(page).text((left + 2, top + 12), str(first + position), "blue", font_size=20)
    return page


def han_sheet(fonts: list[Labelled], folder: Path) -> Image.Image:
    """Regional forms differ in details, which need larger type."""
    page, shown = Image.new("RGB", (1400, 2000), "white"), 0
    draw = ImageDraw.Draw(page)
    for number, font in enumerate(fonts):
        plain = plain_font(font.file(folder), sha256_of(font.file(folder)))
        if freetype.Face(str(plain), int(font.face)).get_char_index(REGIONAL[0]):
            left, top, shown = shown % 2 * 700, shown // 2 * 62, shown + 1
            draw.text((left, top + 20), str(number), "blue", font_size=20)
            draw.text((left + 45, top), REGIONAL, "black", ImageFont.truetype(plain, 52, int(font.face)))
    return page.crop((0, 0, 1400, (shown + 1) // 2 * 62 + 30))


if __name__ == "__main__":
    folder, fonts, size = Path(sys.argv[1]), read_labels(), ROWS * COLUMNS
    for first in range(0, len(fonts), size):
        sheet(fonts[first : first + size], first, folder).save(folder / f"sheet-{first:03}.png")
    han_sheet(fonts, folder).save(folder / "sheet-han.png")
