"""Small fonts, honest and lying, made from the outlines of the bundled ones."""

import io
from functools import cache
from string import ascii_letters, digits

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont

from glyphmill.font_library.loading import BUNDLED

ASCII = ascii_letters + digits


@cache
def _source(name):
    font = TTFont(BUNDLED / "fonts" / name)
    return font.getGlyphSet(), font.getBestCmap(), font["head"].unitsPerEm


def borrowed(character, source="notosans.ttf", scale=1.0):
    """A function that draws a bundled font's glyph with a pen."""

    def draw(pen):
        glyphs, cmap, em = _source(source)
        recording, factor = DecomposingRecordingPen(glyphs), scale * 1000 / em
        glyphs[cmap[ord(character)]].draw(recording)
        recording.replay(TransformPen(Cu2QuPen(pen, 1), (factor, 0, 0, factor, 0, 0)))

    return draw


def rectangles(*boxes):
    def draw(pen):
        for left, low, right, high in boxes:
            pen.moveTo((left, low))
            for corner in ((left, high), (right, high), (right, low)):
                pen.lineTo(corner)
            pen.closePath()

    return draw


def together(*drawings):
    def draw(pen):
        for drawing in drawings:
            drawing(pen)

    return draw


def missing_glyph_box(left=50):
    return rectangles(
        (left, 0, left + 40, 700), (left + 360, 0, left + 400, 700),
        (left, 0, left + 400, 40), (left, 660, left + 400, 700)
    )  # fmt: skip


NOTHING = rectangles()


def honest(characters=ASCII, source="notosans.ttf"):
    return {character: borrowed(character, source) for character in characters}


def disguised(characters, shown, source="notosans.ttf", scale=1.0):
    """Each character drawn as the one at its place in `shown`."""
    return {c: borrowed(other, source, scale) for c, other in zip(characters, shown, strict=False)}


def glyph_name(character):
    return f"u{ord(character):05X}"


def build(drawings, family="Test", features=None, colour=(), **os2):
    drawings = {" ": NOTHING} | drawings
    glyphs = {}
    for name, draw in {".notdef": missing_glyph_box(), **{glyph_name(c): d for c, d in drawings.items()}}.items():
        draw(pen := TTGlyphPen(None))
        glyphs[name] = pen.glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(c): glyph_name(c) for c in drawings})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({name: (700, getattr(glyph, "xMin", 0)) for name, glyph in glyphs.items()})
    builder.setupHorizontalHeader(ascent=900, descent=-250)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": "Test-Regular"})
    builder.setupOS2(**{"usWeightClass": 400} | os2)
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    if colour:
        builder.setupCPAL([[(1, 0, 0, 1)]])
        builder.setupCOLR({glyph_name(c): [(glyph_name(c), 0)] for c in colour})
    return builder.font


def save(path, font, flavor=None):
    """`font` is a built font, or drawings to build one from."""
    font = build(font) if isinstance(font, dict) else font
    font.flavor = flavor
    path.parent.mkdir(parents=True, exist_ok=True)
    font.save(path)
    return path


def save_collection(path, fonts):
    collection = TTCollection()
    for font in fonts:
        font.save(data := io.BytesIO())
        collection.fonts.append(TTFont(data))
    collection.save(path)
    return path


def runaway_rules(text):
    """Features that multiply the first glyph of a text until HarfBuzz gives up."""
    first, *rest = map(glyph_name, text)
    rule = f"sub {first}' {' '.join(rest)} by {' '.join([first] * 20 + rest + [first, *rest] * 20)};"
    return "feature ccmp {{ {} }} ccmp;".format(" ".join(f"lookup l{n} {{ {rule} }} l{n};" for n in range(6)))
