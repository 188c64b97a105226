import os
import pickle
import subprocess
import sys

import pytest

from glyphmill.errors import GlyphmillError
from tests.page_layout.support import pages, source
from tests.support import ROOT

SHEET = "[page]\nwidth = 20\n%s\nblocks = [{kind = 'paragraph', lines = [2, 6]}]"


def test_a_page_depends_on_the_seed_and_its_index_alone():
    made = source("showcase", language="en", styles={"bold": 0.3})
    rows = made.rows(range(4))
    assert (
        pickle.loads(pickle.dumps(source("showcase", language="en", styles={"bold": 0.3}))).rows([3, 1]) == rows[:0:-2]
    )
    assert len({row["text"] for row in [*rows, *made.variant("other").rows([0])]}) == 5


def test_a_page_does_not_depend_on_the_order_of_sets():
    code = "from tests.page_layout.support import *; print(ascii(source('showcase', language='en').rows([0, 1])))"
    printed = {
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(printed) == 1


@pytest.mark.parametrize(
    ("shape", "options", "size"),
    [
        ("aspect = 1.5", {}, (480, 720)),
        ("aspect = 1.5", {"em_size": 10}, (200, 300)),
        ("aspect = 1.5", {"width": 300}, (300, 450)),
        ("aspect = 1.5", {"size": 300}, (200, 300)),
        ("aspect = 1.5", {"preset": "document"}, (480, 720)),
        ("", {"size": 200, "width": 400}, (400, 200)),
    ],
)
def test_one_flag_sets_the_resolution(shape, options, size):
    (page,) = pages(SHEET % shape, **options)
    assert (page.width, page.height) == size


def test_a_sheet_with_no_height_grows_with_its_lines():
    made = pages(SHEET % "", count=8)
    assert len({len(page.texts) for page in made}) > 2
    assert all(page.height == pytest.approx(24 * (4 + 1.25 * len(page.texts)), abs=3) for page in made)
    assert {page.height for page in pages(SHEET % "", count=8, size=200)} == {200}


def test_the_pages_of_a_grid_differ_in_its_flags_alone():
    rows = source(SHEET % "", grid=["rotation"], rotation="choice(0,1)", count=2).rows(range(4))
    assert [row["rotation"] for row in rows] == [0, 1, 0, 1]
    assert rows[0]["page_texts"] == rows[1]["page_texts"] != rows[2]["page_texts"] == rows[3]["page_texts"]


def test_a_pages_flags_can_be_tied():
    options = {"rotation": "choice(0,1)", "jpeg": "choice(30,90)", "tie": {"jpeg": "rotation"}}
    assert {(row["rotation"], row["jpeg"]) for row in source(SHEET % "", **options).rows(range(12))} == {
        (0, 30),
        (1, 90),
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 48}, "too few to read"),
        ({"label_order": "visual"}, "cannot go with --template"),
        ({"fonts_per_text": 3}, "cannot go with --template"),
        ({"grid": ["text"], "text": ["a", "b"]}, "text cannot be in a --grid"),
    ],
)
def test_what_cannot_make_a_page_is_refused(options, message):
    with pytest.raises(GlyphmillError, match=message):
        source(SHEET % "aspect = 1", **options)


def test_a_few_trials_have_every_alternative():
    chances = dict.fromkeys(["jpeg", "sensor_noise"], 0.1)
    options = {"rotation": "steps(-2,2,5)", "jpeg": 50, "sensor_noise": 2, "chance": chances}
    trials = source(SHEET % "", background=["plain_white", "image"], **options).trials()
    assert len(trials) <= 5
    assert {own.row["rotation"] for own in trials} == {-2, 2}
    assert {own.row["jpeg"] for own in trials} == {None, 50}
    assert any(own.row.get("background_image_crop_x") is not None for own in trials)
