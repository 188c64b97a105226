from pathlib import Path

from glyphmill.system.user_folders import cache_folder, data_folder


def test_downloads_and_caches_agree_on_a_home_with_a_tilde(monkeypatch):
    monkeypatch.setenv("GLYPHMILL_HOME", "~/mill")
    assert data_folder() == cache_folder().parent == Path.home() / "mill"
