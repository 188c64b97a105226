"""Where the texts come from. recipe_texts.py is the way in: it loads the sources, and composes labels from them."""
