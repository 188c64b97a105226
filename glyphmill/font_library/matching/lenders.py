"""The fonts from which a writer borrows letters."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import groupby

from glyphmill.font_library.families import DEFAULT_SHARES, family_key, part_of
from glyphmill.font_library.matching.pool import FontPool
from glyphmill.text.own_letters import slot_of
from glyphmill.text.spans import restyled
from glyphmill.text.unicode import grapheme_spans
from glyphmill.typesetting.lending import can_be_written, in_proportion
from glyphmill.values import Span, Spans

_LENDERS, _TRIES, _GOLDEN = 3, 4, 0.618034  # the fonts that one writer borrows from, and the tries for each


class Lenders:
    def __init__(self, pool: FontPool) -> None:
        self._pool = pool

    def shared_out(self, text: str, spans: Spans, main: int, fractions: Sequence[float]) -> Iterator[tuple[Span, int]]:
        """Each span with the font that it starts from. Borrowed letters are shared out among the writer's lenders."""
        lenders = cache(partial(self._lender, text, main, fractions))
        for span in spans:
            if "borrowed" not in span.styles:
                yield span, main
                continue
            start = span.start
            for turn, alike in groupby(_turns(text[span.start : span.end])):
                part = span._replace(start=start, end=(start := start + len(list(alike))))
                lender = None if turn is None else lenders(turn)
                if lender is not None and can_be_written(self._pool.opened(lender), text[part.start : part.end]):
                    yield part, lender
                elif rest := restyled(part, remove=["borrowed"]):
                    yield rest, main

    def _lender(self, text: str, main: int, fractions: Sequence[float], turn: int) -> int | None:
        """The first that suits, in a sequence of the writer's own, so that the writer's other texts get it too."""
        if able := self._pool.able(text, self._kin[self._kinds[main]]):
            for step in range(turn * _TRIES, (turn + 1) * _TRIES):
                font = self._pool.choice.pick_loyally(able, (fractions[0] + step * _GOLDEN) % 1, fractions[1])
                faces = (self._pool.opened(own).face for own in (font, main))
                if font != main and in_proportion(*faces) and self._pool.suits(text, font):
                    return font
        return None

    @cached_property
    def _kinds(self) -> list[tuple[str, str]]:
        """Fonts lend within their category, and within their part, so that a split by font can keep the image."""
        parts = (part_of(family_key(font), DEFAULT_SHARES) for font in self._pool.fonts)
        return list(zip(self._pool.categories, parts, strict=True))

    @cached_property
    def _kin(self) -> dict[tuple[str, str], int]:
        return {kind: sum(1 << at for at, own in enumerate(self._kinds) if own == kind) for kind in set(self._kinds)}


def _turns(letters: str) -> Iterator[int | None]:
    """Which of the lenders each comes from. A mark stays with its letter."""
    for start, stop in grapheme_spans(letters):
        slot = slot_of(letters[start])
        yield from [None if slot is None else slot % _LENDERS] * (stop - start)
