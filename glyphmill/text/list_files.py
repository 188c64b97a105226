"""Finding a bundled alphabet or a user's list by its name, and reading its entries, one a line."""

import csv
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from glyphmill.errors import GlyphmillError, suggestion, warn
from glyphmill.system.assets import BUNDLED_PREFIX, PACKAGE
from glyphmill.system.text_files import read_text
from glyphmill.text.labels import checked_label, has_ink, spelled_in_utf8
from glyphmill.text.unicode import grapheme_spans, script_name, script_of

ALPHABETS = PACKAGE / "alphabets"
TEXTFILE_CUT = 200
_LONG_FOR_ONE_ENTRY = 10


class Entry(NamedTuple):
    text: str
    text_set: str
    alphabet: str | None = None
    split: str | None = None


def bundled_alphabets() -> dict[str, Path]:
    """A name that is both fine and coarse means the fine alphabet."""
    files = [*ALPHABETS.glob("*.tsv"), *ALPHABETS.glob("coarse/*.txt"), *ALPHABETS.glob("fine/*.txt")]
    return dict(sorted({path.stem: path for path in files}.items()))


def read_list(name: str) -> list[Entry]:
    path = located(name)
    if path.parent == ALPHABETS:
        table = csv.DictReader(read_text(path).split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Entry(row["text"], row["alphabet"], row["alphabet"], row.get("split")) for row in table]
    return entries_of(read_lines(path), path)


def read_lines(path: Path) -> list[str]:
    # Files joined end to end have byte-order marks at the start of later lines too.
    return [line.removeprefix("\ufeff") for line in read_text(path).split("\n")]


def entries_of(lines: Sequence[str], path: Path, label: Callable[[str, str], str] = checked_label) -> list[Entry]:
    source, text_set = str(path), set_name(path)
    labels = (label(line.strip(), source) for line in lines if has_ink(line))
    entries = [Entry(text, text_set) for text in labels if text]
    check_something_left(len(entries), sum(map(bool, lines)) - len(entries), path)
    return entries


def check_something_left(kept: int, invisible: int, path: Path) -> None:
    if not kept:
        raise GlyphmillError(f"{path} holds no text to draw.")
    if invisible:
        warn(f"{path}: skipped {invisible:,} of its lines, for holding no visible character.")


def cut_short(lines: Sequence[str], path: Path) -> Sequence[str]:
    if not (long := sum(len(line.strip()) > TEXTFILE_CUT for line in lines)):
        return lines
    warn(f"{path}: cut {long:,} of its lines to {TEXTFILE_CUT} code points. --dict takes lines whole.")
    return [_cut(line.strip()) for line in lines]


def check_not_one_line(entries: Sequence[str], path: Path) -> None:
    """People write an alphabet or a few words on one line."""
    if len(entries) == 1 and len(entries[0]) >= _LONG_FOR_ONE_ENTRY:
        warn(f"{path} has one line, so it is one text: {entries[0][:30]!r}. Put each entry on a line of its own.")


def set_name(path: Path) -> str:
    return spelled_in_utf8(path.stem)


def own_file(name: str) -> Path | None:
    """A pipe will do."""
    return next((p for p in (Path(name), Path(f"{name}.txt")) if os.path.exists(p) and not os.path.isdir(p)), None)


def find_list(name: str) -> Path | None:
    return own_file(name) or bundled_list(name.removeprefix(BUNDLED_PREFIX))


def located(name: str) -> Path:
    return find_list(name) or _refuse_name(name)


def bundled_list(name: str) -> Path | None:
    known = bundled_alphabets()
    spelled = re.fullmatch(r"(?:alphabets/|textfiles/)?(?:(fine|coarse)/)?([^/]+?)(?:\.txt)?", Path(name).as_posix())
    folded = {key.lower().replace("-", "_"): path for key, path in known.items()}
    if spelled and (found := folded.get(spelled[2].lower().replace("-", "_"))):
        exact = ALPHABETS / (spelled[1] or "") / found.name
        return exact if exact.is_file() else found
    return None


def suggested_alphabets(typed: str) -> str:
    """Those with a name like it, or else those in the script of that name: russian for cyrillic."""
    known = bundled_alphabets()
    if hint := suggestion(typed, known):
        return hint
    scripts = {name: script_name(script_of(read_list(str(path))[0].text[0])) for name, path in known.items()}
    found = [name for name, script in scripts.items() if script.casefold() == typed.casefold()]
    return f" Did you mean {' or '.join(found[:3])}?" if found else ""


def _refuse_name(name: str) -> NoReturn:
    if os.path.isdir(name):
        raise GlyphmillError(f"{name} is a folder. Name a file with one entry a line.")
    if "," in name and all(map(find_list, filter(None, name.split(",")))):
        raise GlyphmillError(f"Put spaces between lists, not commas: {name.replace(',', ' ').strip()}.")
    hint = suggested_alphabets(Path(name).stem) or " `glyphmill alphabets` lists the bundled ones."
    raise GlyphmillError(f"There is no file or bundled alphabet {name}.{hint}")


def _cut(line: str) -> str:
    """Never between a letter and its marks."""
    if len(line) <= TEXTFILE_CUT:
        return line
    # Stored datasets end a grapheme sooner where the next character lies beyond U+FFFF.
    seen = TEXTFILE_CUT + (line[TEXTFILE_CUT] <= "\uffff")
    return line[: grapheme_spans(line[:seen])[-1][0]].rstrip()
