"""Find the missing, extra, damaged and mismatched files of a dataset. The exit status is 1 if there are any."""

from collections import Counter
from itertools import groupby

from glyphmill.cli.parser import Parser
from glyphmill.dataset.sources.replay import RENDER_OPTIONS
from glyphmill.dataset.verify.verifying import Verification
from glyphmill.errors import counted
from glyphmill.options import switch
from glyphmill.system.user_folders import expanded

_SHOWN = 20
_OPTIONS = [
    switch(
        "redraw", None,
        "Also draw every row again and compare it with its image. That is done anyway for a dataset without "
        "checksums, unless you give --no_redraw.",
    ),
    switch("all", None, f"List every problem, and not only the first {_SHOWN} of each kind."),
    *(RENDER_OPTIONS[name] for name in ("font_dir", "image_dir", "plugin", "nb_processes")),
]  # fmt: skip


def run(words: list[str]) -> int:
    parser = Parser("glyphmill verify", __doc__, "DATASET [FLAGS]")
    parser.add_argument(
        "dataset", metavar="DATASET", help="A dataset of glyphmill or OmniPrint, or a folder of shards."
    )
    options = parser.values(words, _OPTIONS)
    verification = Verification(expanded(options["dataset"]), options["redraw"], options)
    found = Counter[str]()
    for (kind, message), _ in groupby(verification):  # One cause can stop every file from being read.
        found[kind] += 1
        if found[kind] <= _SHOWN or options["all"]:
            print(f"{kind}: {message}")
    methods = " and ".join(sorted(verification.methods))
    checked = counted(verification.rows, "row") + (f", by {methods}" if methods else "")
    print(f"Checked {checked}: {', '.join(f'{count:,} {kind}' for kind, count in found.items()) or 'no problems'}.")
    if found.keys() & {"damaged", "mismatched"}:
        print("To mend it, run its command again with --resume or, if you edited its rows, `glyphmill render` it.")
    if verification.methods == {"decoding"}:
        print("With no checksums and no drawing, swapped images of one size are not found.")
    return 1 if found else 0
