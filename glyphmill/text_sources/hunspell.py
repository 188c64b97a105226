"""The stems of a Hunspell dictionary. Affixes are not applied."""

import codecs
import re
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.text_files import MAX_FILE_BYTES, read_text

# Flags of stems that are no words by themselves, or that a spelling checker must never offer.
_LEFT_OUT = ("FORBIDDENWORD", "NEEDAFFIX", "PSEUDOROOT", "ONLYINCOMPOUND", "NOSUGGEST")
_ENTRY = re.compile(r"((?:\\/|[^/])+)(?:/(\S*))?")
_MORPHOLOGY = re.compile(r"\t| +(?=\w\w:)")
_PYTHON_NAMES = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}


def read_dic(path: Path) -> list[str]:
    aff = next((file for suffix in (".aff", ".AFF") if (file := path.with_suffix(suffix)).is_file()), None)
    # Every byte is a character in Latin-1, and SET is spelled in ASCII.
    settings = _settings(_decoded(aff, "latin-1").removeprefix("ï»¿")) if aff else {}
    encoding = _codec(settings.get("SET", ["UTF-8"])[0], aff)
    text = read_text(path) if encoding == "utf-8" else _decoded(path, encoding)
    left_out = {
        flag.encode("latin-1").decode(encoding, "replace") for name in _LEFT_OUT for flag in settings.get(name, [])
    }
    aliases = {str(at): flags for at, flags in enumerate(settings.get("AF", [])) if at}
    one_flag = re.compile({"long": "..", "num": r"\d+"}.get(settings.get("FLAG", [""])[0], "."))
    lines = [line for line in text.split("\n") if line.strip()]
    if lines and re.fullmatch(r"\s*\d+(\s.*)?", lines[0]):
        del lines[0]
    words = []
    for line in lines:
        # Comments begin with a tab, a slash or #.
        if (entry := _ENTRY.match(_MORPHOLOGY.split(line, 1)[0].strip())) and not entry[1].startswith("#"):
            flags = entry[2] or ""
            if left_out.isdisjoint(one_flag.findall(aliases.get(flags, flags))):
                words.append(entry[1].replace("\\/", "/").strip())
    return words


def _settings(aff: str) -> dict[str, list[str]]:
    settings: dict[str, list[str]] = {}
    for name, value in re.findall(rf"^[ \t]*({'|'.join(_LEFT_OUT)}|SET|FLAG|AF)[ \t]+([^ \t\n]+)", aff, re.MULTILINE):
        settings.setdefault(name, []).append(value)
    return settings


def _codec(name: str, aff: Path | None) -> str:
    try:
        "a".encode(python_name := _PYTHON_NAMES.get(name.lower(), name))
    except (LookupError, ValueError):
        raise GlyphmillError(f"{aff} names an unknown encoding: SET {name}.") from None
    return codecs.lookup(python_name).name


def _decoded(path: Path, encoding: str) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise GlyphmillError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        return path.read_text(encoding)
    except UnicodeError:
        raise GlyphmillError(f"{path} is not in {encoding}, as the .aff file beside it says.") from None
    except OSError as error:
        raise GlyphmillError(f"Cannot read {path}: {error.strerror}.") from None
