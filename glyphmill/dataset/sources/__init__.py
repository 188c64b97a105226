"""What a dataset is written from: a recipe and a seed, or the rows of a stored dataset."""
