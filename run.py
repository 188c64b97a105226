"""`python run.py FLAGS` is `glyphmill FLAGS`."""

import sys

from glyphmill.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
