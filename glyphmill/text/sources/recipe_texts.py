"""The texts of a recipe, as the sampler sees them."""

import copy
import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from glyphmill.distributions import Levels, Spelled, bounds
from glyphmill.errors import GlyphmillError, some, warn
from glyphmill.randomness import Draws
from glyphmill.text.casing import Casing
from glyphmill.text.labeller import Labeller
from glyphmill.text.labels import MAX_TEXT, with_composites
from glyphmill.text.languages import primary
from glyphmill.text.sources.common import Columns, Source, WhyNot, counts_of
from glyphmill.text.sources.composer import Composer, entries_at
from glyphmill.text.sources.corpus.source import Corpus, WidthOf
from glyphmill.text.sources.entries import Entries, with_shares
from glyphmill.text.sources.filtering import Refusals, of_length
from glyphmill.text.sources.functions import FunctionTexts
from glyphmill.text.sources.lines import Lines
from glyphmill.text.sources.loading import each_word_once, load_sources, rounds_of, takes_each_entry
from glyphmill.text.sources.patterns import Pattern
from glyphmill.text.sources.random_strings import RandomStrings
from glyphmill.text.sources.spelling import ShareWith, Spelling
from glyphmill.text.sources.text_list import TextList, balanced
from glyphmill.text.spans import moved
from glyphmill.text.visual_order import in_visual_order, label_direction

Shares = Sequence[tuple[Source, float]]
_ONE_WORD = counts_of(1)
_MEASURED = {
    "length": "single words of --words or --dict, without --punctuation; --random_strings; or --corpus alone",
    "words_per_line": "lines of --words, --dict, --pattern or --random_strings; or --corpus alone",
}


