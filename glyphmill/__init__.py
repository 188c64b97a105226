"""Labelled images of characters and words, synthesized from fonts in any script."""

import lazy_loader

# The names are in __init__.pyi. NumPy and OpenCV load on first use, after the command line has limited their threads.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
