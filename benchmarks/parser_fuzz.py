"""Gives damaged input to every parser. Each case must work, or be refused in one line. Linux only.

python benchmarks/parser_fuzz.py [--cases N] [--seed N] [--first N] [KIND...]

A case follows from the seed, its kind and its number, so `--first 17 --cases 1 rows` repeats one.
"""

import argparse
import multiprocessing
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fuzzing import files, options, pages, requests
from fuzzing.calls import Refusal

from glyphmill.errors import LONGEST_MESSAGE, GlyphmillError, GlyphmillWarning

MOST_SECONDS, MOST_BYTES = 10, 2 * 2**30
KINDS = {
    kind.__name__: kind
    for kind in (
        options.recipe, options.distribution, options.design, options.pattern, options.rows, options.settings,
        files.table, files.word_list, files.markup, files.corpus, files.predictions, files.urls,
        pages.template, pages.records, pages.page_rows, requests.studio, requests.help_words,
    )
}  # fmt: skip


def _outcome(call: Callable[[], object]) -> str:
    try:
        with warnings.catch_warnings(action="error"):
            warnings.simplefilter("ignore", GlyphmillWarning)
            call()
    except OSError as error:  # Such as a file name that is too long. The command line gives its reason.
        return "refused" if error.errno else repr(error)
    except (GlyphmillError, Refusal) as error:
        if re.search(
            r"\.py(, line \d+,)? failed: ", str(error)
        ):  # A bundled transform's crash, reported as a plug-in's.
            return str(error)[:200]
        plain = len(str(error).splitlines()) == 1 and len(str(error)) < 2 * LONGEST_MESSAGE
        return "refused" if plain else f"a message that is not one short line: {str(error)[:100]!r}"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if f"{os.sep}glyphmill{os.sep}" in frame.filename][-1:] or frames[-1:]
        return f"{type(error).__name__} at {Path(last[0].filename).name}:{last[0].lineno}: {str(error)[:100]!r}"
    return "worked"


def _serve(kind: str, seed: int, numbers: range, folder: str, pipe: Any) -> None:
    os.chdir(folder)
    Path("words.txt").write_text("a\nof\nmill\nglyph\n")
    in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (in_use + MOST_BYTES,) * 2)
    for number in numbers:
        shutil.rmtree("case", ignore_errors=True)
        given, call = KINDS[kind](random.Random(f"{seed} {kind} {number}"))
        pipe.send(given[:300])
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)  # This ends the process even inside a C loop.
        pipe.send(_outcome(call))


def outcomes(kind: str, seed: int, numbers: range) -> Iterator[tuple[int, str, str]]:
    """Each case's number, what it was given, and its outcome. One that ends its process costs only itself."""
    with tempfile.TemporaryDirectory() as folder:
        while numbers:
            ours, theirs = multiprocessing.Pipe()
            child = multiprocessing.get_context("fork").Process(
                target=_serve, args=(kind, seed, numbers, folder, theirs), daemon=True
            )
            with theirs:
                child.start()
            for number in numbers:
                given, numbers = ours.recv(), numbers[1:]
                try:
                    yield number, given, ours.recv()
                except EOFError:
                    child.join()
                    slow = child.exitcode == -signal.SIGPROF
                    yield number, given, f"over {MOST_SECONDS} s" if slow else f"ended with status {child.exitcode}"
                    break
            child.join()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), metavar="KIND", help=", ".join(KINDS))
    for name, default in (("cases", 1000), ("seed", 0), ("first", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments, faults = parser.parse_args(), 0
    for kind in arguments.kinds:
        tally = Counter[str]()
        for number, given, outcome in outcomes(kind, arguments.seed, range(arguments.first, 2**62)[: arguments.cases]):
            tally[outcome if outcome in ("worked", "refused") else "faults"] += 1
            if outcome not in ("worked", "refused"):
                print(f"{kind} {number}: {outcome}\n    {given!a}", flush=True)
        print(f"{kind}: {tally['worked']:,} worked, {tally['refused']:,} refused, {tally['faults']:,} faults")
        faults += tally["faults"]
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
