"""Which characters and fonts a dataset holds, and which font drew which character."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from glyphmill.dataset.columns import font_spans
from glyphmill.page import is_page
from glyphmill.text.unicode import script_name, script_of
from glyphmill.values import shows_no_font

PAGE_FONTS = "fonts_of_texts"  # In a report, this column stands in for the long cells of a page.


def with_page_fonts(row: dict[str, str]) -> dict[str, str]:
    return row | {PAGE_FONTS: " ".join(sorted({span.file for span in font_spans(row)} if is_page(row) else ()))}


class Coverage:
    def __init__(self, label: str) -> None:
        """`label` is the column of the texts in logical order."""
        self._label = label
        self.occurrences, self.images = Counter[str](), Counter[str]()
        self._families: dict[str, str] = {}
        self._columns: dict[str, str] = {}  # one that names each of the other fonts
        self._bits: dict[str, int] = {}  # one for each font file
        self._fonts_of: dict[str, int] = defaultdict(int)  # by character, the sum of its fonts' bits

    def add(self, rows: Sequence[Mapping[str, str]]) -> None:
        drawn = defaultdict(list)
        for row in rows:
            if row.get("font_file") and shows_no_font(row):
                self.occurrences.update(row[self._label])
                continue
            self._families[own := row.get("font_file", "")] = row.get("family_name", "")
            shares = _by_font(row[self._label], own, row)
            self.images.update(shares.keys())
            for font, text in shares.items():
                drawn[font].append(text)
                if font != own and font not in self._columns:
                    naming = (name for name in (PAGE_FONTS, "spans") if font in row.get(name, ""))
                    self._columns[font] = next(naming, "fallback_fonts")
        for font, texts in drawn.items():
            bit = self._bits.setdefault(font, 1 << len(self._bits))
            self.occurrences.update(joined := "".join(texts))
            for character in set(joined):
                self._fonts_of[character] |= bit

    def characters(self) -> list[tuple[str, list[tuple[str, int, int]]]]:
        """By script: each character, how often it occurs, and in how many fonts."""
        scripts = defaultdict(list)
        for character, count in sorted(self.occurrences.items()):
            script = script_name(script_of(character))
            scripts[script].append((character, count, self._fonts_of[character].bit_count()))
        return sorted(scripts.items(), key=lambda script: -sum(count for _, count, _ in script[1]))

    def fonts(self) -> list[dict[str, Any]]:
        alike = Counter(self._fonts_of.values())
        return [
            {
                "file": font,
                "family": self._families.get(font, ""),
                "column": "font_file" if font in self._families else self._columns[font],
                "images": images,
                "characters": sum(count for bits, count in alike.items() if bits & self._bits[font]),
            }
            for font, images in self.images.most_common()
        ]


def _by_font(text: str, own: str, row: Mapping[str, str]) -> dict[str, str]:
    shares, start = defaultdict[str, str](str), 0
    for span in font_spans(row):
        shares[own] += text[start : span.start]
        shares[span.file] += text[span.start : span.end]
        start = span.end
    shares[own] += text[start:]
    return shares
