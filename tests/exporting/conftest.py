import pytest

from tests.exporting.support import write_hidden, write_pages


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="package")
def hidden(tmp_path_factory):
    return write_hidden(tmp_path_factory.mktemp("hidden"))


@pytest.fixture(scope="package")
def curled(tmp_path_factory):
    view = {"curl": 50, "curl_shape": "waves", "tilt_side": 35, "skew": 25}
    return write_pages(tmp_path_factory.mktemp("curled"), output_mask=True, output_cluster_mask=True, **view)


@pytest.fixture(scope="package")
def blank(tmp_path_factory):
    template = '[page]\nwidth = 6\nheight = 6\nblocks = [{ kind = "rule" }]\n'
    return write_pages(tmp_path_factory.mktemp("blank"), template, ())
