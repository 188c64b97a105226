"""Downloading a pack from the registries that hold its packages."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.descriptions import Description
from glyphmill.font_library.downloads.fetching import Fetcher
from glyphmill.font_library.downloads.folder import DownloadFolder, FetchedFont, open_folder
from glyphmill.font_library.downloads.jobs import Counts, Outcomes, outcome_of, run_jobs
from glyphmill.font_library.downloads.packs import PackFont, read_manifest
from glyphmill.font_library.downloads.registry import Registry
from glyphmill.font_library.licences import FROM_ITS_DOWNLOAD, Licence
from glyphmill.system.file_cache import sha256_of


def download_pack(name: str, destination: Path, fetcher: Fetcher, registries: Mapping[str, Registry]) -> Counts:
    """Fetches the fonts that are missing or fail their checksum. The registries go by their names in a manifest."""
    manifest = read_manifest(name)
    with open_folder(destination) as folder:
        missing: dict[str, dict[str, list[PackFont]]] = {kind: {} for kind in registries}
        for font in manifest:
            if not _is_intact(font, folder):
                missing[font.registry].setdefault(font.package, []).append(font)
        jobs = [
            partial(_job, registry, missing[kind], batch)
            for kind, registry in registries.items()
            for batch in registry.batches(list(missing[kind]))
        ]
        wanted = len({font.source for font in manifest})
        return run_jobs(jobs, folder, fetcher, wanted=wanted, missing=sum(map(len, missing.values())))


def _is_intact(font: PackFont, folder: DownloadFolder) -> bool:
    rows = filter(folder.has_files_of, font.rows_in(folder.sources))
    return any(sha256_of(folder.path / "fonts" / row.font_file) == font.sha256 for row in rows)


def _job(registry: Registry, fonts: Mapping[str, list[PackFont]], batch: Sequence[str], scratch: Path) -> Outcomes:
    failures = registry.fetch(batch, scratch)
    return {
        fonts[package][0].source: failures.get(package) or outcome_of(_checked, registry, fonts[package], scratch)
        for package in batch
    }


def _checked(registry: Registry, fonts: list[PackFont], scratch: Path) -> list[FetchedFont]:
    checksums = {font.path: font.sha256 for font in fonts} | {f.license_path: f.license_sha256 for f in fonts}
    files = registry.files(fonts[0].package, checksums, scratch)
    for path, sha256 in checksums.items():
        if sha256_of(files[path]) != sha256:
            raise GlyphmillError(f"{path} does not match its checksum")
    return [
        FetchedFont(
            PurePosixPath(font.path),
            files[font.path],
            Description(Licence(font.license, FROM_ITS_DOWNLOAD), files[font.license_path], font.category),
        )
        for font in fonts
    ]
