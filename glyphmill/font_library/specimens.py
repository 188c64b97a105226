"""The specimen page: one HTML file that shows each font beside the audit's verdict."""

import base64
import io
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from pathlib import Path

from PIL import Image

from glyphmill.errors import GlyphmillError
from glyphmill.font_library import wording
from glyphmill.font_library.folders import FontFile
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import plain_font
from glyphmill.font_library.ranges import holds, to_set
from glyphmill.font_library.verdict_files import HOW_TO_OVERRULE
from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import join
from glyphmill.text_files import read_text
from glyphmill.text_lists import ALPHABETS

_START = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="glyphmill fonts audit">\n'
_HEAD = """<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>Font audit</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; color: #222; background: white }
section { display: grid; grid-template-columns: 20em minmax(0, 1fr); gap: 1em;
  padding: .6em 0; border-top: 1px solid #ddd }
section p { margin: 0 0 .2em; overflow-wrap: anywhere }
img { display: block; max-width: 100%; margin-bottom: .3em }
small { color: #666 }
.reason { color: #a02010 }
</style>
<h1>Font audit</h1>
"""
_LATIN = "ABCDEFGHQR abcdefghijklmnopqrstuvwxyz 0123456789 Éñ"
_PIXELS_AN_EM, _MOST_SCRIPTS, _MOST_EXAMPLES = 30, 4, 26
_UNREADABLE, _DUPLICATE = "unreadable", "duplicate"


def check_target(path: Path) -> None:
    if path.is_dir():
        raise GlyphmillError(f"{path} is a folder. Name the HTML file to write.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if file.read(len(_START)) != _START.encode():
                raise GlyphmillError(f"{path} exists and is not a specimen page. Name another file with --output.")


def write_specimens(path: Path, files: Sequence[FontFile]) -> None:
    """The doubtful fonts come first."""
    order = (wording.LEFT_OUT, wording.PARTLY_USED, _UNREADABLE, wording.USED, _DUPLICATE)
    groups: dict[str, list[str]] = {name: [] for name in order}
    for file in files:
        if file.problem:
            groups[_UNREADABLE].append(_section(file.file.name, "", _reason(f"It {file.problem}")))
        elif file.duplicate_of:
            groups[_DUPLICATE].append(_section(file.file.name, "", _reason(f"The same as {file.duplicate_of.name}")))
        else:
            for font in file.faces:
                about = f"{font.family} {font.style}" + " (overruled)" * font.overruled
                groups[wording.verdict(font)].append(_section(font.name, about, "".join(_showing(font))))
    groups = {f"{name.capitalize()} ({len(sections):,})": sections for name, sections in groups.items() if sections}
    links = " · ".join(f'<a href="#{number}">{title}</a>' for number, title in enumerate(groups))
    page = [_START + _HEAD, f"<p>{links}</p>", f"<p>{escape(HOW_TO_OVERRULE)}, or under [reject].</p>"]
    for number, (title, sections) in enumerate(groups.items()):
        page += [f'<h2 id="{number}">{title}</h2>', *sections]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("\n".join(page).encode(errors="backslashreplace"))


def _section(name: str, about: str, body: str) -> str:
    return f"<section><p><b>{escape(name)}</b><br><small>{escape(about)}</small></p><div>{body}</div></section>"


def _reason(text: str) -> str:
    return f'<p class="reason">{escape(text[0].upper() + text[1:])}</p>'


def _showing(font: Font) -> Iterator[str]:
    face = Face(plain_font(font.file.path, font.file.sha256), font.face)
    if font.is_left_out and not font.findings:
        yield _reason(font.main_reason)
    yield _image(face, _sample(font))
    for finding in font.findings:
        yield _reason(f"{finding.reason}: {wording.spelled(finding, _MOST_EXAMPLES)}".removesuffix(": "))
        yield _image(face, "".join(wording.examples(finding, _MOST_EXAMPLES)))


def _sample(font: Font) -> str:
    """Of the characters that it may draw."""
    drawn = ("".join(c for c in sample if holds(font.characters, ord(c))).strip() for sample in _samples())
    parts = [part for part in drawn if len(part) > 4][: 1 + _MOST_SCRIPTS]
    return " ".join(parts) or "".join(map(chr, sorted(to_set(font.characters))[:40]))


@cache
def _samples() -> list[str]:
    alphabets = (read_text(path).split() for path in sorted((ALPHABETS / "coarse").glob("*.txt")))
    letters = ([c for c in alphabet if c.isalpha()] for alphabet in alphabets if not alphabet[0].isascii())
    return [_LATIN, *("".join(script[:: len(script) // 8][:8]) for script in letters if len(script) >= 8)]


def _image(face: Face, characters: str) -> str:
    """Each character's own glyph, unshaped, side by side."""
    glyphs, origins, pen = [], [], 0.1
    for character in characters:
        glyph = face.load(index, {"wght": 400}) if (index := face.glyph_index(character)) else None
        left, low, right, high = bounds(glyph) if glyph else (0, 0, 0.3, 0)
        if glyph and max(right - left, high - low) < 5:
            glyphs.append(glyph)
            origins.append((pen - left, 0.0))
        pen += min(right - left, 5) + 0.08
    if not glyphs:
        return ""
    line = join(glyphs, origins)
    top, bottom = min(line.points[:, 1].max(), 3) + 0.1, max(line.points[:, 1].min(), -3) - 0.1
    points = (line.points - (0, top)) * (_PIXELS_AN_EM, -_PIXELS_AN_EM)
    ink = rasterize(line.moved(points), int(pen * _PIXELS_AN_EM) + 1, max(int((top - bottom) * _PIXELS_AN_EM), 1))
    picture = Image.fromarray(ink >> 4)
    picture.putpalette([255 - 17 * level for level in range(16) for _ in "RGB"])
    picture.save(data := io.BytesIO(), "PNG", bits=4)
    return f'<img alt="specimen" src="data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}">'
