"""The report and the font audit's page as people use them. These run where Chromium is on the PATH."""

from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import pytest

from glyphmill.cli.main import main
from glyphmill.font_library.loading import load_fonts
from tests.font_builder import build, disguised, honest, save
from tests.support import Dataset

LABELS = ["<script>alert(1)</script>", "</script><img src=x onerror=alert(1)>", "<!--", "007", "7", "A", "a", "שלום"]
PHONE = {"width": 375, "height": 667}


@pytest.fixture
def page(browser):
    """It may open no dialog, log no error and ask for no other file."""
    page, events = browser.new_page(), []
    page.set_default_timeout(120_000)  # Other tests may have the cores.
    for event in ("dialog", "pageerror", "console"):
        page.on(event, lambda what: events.append(what))
    page.on("request", lambda request: None if request.is_navigation_request() else events.append(request))
    yield page
    page.close()
    assert not events


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "secret's place #1"
    flags = "-c 300 -rsd 0 -p 1 --rotation -20 20 --chance rotation=0.7 --background random_plain_color"
    place = ["--output_dir", str(folder), "--output_subdir", "<b>set"]
    assert main(["--text", *LABELS, *flags.split(), "--output_boxes", *place]) == 0
    assert main(["report", str(folder / "<b>set")]) == 0
    return Dataset(folder / "<b>set")


@pytest.fixture
def report(page, dataset):
    page.goto(Path(f"{dataset.folder}.html").as_uri())
    return page


def shows(report, rows):
    labels = [row["text"] for row in rows]
    assert labels and report.locator("#grid .card > bdi").all_text_contents() == labels[:240]
    assert f"{len(labels)} image" in report.text_content("#matches")


def fill(report, column, test, value):
    report.select_option("#column", column)
    report.select_option("#test", test)
    report.fill("#value", value)


def add(report, *wanted):
    fill(report, *wanted)
    report.press("#value", "Enter")


def angle(row):
    return float(row["rotation"] or 0)


def test_pages_sorting_boxes_and_details(report, dataset):
    assert report.text_content("h1") == "<b>set"
    shows(report, dataset.rows)
    assert report.evaluate("[...document.images].every((image) => image.naturalHeight === 32)")
    report.click("#next")
    assert report.locator("#grid .card > bdi").all_text_contents() == dataset.column("text")[240:]
    report.select_option("#sort", "rotation")
    report.check("#descending")
    shows(report, rows := sorted(dataset.rows, key=lambda row: -angle(row)))
    add(report, "text", "is", "007")
    shows(report, sevens := [row for row in rows if row["text"] == "007"])
    assert report.locator("#grid polygon").count() == len(sevens)
    report.check("#show-clusters")
    assert report.locator("#grid polygon.clusters").count() == 3 * len(sevens)
    report.locator(".card").first.click()
    assert sevens[0]["noise_seed"] in report.locator("#details dd").all_text_contents()


def test_filters(report, dataset):
    for wanted, holds in [
        (("rotation", "<", "5"), lambda row: angle(row) < 5),
        (("rotation", ">", "0"), lambda row: angle(row) > 0),
        (("rotation", "≤", "0"), lambda row: angle(row) <= 0),
        (("rotation", "is", "0"), lambda row: not row["rotation"]),
        (("rotation", "is not empty", ""), lambda row: row["rotation"]),
        (("family_name", "contains", "noto"), lambda row: "Noto" in row["family_name"]),
    ]:
        add(report, *wanted)
        shows(report, list(filter(holds, dataset.rows)))
        report.click("#filters button")


def test_no_empty_or_senseless_filter_is_added(report):
    for value, hint in (("", "Type a value"), (" ", "not a number"), ("5,5", "with a point: 5.5")):
        add(report, "rotation", "≥", value)
        assert hint in report.text_content("#hint")
    fill(report, "rotation", "≥", "-5")
    report.dblclick("#add")
    assert report.locator("#filters button").all_text_contents() == ["rotation ≥ -5 ×"]
    assert report.text_content("#hint") == ""


def test_filters_survive_a_reload(report, dataset):
    add(report, "text", "contains", "</SCRIPT>")
    add(report, "rotation", "<", "5")
    report.click("nav a[href='#fonts']")
    report.reload()
    shows(report, [row for row in dataset.rows if "script" in row["text"] and angle(row) < 5])
    report.goto(report.url.partition("?")[0] + "?column=gone&test=is&value=1&column=text&test=constructor")
    shows(report, dataset.rows)


