"""--words: a built-in list or a file, as a list of distinct words with their weights."""

import lzma
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.randomness import Floats
from glyphmill.system.assets import BUNDLED_PREFIX, PACKAGE
from glyphmill.text.invisibles import DIRECTION_MARKS
from glyphmill.text.labeller import Labeller, well_formed
from glyphmill.text.labels import has_ink
from glyphmill.text.languages import is_english
from glyphmill.text.list_files import check_not_one_line, check_something_left, own_file, set_name
from glyphmill.text.list_tables import Table
from glyphmill.text.sources.text_list import TextList
from glyphmill.text.sources.words.counts import counted_words
from glyphmill.text.sources.words.hunspell import read_dic
from glyphmill.text.sources.words.other_languages import frequent_words

BUILT_IN = ("english", "english-common", "vocabulary", "common", "everyday", "headwords", "wordfreq")
# They come along with text copied from a page, and would hide a count or a title.
_DIRECTION_MARKS = re.compile(f"[{DIRECTION_MARKS}]")
# Any change to it would change all English images of a stored recipe, since the texts are part of the seed.
ENGLISH = PACKAGE / "words" / "english.txt.xz"  # from SCOWL, by scripts/build_english_words.py
# About the share of running text that each tier makes up.
TIER_SHARES = (0.5, 0.3, 0.1, 0.06, 0.035, 0.004, 0.001)
_INFLECTIONS = ("s", "ed", "ing", "ier", "est", "ly")
_COMMON_WORDS = 3981  # in the first two tiers


def load_words(
    name: str, language: str | None, labeller: Labeller | None = None, column: str | None = None
) -> TextList:
    if (built_in := built_in_name(name)) and not os.path.isfile(name):
        return built_in_words(built_in, language)
    if path := own_file(name):
        return well_formed(_from_file(path, labeller or Labeller({}), column), str(path))
    if os.path.isdir(name):
        raise GlyphmillError(f"{name} is a folder. Name a file with one word a line.")
    hint = suggestion(name, BUILT_IN) or f" The built-in lists are {', '.join(BUILT_IN)}."
    raise GlyphmillError(f"There is no file or word list {name}.{hint}")


def built_in_name(name: str) -> str | None:
    folded = name.removeprefix(BUNDLED_PREFIX).lower().replace("_", "-")
    return folded if folded in BUILT_IN else None


@lru_cache(maxsize=8)
def built_in_words(name: str, language: str | None) -> TextList:
    if name == "everyday":
        common = built_in_words("common", language)
        assert common.weights is not None
        return replace(common, name=f"{common.name.removesuffix('-common')}-everyday", weights=np.sqrt(common.weights))
    if name == "headwords":
        return _headwords(language)
    if is_english(language):
        name = {"vocabulary": "english", "common": "english-common"}.get(name, name)
    if name == "english":
        return TextList(name, english_words(), built_in=True)
    if name == "english-common":
        return TextList(name, *common_english_words(), built_in=True)
    if language is None:
        raise GlyphmillError("--words wordfreq needs --language, such as --language de.")
    if name == "vocabulary":
        return replace(built_in_words("common", language), weights=None)
    return well_formed(TextList(f"wordfreq-{language}", *frequent_words(language), built_in=True), None)


def _headwords(language: str | None) -> TextList:
    """Where English has lownesses and outbidding, wordfreq's lists hold only forms that people use."""
    everyday = built_in_words("everyday", language)
    if not is_english(language):
        return everyday
    kept = np.array([not word.endswith(_INFLECTIONS) for word in everyday.texts])
    kept[:_COMMON_WORDS] = True
    return replace(everyday.only(kept), name="english-headwords")


def english_words() -> list[str]:
    return _english_text().split()


def common_english_words() -> tuple[list[str], Floats]:
    """SCOWL has no counts. The first tier is ranked and follows Zipf's law; in the others, short words weigh more."""
    tiers = [tier.split() for tier in _english_text().split("\n\n")]
    lengths = [np.maximum(np.fromiter(map(len, tier), float, len(tier)), 4) for tier in tiers[1:]]
    weights = [1 / (np.arange(len(tiers[0])) + 2.0), *(1 / (own * own * own) for own in lengths)]
    shares = [own * (share / own.sum()) for own, share in zip(weights, TIER_SHARES, strict=True)]
    return [word for tier in tiers for word in tier], np.round(np.concatenate(shares) * 1e12)


def _english_text() -> str:
    return lzma.decompress(ENGLISH.read_bytes()).decode()


def _from_file(path: Path, labeller: Labeller, column: str | None) -> TextList:
    counted: Iterable[tuple[str, float]]
    if path.suffix.lower() == ".dic":
        # A stem is listed again for each set of affixes, which says nothing of how common it is.
        counted = dict.fromkeys((unicodedata.normalize("NFC", word) for word in read_dic(path)), 1.0).items()
    else:
        table = Table(path)
        labeller.count("".join(_DIRECTION_MARKS.findall(table.text)), "")
        table.text = _DIRECTION_MARKS.sub("", table.text)
        counted = counted_words(table, column)
    totals: dict[str, float] = {}
    source, invisible = str(path), 0
    for word, count in counted:
        if not (word.isalpha() and word.isascii()) and not has_ink(word):
            invisible += 1
        elif count and (label := labeller.label(word, source)):
            totals[label] = totals.get(label, 0) + count
    check_something_left(len(totals), invisible, path)
    check_not_one_line(list(totals), path)
    weights = np.fromiter(totals.values(), float, len(totals))
    return TextList(set_name(path), list(totals), weights if np.ptp(weights) else None)
