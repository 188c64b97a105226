"""`glyphmill score`: a reader's guesses held against a dataset's labels."""
