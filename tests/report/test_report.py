"""The report's data and markup. `test_pages_in_a_browser.py` tries the page in a browser."""

import base64
import hashlib
import io
import json
import shlex
import shutil
from collections import Counter
from decimal import Decimal
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.report import grid
from glyphmill.report.histograms import MOST_VALUES, Histogram
from tests.exporting.support import AWKWARD, write
from tests.support import FONTS, Dataset, tree


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags, self.scripts = Path(path).read_text("utf-8"), [], []
        self.feed(self.text)
        self.data = json.loads(self.scripts[0])
        self.columns = {column["name"]: column for column in self.data["columns"]}

    def shown(self, name):
        return [image["cells"][list(self.columns).index(name)] for image in self.data["images"]]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        if self.cdata_elem == "script":
            self.scripts.append(text)


def report(run, folder, flags=""):
    before = tree(folder)
    assert run.status(f"report {shlex.quote(str(folder))} {flags}") == 0, run.err
    assert tree(folder) == before
    return Page(f"{folder}.html")


def picture(image):
    return base64.b64decode(image["image"].partition(",")[2])


def test_labels_and_names_stay_text(run):
    dataset = Dataset(write("out", "<img src=x>", text=AWKWARD, output_boxes=True))
    page = report(run, dataset.folder)
    assert page.tags == report(run, run("-c 1").folder).tags
    assert not any("src" in own or own.get("href", "#")[0] != "#" for _, own in page.tags)
    assert [image["cells"][:-1] for image in page.data["images"]] == [list(row.values()) for row in dataset.rows]
    assert list(map(picture, page.data["images"])) == dataset.image_bytes()
    assert len(page.data["images"][AWKWARD.index("ab\ncd")]["boxes"]["lines"]) == 2
    assert f"script-src 'sha256-{base64.b64encode(hashlib.sha256(page.scripts[1].encode()).digest()).decode()}'" in (
        page.text
    )


