"""The same as `glyphmill fonts build`."""

import sys

from glyphmill.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["fonts", "build", *sys.argv[1:]]))
