"""One URL to one file, with time-outs and bounded retries that go on where the last try broke off."""

import http.client
import math
import ssl
import threading
import time
import urllib.request
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit

from tqdm import tqdm

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.downloads import limits
from glyphmill.font_library.downloads.resuming import CannotResume, PartialFile
from glyphmill.font_library.downloads.urls import request_for

FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 30.0
LONGEST_ASKED_PAUSE_SECONDS = 300
# A socket's time-out never fires on a server that sends a byte now and then.
SLOWEST_BYTES_A_SECOND = 1024


@dataclass(frozen=True)
class Fetcher:
    timeout: float = 30.0
    retries: int = 2
    # Set on Ctrl-C, which only the main thread sees.
    stopped: threading.Event = field(default_factory=threading.Event)

    def fetch(self, url: str, destination: Path, most_bytes: int) -> str:
        """Returns the file's name on the server. The message of an error never quotes the URL.

        After a failure, what can be resumed stays at the destination, for another call with the same URL.
        """
        try:
            name = self._fetch_with_retries(url, destination, most_bytes)
        except GlyphmillError:
            if not (partial := PartialFile(destination)).size:
                partial.discard()
            raise
        PartialFile(destination).forget_version()
        return name

    def check_not_stopped(self) -> None:
        if self.stopped.is_set():
            raise GlyphmillError("interrupted")

    def _fetch_with_retries(self, url: str, destination: Path, most_bytes: int) -> str:
        attempt = 0
        while True:
            try:
                return self._fetch_once(url, PartialFile(destination), most_bytes)
            except GlyphmillError:
                raise
            except (OSError, http.client.HTTPException, ValueError) as error:
                reason, may_pass = _explain(error)
                asked = _asked_pause(error) if may_pass and isinstance(error, HTTPError) else 0
            if asked > LONGEST_ASKED_PAUSE_SECONDS:
                raise GlyphmillError(f"{reason}; the server asks to wait {math.ceil(asked / 60):,} minutes")
            pause = max(asked, min(FIRST_PAUSE_SECONDS * 2**attempt, LONGEST_PAUSE_SECONDS))
            attempt += 1
            if not may_pass or attempt > self.retries or self.stopped.wait(pause):
                raise GlyphmillError(reason + (f", after {attempt} tries" if attempt > 1 else ""))

    def _open(self, url: str, partial: PartialFile) -> http.client.HTTPResponse:
        request = request_for(url)
        request.headers.update(partial.request_headers())
        try:
            response: http.client.HTTPResponse = _web_opener().open(request, timeout=self.timeout)
        except HTTPError as error:
            if error.code != http.client.REQUESTED_RANGE_NOT_SATISFIABLE:
                raise
            error.close()
            partial.discard()
            raise CannotResume from None
        return response

    def _fetch_once(self, url: str, partial: PartialFile, most_bytes: int) -> str:
        with self._open(url, partial) as response:
            promised = partial.take_up(response)
            limits.check_size("the download", promised or 0, most_bytes)
            bar = tqdm(
                total=promised, initial=partial.size, unit="B", unit_scale=True, leave=False, delay=3, disable=None
            )
            received, started = 0, time.monotonic()
            with bar, partial.path.open("ab") as file:
                while block := response.read1(2**20):
                    self.check_not_stopped()
                    received += len(block)
                    limits.check_size("the download", partial.size + received, most_bytes)
                    if time.monotonic() - started > self.timeout + received / SLOWEST_BYTES_A_SECOND:
                        raise TimeoutError
                    file.write(block)
                    bar.update(len(block))
            if promised is not None and partial.size + received < promised:
                raise http.client.IncompleteRead(b"")
            in_url = unquote(urlsplit(url).path, errors="surrogateescape").rstrip("/").rpartition("/")[2]
            return response.headers.get_filename() or in_url


def _web_opener() -> urllib.request.OpenerDirector:
    """urllib's default opener would follow a redirect to ftp://."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler,
        urllib.request.UnknownHandler,
        urllib.request.HTTPHandler,
        urllib.request.HTTPSHandler,
        urllib.request.HTTPDefaultErrorHandler,
        urllib.request.HTTPRedirectHandler,
        urllib.request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    return opener


def _asked_pause(error: HTTPError) -> float:
    """Retry-After holds seconds or a date. A date is held against the server's own clock."""
    value = error.headers.get("Retry-After", "").strip()
    if value.isascii() and value.isdigit():
        return min(float(value), 1e9)
    then, now = parsedate_tz(value), parsedate_tz(error.headers.get("Date", ""))
    if not then or max(then[0], now[0] if now else 0) > 9999:
        return 0
    return mktime_tz(then) - (mktime_tz(now) if now else time.time())


def _explain(error: BaseException | str) -> tuple[str, bool]:
    """The reason, and whether another try may go better. urllib's own messages can quote the URL."""
    match error:
        case HTTPError(code=code):
            error.close()
            if 300 <= code < 400:
                return f"HTTP {code}: a redirect that cannot be followed", False
            return f"HTTP {code} {http.client.responses.get(code, '')}".strip(), code in (408, 429) or code >= 500
        case URLError():
            return _explain(error.reason)
        case CannotResume():
            return "the server did not send the rest of the same file", True
        case TimeoutError():
            return "timed out", True
        case ssl.SSLCertVerificationError():
            return f"the server's certificate is not trusted ({error.verify_message})", False
        case OSError():
            return error.strerror or "the connection broke off", True
        case http.client.InvalidURL() | ValueError() | str():
            return "the address, or one that it redirects to, is not a valid web URL", False
        case _:
            return "the connection broke off", True
