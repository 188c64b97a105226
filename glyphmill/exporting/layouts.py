"""Formats that describe a page's regions, lines and words in a file beside its image: PAGE, ALTO and hOCR."""

import cmath
import math
import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import Any, ClassVar
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from glyphmill.exporting.lines import Box, Line, Region, regions_of, shown
from glyphmill.exporting.shapes import Polygon, Size, bounds, flat, in_whole_pixels, on_pixels
from glyphmill.exporting.writer import Item, Writer
from glyphmill.text.bidi import bidi_levels
from glyphmill.version import __version__

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PAGE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_ALTO = "http://www.loc.gov/standards/alto"
_NO_DATE = "1970-01-01T00:00:00"  # PAGE needs one, and an export is the same whenever it is made.
_PAGE_TEXTS = ("paragraph", "heading", "caption", "header", "footer", "page-number", "footnote", "marginalia")
_PAGE_FIGURES = {"table": "TableRegion", "picture": "ImageRegion", "rule": "SeparatorRegion"}
_HOCR_FIGURES = {"table": "ocr_table", "picture": "ocr_photo", "rule": "ocr_separator"}


class Layout(Writer):
    """A line that is partly hidden keeps its place and has no text, as a line that nobody has transcribed."""

    OPTIONS: ClassVar[Mapping[str, Any]] = {}
    SUFFIX = "xml"

    def needs_boxes(self, row: Mapping[str, str]) -> bool:
        return True

    def refusal(self, item: Item) -> str:
        return "it holds a character that XML cannot" if _NOT_IN_XML.search(item.label) else ""

    def add(self, item: Item, part: str) -> None:
        assert item.boxes
        name, image = self.save_image(item, part)
        path, regions = f"{part}/{name.rpartition('.')[0]}.{self.SUFFIX}", regions_of(item.row, item.boxes)
        self.write(path, self.document(name.rpartition("/")[2], (image.width, image.height), regions).encode())
        self.append(f"{part}.lst", f"{path}\n")

    def document(self, image: str, size: Size, regions: Sequence[Region]) -> str:
        raise NotImplementedError


