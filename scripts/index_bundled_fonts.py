"""Audit the bundled fonts, and store what each one draws beside them."""

import json

from glyphmill.font_library.audit.inspection_pool import inspect_files
from glyphmill.font_library.loading import BUNDLED, BUNDLED_FACTS, font_files
from glyphmill.system.file_cache import sha256_of


def main() -> None:
    paths = font_files(BUNDLED / "fonts")
    lines = [
        f"{json.dumps(path.name)}:{json.dumps({'sha256': sha256_of(path), **facts}, separators=(',', ':'))}"
        for path, facts in zip(paths, inspect_files(paths), strict=True)
    ]
    BUNDLED_FACTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")


if __name__ == "__main__":
    main()
