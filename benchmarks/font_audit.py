"""Scores the font audit against the model-labelled verdicts in font_audit_labels.tsv.

python benchmarks/font_audit.py FOLDER [SET...]

Fetches the fonts into FOLDER with apt-get (Debian 12), npm and pip, and needs the packs handwriting, print and world.
One package, texlive-fonts-extra, is 500 MB.

The fonts of `held-out` and `tuning-scripts` are one to a family, in the order of a hash of their paths, with a quota
for each package. No family's name is in another set or in the packs on which the audit was tuned, though a sibling or a
renamed copy of a design can be.

`held-out-type1` has TeX's 8-bit fonts for other scripts, since few legacy TrueType fonts are in any package.
"""

import argparse
import csv
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import compress
from pathlib import Path
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.t1Lib import T1Font
from fontTools.ttLib import TTFont

from glyphmill.font_library.downloads.packs import pack_folder
from glyphmill.font_library.findings import NOT_SIMPLIFIED
from glyphmill.font_library.font import Font

LABELS = Path(__file__).with_name("font_audit_labels.tsv")
CLIENTS = {
    "debian": ["apt-get", "download"],
    "npm": ["npm", "pack", "--silent"],
    "pypi": [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"],
}
# A liar is caught when none of the characters that it lies about is left.
LIES = {
    **dict.fromkeys(("pictures", "barcode", "redacted", "blank", "legacy", "colour", "bitmap"), ascii_letters),
    "caps": ascii_lowercase,
    "no-caps": ascii_uppercase,
    "digits": digits,
    "accents": "ÀÉñöü",
}
# What the sheets of the fonts with no `script` showed.
SHORT_SHEET = ascii_letters + digits + "ÀÉñöü直骨角画这们БЖабеΓΔαβγאבגبجدकखगকখগகஙசกขคაბგ가나"


class Labelled(NamedTuple):
    set: str
    label: str
    characters: str  # those that the font lies about, where the label alone does not say
    source: str
    path: str
    face: str
    script: str  # the one that its sheet shows besides Latin

    def file(self, folder: Path) -> Path:
        kind, name = self.source.split(":")
        if kind == "pack":
            return pack_folder(name) / "fonts" / self.path
        unpacked = folder / name.replace("/", "-")
        if not unpacked.exists():
            fetch(kind, name, unpacked)
        file = unpacked / self.path
        return as_opentype(file) if file.suffix == ".pfb" else file


def read_labels() -> list[Labelled]:
    with LABELS.open(encoding="utf-8", newline="") as file:
        return [Labelled(**row) for row in csv.DictReader(file, delimiter="\t")]


def fetch(kind: str, package: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([*CLIENTS[kind], package], cwd=scratch, check=True)
        (archive,) = Path(scratch).iterdir()
        if kind == "npm":
            shutil.unpack_archive(archive, target, filter="data")
        elif kind == "pypi":
            shutil.unpack_archive(archive, target, "zip")
        else:
            subprocess.run(["dpkg-deb", "-x", archive, target], check=True)


def as_opentype(type1: Path) -> Path:
    """Its outlines at its own 8-bit codes, read as Windows-1252, which is how legacy TrueType fonts are made."""
    if (target := type1.with_suffix(".otf")).exists():
        return target
    source = T1Font(type1, encoding="latin-1")
    glyphs, strings = source.getGlyphSet(), {}
    codes = zip(bytes(range(256)).decode("cp1252", "replace"), source["Encoding"], strict=True)
    mapped = {ord(c): name for c, name in codes if " " <= c != "\ufffd" and name in glyphs and name != ".notdef"}
    for name in dict.fromkeys([".notdef", *mapped.values()]):
        glyphs[name].draw(pen := T2CharStringPen(None, glyphs))
        strings[name] = pen.getCharString()
    builder = FontBuilder(round(1 / source["FontMatrix"][0]), isTTF=False)
    builder.setupGlyphOrder(list(strings))
    builder.setupCharacterMap(mapped)
    builder.setupCFF(type1.stem, {}, strings, {})
    builder.setupHorizontalMetrics({name: (max(0, round(glyphs[name].width)), 0) for name in strings})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": type1.stem, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(target)
    return target


def kept(font: Font | None, characters: str, in_words: bool = False) -> str:
    if font is None:
        return ""
    able = (font.suits_words if in_words else font.draws)(np.array(list(map(ord, characters))))
    return "".join(compress(characters, able))


def shown(labelled: Labelled) -> str:
    """The characters of its sheet."""
    from font_audit_sheets import SPECIMENS

    return (SPECIMENS["Latn"] + SPECIMENS[labelled.script]).replace(" ", "") if labelled.script else SHORT_SHEET


def mistake(labelled: Labelled, font: Font | None) -> str:
    """What the audit got wrong, or ''. A good font is rejected if one character of its sheet is lost, even to words."""
    if labelled.label == "not-simplified":
        return "used for Simplified Chinese" if font and font.suits_simplified(np.array([ord("直")]))[0] else ""
    if labelled.label == "twins":
        pairs = [labelled.characters[at : at + 2] for at in range(0, len(labelled.characters), 2)]
        return " ".join(f"kept {pair}" for pair in pairs if kept(font, pair) == pair)
    if labelled.label != "good":
        left = kept(font, labelled.characters or LIES[labelled.label], in_words=labelled.label == "words")
        return left and f"kept {left}"
    if font is None:
        return "unreadable"
    findings = [finding for finding in font.findings if finding.kind != NOT_SIMPLIFIED]
    lost = {c: finding.kind for c in shown(labelled) for finding in findings if finding.covers(ord(c))}
    return f"lost {''.join(lost)} as {', '.join(sorted(set(lost.values())))}" if lost else ""


def made_liars(fonts: list[Labelled], folder: Path) -> list[Labelled]:
    """From each good font, one with a letter on another's glyph or, in turn, with Latin digits for its script's own."""
    from font_audit_sheets import SPECIMENS

    chance, made = random.Random(0), []
    (folder / "made").mkdir(exist_ok=True)
    for number, labelled in enumerate(font for font in fonts if font.label == "good" and font.script):
        font = TTFont(labelled.file(folder), lazy=True, recalcBBoxes=False, recalcTimestamp=False)
        glyphs = font.getBestCmap() or {}
        own = [c for c in dict.fromkeys(SPECIMENS[labelled.script].split()[0]) if ord(c) in glyphs]
        letters, numerals = [c for c in own if c.isalpha()], [c for c in own if c.isdecimal() and not c.isascii()]
        if numerals and number % 2 and all(ord(c) in glyphs for c in digits):
            label, onto = "made-digits", {c: str(int(c)) for c in numerals if int(c)}
        elif len(letters) > 1:
            label, onto = "made-letter", dict([chance.sample(letters, 2)])
        else:
            continue
        changes = {ord(c): glyphs[ord(other)] for c, other in onto.items()}
        for table in font["cmap"].tables:
            if table.isUnicode() and table.format != 14:
                table.cmap = table.cmap | changes
        font.flavor = None
        font.save(folder / "made" / (name := f"{number}-{Path(labelled.path).stem}.ttf"))
        made.append(labelled._replace(label=label, characters="".join(onto), source="made:made", path=name))
    return made


def score(name: str, fonts: list[Labelled], folder: Path) -> list[Labelled]:
    """Prints the figures, and gives the fonts that were judged rightly."""
    from glyphmill.font_library.loading import examine_fonts

    judged = [font for font in fonts if font.label != "unsure"]
    total, wrong = Counter(font.label for font in judged), Counter[str]()
    right = []
    for labelled, file in zip(judged, examine_fonts([font.file(folder) for font in judged]), strict=True):
        font = next((font for font in file.faces if font.face == int(labelled.face)), None)
        if error := mistake(labelled, font):
            wrong[labelled.label] += 1
            print(f"  {labelled.label}: {Path(labelled.path).name} #{labelled.face}: {error}")
        else:
            right.append(labelled)
    good, rejected = total.pop("good", 0), wrong.pop("good", 0)
    liars, caught = total.total(), total.total() - wrong.total()
    not_latin = sum(font.script not in ("", "Latn") for font in judged)
    print(f"{name}: {len(judged)} fonts, {not_latin} shown in another script, and {len(fonts) - len(judged)} unsure")
    print(f"  liars caught: {caught} of {liars} ({caught / liars:.1%})")
    if good:
        print(f"  good fonts rejected: {rejected} of {good} ({rejected / good:.1%})")
    print("  " + ", ".join(f"{label} {count - wrong[label]}/{count}" for label, count in total.most_common()))
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    arguments, labels = parser.parse_args(), read_labels()
    for name in arguments.sets or dict.fromkeys(font.set for font in labels):
        right = score(name, [font for font in labels if font.set == name], arguments.folder)
        if made := made_liars(right, arguments.folder):
            score(f"liars made from {name}", made, arguments.folder)


if __name__ == "__main__":
    main()
