"""Which of a recipe's fonts can draw a text, and which one does. `matcher.py` is the way in."""
