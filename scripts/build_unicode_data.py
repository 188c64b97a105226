"""Rebuild glyphmill/text/unicode_data/, which holds what no Python library gives, from ICU's C libraries.

python scripts/build_unicode_data.py /usr/lib/x86_64-linux-gnu

The folder must hold ICU 77, which has Unicode 16 and CLDR 47. Another version would change the verdicts of the font
audit and the letters of some languages.
"""

import argparse
import ctypes
import json
import lzma
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_void_p
from itertools import groupby
from pathlib import Path
from typing import Any

from glyphmill.text.unicode import DATA

VERSION = 77
CODES = range(0x110000)
NFD_QUICK_CHECK, VERTICAL_ORIENTATION, DEFAULT_IGNORABLE = 0x100C, 0x1018, 5  # from uchar.h
OLDEST_UNICODE = 14  # that of Python 3.11
ROOM = 256


class Icu:
    def __init__(self, folder: Path) -> None:
        for part in ("data", "uc", "i18n"):  # Each needs those before it, and the last gives the functions of all.
            self._library = ctypes.CDLL(str(next(folder.glob(f"libicu{part}*.so.{VERSION}*"))))

    def call(self, name: str, *arguments: Any, gives: Any = c_int) -> Any:
        function = getattr(self._library, f"{name}_{VERSION}")
        function.restype = gives
        return function(*arguments)

    def checked(self, name: str, *arguments: Any, gives: Any = c_int) -> Any:
        status = c_int()
        result = self.call(name, *arguments, byref(status), gives=gives)
        if status.value > 0:
            raise RuntimeError(f"{name} failed with status {status.value}")
        return result

    def opened(self, name: str, *arguments: Any) -> c_void_p:
        return c_void_p(self.checked(name, *arguments, gives=c_void_p))

    def text(self, name: str, *arguments: Any) -> str:
        buffer = ctypes.create_string_buffer(ROOM)
        length = self.checked(name, *arguments, buffer, ROOM)
        return buffer.raw[:length].decode()

    def age(self, code: int) -> int:
        version = (ctypes.c_uint8 * 4)()
        self.call("u_charAge", code, version)
        return int(version[0])


def ranges(value_of: Callable[[int], int]) -> dict[str, int]:
    """By the first code point of each run of one value."""
    return {f"{next(codes):04X}": value for value, codes in groupby(CODES, value_of)}


def confusables(icu: Icu) -> dict[str, str]:
    checker, found = icu.opened("uspoof_open"), {}
    for code in filter(icu.age, CODES):
        decomposes = not icu.call("u_getIntPropertyValue", code, NFD_QUICK_CHECK)
        if 0xD800 <= code < 0xE000 or icu.call("u_getIntPropertyValue", code, DEFAULT_IGNORABLE):
            continue
        if not decomposes or icu.age(code) > OLDEST_UNICODE:
            spelled = chr(code).encode()
            found[chr(code)] = icu.text("uspoof_getSkeletonUTF8", checker, 0, spelled, len(spelled))
    return {character: skeleton for character, skeleton in found.items() if skeleton != character}


def newer_capitals(icu: Icu) -> dict[str, str]:
    pairs = ((code, icu.call("u_toupper", code)) for code in CODES)
    return {chr(a): chr(b) for a, b in pairs if a != b and max(icu.age(a), icu.age(b)) > OLDEST_UNICODE}


def exemplars(icu: Icu) -> dict[str, str]:
    """By language and script, and by region too where that has other letters."""
    found: dict[str, str] = {}
    for at in range(icu.call("uloc_countAvailable")):
        locale = icu.call("uloc_getAvailable", at, gives=c_char_p)
        members = icu.opened("ulocdata_getExemplarSet", icu.opened("ulocdata_open", locale), None, 0, 0)
        codes = (icu.call("uset_charAt", members, place) for place in range(icu.call("uset_size", members)))
        letters = "".join(chr(code) for code in codes if code >= 0)  # The others are strings, such as ch.
        language, script, region = icu.text("uloc_addLikelySubtags", locale).split("_")[:3]
        if found.setdefault(f"{language}-{script}", letters) != letters:
            found[f"{language}-{script}-{region}"] = letters
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    icu = Icu(parser.parse_args().folder)
    tables: dict[str, Any] = {
        "ages": ranges(icu.age),
        "confusables": confusables(icu),
        "exemplars": exemplars(icu),
        "newer_capitals": newer_capitals(icu),
        "vertical_orientations": ranges(lambda code: icu.call("u_getIntPropertyValue", code, VERTICAL_ORIENTATION)),
    }
    for name, table in tables.items():
        listing = json.dumps(table, ensure_ascii=False, indent=0)
        (DATA / f"{name}.json.xz").write_bytes(lzma.compress(f"{listing}\n".encode()))


if __name__ == "__main__":
    main()
