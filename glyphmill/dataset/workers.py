"""Running a function over tasks in worker processes, with results in order and few tasks in flight."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import Any, TypeVar

from glyphmill.errors import GlyphmillError

Task = TypeVar("Task")
Result = TypeVar("Result")
_work: Callable[[Any], Any]


def in_order(work: Callable[[Task], Result], tasks: Iterable[Task], workers: int) -> Generator[Result, None, None]:
    if workers <= 1:
        yield from map(work, tasks)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    import cv2

    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)  # OpenCV's thread pool can hang after a fork.
    tasks = iter(tasks)
    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(work,))
    try:
        pending = deque(pool.submit(_run, task) for task in islice(tasks, 3 * workers))
        while pending:
            result = pending.popleft().result()
            pending.extend(pool.submit(_run, task) for task in islice(tasks, 1))
            yield result
    except BrokenProcessPool:
        raise GlyphmillError("A worker was killed or crashed. The same command with --resume goes on.") from None
    finally:
        pool.shutdown(cancel_futures=True)
        cv2.setNumThreads(threads)


def _start(work: Callable[[Any], Any]) -> None:
    import cv2

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C means.
    cv2.setNumThreads(1)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _run(task: Any) -> Any:
    return _work(task)


def _die_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
