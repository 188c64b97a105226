"""Rebuild glyphmill/words/ from Debian's scowl package, version 2020.12.07.

    apt-get install scowl && python scripts/build_english_words.py

The list has one word a line, in tiers from common to rare with an empty line between them.
"""

import argparse
import hashlib
import lzma
import re
from pathlib import Path

from glyphmill.text.sources.words.lists import ENGLISH, TIER_SHARES
from glyphmill.text.sources.words.offensive import is_offensive

SIZE = 90_000
# SCOWL's levels for each tier after the first. The last tier is cut to make up the size.
LEVELS = [(10,), (20,), (35,), (40, 50), (55, 60), (70,)]
# The first tier, roughly by rank: SCOWL's first level does not tell `the` from `theory`.
COMMONEST = """
the of and to a in is that for it I was on with as you be at by he this are have from not or his but an they we
all had one were which has will their she her there can been more so if my would no when who out up about its
what your our time new said do into only other than some them him me like just also two over first after now then
people these may any could most how very made many well where us such because get years back way see even work make
much before through good should those down know life day here still being between own world each both same great
last long off under never while man did go old year little use take might home three must right part again
"""


def level_words(folder: Path, level: int, kinds: tuple[str, ...]) -> list[str]:
    files = [folder / f"{spelling}-{kind}.{level}" for kind in kinds for spelling in ("english", "american")]
    words = [word for file in files if file.exists() for word in file.read_text("utf-8").split()]
    # SCOWL also counts letters and their plurals as words: b, cs.
    return [word for word in words if re.fullmatch("[A-Za-z][a-z]+", word) and re.search("[aeiouy]", word.lower())]


def tiers(folder: Path) -> list[list[str]]:
    found = [COMMONEST.split()]
    taken = {word.lower() for word in found[0]}
    for levels in LEVELS:
        kinds = ("words",) if levels == LEVELS[-1] else ("words", "upper", "proper-names")
        tier = []
        for word in (word for level in levels for word in level_words(folder, level, kinds)):
            if word.lower() not in taken and not is_offensive(word):
                taken.add(word.lower())
                tier.append(word)
        # By hash, so that a cut favours no part of the alphabet.
        tier.sort(key=lambda word: hashlib.sha256(word.encode()).digest())
        found.append(sorted(tier[: SIZE - sum(map(len, found))]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--root", type=Path, default=Path("/"), help="Where the package is installed or unpacked.")
    share = parser.parse_args().root / "usr/share"
    found = tiers(share / "dict/scowl")
    if sum(map(len, found)) != SIZE or len(found) != len(TIER_SHARES):
        raise SystemExit(f"{share / 'dict/scowl'} does not hold SCOWL's lists.")
    text = "\n\n".join("\n".join(tier) for tier in found)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 2**20, "pb": 0}]
    ENGLISH.write_bytes(lzma.compress(text.encode(), filters=filters))
    ENGLISH.with_name("LICENSE-SCOWL.txt").write_bytes((share / "doc/scowl/copyright").read_bytes())
    print(f"Tiers of {[len(tier) for tier in found]} words, {ENGLISH.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
