"""Running downloads side by side, and filing what they bring in a fixed order."""

import shutil
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads.fetching import Fetcher
from glyphmill.font_library.downloads.file_names import printable
from glyphmill.font_library.downloads.folder import DownloadFolder, FetchedFont

THREADS = 4

# For each source, its fonts or the reason why it failed.
Outcomes = dict[str, list[FetchedFont] | str]
# Fetches one or more sources into the scratch folder that it is given.
Job = Callable[[Path], Outcomes]


@dataclass
class Counts:
    fetched: int = 0
    already_there: int = 0
    failed: int = 0


def outcome_of(fetch: Callable[..., list[FetchedFont]], *arguments: object) -> list[FetchedFont] | str:
    try:
        return fetch(*arguments)
    except GlyphmillError as error:
        return str(error)
    except OSError as error:
        return error.strerror or str(error)


def run_jobs(jobs: Sequence[Job], folder: DownloadFolder, fetcher: Fetcher, *, wanted: int, missing: int) -> Counts:
    """The order of the jobs, not their speed, decides which font gets a contested name."""
    counts = Counts(already_there=wanted - missing)

    def run(number: int) -> tuple[Path, Outcomes]:
        scratch = folder.scratch / str(number)
        scratch.mkdir()
        return scratch, jobs[number](scratch)

    with (
        ThreadPoolExecutor(THREADS) as pool,
        tqdm(total=missing, unit="source", leave=False, disable=None) as bar,
    ):
        try:
            for scratch, outcomes in pool.map(run, range(len(jobs))):
                _file(outcomes, folder, counts)
                shutil.rmtree(scratch)
                bar.update(len(outcomes))
        except BaseException:
            fetcher.stopped.set()
            pool.shutdown(cancel_futures=True)
            raise
    return counts


def _file(outcomes: Outcomes, folder: DownloadFolder, counts: Counts) -> None:
    for source, outcome in outcomes.items():
        if isinstance(outcome, str):
            folder.log_failure(source, printable(outcome))
            tqdm.write(printable(f"Failed: {source}: {outcome}"), file=sys.stderr)
            counts.failed += 1
        else:
            folder.add(source, outcome)
            counts.fetched += 1
