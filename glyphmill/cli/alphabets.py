"""List the bundled alphabets, by the names that --dict takes."""

from glyphmill.cli.parser import Parser
from glyphmill.text.list_files import bundled_alphabets, read_list


def run(words: list[str]) -> int:
    parser = Parser("glyphmill alphabets", __doc__)
    parser.add_argument("name", nargs="?", metavar="NAME", help="Print this alphabet's characters, one a line.")
    if name := parser.read(words).name:
        print("\n".join(entry.text for entry in read_list(name)))
        return 0
    for name in bundled_alphabets():
        entries = read_list(f"alphabets/{name}")
        print(f"{name:32}{len(entries):6,}  {' '.join(entry.text for entry in entries[:10])}")
    return 0
