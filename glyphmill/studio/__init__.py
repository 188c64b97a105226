"""`glyphmill studio`: a local page for making a recipe by eye."""
