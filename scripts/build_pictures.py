"""Make every picture in the docs, and all that is generated: the gallery, flags.md, api.md and the type hints."""

import argparse
import shlex
from itertools import accumulate
from pathlib import Path
from typing import Any

from api_reference import api_page
from PIL import Image, ImageOps

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.cli.flags import recipe_parser
from glyphmill.cli.help import VALUES
from glyphmill.cli.preview import run as preview
from glyphmill.drawing.enlarging import GAP
from glyphmill.font_library.downloads.packs import installed_pack
from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.recipes.gallery import FONT_WEIGHT, GALLERY_FLAGS, Entry, entry_of
from glyphmill.recipes.option_groups import STAGE_TITLES, grouped_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.showing.contact_sheet import contact_sheet

DOCS = Path(__file__).resolve().parent.parent / "docs"
STUB = DOCS.parent / "glyphmill" / "recipes" / "keywords.pyi"
PICTURES = DOCS / "pictures"
GENERATED = "<!-- Made by scripts/build_pictures.py from the transform files. Do not edit. -->"
# A whole signature: with an unpacked TypedDict, mypy refuses a plug-in's own option, and Jedi completes nothing.
STUB_TEXT = """\
# Made by scripts/build_pictures.py from the types of the options. Do not edit.
# ruff: noqa: E501
# fmt: off
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

class TakesOptions:
    def _start(self, options: dict[str, Any]) -> None: ...
    def __init__(
        self,
        *,
{keywords}
        **of_plugins: Any,
    ) -> None: ...
"""
GALLERY_OPENING = f"""\
# Gallery

This page shows what each [transform](glossary.md#transform) does. A transform is one effect, such as a rotation or a
blur, and its flags turn it on. Look here when you know how the images should look, but not which flag gives that.
[Flags](flags.md) has the unit and the bounds of each one.

This command draws the plain characters below. Each picture further down adds the flags that stand beside it.

```sh
glyphmill {GALLERY_FLAGS}
```

![No transform](pictures/gallery/plain.png)"""
FLAGS_OPENING = f"""\
# Flags

This page lists every flag of a [recipe](glossary.md#recipe), which is the set of flags that says what to draw. Each
flag is also a key of a TOML file and a keyword of `Synthesizer`. [Recipes](recipes.md) explains how they combine, and
the [gallery](gallery.md) shows their effects. To find a flag by what it does, ask the command:

```sh
glyphmill --help bounding box
```

## How to read the tables

{VALUES}

[Designed datasets](designs.md#distributions) explains the distributions."""
URDU = [
    "پن چکی دن رات چلتی رہتی ہے۔",
    "کتاب میز پر رکھی ہوئی ہے، اسے غور سے پڑھیے۔",
    "اردو نستعلیق خط میں لکھی جاتی ہے۔",
]
PAGE_SEEDS = {"receipt": 3, "page": 3, "notes": 3, "street": 3}


def gallery() -> dict[str, list[Entry]]:
    stages: dict[str, list[Entry]] = {title: [] for title in STAGE_TITLES.values()}
    stages[STAGE_TITLES["outline"]].append(FONT_WEIGHT)
    for transform in load_pipeline():
        stages[STAGE_TITLES[transform.stage]].append(entry_of(transform))
    return stages


def gallery_page() -> str:
    lines = [GENERATED, "", GALLERY_OPENING]
    for title, entries in gallery().items():
        lines += ["", f"## {title.capitalize()}"]
        for name, summary, examples, shown_on in entries:
            summary += f" These pictures also have `{shown_on}`." if shown_on else ""
            lines += ["", f"### {name}", "", summary, "", "| Flags | Images |", "| --- | --- |"]
            lines += [f"| `{flags}` | ![](pictures/gallery/{name}-{at}.png) |" for at, flags in enumerate(examples)]
    return "\n".join(lines) + "\n"


