"""The studio as a WSGI application. It answers only at its own address, and only to its own page."""

import json
import secrets
from collections.abc import Iterable, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.studio.answers import MAX_BODY, Answers
from glyphmill.studio.controls import controls
from glyphmill.studio.draft import Start
from glyphmill.studio.lane import Lane
from glyphmill.studio.page_files import TYPES, page_files
from glyphmill.studio.pictures import Shown

HOST = "127.0.0.1"
_HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'",
    ),
    ("Referrer-Policy", "no-referrer"),  # The address holds the token.
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
]


class Reply(NamedTuple):
    status: HTTPStatus
    body: bytes
    kind: str = "text/plain"
    location: str = ""


class Studio:
    def __init__(self, start: Start, port: int, crops: Sequence[Shown] = ()) -> None:
        self._token, self._origin = secrets.token_urlsafe(24), f"http://{HOST}:{port}"
        self._hosts = {f"{name}:{port}" for name in (HOST, "localhost")}
        self._tickets: list[str] = []
        self._files = page_files()
        self._opening = {
            "groups": controls(start),
            "presets": PRESET_NAMES,
            "changes": start.changes,
            "config": Path(start.fixed["config"][0]).name if "config" in start.fixed else "",
            "crops": crops,
        }
        self._at_once, drawing = Answers(start), Lane(start, is_urgent=True)
        self._lanes = dict.fromkeys(["sheet", "more", "image"], drawing)
        self._lanes |= {question: Lane(start, is_urgent=False) for question in ("check", "thumbnail")}

    @property
    def address(self) -> str:
        return f"{self._origin}/{self._token}/"

    def address_for_once(self) -> str:
        """For the command that opens a browser, which other users of the machine can read."""
        self._tickets = [ticket := secrets.token_urlsafe(24)]
        return f"{self._origin}/{ticket}/"

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        status, body, kind, location = self._reply(environ)
        headers = [("Content-Type", f"{kind}; charset=utf-8"), ("Content-Length", str(len(body))), *_HEADERS]
        start_response(f"{status.value} {status.phrase}", headers + [("Location", location)] * bool(location))
        return [body]

    def _reply(self, environ: WSGIEnvironment) -> Reply:
        host, is_a_question = environ.get("HTTP_HOST"), environ["REQUEST_METHOD"] == "POST"
        # A foreign Host is a site that has pointed its own name at this machine.
        if host not in self._hosts or environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
            return Reply(HTTPStatus.FORBIDDEN, b"The studio answers only its own page.")
        token, slash, name = environ["PATH_INFO"].removeprefix("/").partition("/")
        if any(_is_same(token, ticket) for ticket in self._tickets):
            self._tickets = []
            return Reply(HTTPStatus.SEE_OTHER, b"", location=self.address)
        if not _is_same(token, self._token):
            return Reply(HTTPStatus.FORBIDDEN, b"Open the whole address that `glyphmill studio` printed.")
        if not slash:
            return Reply(HTTPStatus.SEE_OTHER, b"", location=f"/{token}/")
        if is_a_question:
            return self._answer(name, environ["wsgi.input"].read(MAX_BODY + 1))
        if (name := name or "index.html") in self._files:
            return Reply(HTTPStatus.OK, self._files[name], TYPES[Path(name).suffix])
        return Reply(HTTPStatus.NOT_FOUND, b"The studio has no such file.")

    def _answer(self, question: str, body: bytes) -> Reply:
        answer: dict[str, Any]
        if question == "opening":
            answer = self._opening
        elif question == "search":
            answer = self._at_once(question, body)
        elif lane := self._lanes.get(question):
            answer = lane.ask(question, body)
        else:
            return Reply(HTTPStatus.NOT_FOUND, b"The studio knows no such question.")
        return Reply(HTTPStatus.OK, json.dumps(answer).encode(), "application/json")


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
