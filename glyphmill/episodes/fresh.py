"""Endless episodes whose images are drawn for them, and never come again."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from glyphmill.dataset.columns import Names, as_array, known_names, listed
from glyphmill.drawing.sample import Sample
from glyphmill.episodes.arrays import pixels_of
from glyphmill.episodes.episode import Episode, EpisodeSequence, Indices
from glyphmill.episodes.splits import Split, kept_classes
from glyphmill.episodes.variation import Variation
from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Draws
from glyphmill.synthesizer import Synthesizer
from glyphmill.text.look_alikes import look_of
from glyphmill.text.sources.loading import takes_each_entry

_ATTEMPTS = 200


class FreshEpisodes(EpisodeSequence):
    """Few-shot tasks whose images are drawn anew for each episode.

    `episodes[i]` is an Episode, and depends only on the recipe, the arguments and `i`. There is no last episode.

    Args:
        samples: This Synthesizer is the recipe. The entries of its `dict`, `text` or `words` are the classes.
        ways: Each episode has this many classes.
        shots: Each class has this many support images.
        queries: Each class has this many query images.
        split: This chooses the classes, as it does for Episodes.
        seed: Another seed gives other episodes, from the same classes.
        columns: These label columns are handed out with the images.
        vary: Each query is then a support image of its class, in which only these columns are chosen again.
        query_options: This dict of options changes the recipe for the queries.

    Attributes:
        classes: This array has all the classes of the split.

    Example:
        >>> glyphmill.FreshEpisodes(digits, split="all", query_options={"rotation": (60, 90)})[0]
        <Episode with 5 ways, 1 shot and 5 queries, images (32, 32, 3)>
    """

    def __init__(
        self,
        samples: Synthesizer,
        ways: int = 5,
        shots: int = 1,
        queries: int = 5,
        *,
        split: Split = "train",
        seed: int = 0,
        columns: Names = (),
        vary: Names = (),
        query_options: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(ways, shots, queries, split, seed, "text")
        if not isinstance(samples, Synthesizer):
            raise GlyphmillError("FreshEpisodes draws from a Synthesizer. For a stored dataset, use Episodes.")
        self._each = self.shots + self.queries
        self._support = self._query = _by_class(samples, self._each)
        entries = _entries(self._support, self._each)
        if query_options:
            self._query = _by_class(samples.changed(query_options), self._each)
            if _entries(self._query, self._each)["text"] != entries["text"]:
                raise GlyphmillError("query_options must leave the classes as they are.")
        known = {**self._query.column_types, **self._support.column_types}
        self._types = {name: known[name] for name in known_names([*listed(columns), *listed(vary)], known)}
        self._variation = Variation(listed(vary), self._support, self._query) if vary else None

        classes, firsts, numbers = np.unique(entries["text"], return_index=True, return_inverse=True)
        looks = np.array(list(map(look_of, classes.tolist())))
        known_names(self._choice, entries)
        kept = kept_classes(self.split, self._choice, "text", entries, classes, numbers, looks)
        self._use_classes(classes[kept], looks[kept])
        self._firsts = firsts[kept] * self._each
        if self._variation:
            able = self._variation.possible(self._firsts)
            self._keep_classes(able, "too few fonts to vary")
            self._firsts = self._firsts[able]
        self[0]  # A recipe that cannot make episodes is refused here, not in a training loop.

    def _batch(self, draws: Draws, classes: Indices) -> Episode:
        samples = [s for index, own in zip(draws.indices, classes, strict=True) for s in self._samples(index, own)]
        pixels = list(map(pixels_of, samples))
        if len({one.shape for one in pixels}) > 1:
            raise GlyphmillError("The images of an episode must have one size and mode. Use ensure_square_layout.")
        columns = {name: as_array([s.row.get(name) for s in samples], own) for name, own in self._types.items()}
        examples = np.arange(len(samples)).reshape(*classes.shape, self._each)
        return self._assembled(draws, classes, examples, np.array(pixels), columns)

    def _samples(self, episode: int, classes: Indices) -> list[Sample]:
        """Class by class, the support and then the queries."""
        indices = self._firsts[classes, None] + np.arange(self._each)
        name, shots, queries = f"{self._key} {episode}", self.shots, self.queries
        support = self._support.fresh(name).take(indices[:, :shots].ravel().tolist())
        seen = {pixels_of(sample).tobytes() for sample in support}
        wanted = indices[:, shots:].ravel().tolist()
        models = [support[at // queries * shots + at % queries % shots].row for at in range(len(wanted))]
        found: dict[int, Sample] = {}
        for attempt in range(_ATTEMPTS):
            left = [at for at in range(len(wanted)) if at not in found]
            source, places = self._query.fresh(f"{name} query {attempt}"), [wanted[at] for at in left]
            own = [models[at] for at in left]
            drawn = self._variation.queries(source, places, own) if self._variation else source.take(places)
            found |= {at: s for at, s in zip(left, drawn, strict=True) if s and pixels_of(s).tobytes() not in seen}
            if len(found) == len(wanted):
                return [
                    sample
                    for way in range(self.ways)
                    for sample in support[way * shots : (way + 1) * shots]
                    + [found[way * queries + at] for at in range(queries)]
                ]
        text = next(model["text"] for at, model in enumerate(models) if at not in found)
        varied = f" in {', '.join(self._variation.names)} alone" if self._variation else ""
        raise GlyphmillError(f"No query of {text!r} differs from its support{varied}. The recipe varies too little.")


def _by_class(samples: Synthesizer, each: int) -> Synthesizer:
    options = samples.options
    if not takes_each_entry(options | {"equal_char": True}):
        raise GlyphmillError("FreshEpisodes needs a list of classes: give the recipe dict, text or words.")
    if len(set(options.get("case", ()))) > 1 or options.get("punctuation") or options.get("words_per_line", 1) != 1:
        raise GlyphmillError(
            "A class is one text. Give the recipe case=None, punctuation=None and words_per_line=None."
        )
    if "hold_out" in options:
        raise GlyphmillError(
            "FreshEpisodes would draw the held-out combinations too. Write the grid, and use Episodes."
        )
    return samples.with_each(each)


def _entries(samples: Synthesizer, each: int) -> dict[str, list[Any]]:
    return samples.source.sampler.class_columns(np.arange(0, samples.source.count, each))
