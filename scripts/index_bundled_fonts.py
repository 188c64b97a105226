"""Inspect the bundled fonts, and store what each one draws beside them."""

import json

from glyphmill.file_cache import sha256_of
from glyphmill.font_library.folders import BUNDLED, BUNDLED_FACTS, font_files
from glyphmill.font_library.inspection import inspect_file


def main() -> None:
    facts = {p.name: {"sha256": sha256_of(p), **inspect_file(p)} for p in font_files(BUNDLED / "fonts")}
    lines = (f"{json.dumps(name)}:{json.dumps(font, separators=(',', ':'))}" for name, font in facts.items())
    BUNDLED_FACTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")


if __name__ == "__main__":
    main()
