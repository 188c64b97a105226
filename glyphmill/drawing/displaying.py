"""One sample as a notebook shows it."""

import base64
import html
import io

from PIL import Image

from glyphmill.drawing.enlarging import CELL_HEIGHT, SHEET_WIDTH, for_viewing
from glyphmill.drawing.sample import Sample
from glyphmill.page import is_page
from glyphmill.sampling.cells import as_text
from glyphmill.values import drawn_text

_HEIGHT, _LARGEST, _LONGEST_CELL = 2 * CELL_HEIGHT, (SHEET_WIDTH, 1400), 300
# Notebooks typeset what stands between two dollar signs, except inside <pre> and <code>.
_FIGURE = """\
<div><img src="data:image/{format};base64,{data}" alt="" style="max-width: 100%; border: 1px solid #8886">
{label}<details><summary style="cursor: pointer">{summary}</summary>
{long_label}<table>{cells}</table></details></div>"""
_LABEL = '<pre dir="auto" style="width: fit-content; margin: 4px 0; font-size: {size}; white-space: pre-wrap">{}</pre>'
_CELL = '<tr><th><code>{}</code></th><td style="text-align: left"><code dir="auto">{}</code></td></tr>'


def notebook_png(picture: Image.Image) -> bytes:
    """No larger than a notebook's column, since the notebook's file keeps it."""
    picture = picture.copy()
    picture.thumbnail(_LARGEST, Image.Resampling.LANCZOS)
    return _encoded(picture, "png")


def sample_png(sample: Sample) -> bytes:
    return notebook_png(for_viewing(sample, height=_HEIGHT))


def sample_html(sample: Sample) -> str:
    """The row is folded away, and so is the text of a page."""
    format = "jpeg" if (of_a_page := is_page(sample.row)) else "png"  # The grain of paper makes a PNG large.
    label = _LABEL.format(html.escape(drawn_text(sample.row)), size="1em" if of_a_page else "1.5em")
    cells = {name: _cut(cell) for name, cell in zip(sample.row, map(as_text, sample.row.values()), strict=True) if cell}
    return _FIGURE.format(
        format=format,
        data=base64.b64encode(_encoded(for_viewing(sample, height=_HEIGHT), format)).decode(),
        label="" if of_a_page else label,
        long_label=label if of_a_page else "",
        summary=f"{sample.image.width} x {sample.image.height} pixels. Its row has {len(cells)} values.",
        cells="".join(_CELL.format(html.escape(name), html.escape(cells[name])) for name in sorted(cells)),
    )


def _cut(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…"


def _encoded(picture: Image.Image, format: str) -> bytes:
    picture.save(file := io.BytesIO(), format, quality=85)
    return file.getvalue()
