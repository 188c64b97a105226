"""The arguments that `fonts build`, `fonts audit` and `fonts list` share."""

import argparse
from pathlib import Path

from glyphmill.cli.parser import Parser
from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads.packs import PACK_NAMES, installed_pack
from glyphmill.font_library.loading import font_files
from glyphmill.recipes.core_options import CORE_OPTIONS


def fonts_parser(command: str, description: str | None, folders_help: str) -> Parser:
    parser = Parser(f"glyphmill fonts {command}", description, "[DIR...] [FLAGS]")
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR", help=folders_help)
    parser.add_argument("--font_dir", nargs="+", action="extend", default=[], type=Path, help=argparse.SUPPRESS)
    packs = f"Take the fonts of these downloaded packs: {', '.join(PACK_NAMES)}."
    parser.add_argument("--font_pack", nargs="+", action="extend", default=[], metavar="NAME", help=packs)
    parser.add_argument(
        "--font_verdicts",
        type=Path,
        metavar="FILE",
        help=CORE_OPTIONS["font_verdicts"].help,
    )
    return parser


def named_places(arguments: argparse.Namespace) -> list[Path]:
    folders = [*arguments.folders, *arguments.font_dir]
    for folder in folders:
        if str(folder) in PACK_NAMES and not folder.exists():
            raise GlyphmillError(f"There is no folder {folder}. For the pack, give --font_pack {folder}.")
    return list(dict.fromkeys([*folders, *map(installed_pack, arguments.font_pack)]))


def files_in(places: list[Path]) -> list[Path]:
    return list(dict.fromkeys(path for place in places for path in ([place] if place.is_file() else font_files(place))))
