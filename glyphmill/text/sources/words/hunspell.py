"""The stems of a Hunspell dictionary. Affixes are not applied."""

import codecs
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.system.text_files import read_text

_IDLE_SUFFIX = re.compile(r"^SFX[ \t]+(\S+)[ \t]+(\S+)[ \t]+\2(?:/(\S+))?(?!\S)", re.MULTILINE)
_ENTRY = re.compile(r"((?:\\/|[^/])+)(?:/(\S*))?")
_MORPHOLOGY = re.compile(r"\t| +(?=\w\w:)")
_PYTHON_NAMES = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}


def read_dic(path: Path) -> list[str]:
    aff = next((file for suffix in (".aff", ".AFF") if (file := path.with_suffix(suffix)).is_file()), None)
    # Every byte is a character in Latin-1, and SET is spelled in ASCII.
    rules = read_text(aff, encoding="latin-1").removeprefix("ï»¿") if aff else ""
    encoding = _codec([*_values("SET", rules), "UTF-8"][0], aff)
    is_a_word = _judge_of_flags(rules.encode("latin-1").decode(encoding, "replace"))
    text = read_text(path, encoding=None if encoding == "utf-8" else encoding)
    lines = [line for line in text.split("\n") if line.strip()]
    if lines and re.fullmatch(r"\s*\d+(\s.*)?", lines[0]):
        del lines[0]
    # Comments begin with a tab, a slash or #.
    entries = (_ENTRY.match(_MORPHOLOGY.split(line, 1)[0].strip()) for line in lines if not line.startswith("#"))
    return [entry[1].replace("\\/", "/").strip() for entry in entries if entry and is_a_word(entry[2] or "")]


def _judge_of_flags(rules: str) -> Callable[[str], bool]:
    """Whether a stem with these flags is a word as it stands, and one that a spelling checker would offer."""
    aliases = {str(at): flags for at, flags in enumerate(_values("AF", rules)) if at}
    one_flag = re.compile({"long": "..", "num": r"\d+"}.get("".join(_values("FLAG", rules)), "."))
    banned = set(_values("FORBIDDENWORD|ONLYINCOMPOUND|NOSUGGEST", rules))
    incomplete = set(_values("NEEDAFFIX|PSEUDOROOT", rules))

    def split(flags: str) -> set[str]:
        return set(one_flag.findall(aliases.get(flags, flags)))

    # French marks most words as needing a suffix, and gives them one that changes nothing.
    idle = {flag for flag, _, more in _IDLE_SUFFIX.findall(rules) if not split(more) & (banned | incomplete)}

    @cache
    def is_a_word(flags: str) -> bool:
        own = split(flags)
        return not own & banned and bool(own & idle or not own & incomplete)

    return is_a_word


def _values(names: str, rules: str) -> list[str]:
    return re.findall(rf"^[ \t]*(?:{names})[ \t]+([^ \t\n]+)", rules, re.MULTILINE)


def _codec(name: str, aff: Path | None) -> str:
    try:
        "a".encode(python_name := _PYTHON_NAMES.get(name.lower(), name))
    except (LookupError, ValueError):
        raise GlyphmillError(f"{aff} names an unknown encoding: SET {name}.") from None
    return codecs.lookup(python_name).name
