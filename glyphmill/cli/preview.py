"""Draw one sheet of the images that these flags would make, each above its label. No dataset is written."""

from glyphmill.cli.flags import recipe_and_file
from glyphmill.errors import GlyphmillError
from glyphmill.options import Option
from glyphmill.system.replacing import check_replaceable
from glyphmill.value_types import Several, Word

_MARK = "glyphmill preview"
_CAPTIONS = Option(
    "captions",
    Several(Word("COLUMN")),
    "Show these columns of the label table under each image, as in --captions text rotation font. "
    "Without it, an image has its text and a page has no caption. `off` shows none.",
)


def run(words: list[str]) -> int:
    given, recipe, path = recipe_and_file(words, "preview", __doc__, "Save it as this PNG file.", ".png", [_CAPTIONS])
    options = recipe.values
    if path.suffix.lower() != ".png":
        raise GlyphmillError(f"--output: the sheet is a PNG file, so {path} must end in .png.")
    check_replaceable(path, f"Software\0{_MARK}", "preview")

    from PIL.PngImagePlugin import PngInfo

    from glyphmill.dataset.sources.synthesis import synthesis_of
    from glyphmill.showing.contact_sheet import preview_sheet

    source = synthesis_of(recipe)
    # The default count is too few to judge a recipe by.
    is_counted = "count" in given or options.get("equal_char") or options.keys() & {"grid", "table"}
    columns = [] if given["captions"] == ["off"] else given["captions"]
    sheet, shown = preview_sheet(source, source.count if is_counted else None, columns)
    note = PngInfo()
    note.add_text("Software", _MARK)
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path, "PNG", pnginfo=note)
    if not options.get("silent"):
        if is_counted and len(shown) < source.count:
            print(f"The sheet has room for {len(shown)} of the {source.count:,} images, spread over the whole dataset.")
        print(f"Seed {source.seed}. The contact sheet is {path}")
    return 0
