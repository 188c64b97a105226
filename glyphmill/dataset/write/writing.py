"""Writing a dataset: here or on a cluster, whole or one shard of it, to a folder or to an object store."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from glyphmill.dataset.arrangement import SHARDS, Arrangement, arrangement_of
from glyphmill.dataset.links import check_inside
from glyphmill.dataset.manifest import MANIFEST, Manifest, differences, read_manifest, with_arrangement
from glyphmill.dataset.write.appending import Progress, Written
from glyphmill.dataset.write.folder import url_of
from glyphmill.dataset.write.job import Compare, Job, Source
from glyphmill.errors import GlyphmillError, some
from glyphmill.system.workers import usable_cores

__all__ = ["Progress", "Written", "write_dataset"]


def write_dataset(
    source: Source, folder: Path, options: Mapping[str, Any], progress: Progress | None, compare: Compare | None = None
) -> Written:
    """Shards go into folders inside `folder`. If `output_dir` is a URL, `folder` gives only the name."""
    job, url = Job(source, folder.name, options, compare), url_of(options, folder.name)
    resume, workers = options.get("resume", False), options.get("nb_processes") or usable_cores()
    if options.get("ray"):
        from glyphmill.dataset.write.cluster import write_on_ray

        return write_on_ray(job, url or folder, resume, workers, progress)
    if options.get("shard"):
        job = job.arranged(shard=options["shard"][0], shards=options["shard"][1])
        if (shards := job.arrangement.shards) > source.count:
            raise GlyphmillError(f"--shard: {source.count:,} images cannot fill {shards:,} shards.")
        _check_beside(url or folder, job.manifest)
        name = job.arrangement.shard_name
        if not url:
            check_inside(folder / name, folder)
        folder, url = folder / name, url and f"{url}/{name}"
    if url:
        from glyphmill.dataset.write.object_store import upload

        return upload(job, url, resume, workers, progress)
    begun = arrangement_of(read_manifest(folder)) if (folder / MANIFEST).exists() else None
    if begun == Arrangement() and job.arrangement.format == "folder":
        job = job.arranged(rows_a_file=0)  # Format 1 had no subfolders at any size.
    return job.write(folder, resume, workers, progress)


def _check_beside(place: Path | str, manifest: Manifest) -> None:
    """A shard of another job is refused before it is drawn, and not only when the shards are read."""
    if isinstance(place, str):
        from glyphmill.dataset.write.object_store import manifest_of_a_shard

        other = manifest_of_a_shard(place)
    else:
        other = next((read_manifest(path.parent) for path in place.glob(f"{SHARDS}/{MANIFEST}")), None)
    if other is not None:
        other = with_arrangement(other, arrangement_of(other)._replace(shard=arrangement_of(manifest).shard))
        if changed := differences(other, manifest):
            raise GlyphmillError(f"A shard in {place} belongs to another job: {some(changed)}.")