def _child(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    child = SubElement(parent, tag, {name: str(own) for name, own in attributes.items() if own is not None})
    child.text = text
    return child


def _xml(root: Element, namespace: str, schema: str) -> str:
    root.attrib |= {"xmlns": namespace, "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance"}
    root.set("xsi:schemaLocation", f"{namespace} {schema}")
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _spelled(numbers: Sequence[float]) -> str:
    return " ".join(map(str, numbers))


class PageXml(Layout):
    def document(self, image: str, size: Size, regions: Sequence[Region]) -> str:
        root = Element("PcGts")
        about = _child(root, "Metadata")
        for tag, text in (("Creator", f"glyphmill {__version__}"), ("Created", _NO_DATE), ("LastChange", _NO_DATE)):
            _child(about, tag, text)
        page = _child(root, "Page", imageFilename=image, imageWidth=size[0], imageHeight=size[1])
        if read := [at for at, region in enumerate(regions) if region.lines]:
            order = _child(_child(page, "ReadingOrder"), "OrderedGroup", id="order")
            for index, at in enumerate(read):
                _child(order, "RegionRefIndexed", index=index, regionRef=f"r{at}")
        # Cells stand beside their table and not in it, since kraken reads no region within another.
        for at, region in enumerate(regions):
            self._region(page, region, f"r{at}", size)
        return _xml(root, _PAGE, f"{_PAGE}/pagecontent.xsd")

    def _region(self, page: Element, region: Region, name: str, size: Size) -> None:
        block, kind = region.block, region.block["kind"].replace("_", "-")
        tag = "TextRegion" if region.lines else _PAGE_FIGURES.get(kind, "GraphicRegion")
        known = kind if kind in _PAGE_TEXTS else None
        element = _child(page, tag, id=name, type=known, custom=f"structure {{type:{kind};}}")
        self._points(element, "Coords", in_whole_pixels(region.polygon, size))
        if "field" in block:
            _child(_child(element, "UserDefined"), "UserAttribute", name="field", value=block["field"])
        if "row" in block and "column" in block:
            place = {"rowIndex": block["row"], "columnIndex": block["column"]}
            spans = {"rowSpan": block.get("row_span"), "colSpan": block.get("column_span")}
            _child(_child(element, "Roles"), "TableCellRole", **place, **spans)
        for at, line in enumerate(region.lines):
            self._line(element, line, f"{name}l{at}", size)

    def _line(self, region: Element, line: Line, name: str, size: Size) -> None:
        way = "top-to-bottom" if line.is_vertical else "right-to-left" if line.is_right_to_left else "left-to-right"
        element = _child(region, "TextLine", id=name, readingDirection=way)
        self._points(element, "Coords", in_whole_pixels(line.box["polygon"], size))
        self._points(element, "Baseline", on_pixels(line.box["baseline"], size))
        if line.is_hidden:
            return
        for at, box in enumerate(line.words):
            word = _child(element, "Word", id=f"{name}w{at}")
            self._points(word, "Coords", in_whole_pixels(box["polygon"], size))
            _child(_child(word, "TextEquiv"), "Unicode", shown(box))
        _child(_child(element, "TextEquiv"), "Unicode", line.text)

    def _points(self, parent: Element, tag: str, points: Sequence[Sequence[int]]) -> None:
        _child(parent, tag, points=" ".join(f"{x},{y}" for x, y in points))


class Alto(Layout):
    def document(self, image: str, size: Size, regions: Sequence[Region]) -> str:
        root = Element("alto")
        about = _child(root, "Description")
        _child(about, "MeasurementUnit", "pixel")
        _child(_child(about, "sourceImageInformation"), "fileName", image)
        if kinds := sorted({region.block["kind"] for region in regions}):
            tags = _child(root, "Tags")
            for kind in kinds:
                _child(tags, "OtherTag", ID=f"kind_{kind}", LABEL=kind)
        whole = {"WIDTH": size[0], "HEIGHT": size[1]}
        page = _child(_child(root, "Layout"), "Page", ID="page", PHYSICAL_IMG_NR=1, **whole)
        space = _child(page, "PrintSpace", HPOS=0, VPOS=0, **whole)
        for at, region in enumerate(regions):
            kind = region.block["kind"]
            tag = "TextBlock" if region.lines else "Illustration" if kind == "picture" else "GraphicalElement"
            block = self._shape(space, tag, region.polygon, size, ID=f"r{at}", TAGREFS=f"kind_{kind}")
            for number, line in enumerate(region.lines):
                self._line(block, line, f"r{at}l{number}", size)
        for block, following in pairwise(space.iterfind("TextBlock")):
            block.set("IDNEXT", following.attrib["ID"])
        # Some versions of eScriptorium take none past 4.2, which cannot state a direction.
        version = "4-2" if root.find(".//*[@BASEDIRECTION]") is None else "4-3"
        return _xml(root, f"{_ALTO}/ns-v4#", f"{_ALTO}/v4/alto-{version}.xsd")

    def _line(self, block: Element, line: Line, name: str, size: Size) -> None:
        baseline = _spelled(flat(on_pixels(line.box["baseline"], size)))
        element = self._shape(block, "TextLine", line.box["polygon"], size, ID=name, BASELINE=baseline)
        if any(line.levels) and bidi_levels(line.text, "auto")[1] != line.is_right_to_left:
            element.set("BASEDIRECTION", "rtl" if line.is_right_to_left else "ltr")
        if line.is_hidden or not line.words:
            self._shape(element, "String", line.box["polygon"], size, CONTENT="")
            return
        for at, word in enumerate(line.words):
            if at:
                _child(element, "SP")
            self._shape(element, "String", word["polygon"], size, ID=f"{name}w{at}", CONTENT=shown(word))

    def _shape(self, parent: Element, tag: str, polygon: Polygon, size: Size, **attributes: Any) -> Element:
        left, top, right, bottom = bounds(points := in_whole_pixels(polygon, size))
        element = _child(parent, tag, **attributes, HPOS=left, VPOS=top, WIDTH=right - left, HEIGHT=bottom - top)
        _child(_child(element, "Shape"), "Polygon", POINTS=_spelled(flat(points)))
        return element


class Hocr(Layout):
    SUFFIX = "hocr"
    _HOLDS = "ocr_page ocr_carea ocr_par ocr_line ocrx_word ocr_noise ocr_image ocrp_poly ocrp_dir"

    def document(self, image: str, size: Size, regions: Sequence[Region]) -> str:
        """It is both HTML and XML, since readers take it for either."""
        page = escape(f'image "{image}"; bbox 0 0 {size[0]} {size[1]}; ppageno 0')
        lines = [
            "<!DOCTYPE html>",
            '<html xmlns="http://www.w3.org/1999/xhtml">',
            "<head>",
            '<meta http-equiv="Content-Type" content="text/html; charset=utf-8" />',
            f"<title>{image}</title>",
            f'<meta name="ocr-system" content="glyphmill {__version__}" />',
            f'<meta name="ocr-capabilities" content="{self._HOLDS} {" ".join(_HOCR_FIGURES.values())}" />',
            "</head>",
            "<body>",
            f'<div class="ocr_page" title="{page}">',
            *(self._region(region, size) for region in regions),
            "</div>",
            "</body>",
            "</html>",
        ]
        return "".join(f"{line}\n" for line in lines)

    def _region(self, region: Region, size: Size) -> str:
        title = self._title(region.polygon, size)
        if not region.lines:
            return f'<div class="{_HOCR_FIGURES.get(region.block["kind"], "ocr_image")}" title="{title}"></div>'
        lines = "".join(f"{self._line(line, size)}\n" for line in region.lines)
        return f'<div class="ocr_carea" title="{title}"><p class="ocr_par" title="{title}">\n{lines}</p></div>'

    def _line(self, line: Line, size: Size) -> str:
        title = self._title(line.box["polygon"], size)
        if line.is_hidden:
            return f'<span class="ocr_noise" title="{title}"></span>'
        words = " ".join(
            f'<span class="ocrx_word" title="{self._title(word["polygon"], size)}">{escape(shown(word))}</span>'
            for word in line.words
        )
        title += "" if line.is_vertical else self._course(line.box, size)
        way = "rtl" if line.is_right_to_left else "ltr"
        return f'<span class="ocr_line" dir="{way}" title="{title}">{words}</span>'

    def _title(self, polygon: Polygon, size: Size) -> str:
        points = in_whole_pixels(polygon, size)
        return f"bbox {_spelled(bounds(points))}; poly {_spelled(flat(points))}"

    def _course(self, line: Box, size: Size) -> str:
        """A baseline's slope, and its height at the left of the box from the bottom. A steep line gets its angle."""
        way = complex(*line["baseline"][-1]) - complex(*line["baseline"][0])
        if way.real <= abs(way.imag):
            return f"; textangle {round(-math.degrees(cmath.phase(way))) % 360}"
        left, _, _, bottom = bounds(in_whole_pixels(line["polygon"], size))
        x, y = np.subtract(line["baseline"], (left, bottom)).T
        slope, height = np.polyfit(x, y, 1)
        return f"; baseline {round(slope, 4) + 0:g} {round(height)}"
