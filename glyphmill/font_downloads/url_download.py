"""Downloading the fonts behind a list of URLs."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from glyphmill.font_downloads import limits
from glyphmill.font_downloads.archives import unpack
from glyphmill.font_downloads.descriptions import Description, Descriptions
from glyphmill.font_downloads.fetching import Fetcher
from glyphmill.font_downloads.file_names import repaired
from glyphmill.font_downloads.folder import FetchedFont, open_folder
from glyphmill.font_downloads.jobs import Outcomes, Report, outcome_of, run_jobs
from glyphmill.font_downloads.urls import public_form
from glyphmill.font_library.licences import Licence, licence_of


def download_urls(urls: list[str], destination: Path, fetcher: Fetcher) -> Report:
    """Fetches each URL whose fonts are not all in the folder yet."""
    by_source = {public_form(url): url for url in urls}

    def job(source: str, scratch: Path) -> Outcomes:
        return {source: outcome_of(_fonts_at, by_source[source], scratch, fetcher)}

    with open_folder(destination) as folder:
        jobs = [partial(job, source) for source in by_source if not folder.has_all_from(source)]
        return run_jobs(jobs, folder, fetcher, wanted=len(by_source), missing=len(jobs))


def _fonts_at(url: str, scratch: Path, fetcher: Fetcher) -> list[FetchedFont]:
    download = scratch / "download"
    name = fetcher.fetch(url, download, limits.DOWNLOAD_BYTES)
    # HTTP headers are read as Latin-1, whatever the server meant.
    contents = unpack(download, repaired(name, "latin-1"), scratch, fetcher.check_not_stopped)
    descriptions = Descriptions(contents.texts)
    return [FetchedFont(name, file, _held_against(file, descriptions.of(name))) for name, file in contents.fonts]


def _held_against(font: Path, about: Description) -> Description:
    """An archive's licence text may be meant for its other fonts."""
    guess = Licence(about.license, about.license_from)
    licence = licence_of(font, guess)
    return replace(about, license=licence.name, license_text=about.license_text if licence.admits(guess) else None)
