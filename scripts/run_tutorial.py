"""Follow docs/tutorial.md in a scratch folder: print the output that it quotes, and make its pictures."""

import contextlib
import re
import shlex
import shutil
import tempfile
from pathlib import Path
from typing import Any

from glyphmill.cli.main import main as glyphmill

PAGE = Path(__file__).resolve().parent.parent / "docs" / "tutorial.md"
STEP = re.compile(r"```(\w+)\n(.*?)```(?:\s*!\[.*?\]\((.*?)\))?", re.DOTALL)  # a block, and any picture after it


def follow(page: str, docs: Path) -> None:
    """Do each step in the working folder, and save the pictures under `docs`."""
    session: dict[str, Any] = {}
    for language, code, picture in STEP.findall(page):
        if language == "toml":
            Path(code.split()[1]).write_text(code, encoding="utf-8")  # Its first comment names it.
        elif language == "python":
            exec(code, session)
        elif code.startswith("glyphmill ") and glyphmill(shlex.split(code.replace("\\\n", ""))[1:]) != 0:
            raise SystemExit(f"This step failed: {code}")
        if picture:
            (docs / picture).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy("out/preview.png", docs / picture)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        follow(PAGE.read_text(encoding="utf-8"), PAGE.parent)
