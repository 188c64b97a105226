"""Downloading a pack, through npm or from a CDN that serves the same files."""

import hashlib
from functools import partial
from pathlib import Path, PurePosixPath

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.descriptions import Description
from glyphmill.font_library.downloads import limits
from glyphmill.font_library.downloads.fetching import Fetcher
from glyphmill.font_library.downloads.folder import DownloadFolder, FetchedFont, open_folder
from glyphmill.font_library.downloads.jobs import Counts, Job, Outcomes, outcome_of, run_jobs
from glyphmill.font_library.downloads.npm import PACKAGES_A_CALL, fetch_tarballs, read_files, tarball_name
from glyphmill.font_library.downloads.packs import PackFont, read_manifest
from glyphmill.font_library.licences import FROM_ITS_DOWNLOAD, Licence
from glyphmill.system.file_cache import sha256_of

CDN = "https://cdn.jsdelivr.net/npm"


def download_pack(name: str, destination: Path, fetcher: Fetcher, *, npm: str | None) -> Counts:
    """Fetches the fonts that are missing or fail their checksum. `npm` is the program's path, if any."""
    manifest = read_manifest(name)
    with open_folder(destination) as folder:
        by_package: dict[str, list[PackFont]] = {}
        for font in manifest:
            if not _is_intact(font, folder):
                by_package.setdefault(font.package, []).append(font)
        missing = list(by_package.values())
        jobs: list[Job]
        if npm:
            batches = [missing[at : at + PACKAGES_A_CALL] for at in range(0, len(missing), PACKAGES_A_CALL)]
            jobs = [partial(_npm_job, npm, batch, fetcher) for batch in batches]
        else:
            jobs = [partial(_cdn_job, fonts, fetcher) for fonts in missing]
        wanted = len({font.package for font in manifest})
        return run_jobs(jobs, folder, fetcher, wanted=wanted, missing=len(missing))


def _is_intact(font: PackFont, folder: DownloadFolder) -> bool:
    rows = filter(folder.has_files_of, font.rows_in(folder.sources))
    return any(sha256_of(folder.path / "fonts" / row.font_file) == font.sha256 for row in rows)


def _npm_job(npm: str, batch: list[list[PackFont]], fetcher: Fetcher, scratch: Path) -> Outcomes:
    failures = fetch_tarballs(npm, [fonts[0].package for fonts in batch], scratch, fetcher)
    return {
        fonts[0].source: failures.get(fonts[0].package) or outcome_of(_from_tarball, fonts, scratch) for fonts in batch
    }


def _cdn_job(fonts: list[PackFont], fetcher: Fetcher, scratch: Path) -> Outcomes:
    return {fonts[0].source: outcome_of(_from_cdn, fonts, fetcher, scratch)}


def _from_tarball(fonts: list[PackFont], scratch: Path) -> list[FetchedFont]:
    tarball = scratch / tarball_name(fonts[0].package)
    return _checked(fonts, read_files(tarball, _checksums(fonts)), tarball.with_suffix(""))


def _from_cdn(fonts: list[PackFont], fetcher: Fetcher, scratch: Path) -> list[FetchedFont]:
    files = {}
    most_bytes = max(font.size for font in fonts) + limits.TEXT_BYTES
    for path in _checksums(fonts):
        fetcher.fetch(f"{CDN}/{fonts[0].package}/{path}", scratch / "download", most_bytes)
        files[path] = (scratch / "download").read_bytes()
    return _checked(fonts, files, scratch / "checked")


def _checksums(fonts: list[PackFont]) -> dict[str, str]:
    return {font.path: font.sha256 for font in fonts} | {f.license_path: f.license_sha256 for f in fonts}


def _checked(fonts: list[PackFont], files: dict[str, bytes], folder: Path) -> list[FetchedFont]:
    folder.mkdir()
    for path, sha256 in _checksums(fonts).items():
        if path not in files:
            raise GlyphmillError(f"the package lacks {path}")
        if hashlib.sha256(files[path]).hexdigest() != sha256:
            raise GlyphmillError(f"{path} does not match its checksum")
        (folder / sha256).write_bytes(files[path])
    return [
        FetchedFont(
            PurePosixPath(font.path),
            folder / font.sha256,
            Description(Licence(font.license, FROM_ITS_DOWNLOAD), folder / font.license_sha256, font.category),
        )
        for font in fonts
    ]
