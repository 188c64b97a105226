"""The machine round a run: files, caches, the user's folders and worker processes."""
