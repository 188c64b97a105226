"""PAGE, ALTO and hOCR, read as kraken and hOCR's tools read them."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.exporting.support import AWKWARD, boxes_in, exported, write
from tests.support import Dataset


def numbers(spelled):
    return np.array(re.findall(r"-?\d+", spelled), np.int32).reshape(-1, 2)


def page_lines(root):
    regions = {own.get("id"): own for own in root.iterfind("{*}Page/{*}TextRegion")}
    for reference in root.iterfind(".//{*}RegionRefIndexed"):
        for line in regions[reference.get("regionRef")].iterfind("{*}TextLine"):
            yield line.findtext("{*}TextEquiv/{*}Unicode", ""), numbers(line.find("{*}Coords").get("points"))


def alto_lines(root):
    for line in root.iterfind("{*}Layout/{*}Page/{*}PrintSpace/{*}TextBlock/{*}TextLine"):
        text = " ".join(word.get("CONTENT") for word in line.iterfind("{*}String"))
        yield text, numbers(line.find("{*}Shape/{*}Polygon").get("POINTS"))


def hocr_lines(root):
    for line in root.iterfind(".//{*}p/{*}span"):
        assert (line.get("class") == "ocr_noise") == (len(line) == 0)
        yield "".join(line.itertext()), numbers(re.search("poly([ 0-9]+)", line.get("title"))[1])


LINES = {"pagexml": page_lines, "alto": alto_lines, "hocr": hocr_lines}


def documents(dataset, name):
    folder = exported(dataset, name, name)
    return [ElementTree.parse(folder / path).getroot() for path in (folder / "train.lst").read_text().split()]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return Dataset(write(tmp_path_factory.mktemp("awkward"), text=AWKWARD, output_boxes=True))


@pytest.mark.parametrize("name", LINES)
def test_any_label_stays_text(awkward, name):
    assert ["\n".join(text for text, _ in LINES[name](root)) for root in documents(awkward, name)] == AWKWARD


def test_a_browser_finds_no_element_in_a_label(hidden):
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed((exported(hidden, "hocr") / "train/000000000.hocr").read_text("utf-8"))
    assert "<b>" in hidden.rows[0]["text"] and tags == {"html", "head", "meta", "title", "body", "div", "p", "span"}


@pytest.mark.parametrize("name", LINES)
def test_lines_are_in_reading_order_and_a_hidden_one_has_no_text(hidden, blank, name):
    (root,), (empty,) = documents(hidden, name), [ElementTree.parse(next(exported(blank, name).glob("train/*.[xh]*")))]
    assert [text for text, _ in LINES[name](root)] == hidden.rows[0]["text"].replace("Blue ink", "").split("\n")
    assert not list(LINES[name](empty.getroot()))


@pytest.mark.parametrize("name", LINES)
def test_the_polygons_of_a_curled_page_hold_its_ink(curled, name):
    (mask,), (root,) = curled.pixels("mask_name"), documents(curled, name)
    inside = np.zeros_like(mask)
    for _, polygon in LINES[name](root):
        cv2.fillPoly(inside, [polygon], 1)
    assert mask[inside > 0].sum() > 0.999 * mask.sum() and inside.mean() < 0.2


def test_baselines_are_those_of_the_boxes(curled):
    (page,), (alto,) = documents(curled, "pagexml"), documents(curled, "alto")
    found = zip(page.iterfind(".//{*}Baseline"), alto.iterfind(".//{*}TextLine"), strict=True)
    for (one, other), line in zip(found, boxes_in(curled)[0]["lines"], strict=True):
        assert numbers(one.get("points")) == pytest.approx(np.array(line["baseline"]), abs=0.5)
        assert numbers(other.get("BASELINE")).tolist() == numbers(one.get("points")).tolist()


def test_no_point_lies_on_the_far_edge_where_kraken_would_refuse_it():
    dataset = Dataset(write("out", text=["Hg"], margins=0))
    ((_, polygon),) = page_lines(*documents(dataset, "pagexml"))
    assert (polygon.min(), *polygon.max(axis=0) + 1) == (0, *Image.open("pagexml/train/000000000.png").size)


def test_regions_have_their_kind_field_and_place_in_a_table(hidden):
    (page,), (alto,) = documents(hidden, "pagexml"), documents(hidden, "alto")
    assert len(page.findall("{*}Page/{*}TableRegion")) == 1 and page.find(".//{*}TextRegion").get("type") == "heading"
    (cell,) = (own for own in page.iterfind(".//{*}TextRegion") if own.findtext(".//{*}Unicode") == "12.00")
    assert cell.find(".//{*}TableCellRole").attrib == {"rowIndex": "2", "columnIndex": "1"}
    assert (cell.get("custom"), cell.find(".//{*}UserAttribute").get("value")) == (
        "structure {type:cell;}",
        "items.price",
    )
    labels = {tag.get("ID"): tag.get("LABEL") for tag in alto.iterfind(".//{*}OtherTag")}
    kinds = [labels[block.get("TAGREFS")] for block in alto.iterfind(".//{*}TextBlock")]
    assert kinds == ["heading", "line", *["cell"] * 6, "line"]


def test_a_direction_is_stated_where_a_reader_would_guess_another():
    dataset = Dataset(write("out", text=["אבגדהוזח USB גד", "אב"], wrap=4.5, size=96, font="frankruhllibre.ttf"))
    mixed, plain = documents(dataset, "alto")
    assert [line.get("BASEDIRECTION") for line in mixed.iterfind(".//{*}TextLine")] == [None, "rtl"]
    assert [next(iter(root.attrib.values()))[-7:] for root in (mixed, plain)] == ["4-3.xsd", "4-2.xsd"]
    lines = documents(dataset, "pagexml")[0].iterfind(".//{*}TextLine")
    assert [line.get("readingDirection") for line in lines] == ["right-to-left"] * 2


@pytest.mark.parametrize("angle", [10, 100])
def test_hocr_gives_a_line_its_baseline_or_its_angle(angle):
    dataset = Dataset(write("out", text=["minimum"], size=64, margins=0.2, rotation=angle, output_boxes=True))
    title = documents(dataset, "hocr")[0].find(".//{*}p/{*}span").get("title")
    found = {name: list(map(float, values)) for name, *values in map(str.split, title.split(";"))}
    if angle == 100:
        assert found["textangle"] == [100]
        return
    (left, _, _, bottom), line = found["bbox"], boxes_in(dataset)[0]["lines"][0]
    assert all(abs(bottom + np.polyval(found["baseline"], x - left) - y) < 1 for x, y in line["baseline"])
