"""Write the label table that these flags would give, but no images. You can edit it and draw it with --table."""

import os
from collections.abc import Iterator

from glyphmill.cli.flags import recipe_and_file
from glyphmill.errors import GlyphmillError, counted, warn
from glyphmill.system.replacing import drafted
from glyphmill.system.text_files import MAX_FILE_BYTES
from glyphmill.text.table_files import SEPARATOR_OF_SUFFIX
from glyphmill.values import Row


def run(words: list[str]) -> int:
    _, recipe, path = recipe_and_file(words, "labels", __doc__, "Write the table to this new CSV or TSV file.", ".csv")
    options = recipe.values
    if path.suffix.lower() not in SEPARATOR_OF_SUFFIX:
        raise GlyphmillError(f"--output: the table is a CSV or TSV file, so {path} must end in .csv or .tsv.")
    if os.path.lexists(path):  # It may hold hours of edits.
        raise GlyphmillError(f"{path} exists. Delete it, or name another file with --output.")

    from glyphmill.cli.progress import ProgressReport
    from glyphmill.dataset.sources.synthesis import synthesis_of
    from glyphmill.dataset.tables import ordered
    from glyphmill.dataset.write.job import BLOCK_ROWS
    from glyphmill.text.titled_tables import write_table

    source = synthesis_of(recipe)
    trials = source.trials()
    if 4 * sum(trial.redrawn for trial in trials) > len(trials):
        warn("Some texts may not fit their images. A run would draw other rows for them, but --table stops at one.")
    columns = ordered(name for trial in trials for name in trial.row.keys() - trial.measured.keys())

    def rows(report: ProgressReport) -> Iterator[Row]:
        for _, block in source.blocks(0, BLOCK_ROWS):
            yield from source.rows(block)
            report(block.stop, source.count)

    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        ProgressReport(options.get("silent", False), "rows") as report,
        drafted(path, f".{path.name}.part") as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        write_table(file, columns, rows(report), SEPARATOR_OF_SUFFIX[path.suffix.lower()])
    if path.stat().st_size > MAX_FILE_BYTES:
        warn(f"{path} is larger than the {MAX_FILE_BYTES // 2**20} MB that --table reads.")
    if not options.get("silent"):
        print(f"{counted(source.count, 'row')}, seed {source.seed}. The table is {path}")
    return 0
