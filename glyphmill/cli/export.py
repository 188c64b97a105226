"""Write a dataset again in the layout that a trainer reads, in train, validation and test parts."""

from glyphmill.cli.parser import Parser, add_options
from glyphmill.exporting.options import GROUPS


def run(words: list[str]) -> int:
    parser = Parser("glyphmill export", __doc__, "DATASET --to NAME --output_dir DIR [FLAGS]")
    parser.add_argument("dataset", metavar="DATASET", help="The folder that holds manifest.json.")
    for title, group in GROUPS.items():
        add_options(parser.add_argument_group(title), group)
    options = vars(parser.read(words))

    from glyphmill.cli.progress import ProgressReport
    from glyphmill.exporting.export import export_dataset

    silent = options.pop("silent", False)
    with ProgressReport(silent) as progress:
        exported = export_dataset(options.pop("dataset"), progress, **options)
    if not silent:
        counts = ", ".join(f"{count:,} {part}" for part, count in exported.parts.items())
        print(*exported.advice, f"Images: {counts}. The export is in {exported.folder}", sep="\n")
    return 0