def test_a_sample_is_shown_and_everything_is_counted(run, monkeypatch):
    dataset = run("--dict ascii_digits -c 30 --equal_char --rotation -30 30 -s 16 -rsd 0")
    page = report(run, dataset.folder, "--count 60")
    assert (page.data["count"], len(page.data["images"])) == (300, 60)
    assert {int(row) // 100 for row in page.shown("row")} == {0, 1, 2}
    assert page.columns["text"]["values"] == [[digit, 30] for digit in "0123456789"]
    angles = np.array(dataset.column("rotation"), float)
    assert page.columns["rotation"]["bars"]["counts"] == np.histogram(angles, range(-30, 31, 2))[0].tolist()
    assert {font["file"]: font["images"] for font in page.data["fonts"]} == Counter(dataset.column("font_file"))
    pairs = set(zip(dataset.column("text"), dataset.column("font_file"), strict=True))
    assert page.data["characters"] == [["Common", [[d, 30, sum(t == d for t, _ in pairs)] for d in "0123456789"]]]
    assert {f["file"]: f["characters"] for f in page.data["fonts"]} == Counter(font for _, font in pairs)

    monkeypatch.setattr(grid, "MOST_BYTES", 40_000)
    page = report(run, dataset.folder)
    assert 35_000 < len(json.dumps(page.data["images"])) < 40_100
    assert {int(row) // 100 for row in page.shown("row")} == {0, 1, 2}


def test_a_large_image_is_reduced_under_its_own_boxes(run):
    (image,) = report(run, run("--text ab -c 1 --size 800 --width 1000 -e tiff").folder).data["images"]
    assert (image["size"], Image.open(io.BytesIO(picture(image))).size) == ([1000, 800], (500, 400))


@pytest.mark.parametrize("seed", range(20))
def test_bars_agree_with_decimal_arithmetic(seed):
    chooser = np.random.default_rng(seed)
    scale, digits = Decimal(10) ** int(chooser.integers(-5, 6)), int(chooser.integers(1, 5))
    whole = chooser.integers(10**digits, size=300) + chooser.integers(-(10**digits), 10**digits)
    values = sorted((scale * int(number) for number in whole), key=abs)  # so that the bins have to grow
    histogram = Histogram("x")
    for first in range(0, 300, 7):
        histogram.add(["", *map(str, values[first : first + 7])])
    bars = histogram.described()["bars"]
    start, second = (Decimal(str(edge)) for edge in bars["edges"][:2])
    step = second - start
    wanted = Counter(int((value - start) / step) for value in values)
    assert bars["counts"] == [wanted[bar] for bar in range(max(wanted) + 1)]
    assert min(values) >= start and 8 <= len(bars["counts"]) <= 40


def test_columns_that_are_no_numbers():
    def described(cells, **kind):
        histogram = Histogram("x", **kind)
        histogram.add(cells)
        return histogram.described()

    assert described(["007", "7", "7"], is_text=True)["values"] == [("7", 2), ("007", 1)]
    assert described(["1", "nan"])["values"] == [("1", 1), ("nan", 1)]
    assert described([f"({level}, {level}, {level})" for level in range(20)])["bars"]["counts"] == [1] * 20
    assert described([f"x{number}" for number in range(MOST_VALUES + 1)]).keys().isdisjoint({"values", "bars"})


def test_licences_of_all_fonts_used_and_no_folder_of_the_users(run, tmp_path):
    from fontTools.ttLib import TTFont

    secret = tmp_path / "secret-project"
    secret.mkdir()
    font = TTFont(FONTS / "notosansgeorgian.ttf")
    for entry in (13, 14):
        font["name"].removeNames(nameID=entry)
    font.save(secret / "mine.ttf")
    (secret / "words.txt").write_text("กกก ა\n", "utf-8")
    dataset = run(f"--dict {secret}/words.txt --font {FONTS}/notosansthai.ttf {secret}/mine.ttf -c 1")

    def licences():
        return {font["file"]: font["licence"] for font in report(run, dataset.folder).data["fonts"]}

    assert licences() == {"notosansthai.ttf": "OFL-1.1", "mine.ttf": ""}
    (secret / "LICENSE.txt").write_text("Apache License, Version 2.0")
    assert licences()["mine.ttf"] == "Apache-2.0"
    page = report(run, dataset.folder)
    assert "secret-project" not in page.text and tmp_path.name not in page.text
    assert "--dict FOLDER/words.txt --font notosansthai.ttf FOLDER/mine.ttf" in page.data["commands"][0]["command"]
    assert [entry["runs"] for entry in page.data["commands"]] == [False, True]
    shutil.rmtree(secret)
    assert licences()["mine.ttf"] == ""


@pytest.mark.parametrize(
    "flags",
    [
        *(f"--preset {name} --no_equal_char" for name in PRESET_NAMES),
        "--text=-x --text 'it'\"'\"'s $HOME' --stroke_fill 200,0,0 --background 0,0,0 255,255,0 -m 0.1,0,0.2,0",
        "--morph_dilation 3,1,cross -lt=-1,0.1,0,1 -om -e jpg --image_split 1,2,3 --font_weight 300 700",
        "--format lmdb",
    ],
)
def test_the_command_makes_the_dataset_again(run, flags):
    dataset = run(f"{flags} -c 3")
    command = report(run, dataset.folder).data["commands"][0]["command"].removeprefix("glyphmill ")
    assert run.status(f"{command} --output_dir again --output_subdir set1 -p 1") == 0, run.err
    assert tree("again/set1") == tree(dataset.folder)


@pytest.mark.parametrize(
    ("flags", "inside"),
    [("--text ab cd", ""), ("--dict words.txt --plugin dim.py", ""), ("--text ab -rsd 1 --shard 1/2", "shard-*")],
)
def test_the_commands_run_as_pasted_where_the_report_was_made(run, flags, inside):
    Path("words.txt").write_text("ab\ncd\n")
    Path("dim.py").write_text("def transform(image, mask):\n    return image, mask\n")
    assert run.status(f"{flags} -c 4 -p 1 --output_subdir=-my_set") == 0, run.err
    (folder,) = Path("out").glob(f"-my_set/{inside}".rstrip("/"))
    entries = report(run, folder).data["commands"]
    assert [entry["runs"] for entry in entries] == [True, True]
    for entry in entries:
        before = set(Path("out").iterdir())
        assert run.status(entry["command"].removeprefix("glyphmill ")) == 0, run.err
        (made,) = set(Path("out").iterdir()) - before
        assert pictures_in(made) == pictures_in(folder) != []


def pictures_in(folder):
    return [path.read_bytes() for path in sorted(folder.rglob("*.png"))]


def test_no_recipe_is_claimed_for_rows_that_were_changed(run):
    dataset = run("--text ab -c 2")
    turned = run("render out/set1 --set rotation=9")
    labels = dataset.folder / "label/raw_labels.csv"
    labels.write_text("".join(labels.read_text().splitlines(keepends=True)[:2]))
    assert run.status("merge out/set1 out/set2 --output_subdir both") == 0, run.err
    for folder in (dataset.folder, turned.folder, Path("out/both")):
        assert [entry["command"] for entry in report(run, folder).data["commands"]] == [f"glyphmill render {folder}"]


def test_only_an_earlier_report_is_replaced(run):
    run("-c 1")
    Path("out/set1.html").write_text("<html>mine</html>")
    assert "is not a report" in run.refused("report out/set1")
    assert "must end in .html" in run.refused("report out/set1 --output out/set1.png")
    assert "inside the dataset" in run.refused("report out/set1 --output out/set1/report.html")
    assert "no folder" in run.refused("report out/set2")
