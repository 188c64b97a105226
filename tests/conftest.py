import pytest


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
