"""Reading a list of URLs."""

import re
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads.urls import is_web_url
from glyphmill.system.text_files import read_text

SHIPPED_LISTS = {"google-fonts": Path(__file__).parent / "data" / "google-fonts.txt"}
LONGEST_URL = 8000  # Servers take little more, and the patterns below need quadratic time.

_COMMENT = re.compile(r"(^|\s)#.*")
_SECOND_URL = re.compile(r"[\s,;]\W*https?://", re.IGNORECASE)
# Editors, chat programs and spreadsheets leave these around a line.
_WRAPPING = re.compile(r"""^[\s"'<,;\u200b\ufeff]+|[\s"'>,;\u200b\ufeff]+$""")


def read_url_list(path: Path) -> list[str]:
    """One URL a line, in order and without repeats. Blank lines and # comments are skipped."""
    urls = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if len(line := _COMMENT.sub("", line).strip()) > LONGEST_URL:
            raise GlyphmillError(f"{path}, line {number}, is too long for a URL: over {LONGEST_URL:,} characters.")
        if not (url := _WRAPPING.sub("", line)):
            continue
        if _SECOND_URL.search(url) or "\t" in url:
            raise GlyphmillError(f"{path}, line {number}, holds more than a URL. Put one URL on each line.")
        if not is_web_url(url):
            shown = "it" if re.search("[@?]", url) else repr(url[:80])  # These marks come with credentials.
            raise GlyphmillError(
                f"{path}, line {number}: {shown} is not an http:// or https:// URL. "
                "Put one URL on each line, and start other lines with #."
            )
        urls.append(url)
    if not urls:
        raise GlyphmillError(f"{path} lists no URL.")
    return list(dict.fromkeys(urls))
