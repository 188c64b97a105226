"""Check fonts for blanks, boxes, pictures and wrong letters, and write a page that shows each with its verdict."""

from pathlib import Path

from glyphmill.cli.fonts_arguments import files_in, fonts_parser, named_places
from glyphmill.font_library.audit import wording
from glyphmill.font_library.loading import BUNDLED, examine_fonts
from glyphmill.font_library.specimens.page import check_target, write_specimens

_MOST_LINES = 30


def run(words: list[str]) -> int:
    parser = fonts_parser("audit", __doc__, "Folders or font files. Without any, the bundled fonts are taken.")
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("font-audit.html"),
        metavar="FILE",
        help="Save the page as this file. Default: font-audit.html.",
    )
    arguments = parser.read(words)
    check_target(arguments.output)
    files = examine_fonts(files_in(named_places(arguments) or [BUNDLED]), arguments.font_verdicts)
    # The very same bytes twice, as a build makes them, are not worth a mention.
    files = [file for file in files if not (file.duplicate_of and file.duplicate_of.sha256 == file.file.sha256)]
    write_specimens(arguments.output, files, arguments.font_verdicts)

    fonts = [font for file in files if not file.duplicate_of for font in file.faces]
    lines = [f"{file.file.name} {file.problem}" for file in files if file.problem]
    unreadable, duplicates = len(lines), sum(bool(file.duplicate_of) for file in files)
    for verdict in (wording.LEFT_OUT, wording.PARTLY_USED):
        lines += [f"{f.name} is {verdict}: {wording.reasons(f)}." for f in fonts if wording.verdict(f) == verdict]
    for line in lines[:_MOST_LINES]:
        print(line)
    if len(lines) > _MOST_LINES:
        print(f"... and {len(lines) - _MOST_LINES:,} more.")
    print(f"{wording.summary(fonts)}. Files unreadable: {unreadable:,}, duplicate: {duplicates:,}.")
    print(f"The specimen page is {arguments.output}")
    return 0
