"""Text and fonts to one outline: runs, shaping and lines."""
