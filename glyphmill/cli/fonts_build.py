"""Give a folder of fonts OmniPrint's layout: fonts/, licenses/, index/ and metadata/. Your files are not changed."""

from glyphmill.cli.fonts_arguments import fonts_parser, named_places
from glyphmill.errors import GlyphmillError, some
from glyphmill.font_library.audit.wording import summary
from glyphmill.font_library.build.library import SET_ASIDE, build_library


def run(words: list[str]) -> int:
    arguments = fonts_parser("build", __doc__, "A folder with fonts in it or below it.").read(words)
    if not (folders := named_places(arguments)):
        raise GlyphmillError("Name a folder of fonts, or a pack with --font_pack.")
    for folder in folders:
        library = build_library(folder, arguments.font_verdicts)
        drawn = [alphabet for alphabet, fonts in library.by_alphabet.items() if fonts]
        print(f"{folder}: {summary(library.fonts)}.")
        if library.set_aside:
            print(f"Set aside {some(sorted(library.set_aside), 3)}. The reasons are in {folder / SET_ASIDE}")
        example = max(drawn, key=lambda alphabet: len(library.by_alphabet[alphabet]), default="")
        use = f" Use one with: --font_index {folder / example}" if drawn else ""
        print(f"{len(drawn)} of {len(library.by_alphabet)} alphabets have fonts.{use}")
    return 0
