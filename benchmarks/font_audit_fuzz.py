"""Mangles copies of the bundled fonts, audits them, and draws with every one that passes.

python benchmarks/font_audit_fuzz.py [COPIES [SEED]]
"""

import io
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphmill import Synthesizer
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.loading import BUNDLED, examine_fonts, font_files
from glyphmill.font_library.matching.coverage import Coverage

SOURCES = (
    "oswald.ttf", "inter.ttf", "comicneue.otf", "gemunulibre.otf", "satisfy.ttf", "lohitdevanagari.ttf", "cairo.ttf"
)  # fmt: skip
TEXTS = ("a", "Q", "É", "7", "office", "Waffle Type 01", "कृष्ण हिन्दी", "السلام عليكم", "සිංහල")


def originals() -> dict[str, bytes]:
    files = {name: (BUNDLED / "fonts" / name).read_bytes() for name in SOURCES}
    for flavor in ("woff", "woff2"):
        font = TTFont(BUNDLED / "fonts" / "satisfy.ttf")
        font.flavor = flavor
        font.save(packed := io.BytesIO())
        files[f"satisfy.{flavor}"] = packed.getvalue()
    return files


def mangled(name: str, original: bytes, chance: random.Random) -> bytes:
    if chance.random() < 0.1:
        return original[: chance.randrange(len(original))]
    data, start, length = bytearray(original), 0, len(original)
    if "woff" not in name:
        # Small tables get as much damage as large ones, and most copies have no checksums to give it away.
        table = chance.choice(list(TTFont(io.BytesIO(original)).reader.tables.values()))
        start, length = table.offset, table.length
        for number in range(data[5] if chance.random() < 0.8 else 0):
            data[16 + 16 * number : 20 + 16 * number] = bytes(4)
    for _ in range(chance.choice((1, 3, 10, 100))):
        data[start + chance.randrange(length)] ^= 1 << chance.randrange(8)
    return bytes(data)


def main(copies: int = 1000, seed: int = 0) -> None:
    chance, files, outcomes = random.Random(seed), list(originals().items()), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLYPHMILL_HOME"] = str(Path(scratch, ".home"))
        for number in range(copies):
            name, original = chance.choice(files)
            Path(scratch, f"{number}-{name}").write_bytes(mangled(name, original, chance))
        for file in examine_fonts(font_files(Path(scratch))):
            coverage = Coverage(file.faces, TEXTS) if file.faces else None
            if not (texts := [text for text in TEXTS if coverage and coverage.able(text)]):
                outcomes["stopped its child" if file.problem.startswith(("crashes", "takes")) else "refused"] += 1
                continue
            try:
                images = Synthesizer(
                    font=str(file.file.path), text=texts, count=3 * len(texts), font_weight=(100, 900), random_seed=0
                )
                inked = all(images[index].mask.getbbox() for index in range(len(images)))
                outcomes["drew" if inked else "passed, then drew a blank"] += 1
            except GlyphmillError as error:
                outcomes["passed, then failed"] += 1
                print(f"{file.file.name}: {error}")
    print(", ".join(f"{name}: {count}" for name, count in outcomes.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
