"""Words and their frequencies from the optional package wordfreq."""

import re
import unicodedata
from itertools import filterfalse

import numpy as np

from glyphmill.errors import GlyphmillError
from glyphmill.randomness import Floats
from glyphmill.text import languages
from glyphmill.text.labeller import Labeller
from glyphmill.text.unicode import is_in, is_mark, scripts_using

LISTS = (
    "ar", "bg", "bn", "ca", "cs", "da", "de", "el", "en", "es", "fa", "fi", "fil", "fr", "he", "hi", "hu", "id", "is",
    "it", "ja", "ko", "lt", "lv", "mk", "ms", "nb", "nl", "pl", "pt", "ro", "ru", "sh", "sk", "sl", "sv", "ta", "tr",
    "uk", "ur", "vi", "zh",
)  # fmt: skip
# wordfreq's names for the same language, the tags that ask for such a list, and its script where a name does not tell.
_LISTED_AS = {"hr": "sh", "bs": "sh", "sr": "sh", "no": "nb", "tl": "fil"}
_TAGS = {"sh": "bs, hr, sr-Latn"}
_LIST_SCRIPTS = {"sh": "Latn"}
_SCRIPT_PARTS = {"Hans": ["Hani"], "Jpan": ["Hani", "Hira", "Kana"], "Kore": ["Hang"]}
_INSIDE_WORDS = "'’·\u200c\u200d"
# wordfreq cuts l'eau into l and eau. These never stand alone.
_ELIDED = {
    "fr": "c d j l m n s t qu jusqu lorsqu quelqu aujourd hui",
    "it": "c d l m n s t all dall dell nell sull coll quell quest anch cos dov quand senz tutt",
    "ca": "d l m n s t",
}


def frequent_words(language: str) -> tuple[list[str], Floats]:
    """Those seen at least once in a million words, with their counts in a billion."""
    if why := why_no_words(language):
        advice = ", or draw its letters with --random_strings letters" if languages.letters(language) else ""
        raise GlyphmillError(f"{why} Give a list of your own with --words FILE{advice}.")
    import wordfreq

    listed, script, labeller = _listed(language), languages.script(language), Labeller({})
    buckets = wordfreq.get_frequency_list(listed, "small")
    parts = _SCRIPT_PARTS.get(script, [script])
    # This also drops the tokens with digits, which wordfreq turns into zeros.
    letters = (c for c in set("".join(map("".join, buckets))) if is_in(c, r"[\p{L}\p{M}]"))
    allowed = {c for c in letters if not scripts_using(c).isdisjoint(parts)} | set(_INSIDE_WORDS)
    counts, elided = dict[str, float](), set(_ELIDED.get(listed, "").split())
    for centibels, bucket in enumerate(buckets):
        for token in filterfalse(elided.__contains__, bucket):
            if allowed.issuperset(token) and token[0] not in _INSIDE_WORDS and not is_mark(token[0]):
                # Case folding took away the final sigma.
                word = unicodedata.normalize("NFC", re.sub(r"(?<=\w)σ$", "ς", token) if script == "Grek" else token)
                counts.setdefault(word if word.isalpha() else labeller.shown(word), round(10 ** (9 - centibels / 100)))
    return list(counts), np.fromiter(counts.values(), float, len(counts))


def why_no_words(language: str) -> str:
    """Empty if there are some. Installing wordfreq is advised only where it would help."""
    if why := why_unlisted(language):
        return why
    try:
        import wordfreq  # noqa: F401
    except ImportError:
        return f"Words in {language} need wordfreq: pip install wordfreq."
    return ""


def why_unlisted(language: str) -> str:
    # Left to itself, wordfreq would take the nearest language that it has.
    if (listed := _listed(language)) not in LISTS:
        return f"wordfreq has no words in {language}; it has {', '.join(_TAGS.get(own, own) for own in LISTS)}."
    if languages.script(language) != (held := _LIST_SCRIPTS.get(listed) or languages.script(listed)):
        return f"wordfreq has {language} only in another script, as {languages.primary(language)}-{held}."
    return ""


def _listed(language: str) -> str:
    return _LISTED_AS.get(languages.primary(language), languages.primary(language))
