"""The child process of `inspection_pool`: one request a line in, one answer a line out."""

import contextlib
import faulthandler
import json
import signal
import sys
from pathlib import Path

from glyphmill.font_library.audit.inspection import inspect_file

MAX_MEMORY = 4 * 2**30


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # A lower limit is in force, or macOS refuses.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    print("ready", flush=True)
    for request in sys.stdin:
        path, processor_seconds, seconds = json.loads(request)
        # Both end the process even inside a C loop, and even if the parent is gone.
        faulthandler.dump_traceback_later(seconds, exit=True)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, processor_seconds)
        try:
            facts = inspect_file(Path(path))
        except OSError as error:
            facts = {"problem": f"cannot be examined: {error}.", "passing": True}
        print(json.dumps(facts), flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
