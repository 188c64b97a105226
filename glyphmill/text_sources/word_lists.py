"""--words: a built-in list or a file, as a list of distinct words with their weights."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.text_files import read_text
from glyphmill.text_lists import check_not_one_line, set_name
from glyphmill.text_sources.english import common_english_words, english_words
from glyphmill.text_sources.hunspell import read_dic
from glyphmill.text_sources.languages import is_english
from glyphmill.text_sources.other_languages import frequent_words
from glyphmill.text_sources.text_list import TextList
from glyphmill.text_sources.word_tables import counted_words
from glyphmill.texts import checked_label, has_ink

BUILT_IN = ("english", "english-common", "vocabulary", "common", "everyday", "wordfreq")
# They come along with text copied from a page. They would be in the label and not in the picture.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def load_words(name: str, language: str | None) -> TextList:
    built_in = name.lower().replace("_", "-")
    if built_in in BUILT_IN and not os.path.isfile(name):
        return built_in_words(built_in, language)
    for path in (Path(name), Path(f"{name}.txt")):
        if os.path.isfile(path):
            return _from_file(path)
    if os.path.isdir(name):
        raise GlyphmillError(f"{name} is a folder. Name a file with one word a line.")
    hint = suggestion(name, BUILT_IN) or f" The built-in lists are {', '.join(BUILT_IN)}."
    raise GlyphmillError(f"There is no file or word list {name}.{hint}")


@lru_cache(maxsize=4)
def built_in_words(name: str, language: str | None) -> TextList:
    if name == "everyday":
        common = built_in_words("common", language)
        assert common.weights is not None
        return replace(common, name=f"{common.name.removesuffix('-common')}-everyday", weights=np.sqrt(common.weights))
    if is_english(language):
        name = {"vocabulary": "english", "common": "english-common"}.get(name, name)
    if name == "english":
        return TextList(name, english_words(), built_in=True)
    if name == "english-common":
        return TextList(name, *common_english_words(), built_in=True)
    if language is None:
        raise GlyphmillError("--words wordfreq needs --language, such as --language de.")
    words, weights = frequent_words(language)
    return TextList(f"wordfreq-{language}", words, None if name == "vocabulary" else weights, built_in=True)


def _from_file(path: Path) -> TextList:
    counted: Iterable[tuple[str, float]]
    if path.suffix.lower() == ".dic":
        # A stem is listed again for each set of affixes, which says nothing of how common it is.
        counted = dict.fromkeys((unicodedata.normalize("NFC", word) for word in read_dic(path)), 1.0).items()
    else:
        text = _DIRECTION_MARKS.sub("", read_text(path))
        counted = counted_words(text, str(path), is_table=path.suffix.lower() in (".csv", ".tsv"))
    totals: dict[str, float] = {}
    source, invisible = str(path), 0
    for word, count in counted:
        if not (word.isalpha() and word.isascii()) and not has_ink(word):
            invisible += 1
        elif count:
            label = checked_label(word, source)
            totals[label] = totals.get(label, 0) + count
    if not totals:
        raise GlyphmillError(f"{path} holds no text to draw.")
    if invisible:
        warn(f"{path}: skipped {invisible:,} of its lines, for holding no visible character.")
    check_not_one_line(list(totals), path)
    weights = np.fromiter(totals.values(), float, len(totals))
    return TextList(set_name(path), list(totals), weights if np.ptp(weights) else None)
