"""All the files that the studio serves."""

from pathlib import Path

from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import bundled_fonts

TYPES = {
    ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".ttf": "font/ttf", ".otf": "font/otf",
}  # fmt: skip


def page_files() -> dict[str, bytes]:
    """By name. With the bundled Noto Sans, a label shows even in a script for which the machine has no font."""
    fonts = [font for font in bundled_fonts() if font.is_noto_sans]
    paths = [*Path(__file__).with_name("page").iterdir(), *(font.file.path for font in fonts)]
    files = {path.name: path.read_bytes() for path in paths if path.suffix in TYPES}
    return files | {"fonts.css": "\n".join(map(_font_face, fonts)).encode()}


def _font_face(font: Font) -> str:
    """A browser fetches it only if it needs one of its characters."""
    starts, stops = font.characters[::2], font.characters[1::2]
    ranges = ",".join(f"U+{start:X}-{stop - 1:X}" for start, stop in zip(starts, stops, strict=True))
    return f'@font-face {{ font-family: Labels; src: url("{font.file.name}"); unicode-range: {ranges} }}'
