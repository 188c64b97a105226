"""Glyphs as the paths of a pen."""
