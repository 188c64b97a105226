"""Where glyphmill keeps a user's downloads and caches: under $GLYPHMILL_HOME, or else where the platform says."""

import os
from pathlib import Path


def data_folder() -> Path:
    import platformdirs

    return _home() or platformdirs.user_data_path("glyphmill")


def cache_folder() -> Path:
    import platformdirs

    return home / "cache" if (home := _home()) else platformdirs.user_cache_path("glyphmill")


def _home() -> Path | None:
    return expanded(home) if (home := os.environ.get("GLYPHMILL_HOME")) else None


def expanded(*parts: str | os.PathLike[str]) -> Path:
    """With its ~ spelled out. Unlike Path.expanduser, it leaves that of an unknown user as it is."""
    return Path(os.path.expanduser(Path(*parts)))
