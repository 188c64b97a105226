"""Going on with a download that broke off, by the range requests of RFC 9110."""

import http.client
import re
from email.utils import parsedate_tz
from pathlib import Path


class CannotResume(http.client.HTTPException):
    """The answer is not the rest of what is on disk, which is now gone."""


class PartialFile:
    """The first bytes of a download, and beside them the server's name for that version of the file."""

    def __init__(self, path: Path) -> None:
        self.path, self._version_file = path, path.with_name(path.name + ".version")
        kept = path.is_file() and self._version_file.is_file()
        self._version = self._version_file.read_text("latin-1") if kept else ""
        self.size = path.stat().st_size if self._version else 0  # of what can be resumed

    def request_headers(self) -> dict[str, str]:
        return {"Range": f"bytes={self.size}-", "If-Range": self._version} if self.size else {}

    def take_up(self, response: http.client.HTTPResponse) -> int | None:
        """Makes the file ready for the answer to be appended. Returns the whole size, if the server tells it."""
        if response.status != http.client.PARTIAL_CONTENT:
            self.discard()
            self._version_file.write_text(_version(response.headers), "latin-1")
            return response.length
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
        # Some servers ignore If-Range, so a version that the answer names is checked here too.
        named = response.headers.get("ETag") or response.headers.get("Last-Modified") or self._version
        if not span or int(span[1]) != self.size or named != self._version:
            self.discard()
            raise CannotResume
        return int(span[2])

    def forget_version(self) -> None:
        self._version_file.unlink(missing_ok=True)

    def discard(self) -> None:
        self.forget_version()
        self.path.unlink(missing_ok=True)
        self.size = 0


def _version(headers: http.client.HTTPMessage) -> str:
    """Empty unless it vouches for every byte. A weak tag does not, nor the date of a file that has just changed."""
    if tag := headers.get("ETag"):
        return tag if tag.startswith('"') else ""
    changed, now = (parsedate_tz(headers.get(name, "")) for name in ("Last-Modified", "Date"))
    return headers["Last-Modified"] if changed and now and changed[:6] < now[:6] else ""
