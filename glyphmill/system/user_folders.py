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
    return Path(home).expanduser() if (home := os.environ.get("GLYPHMILL_HOME")) else None
