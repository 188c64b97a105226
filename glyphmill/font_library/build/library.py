"""Building a library around the fonts of a folder. They stay where they are: fonts/ gets copies."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import filelock

from glyphmill.errors import GlyphmillError, warn
from glyphmill.font_library.audit.overruling import verdict_files_over
from glyphmill.font_library.build import tables
from glyphmill.font_library.build.indexes import fonts_by_alphabet, index_files, listing
from glyphmill.font_library.build.provenance import Provenances
from glyphmill.font_library.build.record import Content, Record
from glyphmill.font_library.downloads.file_names import clean_stem
from glyphmill.font_library.downloads.sources import table_bytes
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import FontFile, examine_fonts, font_files
from glyphmill.system.assets import PACKAGE, Asset
from glyphmill.system.file_cache import sha256_of

SET_ASIDE = "metadata/set_aside.tsv"


class Library(NamedTuple):
    fonts: list[Font]  # under their names in fonts/
    set_aside: dict[str, str]  # path: reason
    by_alphabet: dict[str, list[Font]]


def build_library(folder: Path, verdicts: Path | None = None) -> Library:
    font_files(folder)  # Refuses a wrong folder before anything is made in it.
    if folder.resolve().is_relative_to(PACKAGE):
        raise GlyphmillError("The bundled fonts need no build. To add to them, copy them to a folder of your own.")
    try:
        for name in ("fonts", "licenses", "index", "metadata"):
            (folder / name).mkdir(exist_ok=True)
        with filelock.FileLock(folder / "metadata" / ".download.lock", blocking=False):
            return _build(folder.absolute(), verdicts)
    except filelock.Timeout:
        raise GlyphmillError(f"Another download or build is writing to {folder}. Wait for it to end.") from None
    except OSError as error:
        raise GlyphmillError(
            f"Cannot build in {folder}: {error.filename or 'writing'}: {error.strerror}. --font_dir needs no build."
        ) from None


def _build(folder: Path, verdicts: Path | None) -> Library:
    record = Record(folder)
    examined = examine_fonts(_candidates(folder, record), verdicts)
    usable = [file for file in examined if not file.problem and not file.duplicate_of]
    if not usable:
        raise GlyphmillError(f"No font in {folder} can be read. {examined[0].file.name} {examined[0].problem}")

    files: dict[str, Content] = {}
    originals, fonts = {}, []
    for file, name in zip(usable, _names_on_the_shelf(usable, record), strict=True):
        path, shelved = file.file.path, f"fonts/{name}"
        if path != folder / shelved:
            files[shelved], originals[shelved] = path, _relative(path, folder)
        elif shelved in record.originals and record.is_own(shelved):
            files[shelved], originals[shelved] = path, record.originals[shelved]
        fonts += [replace(font, file=Asset(name, path, font.file.sha256)) for font in file.faces]
    fonts.sort(key=lambda font: (font.file.name, font.face))
    set_aside = _set_aside(examined, folder, originals)
    _warn_of_stranded_verdicts(folder, [folder / original for original in originals.values()])

    provenances = Provenances(folder)
    shelved_names = [f"fonts/{font.file.name}" for font in fonts]
    told = [provenances.of(font, originals.get(name, name)) for font, name in zip(fonts, shelved_names, strict=True)]
    by_alphabet = fonts_by_alphabet(fonts)
    files |= provenances.license_copies
    files |= index_files(by_alphabet)
    files |= {
        "metadata/font_description.csv": tables.font_description(fonts),
        "metadata/available_fonts.csv": tables.available_fonts(by_alphabet),
        "metadata/faces.tsv": tables.faces(fonts, told),
        "metadata/variable_fonts.txt": listing([font for font in fonts if font.axes]),
        SET_ASIDE: table_bytes([("file", "reason"), *sorted(set_aside.items())]),
    }
    record.write(files, originals)
    return Library(fonts, set_aside, by_alphabet)


def _candidates(folder: Path, record: Record) -> list[Path]:
    """Those in fonts/ first, so that a duplicate never displaces one. Not the copies of fonts replaced since."""
    outdated = {
        folder / copy
        for copy, original in record.originals.items()
        if (folder / original).is_file() and record.is_own(copy)
        if sha256_of(folder / original) != sha256_of(folder / copy)
    }
    paths = [path for path in font_files(folder) if path not in outdated]
    return sorted(paths, key=lambda path: (path.parent != folder / "fonts", not _fits_an_index(path.name)))


def _names_on_the_shelf(usable: Sequence[FontFile], record: Record) -> list[str]:
    shelf = record.folder / "fonts"
    staying = {file.file.path for file in usable}
    taken = {p.name.casefold() for p in shelf.iterdir() if p in staying or not record.is_own(f"fonts/{p.name}")}
    names = []
    for file in usable:
        path = file.file.path
        name = path.name if _fits_an_index(path.name) else clean_stem(path.stem) + path.suffix
        if shelf / name != path and name.casefold() in taken:
            name = f"{Path(name).stem}-{file.file.sha256[:8]}{path.suffix}"
        taken.add(name.casefold())
        names.append(name)
    return names


def _fits_an_index(name: str) -> bool:
    return name.isprintable() and name == name.strip() and "\\" not in name


def _set_aside(examined: Sequence[FontFile], folder: Path, originals: dict[str, str]) -> dict[str, str]:
    reasons, copied = {}, set(originals.values())
    for file in examined:
        name = _relative(file.file.path, folder)
        if file.problem:
            reasons[name] = f"It {file.problem}"
        elif file.duplicate_of and name not in copied:
            alike = "is a copy of" if file.duplicate_of.sha256 == file.file.sha256 else "draws the same as"
            kept = _relative(file.duplicate_of.path, folder)
            reasons[name] = f"It {alike} {originals.get(kept, kept)}."
    return reasons


def _warn_of_stranded_verdicts(folder: Path, originals: Sequence[Path]) -> None:
    beside = {path for parent in {font.parent for font in originals} for path in verdict_files_over(parent)}
    for path in sorted(beside - set(verdict_files_over(folder / "fonts"))):
        warn(f"--font_index uses the copies in fonts/, which {path} does not reach. Move it to {folder}.")


def _relative(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()