def flags_page() -> str:
    lines = [GENERATED, "", FLAGS_OPENING]
    for title, options in grouped_options(load_pipeline()).items():
        lines += [
            "",
            f"## {title.capitalize()}",
            "",
            "| Flag | Value | Allowed | Default | Meaning |",
            "| --- | --- | --- | --- | --- |",
        ]
        for option in options:
            names = " ".join(f"`{name}`" for name in (f"--{option.name}", option.flag.alias) if name)
            default = "" if option.is_switch or option.default is None else option.default
            value = "" if option.is_switch else f"`{option.metavar}`"
            cells = names, value, option.type.describe(), str(default), option.help.replace("&", "&amp;")
            lines.append("| " + " | ".join(cell.replace("|", "\\|").replace("<", "&lt;") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def keywords_stub() -> str:
    lines = []
    for option in (option for group in grouped_options(load_pipeline()).values() for option in group):
        off = " | Literal[False]" * (not option.is_switch) + " | Literal['off']" * option.can_be_off
        spelled = " | str" * (option.may_vary and "str" not in option.type.hint.split())  # a distribution
        lines.append(f"        {option.name}: {option.type.hint}{spelled}{off} | None = ...,")
    return STUB_TEXT.format(keywords="\n".join(lines))


def strip(*layers: str) -> Image.Image:
    options: dict[str, Any] = {}
    for words in map(shlex.split, (GALLERY_FLAGS, *layers)):
        options |= vars(recipe_parser(words, "gallery", "").read(words))
    samples = Synthesizer(**options)
    return contact_sheet([(sample.image.convert("RGB"), None) for sample in samples])


def handwriting(language: str) -> Image.Image:
    samples = Synthesizer(preset="handwriting", language=language, words_per_line=(1, 3), count=12, random_seed=0)
    return contact_sheet([(sample.image, None) for sample in samples])


def digits() -> Image.Image:
    """Western, Arabic-Indic, Devanagari and Kannada."""
    alphabets = [[chr(zero + value) for value in range(10)] for zero in (0x30, 0x660, 0x966, 0xCE6)]
    rows = (Synthesizer(preset="digits", text=own, count=30, random_seed=0) for own in alphabets)
    return contact_sheet([(sample.image.convert("RGB"), None) for row in rows for sample in row], 30 * 34 + 6)


def pages(preset: str, seed: int) -> Image.Image:
    """One line of them. They are saved as JPEG, since their grain makes a PNG large."""
    images = [sample.image.convert("RGB") for sample in Synthesizer(preset=preset, count=8, random_seed=seed)]
    small = [ImageOps.contain(image, (900, 480), Image.Resampling.LANCZOS) for image in images]
    shown = [
        one for one, right in zip(small, accumulate(one.width + GAP for one in small), strict=True) if right < 1800
    ]
    return contact_sheet([(one, None) for one in shown], 1800 + GAP)


def nastaliq() -> Image.Image:
    """Needs the `world` pack."""
    font = min(installed_pack("world").glob("fonts/*nastaliq*"))
    samples = Synthesizer(text=URDU, font=font, language="ur", count=len(URDU), size=96, padding=0.1, random_seed=0)
    return contact_sheet([(sample.image.convert("RGB"), None) for sample in samples], 700)


def save(picture: Image.Image, name: str) -> None:
    (PICTURES / name).parent.mkdir(parents=True, exist_ok=True)
    picture.save(PICTURES / name, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no_pictures", action="store_true", help="The pictures need the font pack `world`.")
    if not parser.parse_args().no_pictures:
        make_pictures()
    (DOCS / "gallery.md").write_bytes(gallery_page().encode())
    (DOCS / "api.md").write_bytes(api_page().encode())
    (DOCS / "flags.md").write_bytes(flags_page().encode())
    STUB.write_bytes(keywords_stub().encode())


def make_pictures() -> None:
    from headline import headline

    save(nastaliq(), "nastaliq.png")  # First, since it fails without its pack.
    for stale in PICTURES.glob("gallery/*.png"):
        stale.unlink()
    save(headline(), "headline.png")
    save(digits(), "handwriting/digits.png")
    for language in ("en", "ru", "ar", "hi"):
        save(handwriting(language), f"handwriting/{language}.png")
    save(strip(), "gallery/plain.png")
    for entries in gallery().values():
        for name, _, examples, shown_on in entries:
            for at, flags in enumerate(examples):
                save(strip(shown_on, flags), f"gallery/{name}-{at}.png")
    for preset, seed in PAGE_SEEDS.items():
        pages(preset, seed).save(PICTURES / "presets" / f"{preset}.jpg", quality=80)
    for preset in sorted({*PRESET_NAMES} - PAGE_SEEDS.keys()):
        preview(["--preset", preset, "--random_seed", "0", "--silent", "--output", f"{PICTURES}/presets/{preset}.png"])


if __name__ == "__main__":
    try:
        main()
    except GlyphmillError as error:
        raise SystemExit(f"{error}\nOr give --no_pictures.") from None
