"""Write one contact sheet of the images that these flags would make, each above its label."""

from glyphmill.cli.flags import recipe_and_file
from glyphmill.errors import GlyphmillError
from glyphmill.page import is_page
from glyphmill.system.replacing import check_replaceable

_MARK = "glyphmill preview"


def run(words: list[str]) -> int:
    given, recipe, path = recipe_and_file(words, "preview", __doc__, "The sheet, a PNG file.", ".png")
    options = recipe.values
    if path.suffix.lower() != ".png":
        raise GlyphmillError(f"--output: the sheet is a PNG file, so {path} must end in .png.")
    check_replaceable(path, f"Software\0{_MARK}", "preview")

    from PIL.PngImagePlugin import PngInfo

    from glyphmill.dataset.sources.synthesis import synthesis_of
    from glyphmill.report.contact_sheet import preview_sheet
    from glyphmill.report.page_sheet import page_sheet

    source = synthesis_of(recipe)
    # The default count is too few to judge a recipe by.
    is_counted = "count" in given or options.get("equal_char") or options.keys() & {"grid", "table"}
    sheet_of = page_sheet if is_page(source.rows([0])[0]) else preview_sheet
    sheet = sheet_of(source, source.count if is_counted else None)
    note = PngInfo()
    note.add_text("Software", _MARK)
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path, "PNG", pnginfo=note)
    if not options.get("silent"):
        print(f"Seed {source.seed}. The contact sheet is {path}")
    return 0
