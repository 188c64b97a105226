"""Running a job on Ray: one task for each shard. Ray places the tasks, and runs again those whose worker dies."""

import logging
import math
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from glyphmill.dataset.manifest import MANIFEST, libraries
from glyphmill.dataset.stores.common import extra
from glyphmill.dataset.write import job_transfer, object_store
from glyphmill.dataset.write.appending import Progress, Tally, Written
from glyphmill.dataset.write.folder import Busy, claimed
from glyphmill.dataset.write.job import Job
from glyphmill.errors import GlyphmillError
from glyphmill.system.user_folders import cache_folder
from glyphmill.version import __version__

_RETRIES, _CONNECT_SECONDS = 10, 10
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
_jobs: dict[str, Job] = {}  # in a worker, the last one unpacked


def shard_count(samples: int) -> int:
    """From the job alone, so that it resumes on any cluster: 250 shards for a million samples."""
    return math.ceil(math.sqrt(samples) / 4)


@contextmanager
def private_ray() -> Iterator[Any]:
    """Nodes started inside listen on loopback only, and call no other host."""
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with patch.dict(os.environ, settings | _ONE_THREAD):
        ray = extra("ray")
        # Ray read the second setting when it was imported. And even with reports and dashboard off, its API server
        # asks the clouds' metadata addresses where it runs; tasks do not need that server.
        with ExitStack() as patches:
            try:
                patches.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
                patches.enter_context(patch("ray._private.node.Node.start_api_server"))
            except (AttributeError, ImportError):
                raise GlyphmillError(
                    f"Ray {ray.__version__} cannot be kept to this machine. Use 2.61, or start Ray and give --ray auto."
                ) from None
            yield ray


@contextmanager
def _connected(address: str, workers: int) -> Iterator[Any]:
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    with ExitStack() as stack:
        ray = stack.enter_context(private_ray()) if address == "local" else extra("ray")
        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            try:
                if address not in ("local", "auto"):  # Ray would try a wrong address for many minutes.
                    head = urlsplit(address if "://" in address else f"//{address}")
                    if not (head.hostname and head.port):
                        raise ValueError("give local, auto or HOST:PORT.")
                    socket.create_connection((head.hostname, head.port), _CONNECT_SECONDS).close()
                ray.init(address, **quiet, **({"num_cpus": workers, "num_gpus": 0} if address == "local" else {}))
            except (OSError, ValueError, RuntimeError, ImportError) as error:
                raise GlyphmillError(f"Cannot use Ray at {address}: {' '.join(str(error).split())}") from None
        yield ray


def write_on_ray(job: Job, place: Path | str, resume: bool, workers: int, progress: Progress | None) -> Written:
    """`place` is a folder that all machines share, or a URL. It gets the manifest, and a folder a shard."""
    job = job.arranged(shards=shard_count(job.source.count))
    manifest = job.manifest
    with _connected(job.options["ray"], workers) as ray:
        if isinstance(place, Path):
            with claimed(place, manifest, resume) as begin:
                begin()
                return Written(place, *_run(ray, job, place.absolute(), progress))
        object_store.claim(place, manifest, resume)
        before, new = _run(ray, job, place, progress)
        object_store.put_manifest(place, manifest | {"complete": True})
        return Written(Path(manifest["name"]), before, new, place)


def _run(ray: Any, job: Job, place: Path | str, progress: Progress | None) -> tuple[int, Tally]:
    packed, files = job_transfer.pack(job)
    # References inside a dict are fetched only by the workers that ask for them.
    sent = {digest: ray.put(path.read_bytes()) for digest, path in files.items()} | {"job": ray.put(packed)}
    common, versions = ray.put(sent), _versions()
    task = ray.remote(num_cpus=1, max_retries=_RETRIES, retry_exceptions=[Busy])(_write_shard)
    pending = [task.remote(common, versions, place, shard) for shard in range(job.arrangement.shards)]
    before, new = 0, Tally()
    try:
        while pending:
            (ready,), pending = ray.wait(pending)
            written = ray.get(ready)
            before += written.already_there
            new.add(written.new)
            if progress:
                progress(before + new.images, job.source.count)
    except ray.exceptions.RayError as error:
        if isinstance(cause := getattr(error, "cause", error), GlyphmillError | OSError | MemoryError):
            raise cause from None
        reason = str(cause).strip().rpartition("\n")[2]
        raise GlyphmillError(f"A Ray task failed: {reason} The same command with --resume goes on.") from None
    finally:
        for unfinished in pending:
            ray.cancel(unfinished)
    return before, new


def _versions() -> dict[str, str]:
    return {"glyphmill": __version__} | libraries()


def _write_shard(sent: dict[str, Any], versions: dict[str, str], place: Path | str, shard: int) -> Written:
    """In a worker. A shard that another worker began is resumed."""
    import cv2

    ray = sys.modules["ray"]
    cv2.setNumThreads(1)
    if other := [
        f"{name} {own}, not {versions.get(name)}" for name, own in _versions().items() if own != versions.get(name)
    ]:
        raise GlyphmillError(
            f"A worker has {'; '.join(other)}, and would draw other pixels. Install the same versions."
        )
    if isinstance(place, Path) and not (place / MANIFEST).exists():
        raise GlyphmillError(f"A worker cannot see {place}. Give --output_dir a shared folder, or a URL such as s3://.")
    if (job := _jobs.get(key := sent["job"].hex())) is None:
        _jobs.clear()
        packed = job_transfer.Unpacker(ray.get(sent["job"]), lambda name: ray.get(sent[name]), cache_folder() / "sent")
        job = _jobs[key] = packed.load()
    job = job.arranged(shard=shard)
    if isinstance(place, Path):
        return job.write(place / job.arrangement.shard_name, True, 1, None)
    return object_store.upload(job, f"{place}/{job.arrangement.shard_name}", True, 1, None)
