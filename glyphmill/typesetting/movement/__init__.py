"""Letters written by a model of movement, from plans of their strokes."""
