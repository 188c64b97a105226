"""The fonts that a recipe's options ask for, whatever its texts."""

import fnmatch
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from glyphmill.errors import GlyphmillError, some, suggestion
from glyphmill.font_library.categories import categories
from glyphmill.font_library.families import DEFAULT_SHARES, family_key, part_of
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import BUNDLED, bundled_fonts, font_files, load_fonts
from glyphmill.font_library.matching.coverage import drawing_all
from glyphmill.font_library.options import FIRST_FONT
from glyphmill.system.text_files import read_text
from glyphmill.text.list_files import bundled_alphabets, read_list


def select_fonts(recipe: Mapping[str, Any]) -> list[Font]:
    fonts = _without(_offered(recipe), recipe.get("exclude_fonts", ()))
    if "font_category" in recipe:
        fonts = _of_categories(fonts, recipe["font_category"])
    if part := recipe.get("font_split"):
        shares = recipe.get("font_split_shares", DEFAULT_SHARES)
        if not (held := [font for font in fonts if part_of(family_key(font), shares) == part]):
            families = len(set(map(family_key, fonts)))
            raise GlyphmillError(
                f"None of the {families:,} font families falls in the {part} part. "
                "Give more fonts, or other --font_split_shares."
            )
        return held
    return fonts


def bundled_besides(fonts: Sequence[Font], wanted: Sequence[str], recipe: Mapping[str, Any]) -> list[Font]:
    """The bundled fonts of these categories that the recipe neither has nor keeps out."""
    names, excluding = {font.file.name for font in fonts}, list(map(_naming, recipe.get("exclude_fonts", ())))
    part, shares = recipe.get("font_split"), recipe.get("font_split_shares", DEFAULT_SHARES)
    bundled = bundled_fonts(Path(recipe["font_verdicts"]) if "font_verdicts" in recipe else None) if wanted else []
    return [
        font
        for font, category in zip(bundled, categories(bundled), strict=True)
        if category in wanted and font.file.name not in names and not any(own(font) for own in excluding)
        if not part or part_of(family_key(font), shares) == part
    ]


def _naming(pattern: str) -> Callable[[Font], bool]:
    # Brackets stay text, since variable fonts have names such as Inter[wght].ttf.
    matches = re.compile(fnmatch.translate(pattern.replace("[", "[[]")), re.IGNORECASE).match
    return lambda font: bool(matches(font.family) or matches(font.file.name))


def _of_categories(fonts: list[Font], wanted: Sequence[str]) -> list[Font]:
    if not (kept := [font for font, own in zip(fonts, categories(fonts), strict=True) if own in ("", *wanted)]):
        raise GlyphmillError(f"--font_category: none of the fonts is {' or '.join(wanted)}.")
    return kept


def _without(fonts: list[Font], patterns: Sequence[str]) -> list[Font]:
    excluded: set[Font] = set()
    for pattern in patterns:
        if not (named := set(filter(_naming(pattern), fonts))):
            hint = suggestion(pattern, (font.family for font in fonts))
            raise GlyphmillError(f"--exclude_fonts: no family or font file is called {pattern}.{hint}")
        excluded |= named
    if len(excluded) == len(fonts):
        raise GlyphmillError("--exclude_fonts leaves no font.")
    return [font for font in fonts if font not in excluded]


def _offered(recipe: Mapping[str, Any]) -> list[Font]:
    verdicts = Path(recipe["font_verdicts"]) if "font_verdicts" in recipe else None
    if "font_index" in recipe:
        return _indexed(Path(recipe["font_index"]), verdicts)
    if "font_dir" in recipe or "font_pack" in recipe:
        from glyphmill.font_library.downloads.packs import installed_pack

        folders = [*map(installed_pack, recipe.get("font_pack", ())), *map(Path, recipe.get("font_dir", ()))]
        return load_fonts([path for folder in folders for path in _folder(folder)], verdicts)
    if recipe.get("font", [FIRST_FONT]) != [FIRST_FONT]:
        return load_fonts([font_file(Path(name)) for name in recipe["font"]], verdicts)
    return _plainest_first(bundled_fonts(verdicts))


def _plainest_first(fonts: list[Font]) -> list[Font]:
    """The first font that draws an alphabet represents it."""
    return sorted(fonts, key=lambda font: (not font.is_noto_sans, font.file.path.stem))


def _folder(path: Path) -> list[Path]:
    in_omniprint = path in (Path("fonts"), Path("fonts/fonts")) and not path.exists()
    return font_files(BUNDLED / "fonts" if in_omniprint else path)


def font_file(path: Path) -> Path:
    if path.is_file():
        return path
    if path.is_dir():
        raise GlyphmillError(f"{path} is a folder. Give it to --font_dir.")
    bundled = {name: font.file.path for font in bundled_fonts() for name in (font.file.name, font.file.path.stem)}
    if path.parent in (Path(), Path("fonts/fonts")) and path.name.lower() in bundled:
        return bundled[path.name.lower()]
    hint = suggestion(path.name, (font.file.name for font in bundled_fonts()))
    if not path.suffix:
        hint += " A font that is installed on your system is named by the path of its file."
    raise GlyphmillError(f"There is no font file {path}.{hint}")


def _indexed(spelled: Path, verdicts: Path | None) -> list[Font]:
    folder = Path("fonts") if spelled.parent == Path() else spelled.parent
    name = spelled.name.removesuffix(".txt")
    index = folder / "index" / f"{name}.txt"
    if index.is_file():
        return load_fonts(_listed(index, folder / "fonts"), verdicts)
    for prefix in ("REPRESENTATIVE_", "OTHERS_", "variable_weight_"):
        if name.startswith(prefix):
            fonts = _indexed(folder / name.removeprefix(prefix), verdicts)
            variable = [font for font in fonts if "wght" in font.axes]
            if not (fonts := {"R": fonts[:1], "O": fonts[1:], "v": variable}[prefix[0]]):
                raise GlyphmillError(f"The font index {name} has no fonts.")
            return fonts
    if folder != Path("fonts") or index.parent.is_dir():
        hint = suggestion(name, (path.stem for path in index.parent.glob("*.txt")))
        raise GlyphmillError(f"There is no font index {index}.{hint}")
    if name not in bundled_alphabets():
        raise GlyphmillError(f"There is no font index {name}.{suggestion(name, bundled_alphabets())}")
    texts = [entry.text for entry in read_list(f"alphabets/{name}")]
    if not (fonts := drawing_all(_plainest_first(bundled_fonts(verdicts)), texts)):
        raise GlyphmillError(f"No one bundled font draws all of {name}. Leave out --font_index.")
    return fonts


def _listed(index: Path, folder: Path) -> list[Path]:
    names = [name for line in read_text(index).splitlines() if (name := line.strip())]
    if not names:
        raise GlyphmillError(f"{index} lists no font.")
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise GlyphmillError(f"{index} lists fonts that are not in {folder}: {some([repr(n) for n in missing])}.")
    return [folder / name for name in names]
