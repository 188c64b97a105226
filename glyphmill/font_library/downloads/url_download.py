"""Downloading the fonts behind a list of URLs."""

import hashlib
from functools import partial
from pathlib import Path

from glyphmill.font_library.descriptions import Descriptions
from glyphmill.font_library.downloads import limits
from glyphmill.font_library.downloads.archives import unpack
from glyphmill.font_library.downloads.fetching import Fetcher
from glyphmill.font_library.downloads.file_names import repaired
from glyphmill.font_library.downloads.folder import FetchedFont, open_folder
from glyphmill.font_library.downloads.jobs import Counts, Outcomes, outcome_of, run_jobs
from glyphmill.font_library.downloads.urls import public_form


def download_urls(urls: list[str], destination: Path, fetcher: Fetcher) -> Counts:
    """Fetches each URL whose fonts are not all in the folder yet."""
    by_source = {public_form(url): url for url in urls}

    def job(source: str, scratch: Path) -> Outcomes:
        # Not in the scratch folder, so that the next run can go on with it.
        growing = destination / "metadata" / f"{hashlib.sha256(source.encode()).hexdigest()[:16]}.part"
        return {source: outcome_of(_fonts_at, by_source[source], growing, scratch, fetcher)}

    with open_folder(destination) as folder:
        jobs = [partial(job, source) for source in by_source if not folder.has_all_from(source)]
        return run_jobs(jobs, folder, fetcher, wanted=len(by_source), missing=len(jobs))


def _fonts_at(url: str, growing: Path, scratch: Path, fetcher: Fetcher) -> list[FetchedFont]:
    name = fetcher.fetch(url, growing, limits.DOWNLOAD_BYTES)
    download = growing.replace(scratch / "download")
    # HTTP headers are read as Latin-1, whatever the server meant.
    contents = unpack(download, repaired(name, "latin-1"), scratch, fetcher.check_not_stopped)
    descriptions = Descriptions(contents.texts)
    fonts = ((name, file) for name, file in contents.fonts if not descriptions.is_test_data(name))
    return [FetchedFont(name, file, descriptions.of(name).held_against(file)) for name, file in fonts]
