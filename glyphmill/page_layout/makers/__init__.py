"""Makers of records, each a file with `make(supply)`. Files that begin with `_` are shared by several."""
