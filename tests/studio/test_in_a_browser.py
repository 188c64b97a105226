"""The studio as people use it. These run where Chromium is on the PATH."""

import re
import sys
from pathlib import Path

import pytest

from glyphmill import Synthesizer
from tests.studio.support import file_in, running

pytest.importorskip("waitress")
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=120_000)  # Other tests may have the cores.
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT")

LABEL = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    crops = tmp_path_factory.mktemp("crops")
    Synthesizer(text="real", size=100, font="oswald.ttf", random_seed=0)[0].image.save(crops / f"{LABEL}.png")
    flags = ["--text", "mill", LABEL, "--count", "4", "--shear_x", "0.2", "--chance", "shear_x=0.5", "-rsd", "1"]
    with running(*flags, "--size", "160", "--crops", str(crops)) as (_, printed):
        yield printed


@pytest.fixture
def page(browser, address):
    """It may open no alert, log no error and ask nothing of another address."""
    page, events = browser.new_page(permissions=["clipboard-read", "clipboard-write"]), []
    page.set_default_timeout(120_000)
    for event in ("dialog", "pageerror", "console"):
        page.on(event, lambda what: events.append(what))
    page.on("request", lambda request: request.url.startswith(address) or events.append(request))
    page.goto(address)
    expect(page.locator("#command")).to_contain_text("--random_seed 1")
    yield page
    page.close()
    assert not events


def sheet_once(page, words, is_there=True):
    """The files on the sheet, when the command has these words."""
    command = expect(page.locator("#command"))
    command.to_contain_text(words) if is_there else command.not_to_contain_text(words)
    expect(page.locator("#sheet")).to_have_attribute("aria-busy", "false")
    return list(map(file_in, page.locator("#sheet img").evaluate_all("images => images.map(own => own.src)")))


def test_a_change_shows_and_the_saved_recipe_gives_the_same_bytes(page, run):
    before = sheet_once(page, "--count 4")
    page.keyboard.press("/")
    page.keyboard.insert_text("rotate")
    control = page.locator("#found [data-option=rotation]")
    expect(control).to_be_visible()
    control.get_by_role("switch").press("Space")
    turned = sheet_once(page, "--rotation 30")
    expect(control.locator("img")).to_have_attribute("alt", "Example: --rotation 30")
    (end := control.get_by_role("slider").first).press("ArrowLeft")
    after = sheet_once(page, "--rotation 29 30")
    expect(end).to_be_focused()
    assert len(before) == 4 and before != turned != after

    with page.expect_download() as download:
        page.get_by_role("button", name="Save the TOML").click()
    download.value.save_as("saved.toml")
    assert run("--config saved.toml").image_bytes() == after
    page.get_by_role("button", name="Copy the command").click()
    expect(page.get_by_role("button", name="Copy the command")).to_have_text("Copied")
    assert run(page.evaluate("navigator.clipboard.readText()").removeprefix("glyphmill ")).image_bytes() == after
    assert Path("saved.toml").read_text() == page.text_content("#toml")

    control.get_by_role("switch").uncheck()
    assert sheet_once(page, "--rotation", is_there=False) == before
    page.get_by_role("button", name="New seed").click()
    expect(page.locator("#command")).not_to_have_text(re.compile("--random_seed 1$"))


def test_a_bad_value_keeps_the_sheet_and_survives_reload_and_back(page):
    before, control = sheet_once(page, "--shear_x 0.2"), page.locator("#in-use [data-option=shear_x]")
    (field := control.get_by_role("textbox", name="shear_x", exact=True)).fill("normal(0,")
    for _ in range(2):
        expect(control.locator(".error")).to_contain_text("--shear_x: 'normal(0,' is not a number")
        expect(field).to_have_value("normal(0,")
        assert sheet_once(page, "--shear_x 0.2") == before
        page.reload()
    field.fill("-0.4")
    assert sheet_once(page, "--shear_x -0.4 --size 160 --chance shear_x=0.5") != before
    page.go_back()
    expect(field).to_have_value("normal(0,")
    page.go_back()
    assert sheet_once(page, "--shear_x 0.2") == before
    expect(page.locator(".error")).to_have_count(0)


def test_an_image_opens_by_keyboard_and_labels_stay_text(page):
    sheet_once(page, "--count 4")
    assert page.locator("#sheet bdi").all_text_contents() == ["mill", LABEL] * 2
    expect(page.locator("#crops bdi")).to_have_text(f"{LABEL}.png")
    heights = [page.locator(own).first.bounding_box()["height"] for own in ("#sheet img", "#crops canvas")]
    assert heights[0] == pytest.approx(heights[1], abs=1)
    page.get_by_role("button", name="Skip to the sheet").press("Enter")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    for is_reloaded in (False, True):
        expect(page.locator("#row tr").first).to_have_text(f"text{LABEL}")
        expect(page.locator("figcaption")).to_have_text(["layout", "outline", "frame", "ink", "paint", "image", "mask"])
        expect(page.locator("#large .words polygon")).to_have_count(3)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_be_hidden()
        if not is_reloaded:
            expect(page.locator("#sheet button").nth(1)).to_be_focused()
            expect(page).not_to_have_url(re.compile("image=1"))
            page.go_back()
            page.reload()


def test_one_kind_of_a_preset_in_a_narrow_window(page):
    page.set_viewport_size({"width": 400, "height": 700})
    page.get_by_role("button", name="Reset", exact=True).click()
    page.get_by_label("Preset").first.select_option("handwriting")
    control = page.locator("#in-use [data-option=blur]")
    expect(control).to_contain_text("differs by kind")
    page.locator("#kind").select_option(label="longhand")
    expect(control.get_by_role("textbox", name="blur", exact=True)).to_have_value("0.3 0.9")
    control.get_by_role("textbox", name="blur", exact=True).fill("1")
    expect(page.locator("#command")).to_contain_text("--kind_shares longhand=1 --blur 1 --chance blur=0.7")
    expect(control).to_contain_text("Only 70% of the images get this.")
    for part in ("#kind", "#search", "#sheet img >> nth=0", "#command", "#save"):
        expect(page.locator(part)).to_be_in_viewport()
    assert page.evaluate("[...document.querySelectorAll('html, #options')].every(o => o.scrollWidth <= 400)")
