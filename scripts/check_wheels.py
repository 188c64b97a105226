"""Prints on which platforms and Pythons the package and each extra install from wheels alone. It needs uv.

uv resolves from metadata, since pip would judge a requirement such as "colorama on Windows" for this machine.
Then `pip download --only-binary :all:` fetches the package's own dependencies. The extras' are not fetched: they
would be many gigabytes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
GLIBC, MACOS = 28, 14
RESOLVE = ["uv", "pip", "compile", str(PYPROJECT), "--python", sys.executable, "--no-python-downloads"]


def manylinux(processor: str) -> list[str]:
    """pip does not work out the older tags that a glibc accepts."""
    return [f"manylinux2014_{processor}", *(f"manylinux_2_{minor}_{processor}" for minor in range(5, GLIBC + 1))]


# uv's name for each, and pip's tags
PLATFORMS = {
    "Linux x86-64": (f"x86_64-manylinux_2_{GLIBC}", manylinux("x86_64")),
    "Linux arm64": (f"aarch64-manylinux_2_{GLIBC}", manylinux("aarch64")),
    "macOS arm64": ("aarch64-apple-darwin", [f"macosx_{MACOS}_0_arm64"]),
    "macOS x86-64": ("x86_64-apple-darwin", [f"macosx_{MACOS}_0_x86_64"]),
    "Windows x86-64": ("x86_64-pc-windows-msvc", ["win_amd64"]),
    "Windows arm64": ("aarch64-pc-windows-msvc", ["win_arm64"]),
}


def run(*command: str | Path) -> None:
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{MACOS}.0"}
    subprocess.run(command, check=True, capture_output=True, text=True, env=environment)


def obstacle(extra: str | None, platform: str, python: str, wheels: Path) -> str | None:
    """What uv or pip says, where a wheel is missing."""
    name, tags = PLATFORMS[platform]
    target = ["--only-binary", ":all:", "--python-version", python]
    with tempfile.TemporaryDirectory() as folder:
        pins = Path(folder, "pins.txt")
        try:
            extras = ["--extra", extra] if extra else []
            run(*RESOLVE, *extras, *target, "--python-platform", name, "--output-file", pins)
            if not extra:
                platforms = [f"--platform={tag}" for tag in tags]
                run(sys.executable, "-m", "pip", "download", "-r", pins, *target, *platforms, "--dest", wheels)
        except subprocess.CalledProcessError as error:
            return " ".join(error.stderr.split())
    return None


def main() -> None:
    extras = list(tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]["optional-dependencies"])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extras", nargs="*", choices=extras, default=extras)
    parser.add_argument("--wheels", type=Path, default=Path("build/wheels"), help="Wheels found here are not fetched.")
    parser.add_argument("--why", action="store_true", help="Also print why each gap is there.")
    arguments = parser.parse_args()

    print("| Extra |", " | ".join(PLATFORMS), "|\n|" + " --- |" * (len(PLATFORMS) + 1))
    for extra in [None, *arguments.extras]:
        cells = []
        for platform in PLATFORMS:
            good = []
            for python in PYTHONS:
                if not (reason := obstacle(extra, platform, python, arguments.wheels)):
                    good.append(python)
                elif arguments.why:
                    print(f"{extra or 'glyphmill'}, {platform}, {python}: {reason}", file=sys.stderr)
            cells.append("all" if good == PYTHONS else ", ".join(good) or "none")
        print(f"| {f'`{extra}`' if extra else 'No extra'} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
