"""Download font packs, the Google Fonts archive, or the fonts on your own list of URLs."""

import shutil
from pathlib import Path

from glyphmill.cli.parser import Parser
from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.font_library.downloads.debian import Debian
from glyphmill.font_library.downloads.fetching import Fetcher
from glyphmill.font_library.downloads.folder import FAILURE_LOG
from glyphmill.font_library.downloads.npm import Npm, NpmCdn
from glyphmill.font_library.downloads.pack_download import download_pack
from glyphmill.font_library.downloads.packs import PACK_NAMES, pack_folder
from glyphmill.font_library.downloads.url_download import download_urls
from glyphmill.font_library.downloads.urls import SHIPPED_LISTS, is_web_url, read_url_list
from glyphmill.system.user_folders import data_folder


def run(words: list[str]) -> int:
    parser = Parser("glyphmill fonts download", __doc__, "SOURCE... [FLAGS]")
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help=f"A pack ({', '.join(PACK_NAMES)}), google-fonts for all of Google Fonts (over 1 GB), "
        "or a text file with one URL of a font, zip or tar archive on each line.",
    )
    parser.add_argument(
        "--output_dir",
        type=Path,
        metavar="DIR",
        help="Put all fonts in this folder. Without it, each SOURCE gets a folder in your data folder, "
        "where --font_pack finds the packs.",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=30.0,
        metavar="SECONDS",
        help="Wait this long for a server that is silent. Default: 30.",
    )
    parser.add_argument(
        "--retries", type=int, default=2, metavar="N", help="Try a failed download again so often. Default: 2."
    )
    parser.add_argument("--no_npm", action="store_true", help="Fetch packs from the CDN even if npm is installed.")
    parser.add_argument(
        "--debian_mirror",
        metavar="URL",
        help="Fetch the packs' Debian packages from this mirror, which is the folder that holds pool/. "
        "Without it, that is the mirror that apt uses, or else Debian's snapshot archive.",
    )
    arguments = parser.read(words)
    if not 0 < arguments.timeout <= 3600:
        raise GlyphmillError(f"--timeout must be above 0 and at most 3600 seconds, not {arguments.timeout}.")
    if not 0 <= arguments.retries <= 20:
        raise GlyphmillError(f"--retries must be from 0 to 20, not {arguments.retries}.")
    if arguments.debian_mirror is not None and not is_web_url(arguments.debian_mirror):
        raise GlyphmillError("--debian_mirror must be an http:// or https:// URL.")
    fetcher = Fetcher(arguments.timeout, arguments.retries)
    npm = None if arguments.no_npm else shutil.which("npm")
    registries = {
        "npm": Npm(fetcher, npm) if npm else NpmCdn(fetcher),
        "debian": Debian(fetcher, arguments.debian_mirror),
    }
    # Read first, so that a typo in the last list does not surface an hour later.
    url_lists = {source: _urls_in(source) for source in arguments.sources if source not in PACK_NAMES}

    failed = False
    for source in dict.fromkeys(arguments.sources):
        if source in url_lists:
            folder = arguments.output_dir or data_folder() / "downloads" / Path(source).stem
            report, unit = download_urls(url_lists[source], folder, fetcher), "URLs"
        else:
            folder = arguments.output_dir or pack_folder(source)
            report, unit = download_pack(source, folder, fetcher, registries), "packages"
        print(
            f"{source}: {unit} fetched {report.fetched:,}, already there {report.already_there:,}, "
            f"failed {report.failed:,}. The fonts are in {folder}"
        )
        if report.failed:
            failed = True
            print(f"The failures are in {folder / FAILURE_LOG}. The same command fetches only what is missing.")
        elif source not in url_lists and not arguments.output_dir:
            print(f"Use them with: --font_pack {source}")
    return int(failed)


def _urls_in(source: str) -> list[str]:
    if "://" in source:
        raise GlyphmillError("Put the URL on a line of a text file, and give the name of that file.")
    path = SHIPPED_LISTS.get(source, Path(source))
    if not path.exists():
        names = [*PACK_NAMES, *SHIPPED_LISTS]
        raise GlyphmillError(f"{source!r} is not a file, nor one of {', '.join(names)}.{suggestion(source, names)}")
    return read_url_list(path)
