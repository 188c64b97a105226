"""The fonts that a recipe asks for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from glyphmill.core_options import FIRST_FONT
from glyphmill.errors import GlyphmillError, some, suggestion
from glyphmill.font_library.folders import BUNDLED, bundled_fonts, font_files, load_fonts
from glyphmill.font_library.font import Font
from glyphmill.text_files import read_text
from glyphmill.texts import bundled_alphabets, code_points, read_list


def select_fonts(recipe: Mapping[str, Any]) -> list[Font]:
    if "font_index" in recipe:
        return _indexed(Path(recipe["font_index"]))
    if "font_dir" in recipe:
        return load_fonts([path for folder in recipe["font_dir"] for path in _folder(Path(folder))])
    if recipe.get("font", [FIRST_FONT]) != [FIRST_FONT]:
        return load_fonts([_file(Path(name)) for name in recipe["font"]])
    return _plainest_first(bundled_fonts())


def _plainest_first(fonts: list[Font]) -> list[Font]:
    """The first font that draws an alphabet represents it."""
    return sorted(fonts, key=lambda font: (not font.file.name.startswith("notosans"), font.file.path.stem))


def _folder(path: Path) -> list[Path]:
    in_omniprint = path in (Path("fonts"), Path("fonts/fonts")) and not path.exists()
    return font_files(BUNDLED / "fonts" if in_omniprint else path)


def _file(path: Path) -> Path:
    if path.is_file():
        return path
    if path.is_dir():
        raise GlyphmillError(f"{path} is a folder. Give it to --font_dir.")
    bundled = {
        name: font.file.path for font in bundled_fonts() for name in (font.file.name, font.file.path.stem)
    }
    if path.parent in (Path(), Path("fonts/fonts")) and path.name.lower() in bundled:
        return bundled[path.name.lower()]
    hint = suggestion(path.name, (font.file.name for font in bundled_fonts()))
    raise GlyphmillError(f"There is no font file {path}.{hint}")


def _indexed(spelled: Path) -> list[Font]:
    folder = Path("fonts") if spelled.parent == Path() else spelled.parent
    name = spelled.name.removesuffix(".txt")
    index = folder / "index" / f"{name}.txt"
    if index.is_file():
        return _listed(index, folder / "fonts")
    for prefix in ("REPRESENTATIVE_", "OTHERS_", "variable_weight_"):
        if name.startswith(prefix):
            fonts = _indexed(folder / name.removeprefix(prefix))
            variable = [font for font in fonts if "wght" in font.axes]
            if not (fonts := {"R": fonts[:1], "O": fonts[1:], "v": variable}[prefix[0]]):
                raise GlyphmillError(f"The font index {name} has no fonts.")
            return fonts
    if folder != Path("fonts") or index.parent.is_dir():
        hint = suggestion(name, (path.stem for path in index.parent.glob("*.txt")))
        raise GlyphmillError(f"There is no font index {index}.{hint}")
    if name not in bundled_alphabets():
        raise GlyphmillError(f"There is no font index {name}.{suggestion(name, bundled_alphabets())}")
    needed = np.array(code_points(entry.text for entry in read_list(f"alphabets/{name}")))
    if not (fonts := [font for font in _plainest_first(bundled_fonts()) if font.draws(needed).all()]):
        raise GlyphmillError(f"No one bundled font draws all of {name}. Leave out --font_index.")
    return fonts


def _listed(index: Path, folder: Path) -> list[Font]:
    names = [name for line in read_text(index).splitlines() if (name := line.strip())]
    if not names:
        raise GlyphmillError(f"{index} lists no font.")
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise GlyphmillError(
            f"{index} lists fonts that are not in {folder}: {some([repr(n) for n in missing])}."
        )
    return load_fonts([folder / name for name in names])
