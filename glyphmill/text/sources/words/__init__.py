"""The lists of --words: English, other languages, and the user's files with or without counts."""
