"""Compare words in many scripts with Pillow's raqm layout and with hb-view, and make the sheet for the docs."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageOps
from renderers import agreement, by_glyphmill, by_hb_view, by_pillow, sample_words

SHEET = Path(__file__).resolve().parent.parent / "docs" / "pictures" / "scripts.png"
ROW, NAME_WIDTH, CELL_WIDTH = 44, 130, 470


def main() -> None:
    words = sample_words()
    sheet = Image.new("L", (NAME_WIDTH + 2 * CELL_WIDTH, ROW * (len(words) + 1)), 255)
    pen = ImageDraw.Draw(sheet)
    pen.text((NAME_WIDTH, 12), "glyphmill", 0, font_size=15)
    pen.text((NAME_WIDTH + CELL_WIDTH, 12), "Pillow with raqm", 0, font_size=15)
    print("| Script | Pillow with raqm | hb-view | Unshaped, as a control |\n| --- | ---: | ---: | ---: |")
    for number, word in enumerate(words, 1):
        script, text, font = word["script"], word["text"], word["font"]
        ours, theirs = by_glyphmill(text, font), by_pillow(text, font)
        hb_view = "" if " with " in script else f"{agreement(ours, by_hb_view(text, font)):.2f}"
        control = agreement(ours, by_pillow(text, font, shaped=False))
        print(f"| {script} | {agreement(ours, theirs):.2f} | {hb_view} | {control:.2f} |")
        pen.text((6, ROW * number + 10), script, 0, font_size=13)
        for column, image in enumerate((ours, theirs)):
            cell = ImageOps.contain(image.crop(image.getbbox()), (CELL_WIDTH - 20, ROW - 10))
            sheet.paste(ImageOps.invert(cell), (NAME_WIDTH + CELL_WIDTH * column, ROW * number))
    sheet.save(SHEET, optimize=True)


if __name__ == "__main__":
    main()
