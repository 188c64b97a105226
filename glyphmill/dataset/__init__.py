"""Datasets on disk: writing, resuming, and drawing them again."""
