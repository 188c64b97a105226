"""Writing a dataset: here or on a cluster, whole or one shard of it, to a folder or to an object store."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from glyphmill.dataset.arrangement import SHARDS, Arrangement, arrangement_of
from glyphmill.dataset.links import check_inside
from glyphmill.dataset.manifest import MANIFEST, Manifest, differences, read_manifest, stored_recipe, with_arrangement
from glyphmill.dataset.write import object_store
from glyphmill.dataset.write.appending import Progress, Written
from glyphmill.dataset.write.folder import check_free, choose_folder
from glyphmill.dataset.write.job import Compare, Job, Source
from glyphmill.easing import warn_of
from glyphmill.errors import GlyphmillError, some
from glyphmill.recipes.recipe import Recipe
from glyphmill.system.workers import usable_cores


def destination(recipe: Recipe) -> tuple[Path, int | None]:
    """The folder that a recipe is written to and, if a run is resumed there, that run's seed."""
    options = recipe.values
    resume = options.get("resume", False)
    if shard := options.get("shard"):
        if options.get("ray"):
            raise GlyphmillError("--ray makes its own shards, so it cannot go with --shard.")
        if missing := [f"--{name}" for name in ("output_subdir", "random_seed") if name not in options]:
            raise GlyphmillError(f"--shard needs {' and '.join(missing)}, the same for every shard.")
    name = options.get("output_subdir")
    # A job that is run again after any failure carries --resume from the start.
    folder = choose_folder(options["output_dir"], name, resume and not shard, stored_recipe(recipe))
    if url := _url_of(options, folder.name):
        if resume and not name:
            raise GlyphmillError("--resume needs --output_subdir to find a dataset at a URL.")
        begun = None if shard else object_store.manifest_at(url, resume)
        return folder, begun["seed"] if begun else None
    if shard:
        if folder.exists() and any(not path.match(SHARDS) and path.name[0] != "." for path in folder.iterdir()):
            raise GlyphmillError(f"{folder} already holds other things than shards. Choose another --output_subdir.")
        return folder, None
    check_free(folder, resume)
    return folder, read_manifest(folder)["seed"] if (folder / MANIFEST).exists() else None


def write_dataset(
    source: Source, folder: Path, options: Mapping[str, Any], progress: Progress | None, compare: Compare | None = None
) -> Written:
    """Shards go into folders inside `folder`. If `output_dir` is a URL, `folder` gives only the name."""
    written = _write(Job(source, folder.name, options, compare), folder, options, progress)
    warn_of(written.new.marked, written.already_there + written.new.images)
    return written


def _write(job: Job, folder: Path, options: Mapping[str, Any], progress: Progress | None) -> Written:
    source, url = job.source, _url_of(options, folder.name)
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
        return object_store.upload(job, url, resume, workers, progress)
    begun = arrangement_of(read_manifest(folder)) if (folder / MANIFEST).exists() else None
    if begun == Arrangement() and job.arrangement.format == "folder":
        job = job.arranged(rows_a_file=0)  # Format 1 had no subfolders at any size.
    return job.write(folder, resume, workers, progress)


def _url_of(options: Mapping[str, Any], name: str) -> str | None:
    """Of the dataset, if it goes to an object store."""
    parent = options.get("output_dir") or ""
    return f"{parent.removesuffix('/')}/{name}" if "://" in parent else None


def _check_beside(place: Path | str, manifest: Manifest) -> None:
    """A shard of another job is refused before it is drawn, and not only when the shards are read."""
    if isinstance(place, str):
        other = object_store.manifest_of_a_shard(place)
    else:
        other = next((read_manifest(path.parent) for path in place.glob(f"{SHARDS}/{MANIFEST}")), None)
    if other is not None:
        other = with_arrangement(other, arrangement_of(other)._replace(shard=arrangement_of(manifest).shard))
        if changed := differences(other, manifest):
            raise GlyphmillError(f"A shard in {place} belongs to another job: {some(changed)}.")
