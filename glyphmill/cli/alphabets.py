"""List the bundled alphabets, by the names that --dict takes."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="Print this alphabet's characters, one a line.")


def run(arguments: argparse.Namespace) -> int:
    from glyphmill.text.list_files import bundled_alphabets, read_list

    if arguments.name:
        print("\n".join(entry.text for entry in read_list(arguments.name)))
        return 0
    for name in bundled_alphabets():
        entries = read_list(f"alphabets/{name}")
        print(f"{name:32}{len(entries):6,}  {' '.join(entry.text for entry in entries[:10])}")
    return 0
