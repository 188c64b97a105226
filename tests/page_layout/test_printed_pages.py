"""The presets `page` and `receipt`."""

import json
import shutil
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.dataset.sources.synthesis import synthesis_of
from glyphmill.page import page_of
from glyphmill.recipes.recipe import build_recipe
from tests.page_layout.support import lines, pages, source

PARTS = ("book", "article", "newspaper", "report", "letter", "typescript", "form")


def pages_of(preset, kind, count=1, **options):
    recipe = build_recipe({"preset": preset, "kind_shares": {kind: 1}, "random_seed": 0, **options})
    return [page_of(row) for row in synthesis_of(recipe).sampler.rows(range(count))]


@pytest.mark.parametrize("part", PARTS)
def test_each_layout_fills_a4_at_300_dpi(part):
    (page,) = pages_of("page", "clean", template_part=part, width=2480, size=3508)
    assert (page.width, page.height) == (2480, 3508) and len(page.texts) > 12


@pytest.mark.parametrize(("preset", "kind"), [("page", "form"), ("receipt", "thermal")])
def test_a_language_without_a_word_list_or_captions_has_its_own_letters(preset, kind):
    (page,) = pages_of(preset, kind, language="am")
    assert sum("\u1200" <= own <= "\u137f" for own in page.transcription) > 40


def test_your_own_bill_is_printed_with_nothing_made_up():
    record = {"shop": {"name": "Ada's"}, "items": [{"name": "Ink", "amount": "4.50"}], "total": "4.95"}
    record |= {"tax": "0.45", "tax_rate": "10%"}
    Path("bills.jsonl").write_text(json.dumps(record))
    for page in pages_of("receipt", "thermal", 8, records="bills.jsonl"):
        shown = {page.blocks[own.block].field for own in page.texts} - {""}
        assert shown == {"shop.name", "items.name", "items.amount", "total", "tax", "tax_rate"}
        assert {"Ada's", "Ink", "4.50"} <= set(lines(page))


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_tesseract_reads_a_clean_page(monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    sample = Synthesizer(preset="page", kind_shares={"clean": 1}, template_part="letter", random_seed=0)[0]
    sample.image.save("page.png")
    read = subprocess.run(["tesseract", "page.png", "-"], check=True, capture_output=True, text=True).stdout
    truth, guess = ("".join(own.split()) for own in (sample.row["text"], read))
    assert len(truth) > 300 and SequenceMatcher(None, truth, guess, autojunk=False).ratio() > 0.98


def test_a_vertical_page_has_an_upright_number():
    template = '[page]\nheight = 20\nblocks = [{ kind = "page_number" }]'
    (page,) = pages(template, language="ja", text="これは日本語の文です", direction="vertical")
    assert page.transcription and set(page.transcription) <= set("〇一二三四五六七八九")


def test_a_lone_narrow_sign_has_a_line_as_wide_as_a_cell_round_its_tight_word():
    made = source('[page]\nem_size = 40\nblocks = [{ text = "1" }, { text = ":" }]', output_boxes=True)
    boxes = made.generator.samples(made.rows([0]))[0].boxes
    for line, word in zip(boxes["lines"], boxes["words"], strict=True):
        outer, inner = np.array(line["polygon"]), np.array(word["polygon"])
        assert np.ptp(inner[:, 0]) < 16 and np.ptp(outer[:, 0]) == pytest.approx(24, abs=0.02)
        assert np.allclose(outer.mean(axis=0), inner.mean(axis=0), atol=0.02) and np.ptp(outer[:, 1]) > 23.9


def test_japanese_pages_warn_of_no_flag_that_the_user_did_not_give(recwarn):
    Synthesizer(preset="page", language="ja", template_part="letter", kinds=False, random_seed=0)
    assert [str(own.message) for own in recwarn if "pattern" in str(own.message)] == []
