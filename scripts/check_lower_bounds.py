"""Runs the tests with each dependency at the lowest version that pyproject.toml allows. It needs uv.

Run it with the oldest supported Python, since old releases have no wheels for newer ones.
Other arguments go to pytest.
"""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).parents[1]


def bounded_requirements() -> list[str]:
    """Those without a lower bound are tools of the tests, which stay at their latest versions."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [line for line in chain(project["dependencies"], *project["optional-dependencies"].values()) if ">=" in line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--extras", default="dev", help="Such as dev,ray. With dev-full, torch takes gigabytes.")
    arguments, for_pytest = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder:
        bounds, lowest, environment = Path(folder, "bounds.txt"), Path(folder, "lowest.txt"), Path(folder, "venv")
        bounds.write_text("\n".join(bounded_requirements()), encoding="utf-8")
        wheels = ["--python", str(environment), "--only-binary", ":all:", "--no-binary", "glyphmill"]
        oldest = ["--resolution", "lowest-direct", "--no-deps", "--no-annotate", "--no-header"]
        for command in (
            ["venv", "--python", sys.executable, str(environment)],
            ["pip", "compile", *wheels, *oldest, str(bounds), "--output-file", str(lowest)],
            ["pip", "install", "--quiet", *wheels, "--constraints", str(lowest), "-e", f".[{arguments.extras}]"],
            ["run", "--no-project", "--python", str(environment), "python", "-m", "pytest", *for_pytest],
        ):
            if status := subprocess.call(["uv", *command], cwd=ROOT):
                sys.exit(status)


if __name__ == "__main__":
    main()
