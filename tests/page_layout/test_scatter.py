from ast import literal_eval
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from glyphmill import Synthesizer
from glyphmill.errors import GlyphmillError
from glyphmill.pixels import photos
from tests.page_layout.support import pages

FONTS = ["notosans.ttf", "notoserif.ttf"]


@pytest.fixture
def photo():
    """Dark on the left, light in the middle and rough on the right."""
    noise = np.random.default_rng(0)
    pixels = noise.integers(0, 12, (301, 643, 3), np.uint8) + np.uint8(20)
    pixels[:, 230:] += 200
    pixels[:, 460:] = noise.integers(0, 2, (76, 46, 1), np.uint8).repeat(4, 0).repeat(4, 1)[:301, :183] * 255
    Path("photos").mkdir()
    Image.fromarray(pixels).save("photos/wall.png")
    return pixels


def street(**options):
    return Synthesizer(preset="street", image_dir="photos", font=FONTS, random_seed=1, **options)


def filled(boxes, shape):
    mask = np.zeros(shape[:2], np.uint8)
    for own in boxes:
        cv2.fillPoly(mask, [np.rint(own["polygon"]).astype(np.int32)], 1)
    return mask


def test_words_stand_out_on_calm_places_and_the_rest_is_untouched(photo, monkeypatch):
    monkeypatch.setattr(photos, "FOLDER_PIXELS", 200_000)  # which the two photos pass together
    Image.fromarray(photo).save("photos/same.bmp")
    grey, seen = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), []
    for sample in street().take(range(8)):
        near, pixels = np.zeros_like(grey), sample.pixels
        for line, text in zip(sample.boxes["lines"], sample.row["page_texts"], strict=True):
            inside = filled([line], grey.shape)
            near |= cv2.dilate(inside, np.ones((2 * round(0.3 * text.em) + 1,) * 2, np.uint8))
            ink = inside.astype(bool) & (np.asarray(sample.mask) == 255)
            colour = np.array([[literal_eval(text.cells["stroke_fill"])]], np.uint8)
            level = int(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)[0, 0])
            assert abs(level - np.median(grey[ink])) > 72 and np.ptp(grey[ink]) < 30 and "ignore" not in line
            seen.append((text.cells.get("font_file"), round(text.em), level > 127, text.cells.get("view_side")))
        assert np.array_equal(pixels[near == 0], photo[near == 0])
        for a, b in combinations(sample.boxes["lines"], 2):
            assert not (filled([a], grey.shape) & filled([b], grey.shape)).any()
    assert len(seen) > 15 and all(len(set(own)) > 1 for own in zip(*seen, strict=True))


def test_some_photos_get_no_text(photo):
    bare = [own for own in street().take(range(20)) if not own.row["text"]]
    assert 0 < len(bare) < 7 and all(np.array_equal(own.pixels, photo) and not own.boxes["words"] for own in bare)


@pytest.mark.parametrize("form", ["grey", "ones", "small.jpg", "black on transparent"])
def test_words_keep_inside_the_mask(photo, form):
    allowed = np.zeros(photo.shape[:2], np.uint8)
    allowed[150:, :230] = 1
    mask = {
        "grey": 255 * allowed,
        "ones": allowed,
        "small.jpg": 255 * allowed[::2, ::2],
        "black on transparent": np.dstack([0 * allowed, 255 * allowed]),
    }[form]
    Path("masks").mkdir()
    Image.fromarray(mask).save("masks/Wall.jpg" if "jpg" in form else "masks/wall.png")
    changed = np.any([(own.pixels != photo).any(axis=2) for own in street(mask_dir="masks").take(range(3))], axis=0)
    assert changed.any() and allowed[changed].all()


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [("other.png", (643, 301), "no mask for wall.png"), ("wall.png", (301, 643), "need the same shape")],
)
def test_a_mask_that_is_not_the_photos_is_refused(photo, name, size, message):
    Path("masks").mkdir()
    Image.new("L", size).save(f"masks/{name}")
    with pytest.raises(GlyphmillError, match=message):
        street(mask_dir="masks")[0]


def test_a_given_colour_goes_where_it_stands_out(photo):
    texts = [own for page in pages("street", count=5, image_dir="photos", stroke_fill="0,0,0") for own in page.texts]
    assert texts and all(230 < own.x < 460 for own in texts)


def test_a_scatter_needs_a_photo():
    with pytest.raises(GlyphmillError, match="a scatter takes the whole of a page that has an image"):
        pages('[page]\nblocks = [{ kind = "scatter" }]')


def test_a_photo_with_no_calm_place_gives_way_and_bundled_ones_vary():
    made = pages("street", count=20)
    assert sum(not own.texts for own in made) <= 4
    assert len({own.blocks[0].marks[0].crop for own in made}) == 20


def test_resume_notices_that_a_mask_has_changed(photo, run):
    Path("masks").mkdir()
    Image.new("L", (643, 301), 255).save("masks/wall.png")
    line = "--preset street --image_dir photos --mask_dir masks --font notosans.ttf --count 1 --random_seed 0"
    run(line, "set")
    run(f"{line} --resume", "set")
    Image.new("L", (643, 301), 0).save("masks/wall.png")
    assert "the masks have changed" in run.refused(f"{line} --resume --output_subdir set")
