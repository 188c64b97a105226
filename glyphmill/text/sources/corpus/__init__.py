"""--corpus: lines that are cut from prose, which stays on disk."""
