import os
import shutil
from pathlib import Path

import pytest

# Hundreds of child processes import the package. Without its bytecode, each takes twice as long to start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The tests' workers already fill the cores, and the idle threads of NumPy and PyTorch spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--list-skipped", type=Path, help="Write what was skipped to this file, for `pytest @FILE`.")


def pytest_terminal_summary(terminalreporter, config):
    if path := config.getoption("--list-skipped"):
        skipped = {report.nodeid for report in terminalreporter.stats.get("skipped", [])}
        path.write_text("".join(f"{name}\n" for name in sorted(skipped)), encoding="utf-8")


@pytest.fixture(autouse=True, scope="session")
def private_home(tmp_path_factory):
    """No test reads or writes the user's own cache or packs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLYPHMILL_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder."""
    from tests.support import Command

    monkeypatch.chdir(tmp_path)
    return Command(capsys)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[*quiet.split(), "--disable-sync"])
