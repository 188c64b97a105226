"""Colours, photos and measures of pictures, for the transforms and for `drawing/`."""
