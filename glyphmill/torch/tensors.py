"""Images and episodes as tensors."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from glyphmill.episodes.episode import Episode, EpisodeSequence
from glyphmill.errors import whole
from glyphmill.stages import Pixels
from glyphmill.torch.processes import collector_paused, enter_worker, group_place, launcher_place

Device: TypeAlias = torch.device | str | None
_ENDLESS = 2**62


class EpisodeTensors(NamedTuple):
    """A named tuple with the four tensors of an episode, or of a batch of episodes.

    Attributes:
        support: These are the images to learn from, as float32 from 0 to 1 with their channels first.
        support_labels: These are their classes, as numbers from 0.
        query: These are the images to classify.
        query_labels: These are their classes.

    Example:
        >>> support, support_labels, query, query_labels = episode_tensors(episodes[0])
    """

    support: torch.Tensor
    support_labels: torch.Tensor
    query: torch.Tensor
    query_labels: torch.Tensor

    def __repr__(self) -> str:
        return f"<EpisodeTensors: support {tuple(self.support.shape)}, query {tuple(self.query.shape)}>"


def image_tensor(images: Pixels, device: Device = None) -> torch.Tensor:
    """Turn NumPy images into the tensor that a network takes.

    Args:
        images: This uint8 array is shaped (..., height, width, channels).
        device: The tensor is put on this device.

    Returns:
        A float32 tensor from 0 to 1, shaped (..., channels, height, width).

    Example:
        >>> tuple(image_tensor(glyphmill.load_arrays(digits).images).shape)
        (60, 3, 32, 32)
    """
    # The bytes travel, and become floats on the device.
    tensor = torch.from_numpy(np.require(images, requirements=["C", "W"])).to(device)
    return tensor.movedim(-1, -3).to(torch.float32, memory_format=torch.contiguous_format).div_(255)


def episode_tensors(episode: Episode, device: Device = None) -> EpisodeTensors:
    """Turn an episode into tensors.

    Args:
        episode: This is an Episode, or a batch of them.
        device: The tensors are put on this device.

    Returns:
        An EpisodeTensors.

    Example:
        >>> episode_tensors(episodes[0])
        <EpisodeTensors: support (5, 3, 32, 32), query (25, 3, 32, 32)>
    """
    return EpisodeTensors(
        image_tensor(episode.support, device),
        torch.from_numpy(episode.support_labels).to(device),
        image_tensor(episode.query, device),
        torch.from_numpy(episode.query_labels).to(device),
    )


def episode_batches(
    episodes: EpisodeSequence,
    batch_size: int = 32,
    *,
    start: int = 0,
    stop: int | None = None,
    device: Device = None,
    num_workers: int = 0,
) -> Iterator[EpisodeTensors]:
    """Iterate over episodes in batches of tensors.

    In distributed training, the ranks take batches in turn. A rank with one batch more would wait for the others for
    ever, so all get the same number, and the last batches may be smaller.

    Args:
        episodes: This is an Episodes or a FreshEpisodes.
        batch_size: A batch has this many episodes.
        start: This is the number of the first episode.
        stop: The batches end before this episode. Without it, they never end.
        device: The tensors are put on this device.
        num_workers: This many processes make the batches, which are the same for any number.

    Returns:
        An iterator of EpisodeTensors.

    Example:
        >>> episodes = glyphmill.Episodes(digits, split="all")
        >>> [len(batch.support) for batch in episode_batches(episodes, batch_size=32, stop=50)]
        [32, 18]
    """
    size, end = whole("batch_size", batch_size, 1), _ENDLESS if stop is None else whole("stop", stop, 0)
    rank, ranks = group_place() or launcher_place()
    shares = _shares(range(whole("start", start, 0), end), size, rank, ranks)
    # With a generator of its own, the loader leaves torch's random numbers as they are.
    loader = DataLoader(_Batches(episodes), None, sampler=shares, num_workers=num_workers, generator=torch.Generator())
    return (episode_tensors(batch, device) for batch in loader)


def _shares(episodes: range, size: int, rank: int, ranks: int) -> Iterator[range]:
    """This rank's batches. They are full until only one episode is left for each batch to come."""
    batches = min(-(-len(episodes) // (size * ranks)), len(episodes) // ranks) * ranks
    for at in range(rank, batches, ranks):
        first, last = (min(edge * size, len(episodes) - (batches - edge)) for edge in (at, at + 1))
        yield episodes[first:last]


class _Batches(Dataset):
    def __init__(self, episodes: EpisodeSequence) -> None:
        self._episodes = episodes

    @collector_paused()
    def __getitem__(self, indices: range) -> Episode:
        enter_worker()
        return self._episodes.batch(indices)
