"""List the fonts that draw all of an alphabet or, with no --dict, count them for each bundled alphabet."""

import sys

from glyphmill.cli.fonts_arguments import files_in, fonts_parser, named_places
from glyphmill.font_library.audit.wording import faces_and_families
from glyphmill.font_library.build.indexes import fonts_by_alphabet
from glyphmill.font_library.loading import bundled_fonts, load_fonts
from glyphmill.font_library.matching.coverage import Coverage, drawing_all
from glyphmill.text.list_files import read_list


def run(words: list[str]) -> int:
    parser = fonts_parser("list", __doc__, "Folders or font files. Without any, the bundled fonts are taken.")
    parser.add_argument(
        "--dict", nargs="+", action="extend", metavar="NAME", help="Bundled alphabets, or files with one entry a line."
    )
    arguments = parser.read(words)
    places, verdicts = named_places(arguments), arguments.font_verdicts
    fonts = load_fonts(files_in(places), verdicts) if places else bundled_fonts(verdicts)
    if not arguments.dict:
        for alphabet, able in fonts_by_alphabet(fonts).items():
            print(f"{alphabet:32}{faces_and_families(able)}")
        return 0

    texts = [entry.text for name in arguments.dict for entry in read_list(name)]
    able = drawing_all(fonts, texts)
    for font in able:
        weights = " (weights {0:g} to {2:g})".format(*font.axes["wght"]) if "wght" in font.axes else ""
        print(f"{font.name}\t{font.family}\t{font.style}{weights}")
    if able:
        print(f"{faces_and_families(able)} can draw all of it.", file=sys.stderr)
        return 0
    coverage = Coverage(fonts, texts)
    refused = next((text for text in texts if not coverage.able(text)), None)
    why = f": {coverage.why_not(refused)}" if refused else ", though each entry has a font"
    print(f"No one font draws all of it{why}.", file=sys.stderr)
    return 1
