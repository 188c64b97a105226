"""The same as `glyphmill fonts download`."""

import sys

from glyphmill.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["fonts", "download", *sys.argv[1:]]))
