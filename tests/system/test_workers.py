"""A worker that is lost, at whatever moment, ends the run with a message."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from glyphmill.system.workers import WorkerLost, in_order

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def crash_in_freetype(task):
    import ctypes
    import faulthandler

    import freetype

    faulthandler.disable()
    return task if task < 3 else freetype.raw.FT_Load_Glyph(ctypes.c_void_p(8), 1, 0)


def die_while_sending(task):
    from multiprocessing.connection import Connection

    def send_half(pipe, data):
        os.write(pipe.fileno(), data[: len(data) // 2])
        os.kill(os.getpid(), signal.SIGKILL)

    if task == 3:
        Connection._send = send_half
    return task


@pytest.mark.parametrize(
    ("work", "says"), [(crash_in_freetype, "Segmentation fault"), (die_while_sending, "was killed")]
)
def test_a_lost_worker_is_reported_after_the_results_before_it(work, says):
    results = []
    with pytest.raises(WorkerLost, match=says):
        results.extend(in_order(work, range(20), 2))
    assert results == [0, 1, 2]


def test_an_error_in_a_worker_keeps_its_type_and_its_traceback():
    with pytest.raises(ValueError, match="'x'") as caught:
        list(in_order(int, "12x4", 2))
    assert "Traceback" in str(caught.value.__cause__)


def test_a_spawned_worker_that_cannot_start_does_not_hang_its_parent(tmp_path):
    """As when a script has no `if __name__ == "__main__"`. The work is larger than a pipe holds."""
    Path(script := tmp_path / "script.py").write_text(
        "import multiprocessing, sys\n"
        "if __name__ != '__main__': sys.exit(3)\n"
        "from glyphmill.system.workers import in_order\n"
        "multiprocessing.set_start_method('spawn')\n"
        "list(in_order(bytes(10**6).count, range(4), 2))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert done.stderr.endswith("A worker stopped with exit status 3.\n")
