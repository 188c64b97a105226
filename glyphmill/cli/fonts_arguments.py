"""The arguments that `fonts build`, `fonts audit` and `fonts list` share."""

import argparse
from pathlib import Path

from glyphmill.errors import GlyphmillError


def add_font_arguments(parser: argparse.ArgumentParser, folders_help: str) -> None:
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR", help=folders_help)
    parser.add_argument("--font_dir", nargs="+", action="extend", default=[], type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--font_pack", nargs="+", action="extend", default=[], metavar="NAME", help="handwriting, print or world"
    )
    parser.add_argument(
        "--font_verdicts",
        type=Path,
        metavar="FILE",
        help="a file that overrules the audit, besides any font-verdicts.toml beside the fonts",
    )


def named_places(arguments: argparse.Namespace) -> list[Path]:
    from glyphmill.font_library.downloads.packs import PACK_NAMES, installed_pack

    folders = [*arguments.folders, *arguments.font_dir]
    for folder in folders:
        if str(folder) in PACK_NAMES and not folder.exists():
            raise GlyphmillError(f"There is no folder {folder}. For the pack, give --font_pack {folder}.")
    return list(dict.fromkeys([*folders, *map(installed_pack, arguments.font_pack)]))


def files_in(places: list[Path]) -> list[Path]:
    from glyphmill.font_library.loading import font_files

    return list(dict.fromkeys(path for place in places for path in ([place] if place.is_file() else font_files(place))))