def test_every_bar_and_character_shows_what_it_counts(report, dataset):
    clicked = report.locator("#histograms button").evaluate_all(
        "(bars) => bars.map((bar) => (bar.click(), [bar.title, document.getElementById('matches').textContent]))"
    )
    assert {"rotation", "label_length", "background_color", "text"} <= {title.split()[0] for title, _ in clicked}
    assert [title.rpartition(": ")[2] for title, _ in clicked] == [found.rpartition("of ")[2] for _, found in clicked]
    report.click("#scripts button[title^='U+0041']")
    shows(report, [row for row in dataset.rows if row["text"] == "A"])


def test_the_keyboard(report, dataset):
    def stop():
        report.keyboard.press("Tab")
        return report.evaluate("document.activeElement.closest('[id]')?.id")

    stops = [stop() for _ in range(30)]
    stops = stops[stops.index("column") : stops.index("font-rows") + 1]
    assert stops[-5:] == ["next", "grid", "histograms", "scripts", "font-rows"] and len(stops) <= 16
    report.locator(".card").first.focus()
    for key in ("ArrowDown", "ArrowUp", "End", "ArrowLeft", "Enter"):
        report.keyboard.press(key)
    assert dataset.rows[238]["noise_seed"] in report.locator("#details dd").all_text_contents()


def test_the_commands_run_as_pasted_and_the_file_tells_no_folder(report, dataset, run):
    assert "secret" not in Path(f"{dataset.folder}.html").read_text("utf-8")
    for command in report.locator("#commands pre").all_text_contents():
        assert run.status(f"{command.removeprefix('glyphmill ')} -p 1") == 0, run.err
    assert [Dataset(made).image_bytes() for made in Path("out").iterdir()] == [dataset.image_bytes()] * 2


def test_the_report_on_a_phone(report):
    report.set_viewport_size(PHONE)
    add(report, "text", "is not", LABELS[1] * 3)
    assert report.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert report.locator("#matches").bounding_box()["y"] < report.locator("#grid").bounding_box()["y"]
    assert report.locator(".scrolls").evaluate("(fonts) => fonts.scrollWidth <= fonts.clientWidth")


def test_the_audit_on_a_phone_and_its_lines_pasted(page, tmp_path):
    folder = tmp_path / "a folder with a long name" / ("deep" * 20)
    folder.mkdir(parents=True)
    caps, plain = folder / "<b>caps.ttf", folder / "plain.ttf"
    save(caps, build(honest() | disguised(ascii_lowercase, ascii_uppercase), "Caps"))
    save(plain, honest())
    assert main(["fonts", "audit", str(folder), "--output", str(tmp_path / "audit.html")]) == 0
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "audit.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    faulty, good = page.locator("section").all()
    assert str(caps) in faulty.inner_text()
    assert faulty.locator(".reason").first.bounding_box()["width"] > 300
    sizes = page.locator("img").evaluate_all("(all) => all.map((image) => [image.height, image.naturalHeight])")
    assert len(sizes) > 2 and all(shown >= 0.9 * natural > 10 for shown, natural in sizes)

    blocks = []
    for block in (faulty.locator("pre").first, good.locator("pre").last):
        block.click()
        blocks.append(page.evaluate("getSelection().toString()"))
    Path(faulty.locator(".verdicts").text_content()).write_text("\n".join(blocks), "utf-8")
    with pytest.warns(match="plain.ttf"):
        (font,) = load_fonts([caps, plain])
    assert (font.file.path, font.findings) == (caps, ())


def test_scores_and_failures(page, dataset, tmp_path):
    hostile = "</script><img src=x onerror=alert(2)>"
    wrong = [row for row in dataset.rows if angle(row) > 8]
    lines = (f"{row['image_name']}\t{hostile if row in wrong else row['text']}\n" for row in dataset.rows)
    (guesses := tmp_path / "guesses.tsv").write_text("".join(lines), encoding="utf-8")
    path = tmp_path / "scored.html"
    assert main(["report", str(dataset.folder), "--predictions", str(guesses), "--output", str(path)]) == 0
    page.goto(path.as_uri())
    assert page.text_content("#totals b") == f"{100 - len(wrong) / 3:.2f}%"
    captions = [text for row in wrong for text in (row["text"], hostile)]
    assert page.locator("#failed .card > bdi").all_text_contents() == captions
    plot = page.locator("#main-plots > div").first
    assert plot.locator("h3 bdi").text_content() == "rotation"
    heights = plot.locator("circle.accuracy").evaluate_all("(all) => all.map((dot) => dot.cy.baseVal.value)")
    assert heights == sorted(heights) and heights[0] < heights[-1]
    (last := plot.locator(".plot button").last).click()
    assert last.get_attribute("title").endswith(f", {page.text_content('#matches')}")
    page.click("#all-failures")
    assert page.locator("#grid .card > bdi").all_text_contents() == captions
    page.locator("#reading-plots .more").last.click()
    assert page.locator("#reading-plots > div").last.locator(".named").count() > 13
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
