"""Answers from a process of their own, which can be stopped when it is too slow or no longer wanted."""

import gc
import os
import sys
import threading
import time
from itertools import count

from glyphmill.errors import GlyphmillError
from glyphmill.studio.answers import Answer, Answers
from glyphmill.studio.draft import Start
from glyphmill.system.workers import Worker

MAX_SECONDS = 30
MAX_MEMORY = 4 * 2**30
_GRACE = 3  # seconds that an older request may take in all, since a new process starts with empty caches


class Lane:
    """It works on one request at a time. Of those that wait, only the newest gets its turn."""

    def __init__(self, start: Start, is_urgent: bool) -> None:
        self._work = _Work(Answers(start), is_urgent)
        self._worker: Worker | None = None
        self._tickets, self._newest, self._turn = count(), -1, threading.RLock()
        self._is_closed = False

    def ask(self, question: str, body: bytes) -> Answer:
        self._newest = ticket = next(self._tickets)
        with self._turn:
            if ticket != self._newest or self._is_closed:
                return {"isSuperseded": True}
            worker, began = self._started(), time.monotonic()

            def gives_up() -> bool:
                return self._is_closed or time.monotonic() - began > (MAX_SECONDS if ticket == self._newest else _GRACE)

            try:
                answer: Answer = worker.ask((question, body), gives_up)
            except GlyphmillError as error:  # The worker is lost, or a plug-in no longer loads.
                worker.kill()
                self._worker = None
                slow = f"That takes more than {MAX_SECONDS} seconds, so the studio stopped it."
                note = {"message": slow if gives_up() else str(error), "fields": []}
                answer = {"error": note, "warnings": [], "isTooSlow": gives_up()}
                return answer if ticket == self._newest else {"isSuperseded": True}
            return answer

    def close(self) -> None:
        self._is_closed = True
        with self._turn:
            if self._worker:
                self._worker.kill()

    def _started(self) -> Worker:
        # A fork would copy the server's threads in the midst of their work.
        self._worker = self._worker or Worker(self._work, "spawn")
        return self._worker


class _Work:
    def __init__(self, answers: Answers, is_urgent: bool) -> None:
        self._answers, self._is_urgent, self._is_settled = answers, is_urgent, False

    def __call__(self, request: tuple[str, bytes]) -> Answer:
        if not self._is_settled:
            self._is_settled = True
            settle(self._is_urgent)
        return self._answers(*request)


def settle(is_urgent: bool) -> None:
    """Set this process up for drawing, within the limit on memory."""
    gc.set_threshold(200_000)  # As in any run. A new process has not inherited it.
    if sys.platform == "linux":  # Other systems do not enforce it.
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY if hard < 0 else min(MAX_MEMORY, hard), hard))
    if sys.platform != "win32" and not is_urgent:
        os.nice(10)
