import math
from pathlib import Path

import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.errors import GlyphmillError
from tests.page_layout.support import lines, pages, source

PROSE = '{ kind = "paragraph", lines = "fill" }'


def sheet(keys="", blocks=PROSE, height=16):
    return (
        f"[page]\nwidth = 20\nheight = {height}\nmargin = 0\nem_size = 20\nblocks = ['own']\n"
        f"[blocks.own]\nkind = 'writing'\nmargin = 2\nblocks = [{blocks}]\n{keys}\n"
    )


def rules_of(page):
    level = [m for block in page.blocks for m in block.marks if m.points[1] == m.points[3]][-1]
    return level.points[1] + level.step[1] * np.arange(level.copies)


@pytest.mark.parametrize("ruling", ["lines", "dotted", "squares", "french"])
def test_every_line_stands_on_a_rule_of_its_own(ruling):
    blocks = f'{{ kind = "heading" }}, {{ kind = "list" }}, {PROSE}'
    for page in pages(sheet(f"ruling = '{ruling}'\ndrift = 1\nslope = 5\ncrowding = 1\ngap = 0.9", blocks), count=3):
        rules = rules_of(page)
        for own in page.texts:
            for y in (own.y, own.y - own.room * math.tan(math.radians(own.angle))):
                assert abs(rules - y).min() < 0.25 * 1.4 * 20
        assert np.diff([own.y for own in page.texts]).min() > 0.8 * 1.4 * 20
        assert len(page.texts) > 3 and rules.max() < page.height


def test_lines_slope_and_crowd_toward_the_edge_and_the_foot():
    (even,), (crowded,) = (pages(sheet(f"slope = 2\ncrowding = {share}", height=40)) for share in (0, 1))
    assert {own.angle for own in crowded.texts} == {2}
    assert np.ptp(np.diff([own.y for own in even.texts])) < 0.05
    pitches = np.diff([own.y for own in crowded.texts])
    assert pitches[-1] < 0.87 * pitches[0] and crowded.texts[-1].em < 0.87 * crowded.texts[0].em
    assert not any("hand_crowding" in own.cells for own in even.texts)
    assert any(own.cells.get("hand_crowding", 0) > 0 for own in crowded.texts)
    assert max(own.x + own.room for own in even.texts) < max(own.x + own.room for own in crowded.texts) < 400


def test_right_to_left_lines_crowd_on_the_left():
    (page,) = pages(sheet("crowding = 1", height=40), language="ar")
    assert {np.sign(own.cells["hand_crowding"]) for own in page.texts if "hand_crowding" in own.cells} == {-1}


@pytest.mark.parametrize("hand", [{"hand_width": 0.6}, {"hand_width": 1.8, "hand_ascenders": 2}])
def test_any_hand_fills_its_lines_and_is_as_high_as_asked(hand):
    Path("page.toml").write_text(sheet("fullness = 0.8"))
    sample = Synthesizer(template="page.toml", font="notosans.ttf", random_seed=0, output_boxes=True, **hand)[0]
    sizes = np.array([np.ptp(line["polygon"], axis=0) for line in sample.boxes["lines"]])
    assert np.median(sizes[:, 0]) > 0.75 * 320 and sizes[:, 0].max() < 325
    assert np.median(sizes[:, 1]) == pytest.approx(0.8 * 1.4 * 20, rel=0.2)


def test_a_block_holds_its_lines():
    (page,) = pages(sheet("slope = -3\ndrift = 1", '{ kind = "paragraph", lines = 2, repeat = 3 }'))
    for own in page.texts:
        left, top, right, bottom = page.blocks[own.block].box
        assert left - 0.1 <= own.x < right and top < own.y < bottom and bottom - top < 4 * 1.4 * 20


def test_the_users_text_is_written_whole_or_refused():
    template, text = sheet("drift = 1", '{ kind = "paragraph", field = "note" }'), " ".join(["some words"] * 12)
    assert " ".join(lines(pages(template, [{"note": text}])[0])) == text
    with pytest.raises(GlyphmillError, match="does not fit"):
        pages(template, [{"note": " ".join([text] * 10)}])


def test_a_writing_needs_a_height():
    with pytest.raises(GlyphmillError, match=r"blocks\.own: a writing needs a height"):
        source(sheet().replace("height = 16\n", "")).rows([0])


@pytest.mark.parametrize("way", [1, -1])
def test_crowding_narrows_one_end_and_leaves_the_other(way):
    options = {"text": "n" * 20, "font": "notosans.ttf", "em_size": 30, "size": 60, "width": 500, "output_boxes": True}
    plain, crowded = (
        np.array(
            [np.ptp(own["polygon"], axis=0) for own in Synthesizer(**options, hand_crowding=c)[0].boxes["clusters"]]
        )
        for c in (0, 0.3 * way)
    )
    shares = (crowded / plain)[::way]
    assert shares[:10, 0] == pytest.approx(1, abs=0.08) and shares[-1, 0] == pytest.approx(0.72, abs=0.08)


def test_the_preset_has_one_writer_for_a_page_and_draws_again():
    notes = Synthesizer(preset="notes", template_part="slip", random_seed=2, output_boxes=True)
    sample = notes[0]
    assert sample.row["pen_width"] and sample.row["writer"] is not None
    assert [line["text"] for line in sample.boxes["lines"]] == sample.row["text"].split("\n")
    assert np.array_equal(notes.render(sample.row).image, sample.image)


def written(text, **options):
    """The line under test, below one that any pen can write."""
    template = f'[page]\nwidth = 30\nem_size = 16\nblocks = [{{ text = "on" }}, {{ text = "{text}" }}]\n'
    samples = source(template, **{"pen_width": 0.1} | options)
    return samples.generator.samples(samples.rows([0]), lambda *_: None)[0], samples.generator


def test_a_line_that_no_easing_makes_clear_stays_in_the_writers_hand_and_is_ignored():
    sample, generator = written("823.71", hand_width=1.3, hand_slant=0.3)  # The flag of this 1 makes it a 7.
    clear, doubted = sample.row["page_texts"]
    assert not clear.ignore and doubted.ignore and not doubted.cells
    assert [line.get("ignore") for line in sample.boxes["lines"]] == [None, True]
    (again,) = generator.samples([sample.row])
    assert again.boxes == sample.boxes and again.image == sample.image


def test_on_a_page_a_wandering_line_is_steadied_and_keeps_its_pen():
    text = "the high hill held by the light half of the kingly youth"
    _, line = written(text, hand_baseline=0.4, hand_warp=0.02)[0].row["page_texts"]
    assert line.cells["hand_baseline"] < 0.4 and "pen_width" not in line.cells and not line.ignore
    alone = Synthesizer(text=text, font="notosans.ttf", pen_width=0.1, hand_baseline=0.4, hand_warp=0.02, random_seed=0)
    assert alone[0].row["hand_baseline"] == 0.4


def test_an_ideograph_with_no_centre_line_does_not_take_the_pen_from_its_line():
    _, line = written("日本のことば", language="ja", pattern="date", pen_width=0.07)[0].row["page_texts"]
    assert "pen_width" not in line.cells and line.cells["spans"] == '[{"start": 1, "end": 2, "styles": "print"}]'
