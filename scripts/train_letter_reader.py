"""Train the audit's letter reader on the bundled fonts and half the families of three font packs.

The other half stays unseen, for benchmarks/font_audit.py. Download the packs first.
Afterwards, change INSPECTION in font_library/findings.py and run index_bundled_fonts.py.
"""

import re
import unicodedata
import zlib

import cv2
import numpy as np
from network_training import save, train

from glyphmill.font_library.audit import letter_reader as reader
from glyphmill.font_library.audit.lone import outlines
from glyphmill.font_library.audit.pictures import SIDE, Floats, likeness, picture, pictures
from glyphmill.font_library.downloads.packs import installed_pack
from glyphmill.font_library.loading import BUNDLED, font_files
from glyphmill.font_library.opening import open_face
from glyphmill.freetype_text_generator import Face
from glyphmill.outline import Outline
from glyphmill.system.file_cache import sha256_of

PACKS = ("handwriting", "print", "world")  # not `special`, whose segments and blackletter are no plain letters
ASCII = reader.CLASSES[:62]
UNLIKE_LATIN = "ΓΔΘΛΞΠΣΦΨΩδζθλξπσφψБДЖИЛЦШЩЮЯджлфщюя"
VARIANTS, STRANGERS_A_FONT, HIDDEN, EPOCHS = 6, 90, 224, 16


def training_faces() -> list[Face]:
    def faces(folder: str) -> list[Face]:
        parent = BUNDLED if folder == "bundled" else installed_pack(folder)
        return [open_face(path, sha256_of(path)) for path in font_files(parent / "fonts")]

    def first_word(face: Face) -> str:
        return re.split(r"[\W\d_]", face.freetype.family_name.decode().casefold())[0]

    bundled = faces("bundled")
    seen = set(map(first_word, bundled))
    packed = [face for name in PACKS for face in faces(name)]
    return bundled + [f for f in packed if first_word(f) in seen or zlib.crc32(first_word(f).encode()) % 2 == 0]


def examples(face: Face, random: np.random.Generator) -> list[tuple[str, Outline]]:
    glyphs = outlines(face, ASCII)
    if len(glyphs) == len(ASCII):
        lower, upper = (pictures(glyphs[c] for c in letters) for letters in ("abdeghr", "ABDEGHR"))
        if np.median(likeness(lower, upper)) > 0.8:  # Its lower case is capitals.
            glyphs = {c: glyph for c, glyph in glyphs.items() if not c.islower()}
    found = list(glyphs.items())
    found += [(reader.GREEK_OR_CYRILLIC, glyph) for glyph in outlines(face, UNLIKE_LATIN).values()]
    mapped = (chr(code) for code, _ in face.freetype.get_chars() if 0x590 <= code < 0x1D400)
    strange = [c for c in mapped if unicodedata.category(c) in ("Lo", "So", "Sm") and not "\u2100" <= c < "\u2150"]
    if len(strange) > 40:
        chosen = random.choice(strange, min(len(strange), STRANGERS_A_FONT), replace=False).tolist()
        found += [(reader.SOMETHING_ELSE, glyph) for glyph in outlines(face, chosen).values()]
    return found


def distorted(glyph: Outline, random: np.random.Generator) -> Floats:
    """As display fonts are: slanted, squared, heavy, hollow, striped or dotted."""
    points = glyph.points - (glyph.points.min(0) + glyph.points.max(0)) / 2
    half = np.abs(points).max(0) + 1e-3
    if random.random() < 0.3:
        points = np.tanh(points / half * random.uniform(0.5, 2.2, 2)) * half
    points = points + random.normal(0, 0.12, 2) * half * np.cos(points / half * np.pi / 2)
    matrix = [[random.lognormal(0, 0.3), random.normal(0, 0.05)], [random.normal(0.03, 0.15), 1]]
    ink = picture(glyph.moved(points @ matrix))
    if random.random() < 0.3:
        ink = np.asarray(cv2.dilate(ink, np.ones(random.integers(1, 6, 2))), np.float32)
    if (style := random.random()) < 0.2:
        ink = np.asarray(cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones(random.integers(2, 4, 2))), np.float32)
    elif style < 0.35:
        stripes = np.sin(np.arange(SIDE) * random.uniform(0.8, 2.5) + random.uniform(0, 7)) > -0.3
        ink = ink * (stripes, stripes[:, None], stripes & stripes[:, None])[random.integers(3)]
    return ink


def main() -> None:
    random = np.random.default_rng(0)
    inputs, labels = [], []
    for face in training_faces():
        if found := examples(face, random):
            inks = [distorted(glyph, random) if n else picture(glyph) for _, glyph in found for n in range(VARIANTS)]
            inputs.append(reader.features(np.array(inks, np.float32)).astype(np.float16))
            labels += [reader.CLASSES.index(name) for name, _ in found for _ in range(VARIANTS)]
    one_group = np.zeros(len(reader.CLASSES), int)
    save(train(np.vstack(inputs), np.array(labels), one_group, HIDDEN, EPOCHS, random), reader.WEIGHTS)
    print(f"Trained on {len(labels):,} pictures from {len(inputs):,} fonts.")


if __name__ == "__main__":
    main()
