"""Join the shards of a job, or different datasets, into one new dataset. The originals are not changed."""

from dataclasses import replace

from glyphmill.cli.parser import Parser
from glyphmill.cli.progress import ProgressReport
from glyphmill.dataset.write.folder import choose_folder
from glyphmill.dataset.write.merging import merge
from glyphmill.errors import GlyphmillError
from glyphmill.recipes.output_options import WRITING
from glyphmill.system.user_folders import expanded

_HELP = {
    "output_dir": "Write the new dataset's folder inside this one.",
    "format": "Store the images in this format, instead of the first dataset's.",
}
_OPTIONS = [replace(o, help=_HELP.get(o.name, o.help)) for o in WRITING if o.name != "nb_processes"]


def run(words: list[str]) -> int:
    parser = Parser("glyphmill merge", __doc__, "DATASET... [FLAGS]")
    parser.add_argument("datasets", nargs="+", metavar="DATASET", help="Datasets, shards, or folders of them.")
    options = parser.values(words, _OPTIONS)
    resume = bool(options["resume"])
    if "://" in options["output_dir"]:
        raise GlyphmillError("merge writes to a folder, and --output_dir is a URL.")
    if resume and not options["output_subdir"]:
        raise GlyphmillError("--resume needs --output_subdir, the name of the dataset to finish.")
    folder = choose_folder(options["output_dir"], options["output_subdir"], resume, {})
    with ProgressReport(bool(options["silent"])) as report:
        datasets = [expanded(dataset) for dataset in options["datasets"]]
        written = merge(datasets, folder, options["format"], resume, report)
    report.finish(written)
    return 0
