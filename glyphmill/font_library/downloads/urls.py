"""A URL as it is requested, and as it may be written down."""

import base64
import hashlib
import re
from urllib.parse import quote, unquote_to_bytes, urlsplit, urlunsplit
from urllib.request import Request

from glyphmill.version import __version__

# A credential can go by any name, so only the parameters known to name a font are shown.
_NAMES_A_FONT = re.compile(r"(f|family|file|filename|font|name)=", re.IGNORECASE)
_PASSWORD = re.compile(r"[^=]*(pass|pw)[^=]*=", re.IGNORECASE)
_LEFT_UNQUOTED = "%/:=&?~+!$,;'@()*[]"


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
