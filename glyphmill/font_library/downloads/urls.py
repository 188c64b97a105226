"""URLs: as a user lists them, as they are requested, and as they may be written down."""

import base64
import hashlib
import re
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes, urlsplit, urlunsplit
from urllib.request import Request

from glyphmill.errors import GlyphmillError
from glyphmill.system.text_files import read_text
from glyphmill.version import __version__

# A credential can go by any name, so only the parameters known to name a font are shown.
_NAMES_A_FONT = re.compile(r"(f|family|file|filename|font|name)=", re.IGNORECASE)
_PASSWORD = re.compile(r"[^=]*(pass|pw)[^=]*=", re.IGNORECASE)
_LEFT_UNQUOTED = "%/:=&?~+!$,;'@()*[]"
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


def is_web_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def public_form(url: str) -> str:
    """The URL without its credentials. A digest keeps apart URLs that differ only in what is hidden."""
    parts = urlsplit(url)
    parameters = [parameter for parameter in re.split("[&;]", parts.query) if parameter]
    shown = [parameter for parameter in parameters if _NAMES_A_FONT.match(parameter)]
    if len(shown) < len(parameters):
        # A weak password could be guessed from its digest.
        digested = "&".join(parameter for parameter in parameters if not _PASSWORD.match(parameter))
        shown.append("hidden=" + hashlib.sha256(digested.encode()).hexdigest()[:12])
    host = parts.netloc.rpartition("@")[2]
    return urlunsplit((parts.scheme, host, quote(parts.path, _LEFT_UNQUOTED), "&".join(shown), ""))


def request_for(url: str) -> Request:
    """Quotes spaces and non-ASCII letters as a browser does, and turns user:password@ into a header."""
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    path, query = quote(parts.path, _LEFT_UNQUOTED), quote(parts.query, _LEFT_UNQUOTED)
    request = Request(urlunsplit((parts.scheme, host, path, query, "")))
    request.add_header("User-Agent", f"glyphmill/{__version__}")
    if login:
        secret = unquote_to_bytes(login if ":" in login else login + ":")
        # Unredirected, or the password would follow a redirect to another host.
        request.add_unredirected_header("Authorization", "Basic " + base64.b64encode(secret).decode())
    return request
