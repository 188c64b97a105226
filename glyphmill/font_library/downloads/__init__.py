"""Fetching fonts into a folder: the font packs, and any list of URLs."""
