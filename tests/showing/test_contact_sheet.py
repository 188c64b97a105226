import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill import Synthesizer
from glyphmill.drawing.enlarging import for_viewing
from glyphmill.page import page_of
from glyphmill.showing.captions import caption_lines, captions
from glyphmill.showing.contact_sheet import contact_sheet, preview_sheet, spread
from glyphmill.values import Colour


def caption(text, font="oswald", **options):
    return captions([[text]], Synthesizer(**{"text": "a", "font": font} | options).source)[0]


def test_captions_are_in_a_plain_font_unless_only_another_has_the_text():
    assert caption("Word", "alexbrush") == caption("Word", "oswald")
    assert np.max(caption("ཀ")) > 200


def test_a_caption_that_no_font_has_is_spelled_as_an_escape():
    assert caption("\U00013000") == caption("\\U00013000")


@pytest.mark.parametrize("text", ["a" + "\u0301" * 40, "\U00013000" * 300, "\u0301a", "a\tb", "\0"])
def test_any_cell_has_a_caption_that_fits_a_sheet(text):
    mask = caption(caption_lines({"note": text}, ["note"])[0])
    assert mask.getbbox() and mask.width < 1100 and mask.height < 60


def test_all_captions_have_one_size_of_print():
    assert caption("x").getbbox()[3] - caption("x").getbbox()[1] < 10 < caption("Xy").height < 20
    assert caption("x" * 40).width == pytest.approx(4 * caption("x" * 10).width, abs=4)


def test_values_are_short():
    row = {"text": "a\nb\nc\nd", "x": -12.3456, "y": 1234.5, "z": 0.0, "ink": Colour(1, 2, 3), "long": "é" * 500}
    lines = caption_lines(row, [*row, "absent"])
    assert lines == ["a", "b", "c …", "-12.3", "1234", "0", "1, 2, 3", "é" * 100 + "…", "–"]


def test_a_caption_is_whole_under_a_narrow_image():
    words = Image.new("L", (90, 10), 255)
    sheet = np.asarray(contact_sheet([(Image.new("RGB", (8, 8), "white"), words)] * 3))
    assert (sheet.max(axis=2) < 100).sum() == 3 * 90 * 10


def test_a_spread_takes_one_index_from_each_stretch():
    chance = random.Random(0)
    for count in [1, 2, 120, 121, 10**12, *(chance.randrange(1, 5000) for _ in range(30))]:
        shown = chance.randint(1, min(count, 120))
        for at, index in enumerate(spread(count, shown)):
            assert at * count // shown <= index < (at + 1) * count // shown


@pytest.mark.parametrize("levels", [2, 3, 4])
def test_a_spread_meets_every_level_of_a_grid(levels):
    assert {index % levels for index in spread(12 * levels * 5, 12)} == set(range(levels))


def test_preview_shows_the_columns_that_are_named(run):
    def sheet(flags):
        assert run.status(f"preview --text a --random_seed 0 --count 2 --blur 1 --rotation 1 {flags}") == 0
        return Image.open("out/preview.png").copy()

    assert sheet("--captions off").height < sheet("").height < sheet("--captions text rotation font").height
    assert sheet("--captions blur") == sheet("--captions blur_radius") != sheet("--captions rotation")
    assert "room for" not in run.out


def test_preview_suggests_a_column_and_writes_nothing(run):
    assert "Did you mean rotation?" in run.refused("preview --count 1 --captions rotaton")
    assert not Path("out").exists()


def test_preview_says_when_it_shows_fewer_than_asked(run):
    assert run.status("preview --text a --size 256 --width 300 --count 1000") == 0
    assert "room for 12 of the 1,000 images" in run.out


@pytest.mark.parametrize("em, shown_em", [(10, 10), (32, 16)])
def test_a_long_page_is_shrunk_only_while_its_print_can_be_read(tmp_path, em, shown_em):
    (tmp_path / "strip.toml").write_text('[page]\nwidth = 12\nheight = 160\nblocks = [{ kind = "line", words = 1 }]\n')
    pages = Synthesizer(template=tmp_path / "strip.toml", em_size=em, font="notosans.ttf", count=1, random_seed=0)
    page = pages[0]
    assert page.image.height >= 1600 and page_of(page.row).texts[0].em == em
    assert for_viewing(page).height == pytest.approx(page.image.height * shown_em / em, abs=1)
    assert preview_sheet(pages.source, 1, ["text"]).image.height > preview_sheet(pages.source, 1).image.height