class TextSource:
    """It must pickle, and its draws must depend on nothing but `draw`."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._count, self._direction = options.get("count", 0), label_direction(options)
        self._each = self._count if takes_each_entry(options) else 0
        self._rounds = rounds_of(options)
        self._casing = Casing(options.get("case", ["keep"]), options.get("language"))
        self._length = bounds(options["length"]) if "length" in options else None
        self._words_asked = bounds(options["words_per_line"]) if "words_per_line" in options else None
        self._width = bounds(options["line_width"]) if "line_width" in options and "corpus" in options else None
        self._counts = {name: counts_of(options[name]) for name in ("length", "words_per_line") if name in options}
        self._words, self._punctuation = self._words_asked or (1, 1), options.get("punctuation", 0)
        self._balance = bool(options.get("balance")) and not (self._each or self._rounds)
        self._labeller, self._pattern_ignores = Labeller(options), sorted(options.get("pattern_ignores", ()))
        self._skips = bool(options.get("skip_undrawable"))
        loaded = load_sources(options, self._counts.get("length") if self._words[1] == 1 else None, self._labeller)
        if self._each or self._rounds:
            loaded = [(own, 1.0) for own in each_word_once(_lists(loaded))]
        loaded = with_shares(loaded, options)
        self._spelling = Spelling(options, [source for source, _ in loaded])
        fitting = [(own, share) for source, share in loaded if (own := self._within_limits(source))]
        before = set().union(*(source.characters for source, _ in fitting))
        has_lines = self._punctuation or self._words[1] > 1
        self._lines = Lines(before, self._punctuation, options.get("language")) if has_lines else None
        self._use(fitting)
        self._check_counts()
        self.sha256 = self._hash(fitting, options.get("language"))  # of the content, whatever the files are called
        self.characters = self._all_characters(before, fitting)  # all that a text can hold
        shortest, longest = zip(*(source.code_points for source, _ in fitting), strict=True)
        grows = self._casing.changes_text and any(len(form) > 1 for c in before for form in self._casing.forms(c))
        self.has_words = bool(max(longest) > 1 or has_lines or grows)  # of several code points
        self.has_single_characters = min(shortest) <= 1 and self._words[0] == 1
        details = [name for own in _lists(fitting) for name in own.details] if self._words[1] == 1 else []
        self._corpus = next((source for source, _ in fitting if isinstance(source, Corpus)), None)
        details += self._corpus.columns if self._corpus else []
        details += ["spans"] * bool(options.get("markup"))
        self.is_open_ended = any(isinstance(source, FunctionTexts) for source, _ in fitting)  # beyond `characters`
        self.columns = list(dict.fromkeys(["text", "text_set", *details]))

    @property
    def count(self) -> int:
        return int(self._entries.images or self._count or self._rounds * self.entries)

    @property
    def entries(self) -> int:
        """In all its lists."""
        return self._entries.size

    @property
    def classes(self) -> Entries | None:
        """None unless all its texts come from lists."""
        return self._entries if len(self._entries.lists) == len(self._shares) else None

    def measures(self, name: str) -> bool:
        """Whether a text has the length or number of words that its image chose, which is then no mere limit."""
        sampled = [own for own, _ in self._shares if not (isinstance(own, TextList) and own.given)]
        if len(sampled) < len(self._shares) or any(isinstance(own, Corpus) for own in sampled):
            return False
        if name == "length":
            are_words = all(isinstance(own, TextList | RandomStrings) for own in sampled)
            return are_words and not (self._lines or self._each or self._rounds)
        return name == "words_per_line"

    @property
    def needs_every_text(self) -> bool:
        return bool(self._each) or any(own.each_is_a_class for own in _lists(self._shares))

    def sets(self) -> dict[str, list[str]]:
        """The entries of each alphabet or list, and examples of what is put together."""
        sets = defaultdict(list, {"": self._examples} if self._examples else {})
        for own in _lists(self._shares):
            for text, text_set in zip(own.texts, own.at(np.arange(len(own.texts)))["text_set"], strict=True):
                sets[text_set] += self._casing.forms(text)
        return sets

    def heed_fonts(self, share_with: ShareWith) -> None:
        """Make a sign of the named patterns rarer if few of the fonts have it."""
        self._spelling.heed_fonts(share_with, self._examples)

    def keep_drawable(self, why_not: WhyNot, all_characters_drawable: bool) -> None:
        """Skip and report what no font can draw, or stop if it is a class or nothing is left."""
        refusals = Refusals(why_not, self._casing, all_characters_drawable, self._skips)
        drawable = {id(source): source for source, _ in self._shares}
        checked = {key: self._drawable(source, refusals) for key, source in drawable.items()}
        kept = [(own, share) for source, share in self._shares if (own := checked[id(source)])]
        refusals.report(bool(kept))
        if self._lines and (
            missing := {sign: why for sign in sorted(self._lines.signs - {" "}) if (why := why_not(sign))}
        ):
            warn(f"--punctuation leaves out some signs: {some(list(missing.values()), 3)}.")
            self._lines.leave_out(missing)
        self._use(kept)

    def for_run(self, key: str, width_of: WidthOf) -> "TextSource":
        """See `Corpus.for_run`."""
        if not self._corpus:
            return self
        other, corpus = copy.copy(self), self._corpus.for_run(key, partial(_cased_width, self._casing, width_of))
        sources = [corpus if isinstance(own, Corpus) else own for own in self._composer.sources]
        other._composer = replace(self._composer, sources=sources)
        return other

    def choose_columns(self, draws: Draws, again: bool = False) -> dict[str, Any]:
        """`text` and `text_set`, and any other columns that describe the text. Always the same names.

        `again` says that the first text could not be drawn: a list that goes in order then offers another line.
        """
        if (positions := self._entries.positions(draws, again)) is not None:
            return self._finished(self._composer.choose(draws, entries_at(self._entries.lists, positions)))
        if again and not (self.needs_every_text or self._corpus):  # A corpus must know the image, to know its font.
            draws = draws.anew(draws.key, draws.below("another", 2**40))
        return self._finished(self._composer.choose(draws))

    def longest_columns(self) -> dict[str, Any]:
        """The same for one text that is as long as any: it is tried before anything is written."""
        found: list[dict[str, Any]] = [{"text": [text], "text_set": ["example"]} for text in self._examples]
        for own in _lists(self._shares):
            columns = own.at(own.lengths.argmax(0, keepdims=True))
            text, (spans,) = columns["text"][0], columns.get("spans", [None])
            for form in self._casing.forms(text):
                found.append(columns | {"text": [form], "spans": [spans and moved(spans, text, form)]})
        return self._finished(max(found, key=lambda own: (self._composer.fits(own["text"][0]), len(own["text"][0]))))

    def _finished(self, drawn: Columns) -> Columns:
        texts = drawn["text"]
        columns = {name: drawn.get(name) or [None] * len(texts) for name in self.columns}
        if self._direction:
            columns |= {"text": [in_visual_order(text, self._direction) for text in texts], "logical_text": texts}
        return columns

    def _within_limits(self, source: Source) -> Source | None:
        """In a line the limits are for the whole, so single words are not held to them."""
        if not isinstance(source, TextList):
            if self._examples_of(source):
                return source
            warn(f"Left out {_called(source)}: hardly any of its texts is visible and fits {self._limits()}.")
            return None
        kept = np.ones(len(source.texts), bool)
        if self._length and (source.given or self._words[1] == 1):
            # With a sign after every word, that sign counts.
            signed = self._punctuation == 1
            kept &= of_length(source, (self._length[0] - signed, self._length[1] - signed), self._casing)
        if self._words_asked and source.given:
            kept &= [self._words[0] <= len(text.split()) <= self._words[1] for text in source.texts]
        if not kept.all() and not source.built_in:
            shown = some([repr(text[:40]) for text in source.only(~kept).texts], 3)
            warn(f"Skipped {(~kept).sum():,} of {len(kept):,} texts, which do not fit {self._limits()}: {shown}.")
        return source.only(kept) if kept.any() else None

    def _examples_of(self, source: Source) -> list[str]:
        length = self._length if self._words[1] == 1 else None
        return Composer(
            [source], [1], self._casing, None, _ONE_WORD, length, self._labeller, self._pattern_ignores, self._spelling
        ).examples()

    def _drawable(self, source: Source, refusals: Refusals) -> Source | None:
        if isinstance(source, TextList):
            return refusals.drawable_texts(source)
        if isinstance(source, RandomStrings):
            return refusals.drawable_characters(source)
        is_named = isinstance(source, Pattern) and source.is_named
        return source if refusals.mostly_drawable(_called(source), self._examples_of(source), is_named) else None

    def _use(self, shares: Shares) -> None:
        self._shares = shares
        sources = [self._as_sampled(own) if isinstance(own, TextList) else own for own, _ in shares]
        weights, lists = [share for _, share in shares], [own for own in sources if isinstance(own, TextList)]
        self._entries = Entries(lists, weights, self._each if lists else 0, bool(self._rounds))
        self._composer = Composer(
            sources, weights, self._casing, self._lines, self._counts.get("words_per_line", _ONE_WORD), self._length,
            self._labeller, self._pattern_ignores, self._spelling,
        )  # fmt: skip
        put_together = self._composer.puts_together
        self._examples = self._composer.examples() if shares and put_together else []
        advice = " `--length off` lifts that limit." if self._length else ""
        if not shares or (put_together and not self._examples):
            raise GlyphmillError(
                f"{'Hardly any' if shares else 'No'} text is visible and fits {self._limits()}.{advice}"
            )

    def _check_counts(self) -> None:
        """A range may be a mere limit, but a distribution must be followed."""
        is_cut = all(isinstance(own, Corpus) for own, _ in self._shares)
        for name, wanted in self._counts.items():
            if isinstance(wanted, Spelled) and not (is_cut or self.measures(name)):
                raise GlyphmillError(
                    f"--{name} {wanted} needs texts that are made to measure: {_MEASURED[name]}. "
                    "Of other texts, give two numbers as limits."
                )
        if isinstance(lengths := self._counts.get("length"), Levels):
            for own in self._entries.lists:
                if absent := set(lengths.levels).difference(own.graphemes.tolist()):
                    raise GlyphmillError(f"--length: no text of {own.name} has a length of {min(absent)}.")

    def _as_sampled(self, own: TextList) -> TextList:
        if isinstance(lengths := self._counts.get("length"), Spelled):
            own = replace(own, lengths_wanted=lengths)
        if not self._balance:
            return own
        # Where the case is changed, a capital in the list is no rarer than its small letter.
        texts = own.texts if "keep" in self._casing.distinct else [text.lower() for text in own.texts]
        return replace(own, weights=balanced(texts, np.ones(len(texts)) if own.weights is None else own.weights))

    def _limits(self) -> str:
        named = {"length": self._length, "words_per_line": self._words_asked, "line_width": self._width}
        limits = [f"--{name} {' '.join(map(str, sorted(set(ends))))}" for name, ends in named.items() if ends]
        return " with ".join(limits) + ("" if self._length else f"{' in ' * bool(limits)}{MAX_TEXT:,} characters")

    def _hash(self, shares: Shares, language: str | None) -> str:
        """A list that is used as it is has the hash of its lines. The order of the labels changes no picture."""
        by_language = self._casing.changes_text or self._punctuation
        total = sum(share for _, share in shares)
        shaping = {
            # Rounded, since Python's versions add floats differently.
            "shares": [round(share / total, 9) for _, share in shares] if len(shares) > 1 else None,
            "case": sorted(self._casing.cases) if self._casing.changes_text else None,
            "language": primary(language) if by_language else None,
            "length": self._length,
            "words_per_line": self._words if self._words[1] > 1 else None,
            "punctuation": self._punctuation,
            "balance": self._balance,
            "pattern_ignores": self._pattern_ignores,
            **self._spelling.settings,
        }
        settings = [json.dumps({name: value}) for name, value in sorted(shaping.items()) if value]
        return hashlib.sha256("\n\0".join([*(source.content for source, _ in shares), *settings]).encode()).hexdigest()

    def _all_characters(self, before: set[str], shares: Shares) -> set[str]:
        rewrites = self._lines or self._casing.changes_text or self._spelling.changes_text
        if not rewrites and len(_lists(shares)) == len(shares):
            return before
        added = (self._lines.signs if self._lines else set()) | ({" "} if self._words[1] > 1 else set())
        uncased = with_composites(before | added | self._spelling.characters)
        return with_composites(self._casing.characters(uncased) | (uncased if self._pattern_ignores else set()))


def _cased_width(casing: Casing, width_of: WidthOf, text: str, draws: Draws) -> float:
    return width_of(casing.choose([text], draws)[0], draws)


def _lists(shares: Shares) -> list[TextList]:
    return [source for source, _ in shares if isinstance(source, TextList)]


def _called(source: Source) -> str:
    if isinstance(source, FunctionTexts):
        return "the text function"
    if isinstance(source, Pattern):
        return f"the built-in pattern {source.name}" if source.is_named else f"--pattern {source.pattern[:40]}"
    return f"--{source.name}"
