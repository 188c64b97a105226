"""Running a function over tasks in worker processes, with results in order and few tasks in flight.

Each worker has a pipe of its own. ProcessPoolExecutor's share one, and it waits for ever on the rest of a result whose
worker was killed while sending it.
"""

import os
import pickle
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeVar

import cv2

from glyphmill.errors import GlyphmillError

Task = TypeVar("Task")
Result = TypeVar("Result")
_GLANCE = 0.05  # seconds


class WorkerLost(GlyphmillError):
    """A worker ended before it had answered."""


class _InAWorker(Exception):
    """Holds the worker's traceback, as the cause of its error."""


def in_order(work: Callable[[Task], Result], tasks: Iterable[Task], workers: int) -> Generator[Result, None, None]:
    if workers <= 1:
        yield from map(work, tasks)
        return
    from concurrent.futures import ThreadPoolExecutor

    idle, tasks = SimpleQueue[Worker](), iter(tasks)

    def ask(task: Task) -> Any:
        worker = idle.get()
        try:
            return worker.ask(task)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        stack.callback(cv2.setNumThreads, cv2.getNumThreads())
        cv2.setNumThreads(1)  # OpenCV's thread pool can hang after a fork.
        stack.callback((threads := ThreadPoolExecutor(workers)).shutdown, cancel_futures=True)
        for _ in range(workers):
            stack.callback((worker := Worker(work)).kill)
            idle.put(worker)
        pending = deque(threads.submit(ask, task) for task in islice(tasks, 3 * workers))
        while pending:
            result = pending.popleft().result()
            pending.extend(threads.submit(ask, task) for task in islice(tasks, 1))
            yield result


class Worker:
    def __init__(self, work: Callable[[Any], Any], start_method: str | None = None) -> None:
        import multiprocessing

        context: Any = multiprocessing.get_context(start_method)
        # Unless it is inherited, `work` goes with the first task: start() hangs on a child that dies before reading it.
        forks = context.get_start_method() == "fork"
        inherited, self._unsent = work if forks else None, None if forks else work
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, inherited), daemon=True)
        with theirs:
            self._process.start()

    def ask(self, task: Any, gives_up: Callable[[], bool] | None = None) -> Any:
        """Once `gives_up` says so, the worker is killed, and so is lost."""
        request, self._unsent = pickle.dumps((self._unsent, task)), None
        try:
            self._pipe.send_bytes(request)
            while gives_up and not self._pipe.poll(_GLANCE):
                if gives_up():
                    self.kill()
            answer = self._pipe.recv_bytes()
        except (EOFError, OSError):
            self._process.join()
            raise WorkerLost(f"A worker {_end(self._process.exitcode or 0)}.") from None
        value, failure = pickle.loads(answer)
        if failure:
            raise value from _InAWorker(failure)
        return value

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _end(status: int) -> str:
    if status >= 0:
        return f"stopped with exit status {status}"
    if status == -9:
        return "was killed, perhaps for lack of memory"
    return f"crashed or was stopped: {signal.strsignal(-status)}"


def _serve(pipe: Any, work: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C means.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    cv2.setNumThreads(1)
    with suppress(EOFError, OSError):  # The parent is gone.
        while request := pipe.recv_bytes():
            try:
                sent, task = pickle.loads(request)
                answer = pickle.dumps(((work := work or sent)(task), None))
            except BaseException as error:
                answer = pickle.dumps((error, traceback.format_exc()))
            print(end="", flush=True)  # What a plug-in printed would be lost when this worker is killed.
            pipe.send_bytes(answer)


def _die_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
