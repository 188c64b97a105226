"""A page: many texts through the stages of a word, then one ground, one paint stage and one image stage."""
