"""Writing to a URL, through fsspec. A dataset or shard is made in a temporary folder and then uploaded.

Its manifest goes up first, to hold the place, and again last, to say that it is complete.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from glyphmill.dataset.arrangement import SHARDS
from glyphmill.dataset.manifest import MANIFEST, Manifest, manifest_bytes, parse_manifest
from glyphmill.dataset.stores.common import extra
from glyphmill.dataset.write.appending import Progress, Tally, Written
from glyphmill.dataset.write.folder import check_same
from glyphmill.dataset.write.job import Job
from glyphmill.errors import GlyphmillError

_FILES_AT_ONCE = 1000


@contextmanager
def _reaching(url: str) -> Iterator[tuple[Any, str]]:
    """The file system, and the path in it. Each store's client has errors of its own."""
    fsspec = extra("fsspec")
    try:
        yield fsspec.url_to_fs(url, use_listings_cache=False)
    except GlyphmillError:
        raise
    except Exception as error:
        raise GlyphmillError(f"Cannot use {url}: {' '.join(str(error).split()) or type(error).__name__}") from None


def manifest_at(url: str, resume: bool) -> Manifest | None:
    """Of the run that was begun there, or None if the place is free."""
    with _reaching(url) as (store, path):
        if not store.exists(f"{path}/{MANIFEST}"):
            if store.exists(path) and store.ls(path):
                raise GlyphmillError(f"{url} already holds other files. Choose another --output_subdir.")
            return None
        if not resume:
            raise GlyphmillError(f"{url} already holds a dataset. Add --resume to finish it, or choose another name.")
        return parse_manifest(store.cat_file(f"{path}/{MANIFEST}").decode(), url)


def manifest_of_a_shard(url: str) -> Manifest | None:
    with _reaching(url) as (store, path):
        names = store.ls(path, detail=False) if store.exists(path) else ()
        found = (f"{name}/{MANIFEST}" for name in names if PurePosixPath(name).match(SHARDS))
        return next((parse_manifest(store.cat_file(name).decode(), url) for name in found if store.exists(name)), None)


def claim(url: str, manifest: Manifest, resume: bool) -> bool:
    """Whether the run is already complete there."""
    if begun := manifest_at(url, resume):
        check_same(url, begun, manifest)
    else:
        put_manifest(url, manifest)
    return bool(begun and begun["complete"])


def put_manifest(url: str, manifest: Manifest) -> None:
    with _reaching(url) as (store, path):
        _make_folder(store, path)
        store.pipe_file(f"{path}/{MANIFEST}", manifest_bytes(manifest))


def _make_folder(store: Any, path: str) -> None:
    """Cloud stores, whose clients are the asynchronous ones, need no folders, and would make a mistyped bucket."""
    if not store.async_impl:
        store.makedirs(path, exist_ok=True)


def upload(job: Job, url: str, resume: bool, workers: int, progress: Progress | None) -> Written:
    manifest = job.manifest
    if claim(url, manifest, resume):
        return Written(Path(manifest["name"]), len(job.arrangement.indices(manifest["count"])), Tally(), url)
    with TemporaryDirectory(prefix="glyphmill-") as scratch:
        written = job.write(folder := Path(scratch), False, workers, progress)
        names = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
        names.remove(MANIFEST)
        with _reaching(url) as (store, path):
            for parent in {name.rpartition("/")[0] for name in names}:
                _make_folder(store, f"{path}/{parent}")
            for first in range(0, len(names), _FILES_AT_ONCE):
                batch = names[first : first + _FILES_AT_ONCE]
                store.put([str(folder / name) for name in batch], [f"{path}/{name}" for name in batch])
            store.pipe_file(f"{path}/{MANIFEST}", (folder / MANIFEST).read_bytes())
    return written._replace(folder=Path(manifest["name"]), url=url)
