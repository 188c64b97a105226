"""Draws blank.png, which stands in for the scan of a form."""

import tomllib
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import glyphmill

HERE, INK, BANNER = Path(__file__).parent, (20, 50, 110), 84
FONT = Path(glyphmill.__file__).parent / "fonts" / "fonts" / "notosans.ttf"

page = tomllib.loads((HERE / "form.toml").read_text(encoding="utf-8"))["page"]
image = Image.new("RGB", (900, 520), (238, 244, 250))
draw = ImageDraw.Draw(image)
draw.rectangle((0, 0, image.width, BANNER), INK)
for printed in page["printed"]:
    left, top, right, bottom = printed["at"]
    words = Image.new("L", (1000, 200))
    ImageDraw.Draw(words).text((10, 10), printed["text"], 255, ImageFont.truetype(FONT, 100))
    mask = words.crop(words.getbbox()).resize((right - left, bottom - top), Image.Resampling.BOX)
    image.paste("white" if top < BANNER else INK, (left, top), mask)
for region in page["regions"].values():
    left, top, right, bottom = region["at"]
    wide, high = (right - left) // region.get("cells", 1), (bottom - top) // region.get("rows", 1)
    for x in range(left, right, wide):
        for y in range(top, bottom, high):
            draw.rectangle((x, y, x + wide, y + high), "white", INK)
image.save(HERE / "blank.png", optimize=True)
